package dataset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"

	"github.com/meander/meander/test/testenv"
)

func parquetOf[Row any](rows ...Row) string {
	var out bytes.Buffer
	must(0, parquet.Write(&out, rows, parquet.MaxRowsPerRowGroup(100_000)))
	return out.String()
}

// arrowOf writes records in the file format and as a stream.
func arrowOf(t testing.TB, records ...arrow.RecordBatch) (asFile, asStream string) {
	var stream bytes.Buffer
	out := must(os.Create(filepath.Join(t.TempDir(), "data")))
	defer out.Close()
	schema := ipc.WithSchema(records[0].Schema())
	files, streams := must(ipc.NewFileWriter(out, schema, ipc.WithLZ4())), ipc.NewWriter(&stream, schema)
	for _, record := range records {
		must(0, errors.Join(files.Write(record), streams.Write(record)))
	}
	must(0, errors.Join(files.Close(), streams.Close()))
	return string(must(os.ReadFile(out.Name()))), stream.String()
}

func cleanArrow(t testing.TB, user, time arrow.DataType, rows string) (asFile, asStream string) {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "tags", Type: arrow.ListOf(arrow.BinaryTypes.String), Nullable: true},
		{Name: "user", Type: user}, {Name: "item", Type: arrow.PrimitiveTypes.Uint16, Nullable: true},
		{Name: "rating", Type: arrow.PrimitiveTypes.Float32}, {Name: "timestamp", Type: time},
	}, nil)
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(rows))
	if err != nil {
		t.Fatal(err)
	}
	return arrowOf(t, record.NewSlice(0, 1), record.NewSlice(1, record.NumRows()))
}

const cleanArray = `[{"user":"1","item":10,"rating":4.5,"timestamp":1700000000},
	{"user":"2","item":20,"rating":3,"timestamp":1700086400},{"user":"2","item":10,"rating":1,"timestamp":1700172800}]`

func TestArrow(t *testing.T) {
	for _, types := range [][2]arrow.DataType{
		{arrow.PrimitiveTypes.Int64, arrow.PrimitiveTypes.Int32},
		{arrow.BinaryTypes.LargeString, arrow.FixedWidthTypes.Timestamp_s},
		{&arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, arrow.PrimitiveTypes.Float64},
		{&arrow.Decimal128Type{Precision: 20}, arrow.PrimitiveTypes.Uint64},
	} {
		asFile, asStream := cleanArrow(t, types[0], types[1], cleanArray)
		for _, text := range []string{asFile, asStream, gzipped(asFile)} {
			same(t, rows(read(t, Source{Path: file(t, text)}).Log), cleanRows)
		}
	}
	asFile, asStream := cleanArrow(t, arrow.BinaryTypes.String, arrow.PrimitiveTypes.Int64, strings.Replace(cleanArray, "20,", "null,", 1))
	_, err := Read(t.Context(), Source{Path: file(t, asFile)}, 2)
	refused(t, err, `data: row 2: the item is missing`)
	for _, cut := range []string{asFile[:len(asFile)-20], asStream[:len(asStream)-20]} {
		_, err = Read(t.Context(), Source{Path: file(t, cut)}, 2)
		refused(t, err, "cannot be read as Arrow")
	}
}

type parquetRow struct {
	Tags      []string `parquet:"tags,list"`
	User      int64    `parquet:"user_id"`
	Item      string   `parquet:"item_id,dict"`
	Rating    float64  `parquet:"rating"`
	Timestamp int64    `parquet:"timestamp,timestamp(millisecond)"`
}

var cleanParquet = []parquetRow{{[]string{"a", "b"}, 1, "10", 4.5, 1700000000000}, {nil, 2, "20", 3, 1700086400000}, {nil, 2, "10", 1, 1700172800000}}

func TestParquetAsFileAndParts(t *testing.T) {
	whole := parquetOf(cleanParquet...)
	parts := folder{"_SUCCESS": "", "data_0.parquet": parquetOf(cleanParquet[:1]...), "data_1.parquet": parquetOf(cleanParquet[1:]...)}
	for _, path := range []string{file(t, whole), file(t, zstandard(whole)), parts.write(t), file(t, parts.zip())} {
		same(t, rows(read(t, Source{Path: path}).Log), cleanRows)
	}
	_, err := Read(t.Context(), Source{Path: file(t, whole[:len(whole)-9])}, 1)
	refused(t, err, "cannot be read as Parquet")
	_, err = Read(t.Context(), Source{Path: file(t, whole), Columns: naming{"item": "tags"}}, 1)
	refused(t, err, `column "tags" does not hold one`)
}

// Each type that another program writes to Parquet gives what it writes to CSV.
func TestParquetFromDuckDB(t *testing.T) {
	duckdb, dir := testenv.Tool(t, "duckdb"), t.TempDir()
	const at = "timestamp '2020-01-01' + to_milliseconds(i * 7654321)"
	var script strings.Builder
	selects := []string{
		"(i % 100)::tinyint user, 9223372036854775807 - i item, (i % 10 / 2)::float rating, " + at + " ts",
		"(-i)::int user, (18446744073709551615 - i)::ubigint item, (i % 10 / 2)::decimal(3,1) rating, (" + at + ")::date ts",
		"md5(i::text)::uuid user, (1e19::decimal(38,0) + i) item, (-i / 4)::decimal(30,2) rating, (" + at + ")::timestamp_ns ts",
		"'00' || i user, (4294967295 - i)::uinteger item, i % 5 rating, 1600000000000 + i ts",
		"i::double user, (i % 7)::text item, i / 8 rating, strftime(" + at + ", '%d/%m/%Y') ts",
	}
	for i, columns := range selects {
		columns = strings.NewReplacer(" user,", ` as "user",`, " item,", " as item,", " rating,", " as rating,", " ts", " as ts").Replace(columns)
		fmt.Fprintf(&script, "create table t%d as select %s from range(9000) r(i);\n", i, columns)
		fmt.Fprintf(&script, "copy t%d to '%[1]d.csv'; copy t%[1]d to '%[1]d.parquet' (row_group_size 4096);\n", i)
	}
	command := exec.CommandContext(t.Context(), duckdb, "-c", script.String())
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for i := range selects {
		path := filepath.Join(dir, fmt.Sprint(i))
		fromCSV := read(t, Source{Path: path + ".csv"}).Log
		same(t, []any{fromCSV.Rows(), fromCSV.Rated, fromCSV.Timed}, []any{9000, true, true})
		same(t, rows(read(t, Source{Path: path + ".parquet"}).Log), rows(fromCSV))
	}
}

// reader returns a function that reads a text as a data file.
func reader(t *testing.T) func(text string) (*Data, error) {
	path := file(t, "")
	return func(text string) (*Data, error) {
		must(0, os.WriteFile(path, []byte(text), 0o600))
		return Read(t.Context(), Source{Path: path}, 1)
	}
}

// The libraries allocate what a length asks for, and too much ends the process.
func TestDamagedColumnarFilesAreBlamedOnTheInput(t *testing.T) {
	if testing.Short() {
		t.Skip("reads hundreds of files")
	}
	readAs := reader(t)
	overwrite := func(whole, damage string, from, step int) {
		for at := from; at+len(damage) <= len(whole); at += step {
			if _, err := readAs(whole[:at] + damage + whole[at+len(damage):]); err != nil {
				refused(t, err, "")
			}
		}
	}
	const small, huge, longestThriftList = "\x10\x00\x00\x00", "\xff\xff\xff\xff", "\xfc\xff\xff\xff\xff\x07"
	footer := func(whole, magic string) int {
		end := len(whole) - len(magic) - 4
		return end - int(binary.LittleEndian.Uint32([]byte(whole[end:])))
	}
	asParquet := parquetOf(cleanParquet...)
	overwrite(asParquet, "\x01", 0, 7)
	overwrite(asParquet, longestThriftList, footer(asParquet, "PAR1"), 1)
	asFile, asStream := cleanArrow(t, arrow.BinaryTypes.StringView, arrow.PrimitiveTypes.Int64, cleanArray)
	overwrite(asStream, huge, 0, 4)
	overwrite(asFile, small, 0, 4)
	overwrite(asFile, huge, footer(asFile, "ARROW1"), 4) // a compressed buffer may rightly claim 4 GiB
}

// hadoopLZ4 frames its blocks as Hadoop does.
type hadoopLZ4 struct{ compress.Codec }

func (hadoopLZ4) CompressionCodec() format.CompressionCodec { return format.Lz4 }

func (c hadoopLZ4) Encode(_, page []byte) (framed []byte, _ error) {
	for part := range slices.Chunk(page, 1000) {
		block := must(c.Codec.Encode(nil, part))
		framed = append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(framed, uint32(len(part))), uint32(len(block))), block...)
	}
	return framed, nil
}

func TestLZ4(t *testing.T) {
	many := slices.Repeat(cleanParquet, 200)
	for _, codec := range []compress.Codec{&parquet.Lz4Raw, hadoopLZ4{&parquet.Lz4Raw}} {
		var out bytes.Buffer
		must(0, parquet.Write(&out, many, parquet.Compression(codec), parquet.DataPageVersion(1)))
		same(t, slices.Compact(rows(read(t, Source{Path: file(t, out.String())}).Log)), cleanRows)
	}
	// The library's writer gives pages a checksum, so the damage is done before it.
	var out bytes.Buffer
	must(0, parquet.Write(&out, many, parquet.Compression(damagedLZ4{&parquet.Lz4Raw})))
	_, err := underCaps(t, 32, Source{Path: file(t, out.String())})
	refused(t, err, "")
}

type damagedLZ4 struct{ compress.Codec }

func (damagedLZ4) Encode(_, _ []byte) ([]byte, error) { return []byte("\x1fa\xff\xff"), nil }

func TestCutColumnarFilesAreRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("reads hundreds of files")
	}
	readAs := reader(t)
	asFile, asStream := cleanArrow(t, arrow.BinaryTypes.String, arrow.PrimitiveTypes.Int64, cleanArray)
	for _, text := range []string{parquetOf(cleanParquet...), asFile} {
		for end := 0; end < len(text); end += 37 {
			_, err := readAs(text[:end])
			refused(t, err, "")
		}
	}
	for end := 4; end < len(asStream); end += 4 {
		// The format lets a stream end between two messages.
		if _, err := readAs(asStream[:end]); !strings.HasPrefix(asStream[end:], "\xff\xff\xff\xff") {
			refused(t, err, "")
		}
	}
}

// The library reports a read beyond the end of a file as it does the last batch.
func TestAMisplacedArrowBatchIsNotTheEnd(t *testing.T) {
	asFile, _ := cleanArrow(t, arrow.BinaryTypes.String, arrow.PrimitiveTypes.Int64, cleanArray)
	// The first batch follows the magic and the schema. The footer has 24 bytes for each.
	first := 16 + binary.LittleEndian.Uint32([]byte(asFile[12:]))
	offset := 24 + strings.LastIndex(asFile, string(binary.LittleEndian.AppendUint64(nil, uint64(first))))
	_, err := reader(t)(asFile[:offset+2] + "\x01" + asFile[offset+3:])
	refused(t, err, "cannot be read as Arrow")
}

// pyarrowFiles writes each table as CSV and, in every layout, as Arrow and Parquet.
const pyarrowFiles = `
import csv, decimal, pyarrow as pa, pyarrow.parquet as pq
n = range(300)
text, whole = ["u%d-of-more-than-twelve-bytes" % (i % 40) for i in n], [i % 5 for i in n]
tables = {
    "views": [pa.array(text, pa.string_view()), pa.array(text, pa.string_view()).dictionary_encode(), pa.array(whole, pa.float32())],
    "decimals": [pa.array([decimal.Decimal(i) for i in n], pa.decimal256(50, 0)), pa.array(text), pa.array(whole, pa.decimal128(5, 2))],
    "hundreds": [pa.array([decimal.Decimal(100 * i) for i in n], pa.decimal128(5, -2)), pa.array(text), pa.array(whole)],
}
for name, columns in tables.items():
    table = pa.table(columns, ["user", "item", "rating"])
    spell = lambda v: int(v) if isinstance(v, decimal.Decimal) else v
    with open(name + ".csv", "w") as out:
        csv.writer(out).writerows([table.column_names] + [map(spell, row.values()) for row in table.to_pylist()])
    for kind, new in ("file", pa.ipc.new_file), ("stream", pa.ipc.new_stream):
        for label, options in ("plain", {}), ("zstd", {"compression": "zstd"}):
            with new(f"{name}.{kind}-{label}", table.schema, options=pa.ipc.IpcWriteOptions(**options)) as out:
                out.write_table(table, 128)
    if name not in ("views", "hundreds"):  # which Parquet cannot hold
        for version, codec in ("1.0", "snappy"), ("1.0", "lz4"), ("2.0", "zstd"), ("2.0", "gzip"), ("2.0", "brotli"):
            pq.write_table(table, f"{name}.parquet-{codec}", 128, data_page_version=version, compression=codec)
table = pa.table([[1], [2], pa.array([4.5]).cast(pa.float16()), pa.array([1], pa.decimal32(3, 1))], ["user", "item", "rating", "price"])
pq.write_table(table, "halves.parquet")
with pa.ipc.new_file("halves.arrow", table.schema) as out:
    out.write_table(table)
users = pa.array([7, None, 8]).dictionary_encode(null_encoding="encode")
table = pa.table([users, pa.array([1, 2, 3])], ["user", "item"])
with pa.ipc.new_file("null-in-dictionary", table.schema) as out:
    out.write_table(table)
`

func TestFilesFromPyarrow(t *testing.T) {
	python, dir := testenv.Tool(t, "python3"), t.TempDir()
	if exec.Command(python, "-c", "import pyarrow").Run() != nil {
		testenv.Missing(t, "python3 lacks pyarrow")
	}
	testenv.Run(t, dir, nil, python, "-c", pyarrowFiles)
	for _, path := range must(filepath.Glob(dir + "/*.*-*")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			asCSV := strings.TrimSuffix(path, filepath.Ext(path)) + ".csv"
			same(t, rows(read(t, Source{Path: path}).Log), rows(read(t, Source{Path: asCSV}).Log))
		})
	}
	same(t, rows(read(t, Source{Path: filepath.Join(dir, "halves.parquet")}).Log), []string{"1 2 4.5"})
	same(t, rows(read(t, Source{Path: filepath.Join(dir, "halves.arrow")}).Log), []string{"1 2 4.5"})
	_, err := Read(t.Context(), Source{Path: filepath.Join(dir, "null-in-dictionary")}, 1)
	refused(t, err, `row 2: the user is missing`)
}
