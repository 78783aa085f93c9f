package dataset

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
)

// layout is the files of a data set.
type layout struct {
	parts []bundle.File // the interactions
	items *itemFile     // nil without titles and genres
}

// published are the layouts that are known by their files' names. The first that
// matches is taken.
var published = []struct {
	interactions, items string // patterns
	parts               bool   // the interactions can be in several files
	spelling            itemSpelling
}{
	{interactions: "u.data", items: "u.item", spelling: movieLens100K},
	{interactions: "ratings.dat", items: "movies.dat", spelling: movieLensDat},
	{interactions: "ratings.csv", items: "movies.csv", spelling: movieLensCSV},
	{interactions: "rating.csv", items: "movie.csv", spelling: movieLensCSV},
	{interactions: "yelp*review.json*", items: "yelp*business.json*", spelling: yelp},
	{interactions: "review.json*", items: "business.json*", spelling: yelp},
	{interactions: "combined_data_*.txt", items: "movie_titles.*", spelling: netflix, parts: true},
	{interactions: "mv_*.txt", items: "movie_titles.*", spelling: netflix, parts: true},
	{interactions: "*.inter", items: "*.item", spelling: recBole},
}

func findLayout(root string, files *bundle.Bundle) (layout, error) {
	for _, known := range published {
		parts := matching(files.Files, known.interactions)
		if len(parts) == 0 {
			continue
		}
		if len(parts) > 1 && !known.parts {
			return layout{}, several(root, parts)
		}
		found := layout{parts: parts}
		// The item file is beside the interactions, or in a folder above them.
		for _, file := range matching(files.Files, known.items) {
			if dir := filepath.Dir(file.Path); dir == "." || strings.HasPrefix(parts[0].Path, dir+string(filepath.Separator)) {
				found.items = &itemFile{file, known.spelling}
			}
		}
		// Of the two releases with a movies.dat, 1M has users and is Latin-1, and 10M is UTF-8.
		if found.items != nil && known.items == "movies.dat" {
			found.items.latin1 = len(matching(files.Files, "users.dat")) > 0 || filepath.Base(filepath.Dir(parts[0].Path)) == "ml-1m"
		}
		return found, nil
	}
	parts, err := findParts(root, files)
	return layout{parts: parts}, err
}

func matching(files []bundle.File, patterns ...string) (found []bundle.File) {
	for _, file := range files {
		if slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, file.Name()) // the patterns are well formed
			return matches
		}) {
			found = append(found, file)
		}
	}
	return found
}

// findParts returns the one table that a bundle holds, in one file or several.
func findParts(root string, files *bundle.Bundle) ([]bundle.File, error) {
	if files.Single {
		return files.Files, nil
	}
	parts := matching(files.Files, "*.parquet", "*.pq", "*.arrow", "*.arrows", "*.feather", "*.ipc",
		"*.csv", "*.tsv", "*.tab", "*.txt", "*.dat", "*.json", "*.jsonl", "*.ndjson", "part-[0-9]*")
	parts = slices.DeleteFunc(parts, func(file bundle.File) bool {
		return strings.HasPrefix(file.Name(), "readme") || strings.HasPrefix(file.Name(), "licen")
	})
	if len(parts) == 0 {
		return nil, fault.Inputf("%s holds no data file that is known by its name; name the file itself", root)
	}
	if slices.ContainsFunc(parts, func(file bundle.File) bool { return stem(file) != stem(parts[0]) }) {
		return nil, several(root, parts)
	}
	return parts, nil
}

// stem returns what the parts of one table have in common: the name without its
// numbers and UUIDs. It keeps train.csv and test.csv apart.
func stem(file bundle.File) string {
	name := file.Name()
	if strings.HasPrefix(name, "part-") || strings.HasPrefix(name, "part.") {
		return "part" + strings.Trim(path.Ext(name), ".0123456789")
	}
	return serial().ReplaceAllString(name, "")
}

var serial = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9a-f-]{16,}|[0-9]+`) })

func several(root string, files []bundle.File) error {
	var names []string
	for _, file := range files[:min(len(files), 5)] {
		name, _ := filepath.Rel(root, file.Path) // the file is below root
		names = append(names, name)
	}
	return fault.Inputf("%s holds %d data files that are not numbered parts of one table, among them %q; name the one to read",
		root, len(files), names)
}

// isMovieLens100K knows that release by its files' names, and under other names by its totals.
func isMovieLens100K(file bundle.File, log *interaction.Log) bool {
	names := []string{"u.data", "u[1-5ab].base", "u[1-5ab].test", "ml-100k.*"}
	if len(matching([]bundle.File{file}, names...)) > 0 {
		return true
	}
	if log.Users.Len() != 943 || log.Items.Len() != 1682 || log.Rows() != 100_000 {
		return false
	}
	stars := 0
	for _, block := range log.Blocks {
		for _, rating := range block.Rating {
			stars += int(rating)
		}
	}
	return stars == 352_986 || !log.Rated
}
