package split

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// RepeatsStep names the [Step] that leaves one row for each pair of user and item.
const RepeatsStep = "repeats removed"

// Describe says in words what a resolved rule holds out, as in
// "split by time: tests on 30% of each user's interactions".
func (r Rule) Describe() string {
	part := func(size, of string) string {
		x, err := strconv.ParseFloat(size, 64)
		switch {
		case err != nil && r.By == ByDate:
			return "what comes from " + size
		case err != nil:
			return size
		case x < 1:
			size = fmt.Sprintf("%.4g%%", 100*x)
		}
		return size + " of " + of
	}
	text := "split by " + r.By
	if r.By != ByNone {
		text += ": tests on " + part(cmp.Or(r.At, r.Test), "each user's interactions")
	}
	if r.Validation != "" {
		text += ", and validates on " + part(r.Validation, "each user's others")
	}
	return text
}

// Describe lists the moments that are set, as in "test from 2024-03-01T00:00:00Z".
func (m Moments) Describe() string {
	var parts []string
	for n, moment := range []time.Time{m.Since, m.Validation, m.At} {
		if !moment.IsZero() {
			parts = append(parts, []string{"events", "validation", "test"}[n]+" from "+moment.UTC().Format(time.RFC3339))
		}
	}
	return strings.Join(parts, ", ")
}
