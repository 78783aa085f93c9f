package testenv

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// Property is rapid.Check with the same cases every time, unless -rapid.seed
// asks for others. A failure leaves no file behind.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if err := seedRapid(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}

var seedRapid = sync.OnceValue(func() error {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			return err
		}
	}
	return flag.Set("rapid.nofailfile", "true")
})
