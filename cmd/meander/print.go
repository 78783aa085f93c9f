package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/plaintext"
)

// printJSON writes a command's result for machines.
func printJSON(c *cli.Command, result any) error { return writeJSON(c.Writer, c, result) }

// writeJSON indents a result, unless it is one of a series, which gets a line each.
func writeJSON(w io.Writer, c *cli.Command, result any) error {
	encoder := json.NewEncoder(w)
	if !c.Bool("watch") {
		encoder.SetIndent("", "  ")
	}
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// jsonText is printJSON into a string, for a result that holds no floats.
func jsonText(c *cli.Command, result any) string {
	var text strings.Builder
	_ = writeJSON(&text, c, result) // only NaN could fail
	return text.String()
}

// printTable writes rows in aligned columns.
func printTable(w io.Writer, rows [][]string) error {
	_, err := io.WriteString(w, plaintext.Table(rows))
	return err
}

// notice prints a message on standard error, beside a command's result.
func notice(c *cli.Command, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); logsJSON(c) {
		slog.Info(text)
	} else {
		fmt.Fprintln(c.ErrWriter, plaintext.Clean(text))
	}
}

func grouped(n int) string { return humanize.Comma(int64(n)) }
