package report

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/meander/meander/internal/base/plaintext"
)

// markdownText escapes whatever could start markup, HTML or a link inside a line.
func markdownText(text string) string {
	var out strings.Builder
	text = plaintext.Line(text)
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

// grid returns a table's header and rows as escaped text, and which columns are numeric.
func grid(t table, escape func(string) string) (lines [][]string, numeric []bool) {
	lines = make([][]string, 1+len(t.Rows))
	for c, column := range t.Columns {
		lines[0], numeric = append(lines[0], column.Name), append(numeric, column.Numeric)
		for n, row := range t.Rows {
			lines[1+n] = append(lines[1+n], escape(strings.TrimSpace(row[c].Text+" "+row[c].Aside)))
		}
	}
	return lines, numeric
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
	text = plaintext.Line(text)
	t.WriteString(text + "\n" + strings.Repeat("=", utf8.RuneCountInString(text)) + "\n")
}

func (t *terminal) paragraph(text string) {
	if text != "" {
		t.WriteString(plaintext.Line(text) + "\n")
	}
}

func (t *terminal) table(content table) {
	if content.Rows == nil {
		return
	}
	t.gap()
	t.WriteString(plaintext.Line(content.Title) + "\n")
	lines, numeric := grid(content, plaintext.Line)
	for line := range strings.Lines(plaintext.Table(lines, numeric...)) {
		t.WriteString("  " + line)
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
	lines, numeric := grid(content, markdownText)
	lines = plaintext.Pad(lines, numeric...)
	var rule []string
	for c, column := range content.Columns {
		dashes := strings.Repeat("-", max(1, utf8.RuneCountInString(lines[0][c])-1))
		if column.Numeric {
			rule = append(rule, dashes+":")
		} else {
			rule = append(rule, dashes+"-")
		}
	}
	m.WriteString("\n### " + markdownText(content.Title) + "\n\n")
	for _, line := range slices.Insert(lines, 1, rule) {
		m.WriteString("| " + strings.Join(line, " | ") + " |\n")
	}
}
