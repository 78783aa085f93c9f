package dataset

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// This file words what was assumed in choosing a table's columns.

func (c *columns) noticeNoHeader(sample [][]string, guessed bool) {
	notice := "there is no header, so the columns were taken as " + c.String()
	switch {
	case guessed && c.at[userPart] == 0 && isAmazon(sample):
		notice += "; Amazon's files have the item first, and need columns: {user: 2, item: 1}"
	case guessed:
		notice += "; set columns if that is wrong"
	}
	c.notices = append(c.notices, notice)
}

// isMovieLens reports whether a file has the name and the columns that a release
// documents, so that nothing about it is a guess.
func (c *columns) isMovieLens(path string) bool {
	name := filepath.Base(path)
	return (name == "u.data" || name == "ratings.dat") && slices.Equal(c.at, []int{0, 1, 2, 3})
}

// isAmazon reports whether rows begin with a product's code and a reviewer's.
func isAmazon(sample [][]string) bool {
	return len(sample) > 0 && !slices.ContainsFunc(sample, func(row []string) bool {
		return len(row[0]) != 10 || len(row[1]) <= 10 || row[1][0] != 'A'
	})
}

// noticeUnusedTimes tells of times under an unknown name. They are not taken,
// because they could as well be release dates or birthdays.
func (c *columns) noticeUnusedTimes(sample [][]string, overrides map[string]string) {
	if !c.overridable || c.at[timePart] != absent || overrides["time"] != "" {
		return
	}
	for column, name := range c.names {
		name = strings.ToLower(name)
		timely := strings.Contains(name, "time") || strings.Contains(name, "date") || strings.HasSuffix(name, "_at")
		if !slices.Contains(c.at, column) && (timely || mostly(sample, column, isTime)) {
			c.notices = append(c.notices, fmt.Sprintf("no times were read; if %s says when each interaction was, set columns: {time: %d}",
				c.spell(column), column+1))
			return
		}
	}
}

// noticePartitions tells of ratings or times that a folder's name holds in place
// of a column, as in date=2024-03-01.
func (c *columns) noticePartitions(path string) {
	for folder := range strings.SplitSeq(filepath.Dir(path), string(filepath.Separator)) {
		key, _, found := strings.Cut(folder, "=")
		for i, p := range c.parts {
			if found && !c.has(i) && len(p.find([]string{normalize(key)})) > 0 {
				c.notices = append(c.notices, fmt.Sprintf("the %s in the folder's name %q is not read; write it as a column too", p.name, folder))
			}
		}
	}
}
