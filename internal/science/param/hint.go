package param

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint returns the end of a message about a wrong name: the nearest valid one if
// it is near enough to be what was meant, and else the valid ones.
func Hint(wrong string, valid []string) string {
	const longest, mostListed = 64, 24
	wrong = strings.ToLower(wrong[:min(len(wrong), longest)])
	nearest, least := "", longest*2
	for _, name := range valid {
		if distance := levenshtein.ComputeDistance(wrong, strings.ToLower(name)); distance < least {
			nearest, least = name, distance
		}
	}
	switch {
	case nearest == "":
		return ""
	case least <= max(2, len(nearest)/2) && least < len(nearest) || len(valid) > mostListed:
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return "; choose from " + strings.Join(valid, ", ")
}
