// Package split turns a log of interactions into training graphs and hold-outs.
//
// [Prepare] filters and orders the log once. [Data.Fold] then says which part
// each interaction belongs to, and [Fold.Build] makes the graph of one split.
// Nothing here depends on the order of a file's rows or on the number of threads.
package split

import (
	"fmt"
	"math/big"
	"strconv"
)

// Protocol is how a data set becomes graphs.
type Protocol struct {
	// Events has the weight of each event type that is kept. Nil keeps all, at 1.
	Events map[string]float64 `json:"events,omitempty"`
	// Target has the event types that count as hits, sorted. Nil stands for all.
	Target []string `json:"target,omitempty"`
	Filter Filter   `json:"filter,omitzero"`
	Window Window   `json:"window,omitzero"`
	Split  Rule     `json:"split,omitzero"`
}

// Filter says which interactions count.
type Filter struct {
	// Since is the first moment that is kept, in RFC 3339 or [Relative].
	Since     string   `json:"since,omitempty"`
	Category  string   `json:"category,omitempty"`
	MinRating *float64 `json:"min_rating,omitempty"`
	MinUser   int      `json:"min_user,omitempty"`
	MinItem   int      `json:"min_item,omitempty"`
}

// Window keeps a stretch of each user's interactions. A Take of 0 is all the rest.
type Window struct {
	Skip int `json:"skip,omitempty"`
	Take int `json:"take,omitempty"`
}

// The values of Rule.By.
const (
	ByTime   = "time"
	ByRandom = "random"
	ByDate   = "date"
	ByGiven  = "given"
	ByNone   = "none"
)

// Rule says which interactions are held out.
type Rule struct {
	// By is empty until [Rule.Resolve] has seen whether the data has times that order it.
	By string `json:"by,omitempty"`
	// Test is a [Size] or, under ByGiven, a file.
	Test string `json:"test,omitempty"`
	// At is the first held-out moment under ByDate, in RFC 3339 or [Relative].
	At string `json:"at,omitempty"`
	// Validation is empty, a [Size], a moment under ByDate or a file under ByGiven.
	Validation string `json:"validation,omitempty"`
	// ValidationBy says how a size is cut from given files with times: ByTime, which
	// is the default, ByRandom or [LikeTest].
	ValidationBy string `json:"validation_by,omitempty"`
	// Repeats is the number of folds, where there are several.
	Repeats int `json:"repeats,omitempty"`
}

// Resolve fills in the default of By.
func (r Rule) Resolve(ordered bool) Rule {
	switch {
	case r.By != "":
	case ordered:
		r.By = ByTime
	default:
		r.By = ByRandom
	}
	return r
}

// Folds returns the number of folds.
func (r Rule) Folds() int { return max(1, r.Repeats) }

// Files returns the given hold-outs' files, by their part.
func (r Rule) Files() map[Part]string {
	if r.By != ByGiven {
		return nil
	}
	files := map[Part]string{Test: r.Test}
	if r.Validation != "" && !IsNumber(r.Validation) {
		files[Validation] = r.Validation
	}
	return files
}

// IsNumber reports whether a hold-out is given by its size, and not as a moment or file.
func IsNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// Size is how much of each user is held out: a share below 1, a count from 1 up.
// The zero value holds out nothing.
type Size struct{ exact *big.Rat }

// ParseSize reads a Size as the decimal number that it is written as.
func ParseSize(text string) (Size, error) {
	x, err := strconv.ParseFloat(text, 64)
	exact, finite := new(big.Rat).SetString(strconv.FormatFloat(x, 'f', -1, 64))
	if err != nil || !finite || x <= 0 || x > 1e9 || x > 1 && !exact.IsInt() {
		return Size{}, fmt.Errorf("%q is neither a share between 0 and 1 nor a whole number from 1 up", text)
	}
	return Size{exact}, nil
}

// String returns the shortest decimal that reads back the same.
func (s Size) String() string {
	x, _ := s.exact.Float64()
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// Of returns how many of n interactions are held out. A share is rounded half
// up, in exact arithmetic, and at least one interaction stays.
func (s Size) Of(n int) int {
	if s.exact == nil || n == 0 {
		return 0
	}
	if s.exact.IsInt() {
		return min(int(s.exact.Num().Int64()), n-1)
	}
	// floor(n·a/b + 1/2) = (2na + b) / 2b
	var top, bottom big.Int
	top.Add(top.Mul(s.exact.Num(), big.NewInt(2*int64(n))), s.exact.Denom())
	return min(int(top.Quo(&top, bottom.Lsh(s.exact.Denom(), 1)).Int64()), n-1)
}

// Part is where an interaction belongs. A graph is trained on the parts below
// the one that it is measured against.
type Part uint8

// The parts.
const (
	Train Part = iota
	Validation
	Test
	Outside // of the window
)

// Step counts what is left after reading, a filter or the window.
type Step struct {
	Name         string `json:"name"`
	Interactions int    `json:"interactions"`
	Users        int    `json:"users"`
	Items        int    `json:"items"`
	// Idle is, after reading, the further users who have only rows that are no interactions.
	Idle int `json:"users_without_interactions,omitempty"`
}
