package plaintext

import "testing"

func TestTextCannotSteerATerminal(t *testing.T) {
	for in, want := range map[string]string{
		"Amélie 東京\n\tx":    "Amélie 東京\n\tx",
		"a\x1b[2J\rb\u202e": "a\ufffd[2J\ufffdb\ufffd",
		"\x9b":              "\ufffd",
	} {
		if got := Clean(in); got != want {
			t.Errorf("%q became %q, want %q", in, got, want)
		}
	}
}

func TestTable(t *testing.T) {
	got := Table([][]string{{"name", "n", "note"}, {"é\nb", "100", ""}, {"x"}}, false, true)
	if want := "name    n  note\né b   100\nx\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
