package report

import "testing"

func TestTextStaysText(t *testing.T) {
	for _, test := range []struct {
		escape   func(string) string
		in, want string
	}{
		{markdownText, "ml-1m hit_rate=0.5 (all)", "ml-1m hit_rate=0.5 (all)"},
		{markdownText, "<b>|[a](b) *c* _d_ `e` &lt;", "\\<b\\>\\|\\[a\\](b) \\*c\\* \\_d\\_ \\`e\\` \\&lt;"},
		{markdownText, "http://www.example.com\n# a", `http\://www\.example.com \# a`},
		{spreadsheetText, "ml-1m", "ml-1m"},
		{spreadsheetText, "", ""},
		{spreadsheetText, "=1+1", "'=1+1"},
		{spreadsheetText, " @a", "' @a"},
		{spreadsheetText, "\t-a", "'\t-a"},
	} {
		if got := test.escape(test.in); got != test.want {
			t.Errorf("%q became %q, want %q", test.in, got, test.want)
		}
	}
}
