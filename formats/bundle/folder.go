package bundle

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/meander/meander/internal/base/fault"
)

func (b *Bundle) listFolder(root, below string) error {
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		location := filepath.Join(root, name)
		switch {
		case err != nil:
			return cannotOpen(location, err)
		case entry.IsDir() && isHidden(name):
			return cmp.Or(checkVersioned(root, location+"/"), fs.SkipDir)
		case entry.IsDir() || isHidden(name):
			return nil
		}
		info, err := os.Stat(location) // follows a link
		if err != nil {
			return cannotOpen(location, err)
		}
		if !info.Mode().IsRegular() {
			return nil
		}
		return b.add(File{Path: root, Below: below}, name, b.onDisk(location, info))
	})
}

// versioned matches what gives away a table that keeps its old files: its log, or the names of its data files.
var versioned = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?P<Delta>/_delta_log/)|(?P<Hudi>/\.hoodie/|-\d+_\d+-\d+-\d+_\d{14,17}\.parquet$)|` +
		`(?P<Iceberg>/metadata/[^/]*\.metadata\.json$|/data/(?:.*/)?\d{5}-\d+-[0-9a-f]{8}-[0-9a-f-]{27,}\.parquet$)`)
})

func checkVersioned(root, location string) error {
	for i, match := range versioned().FindStringSubmatch("/" + location) {
		if i > 0 && match != "" {
			return fault.Inputf("%s is a table in the %s format, or a part of one. Its files can hold superseded and deleted rows; "+
				"export it as plain Parquet", root, versioned().SubexpNames()[i])
		}
	}
	return nil
}

// checkAbove refuses a place within such a table: its data folder, or a partition.
func checkAbove(location string) error {
	for inner, _ := filepath.Abs(location); filepath.Dir(inner) != inner; inner = filepath.Dir(inner) {
		marks := []string{"_delta_log", ".hoodie"}
		if filepath.Base(inner) == "data" {
			marks = append(marks, "metadata/*.metadata.json")
		}
		for _, mark := range marks {
			if found, _ := fs.Glob(os.DirFS(filepath.Dir(inner)), mark); len(found) > 0 { // the patterns are well formed
				return cmp.Or(checkVersioned(location, found[0]), checkVersioned(location, found[0]+"/"))
			}
		}
	}
	return nil
}
