package dataset

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/interaction"
)

// clean is a small data set, and cleanRows is what every other spelling of it must give.
const clean = `user,item,rating,timestamp
1,10,4.5,1700000000
2,20,3,1700086400
2,10,1,1700172800
`

var cleanRows = []string{"1 10 4.5 2023-11-14T22:13:20Z", "2 10 1 2023-11-16T22:13:20Z", "2 20 3 2023-11-15T22:13:20Z"}

type (
	dialect = interaction.Dialect
	folder  map[string]string // contents by name
	naming  = map[string]string
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f folder) fs() fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range f {
		files[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
	}
	return files
}

func (f folder) write(t testing.TB) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, f.fs()); err != nil {
		t.Fatal(err)
	}
	return dir
}

func (f folder) zip() string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	must(0, errors.Join(w.AddFS(f.fs()), w.Close()))
	return out.String()
}

func (f folder) tar() string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	must(0, errors.Join(w.AddFS(f.fs()), w.Close()))
	return out.String()
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write([]byte(text)))
	must(0, w.Close())
	return out.String()
}

func zstandard(text string) string {
	return string(must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil))
}

// file writes text as a file called "data", whose name says nothing.
func file(t testing.TB, text string) string {
	return filepath.Join(folder{"data": text}.write(t), "data")
}

func read(t testing.TB, source Source) *Data {
	t.Helper()
	data, err := Read(t.Context(), source, 3)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// rows spells a log's rows in sorted order.
func rows(log *interaction.Log) (spelled []string) {
	for _, block := range log.Blocks {
		for i := range block.User {
			row := fmt.Sprintf("%s %s", log.Users.At(block.User[i]), log.Items.At(block.Item[i]))
			if block.Score != nil {
				row += fmt.Sprint(" ", block.Score[i])
			} else if log.Rated {
				row += fmt.Sprint(" ", block.Rating[i])
			}
			if log.Timed {
				row += " " + time.UnixMicro(block.Time[i]).UTC().Format(time.RFC3339Nano)
			}
			spelled = append(spelled, row)
		}
	}
	slices.Sort(spelled)
	return spelled
}

// described spells each item's title and features.
func described(c *catalog.Catalog, features catalog.Features) map[string]string {
	spelled := map[string]string{}
	for item := range uint32(c.IDs.Len()) {
		var words []string
		if c.Titles.Len() > 0 {
			words = append(words, c.Titles.String(item))
		}
		if features.Present() {
			for i, tag := range features.Rows.Row(item) {
				words = append(words, fmt.Sprintf("%s=%v", features.Tags.At(tag), features.Value[int(features.Rows.Start[item])+i]))
			}
		}
		spelled[c.IDs.String(item)] = strings.Join(words, "; ")
	}
	return spelled
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// refused checks that an error blames the input, and matches a text in which * stands for anything.
func refused(t testing.TB, err error, want string) {
	t.Helper()
	if !errors.Is(err, fault.ErrInput) || !holds(err.Error(), want) {
		t.Errorf("got %v\nwant wrong input: %s", err, want)
	}
}

func holds(text, pattern string) (found bool) {
	for part := range strings.SplitSeq(pattern, "*") {
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
	}
	return true
}
