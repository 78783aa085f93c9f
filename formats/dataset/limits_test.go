package dataset

import (
	"context"
	"encoding/binary"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/meander/meander/formats/table"
)

// underCaps reads a file, and fails the test if that allocates more than a
// given number of MiB in all. A minute is the cap on time.
func underCaps(t *testing.T, mebibytes uint64, source Source) (*Data, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	data, err := Read(ctx, source, 2)
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > mebibytes {
		t.Errorf("allocated %d MiB, more than %d", used, mebibytes)
	}
	return data, err
}

// bomb returns a zstd file of start and then a GiB of fill.
func bomb(start, fill string) string {
	return zstandard(start) + strings.Repeat(zstandard(strings.Repeat(fill, 1<<20/len(fill))), 1024)
}

// claiming returns a Parquet file whose footer declares a number of rows.
func claiming(rows int64) string {
	text := parquetOf(cleanParquet...)
	metadata := must(parquet.OpenFile(strings.NewReader(text), int64(len(text)))).Metadata()
	metadata.NumRows = rows
	footer := must(thrift.Marshal(new(thrift.CompactProtocol), metadata))
	data := text[:len(text)-8-int(binary.LittleEndian.Uint32([]byte(text[len(text)-8:])))]
	return data + string(binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))) + "PAR1"
}

func TestLimitsAreRefusedCheaply(t *testing.T) {
	manyRows := header + strings.Repeat("1,2,3,4\n", 20_000)
	for _, c := range []struct{ text, want string }{
		{bomb("", "x"), "data:1: the line is longer than the limit of 16 MiB"},
		{bomb(manyRows, "x"), "data:20002: the line is longer than the limit of 16 MiB"},
		{bomb(manyRows+`1,2,3,"`, "x"), "data:20002: the line is longer"},
		{bomb("", "\x00"), "in a format that is not read"},
		{bomb(manyRows, "1,2,3,4"+strings.Repeat(" ", 4088)+"\n"), "unpacks to more than its limit"},
		{strings.Repeat("1,", 1<<20) + "\n", "more than the limit of 65536 columns"},
		{"user,item\n1," + strings.Repeat("x", MaxID+1) + "\n", "data:2: the item*longer than the limit of 4096 bytes"},
		{claiming(MaxRows + 1), "past the limit of 2000000000 rows"},
	} {
		_, err := underCaps(t, 128, Source{Path: file(t, c.text)})
		refused(t, err, c.want)
	}
}

func TestALongLineBelowTheLimitIsRead(t *testing.T) {
	note := `,"` + strings.Repeat("x\n", table.MaxLine/4) + "\"\n"
	text := cleanWith("timestamp", "timestamp,note", "0000\n", "0000"+note, "400\n", "400,\n", "800\n", "800,\n")
	data, err := underCaps(t, 512, Source{Path: file(t, text)})
	same(t, rows(must(data, err).Log), cleanRows)
}

func TestMemoryIsLittleMoreThanTheLog(t *testing.T) {
	for _, text := range []string{
		header + strings.Repeat("12345,item-678,4.5,2024-01-31 10:00:00\n", 500_000),
		strings.Repeat(`{"user":"a","item":"b","rating":1,"date":1700000000,"text":"`+strings.Repeat(`ab \"`, 20)+"\"}\n", 500_000),
	} {
		// The log takes 10 MiB.
		data, err := underCaps(t, 32, Source{Path: file(t, text)})
		same(t, must(data, err).Log.Rows(), 500_000)
	}
}

func TestReadingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, text := range []string{clean, gzipped(folder{"a.csv": clean}.tar())} {
		if _, err := Read(ctx, Source{Path: file(t, text)}, 2); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}
