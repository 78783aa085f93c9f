package dataset

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/split"
)

// layout is the files of a data set.
type layout struct {
	parts    [split.Outside][]bundle.File // without a given split, all are split.Train's
	titles   []bundle.File
	spelling itemSpelling // of titles
	notices  []string
}

// genomeFiles are the tag genome's names in MovieLens 20M and 25M, on Kaggle, in the release of 2014 and in that of 2021.
var genomeFiles = []string{"genome-scores.csv", "genome_scores.csv", "tag_relevance.dat", "tagdl.csv"}

// published are the layouts that are known by their files' names. The first that matches is taken.
var published = []struct {
	interactions, items string // patterns
	parts               bool   // the interactions can be in several files
	spelling            itemSpelling
}{
	{interactions: "u.data", items: "u.item", spelling: movieLens100K},
	{interactions: "ratings.dat", items: "movies.dat", spelling: movieLensDat},
	{interactions: "ratings.csv", items: "movies.csv", spelling: anyTable},
	{interactions: "rating.csv", items: "movie.csv", spelling: anyTable},
	{interactions: "yelp*review.json*", items: "yelp*business.json*", spelling: anyTable},
	{interactions: "review.json*", items: "business.json*", spelling: anyTable},
	{interactions: "combined_data_*.txt", items: "movie_titles.*", spelling: netflix, parts: true},
	{interactions: "mv_*.txt", items: "movie_titles.*", spelling: netflix, parts: true},
	{interactions: "*.inter", items: "*.item", spelling: recBole},
}

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// splitWord matches the last word in a path that names a part of a split.
	splitWord = lazily(`(?i)^(?:.*[^a-z])?(train|trn|validation|valid|val|dev|test|tst|holdout)(?:ing)?(?:set|data)?(?:(?-i:[^a-z])|$)`)
	// serial matches what tells the parts of one table apart: partition keys, numbers, and the names that writers make up.
	serial = lazily(`[^/]*=[^/]*/|(?:\bpart[-.]|\b\d[^/]*[0-9a-f-]{16})[^/]*$|[0-9a-f-]{16,}|[0-9]+/?`)
	// variant matches what tells different versions of one table apart.
	variant = lazily(`(?i)(?:^|[/_-])(?:fold|split|subset|seed|version|snapshot)s?(?:=[^/]*|[-_]?\d+)|(?:train|test)(?:[-_]?\d\b|=[^/]*)|=(?:train|valid|test|holdout)`)
)

func findLayout(source Source, files []bundle.File) (found layout, err error) {
	var bySplit [split.Outside + 1][]bundle.File
	words := map[split.Part]bool{}
	for _, file := range files {
		part := split.Outside
		if m := splitWord().FindStringSubmatch(file.Below); m != nil && file.IsData() {
			part = partNamed(m[1])
			words[part] = true
		}
		bySplit[part] = append(bySplit[part], file)
	}
	given, others := words[split.Train] && words[split.Test], bySplit[split.Outside]
	if !given {
		others = files
	}
	if len(source.More) == 0 {
		found = findPublished(files, others)
	}
	if found.parts[split.Train] != nil {
		return found, nil
	}
	if listed := len(source.More) > 0; listed || !given {
		parts, err := oneTable(source.Path, files, listed || strings.Contains(source.Path, "*") && len(words) < 2)
		return layout{parts: [split.Outside][]bundle.File{split.Train: parts}}, err
	}
	for part := range split.Outside {
		if err == nil && words[part] && source.Held[part] == "" { // or else the sweep's own file takes its place
			found.parts[part], err = oneTable(source.Path, bySplit[part], false)
		}
	}
	found.notices = []string{"its folder holds train and test files, which were taken as a given split"}
	if others = dataFiles(others); len(others) > 0 {
		found.notices[0] += fmt.Sprintf("; no interactions were read from %q", firstNames(others))
	}
	return found, err
}

// findPublished returns the titles of a published layout among all files, and its interactions if they are among the unsplit ones.
func findPublished(all, unsplit []bundle.File) (found layout) {
	for _, known := range published {
		parts := matching(all, known.interactions)
		if len(parts) == 0 {
			continue
		}
		// The item file is beside the interactions, or in a folder above them.
		for _, file := range matching(all, known.items) {
			if dir := filepath.Dir(file.Path); dir == "." || strings.HasPrefix(parts[0].Path, dir+string(filepath.Separator)) {
				found.titles, found.spelling = []bundle.File{file}, known.spelling
				// Of the two releases with a movies.dat, 1M has users and is Latin-1, and 10M is UTF-8.
				if known.items == "movies.dat" && (len(matching(all, "users.dat")) > 0 || filepath.Base(dir) == "ml-1m") {
					found.spelling.encoding = "latin-1"
				}
			}
		}
		if alone := matching(unsplit, known.interactions); known.parts {
			found.parts[split.Train] = parts
		} else if len(alone) == 1 && !alone[0].Chosen {
			found.parts[split.Train] = alone
		}
		break
	}
	return found
}

func dataFiles(files []bundle.File) []bundle.File {
	return slices.DeleteFunc(slices.Clone(files), func(file bundle.File) bool { return !file.IsData() })
}

func matching(files []bundle.File, pattern string) []bundle.File {
	return slices.DeleteFunc(slices.Clone(files), func(file bundle.File) bool {
		matches, _ := path.Match(pattern, file.Name()) // the patterns are well formed
		return !matches
	})
}

// oneTable returns the data files among some. Unless they were pooled on purpose, they must be the parts of one table.
func oneTable(root string, files []bundle.File, pooled bool) ([]bundle.File, error) {
	parts := dataFiles(files)
	stem := func(file bundle.File) string {
		return serial().ReplaceAllString(path.Join(path.Dir(file.Below), file.Name()), "") + strings.Join(variant().FindAllString(file.Below, -1), "")
	}
	if len(parts) == 0 {
		return nil, fault.Inputf("%s holds no data file in a format that is read, but %q; %s", root, firstNames(files), bundle.Formats)
	}
	first := stem(parts[0])
	if other := slices.IndexFunc(parts, func(file bundle.File) bool { return stem(file) != first }); other >= 0 && !pooled {
		return nil, fault.Inputf("%s holds %d data files that are not numbered parts of one table, such as %q and %q; "+
			"point path at the one to read, or give a list of paths or a glob to pool them", root, len(parts), parts[0].Below, parts[other].Below)
	}
	return parts, nil
}

func firstNames(files []bundle.File) (names []string) {
	for _, file := range files[:min(len(files), 5)] {
		names = append(names, file.Below)
	}
	return names
}

// withTable passes the one table at a path to read. In a folder or an archive,
// that is the first file with one of the given names, or else the only table.
func withTable(ctx context.Context, location string, names []string, read func([]bundle.File) error) error {
	return bundle.With(ctx, []string{location}, func(files []bundle.File) error {
		for _, name := range names {
			if found := matching(files, name); len(found) > 0 {
				return read(found[:1])
			}
		}
		parts, err := oneTable(location, files, strings.Contains(location, "*"))
		if err != nil {
			return err
		}
		return read(parts)
	})
}

// isMovieLens100K knows that release by its files' names, and under other names by its totals.
func isMovieLens100K(file string, log *interaction.Log) bool {
	named, _ := regexp.MatchString(`^(u\.data|u[1-5ab]\.(base|test)|ml-100k\.)`, strings.ToLower(filepath.Base(file)))
	return named || log.Users.Len() == 943 && log.Items.Len() == 1682 && log.Rows() == 100_000
}
