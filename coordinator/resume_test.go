package coordinator

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meander/meander/shard"
)

func TestChangedInputs(t *testing.T) {
	reading := func(version int, checksums string) *shard.Manifest {
		set := shard.Dataset{Digest: fmt.Sprint(version, checksums)}
		for n, sum := range strings.Fields(checksums) {
			set.Inputs = append(set.Inputs, shard.Input{Path: []string{"train", "test"}[n], XXH64: sum})
		}
		return &shard.Manifest{Preparation: version, Datasets: []shard.Dataset{set}}
	}
	for checksums, want := range map[string]string{
		"a b": "",
		"a c": "test differs",
		"a":   "a file is gone",
		"b a": "a file has moved, or was copied",
		"a a": "a file has moved, or was copied",
	} {
		for _, version := range []int{1, 2} {
			if got := changedInputs(reading(version, "a b"), reading(2, checksums)); got != want {
				t.Errorf("%q after version %d: got %q, want %q", checksums, version, got, want)
			}
		}
	}
}
