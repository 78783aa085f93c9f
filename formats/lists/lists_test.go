package lists

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
)

type row struct {
	User  string  `parquet:"user"`
	Rank  int32   `parquet:"rank"`
	Item  string  `parquet:"item"`
	Score float32 `parquet:"score"`
}

// write gives each of ids a list of all of them, and returns the file and its rows.
func write(location string, ids ...string) (file *bytes.Buffer, rows []row, err error) {
	format, err := FormatOf("", location, false)
	if err != nil {
		return nil, nil, err
	}
	file = new(bytes.Buffer)
	w := format(file, Options{ItemIDs: array.NewStrings(ids)})
	for user := range ids {
		var items []uint32
		var scores []float32
		for item := range ids {
			items, scores = append(items, uint32(item)), append(scores, 1e-7/float32(item+3))
			rows = append(rows, row{ids[user], int32(item + 1), ids[item], scores[item]})
		}
		if err := w.Add(List{Owner: []byte(ids[user]), Items: items, Scores: scores}); err != nil {
			return nil, nil, err
		}
	}
	return file, rows, w.Close()
}

var readers = map[string]func(*bytes.Buffer) ([]row, error){
	"a.parquet": func(file *bytes.Buffer) ([]row, error) {
		return parquet.Read[row](bytes.NewReader(file.Bytes()), int64(file.Len()))
	},
	"s3://b/a.JSONL": func(file *bytes.Buffer) (rows []row, err error) {
		for line := range bytes.Lines(file.Bytes()) {
			rows = append(rows, row{})
			err = errors.Join(err, json.Unmarshal(line, &rows[len(rows)-1]))
		}
		return rows, err
	},
	"a.csv": func(file *bytes.Buffer) (rows []row, err error) {
		records, err := csv.NewReader(file).ReadAll()
		for _, fields := range records[min(1, len(records)):] {
			rank, _ := strconv.Atoi(fields[1])
			score, _ := strconv.ParseFloat(fields[3], 32)
			rows = append(rows, row{fields[0], int32(rank), fields[2], float32(score)})
		}
		return rows, err
	},
}

func TestIDsAndScoresSurvive(t *testing.T) {
	for location, read := range readers {
		ids := []string{"007", "9223372036854775807", "-12", `a,"b"`, "two\nlines", " 映画 ", `<\>`}
		for location == "a.parquet" && len(ids)*len(ids) < groupItems+5000 {
			ids = append(ids, strconv.Itoa(len(ids)))
		}
		file, want, err := write(location, ids...)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := read(file); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %d rows (%v) are not the %d written", location, len(got), err, len(want))
		}
	}
}

func TestCSVRefusesAFormula(t *testing.T) {
	for _, id := range []string{"=1+1", "+1", "-KFjONqNDuBfKDeKAoA-bg", "-1-1", "-", "@SUM(A1)", " =1", "\t1"} {
		for location := range readers {
			if _, _, err := write(location, "1", id); errors.Is(err, fault.ErrInput) != (location == "a.csv") {
				t.Errorf("%q in %s: %v", id, location, err)
			}
		}
	}
}

func TestJSONRefusesWhatItWouldAlter(t *testing.T) {
	if _, _, err := write("a.jsonl", "caf\xe9"); !errors.Is(err, fault.ErrInput) {
		t.Error(err)
	}
}

func TestANestedFileHasARowForEachList(t *testing.T) {
	type nested struct {
		User    string    `parquet:"user"`
		Items   []string  `parquet:"items,list"`
		Scores  []float32 `parquet:"scores,list"`
		Sources []string  `parquet:"sources,list"`
	}
	want := []nested{
		{"u", []string{"b", `"a`}, []float32{0.5, 0}, []string{"model", "popular"}},
		{"v", []string{"b"}, []float32{0}, []string{"popular"}},
	}
	for _, name := range []string{"parquet", "jsonl"} {
		var file bytes.Buffer
		format, _ := FormatOf(name, "", true)
		w := format(&file, Options{ItemIDs: array.NewStrings([]string{`"a`, "b"}), Nested: true, Sources: true})
		err := errors.Join(w.Add(List{[]byte("u"), []uint32{1, 0}, []float32{0.5, 0}, 1}), w.Add(List{[]byte("v"), []uint32{1}, []float32{0}, 1}), w.Close())
		if err != nil {
			t.Fatal(err)
		}
		got := make([]nested, 2)
		if lines := json.NewDecoder(&file); name == "jsonl" {
			err = errors.Join(lines.Decode(&got[0]), lines.Decode(&got[1]))
		} else {
			got, err = parquet.Read[nested](bytes.NewReader(file.Bytes()), int64(file.Len()))
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v: %v", name, got, err)
		}
	}
}
