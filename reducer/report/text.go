package report

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// visible returns text as it is, or quoted if it has a character that could
// break a line or steer a terminal.
func visible(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return text
	}
	return strconv.QuoteToGraphic(text)
}

// markdownText escapes whatever could start markup, HTML or a link inside a line.
func markdownText(text string) string {
	var out strings.Builder
	text = visible(text)
	isWord := func(at int) bool {
		return at >= 0 && at < len(text) && text[at] < utf8.RuneSelf && unicode.In(rune(text[at]), unicode.Letter, unicode.Digit)
	}
	for at, r := range text {
		if strings.ContainsRune("\\`*[]<>|&~#$@", r) && !strings.HasPrefix(text[at:], "<0") ||
			r == '_' && (!isWord(at-1) || !isWord(at+1)) ||
			strings.HasPrefix(text[at:], "://") || r == '.' && strings.HasSuffix(text[:at], "www") {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// grid returns a table's header and rows, escaped and padded to equal widths.
func grid(t table, escape func(string) string) [][]string {
	lines := make([][]string, 1+len(t.Rows))
	for c, column := range t.Columns {
		texts := []string{column.Name}
		for _, row := range t.Rows {
			texts = append(texts, escape(strings.TrimSpace(row[c].Text+" "+row[c].Aside)))
		}
		width := 0
		for _, text := range texts {
			width = max(width, utf8.RuneCountInString(text))
		}
		for n, text := range texts {
			padding := strings.Repeat(" ", width-utf8.RuneCountInString(text))
			if column.Numeric {
				lines[n] = append(lines[n], padding+text)
			} else {
				lines[n] = append(lines[n], text+padding)
			}
		}
	}
	return lines
}

// terminal is the layout of plain text.
type terminal struct{ strings.Builder }

// gap ends the last block with one empty line.
func (t *terminal) gap() {
	if t.Len() > 0 && !strings.HasSuffix(t.String(), "\n\n") {
		t.WriteByte('\n')
	}
}

func (t *terminal) heading(text string) {
	t.gap()
	text = visible(text)
	t.WriteString(text + "\n" + strings.Repeat("=", utf8.RuneCountInString(text)) + "\n")
}

func (t *terminal) paragraph(text string) {
	if text != "" {
		t.WriteString(visible(text) + "\n")
	}
}

func (t *terminal) table(content table) {
	if content.Rows == nil {
		return
	}
	t.gap()
	t.WriteString(content.Title + "\n")
	for _, line := range grid(content, visible) {
		t.WriteString(strings.TrimRight("  "+strings.Join(line, "  "), " ") + "\n")
	}
	t.gap()
}

// markdown is the layout of report.md. No line starts with a user's text.
type markdown struct{ strings.Builder }

func (m *markdown) title(text string)   { m.WriteString("# " + markdownText(text) + "\n") }
func (m *markdown) heading(text string) { m.WriteString("\n## " + markdownText(text) + "\n") }

func (m *markdown) paragraph(text string) {
	if text != "" {
		m.WriteString("\n" + markdownText(text) + "\n")
	}
}

func (m *markdown) table(content table) {
	if content.Rows == nil {
		return
	}
	lines := grid(content, markdownText)
	var rule []string
	for c, column := range content.Columns {
		dashes := strings.Repeat("-", max(1, utf8.RuneCountInString(lines[0][c])-1))
		if column.Numeric {
			rule = append(rule, dashes+":")
		} else {
			rule = append(rule, dashes+"-")
		}
	}
	m.WriteString("\n### " + content.Title + "\n\n")
	for _, line := range slices.Insert(lines, 1, rule) {
		m.WriteString("| " + strings.Join(line, " | ") + " |\n")
	}
}
