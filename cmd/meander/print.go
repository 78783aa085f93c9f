package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/urfave/cli/v2"
)

// printJSON writes a command's result for machines.
func printJSON(c *cli.Context, result any) error {
	encoder := json.NewEncoder(c.App.Writer)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// printTable writes rows in aligned columns.
func printTable(w io.Writer, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	oneCell := strings.NewReplacer("\t", " ", "\n", " ")
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = oneCell.Replace(printable(cell))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// notice tells people something on standard error, beside a command's result.
func notice(c *cli.Context, format string, args ...any) {
	fmt.Fprintln(c.App.ErrWriter, printable(fmt.Sprintf(format, args...)))
}

// printable replaces the characters by which text could steer a terminal. It
// keeps newlines and tabs.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
