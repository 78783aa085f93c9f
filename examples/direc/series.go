package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// notOfTheSeries matches, in the order of their removal, the parts of a
// lower-case title in which the films of a series differ.
var notOfTheSeries = []*regexp.Regexp{
	regexp.MustCompile(` *\(.*`),
	regexp.MustCompile(`, (the|an?)$`),
	regexp.MustCompile(`(:| - | and the ).*`),
	regexp.MustCompile(`,? ((part|chapter) \w+|[2-9]|[ivx]+|\d+ 1/\d|returns|forever)$`),
	regexp.MustCompile(`, (the|an?)$`),
}

// stem returns what a title has in common with its sequels. It misses a sequel
// with a name of its own, and takes a remake for one.
func stem(title string) string {
	title = strings.ToLower(title)
	for _, part := range notOfTheSeries {
		title = part.ReplaceAllString(title, "")
	}
	return title
}

// writeSeries reads MovieLens's movies.dat, and names each film's series by its first film.
func writeSeries(w io.Writer, movies io.Reader) error {
	out, first := bufio.NewWriter(w), map[string]string{}
	fmt.Fprintln(out, "item,series")
	lines := bufio.NewScanner(movies)
	for line := 1; lines.Scan(); line++ {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		fields := strings.Split(lines.Text(), "::")
		if len(fields) != 3 {
			return fmt.Errorf("line %d is not id::title::genres, as in movies.dat", line)
		}
		id, series := fields[0], stem(fields[1])
		first[series] = cmp.Or(first[series], id)
		fmt.Fprintf(out, "%s,%s\n", id, first[series])
	}
	return cmp.Or(lines.Err(), out.Flush())
}
