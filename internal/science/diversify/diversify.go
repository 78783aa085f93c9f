// Package diversify chooses a varied list from a user's best-scored items, and
// zooms in on the items that one of the list stands for (Boim, Milo and
// Novgorodov 2011, "DiRec").
//
// Candidates are known by their rank, from 0. Every tie favours the better rank.
package diversify

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/meander/meander/internal/science/param"
)

// Methods is every method, in the order of the reference pages.
var Methods = []*Method{none, pctR, pctD, pctC, ct, swap, greedy, optd, mmr}

// Method is one way to choose k of the candidates.
type Method struct {
	Name   string
	Doc    string // one sentence
	Params []param.Spec

	// check, which may be nil, refuses to choose k of n > k.
	check func(n, k int) error
	// steps estimates the distances looked at in choosing k of n > k.
	steps func(n, k float64) float64
	// choose appends k of the pool's first n > k candidates to chosen, in any order.
	choose func(p *Pool, d *Diversifier, n, k int, chosen []int) []int
}

// Params is every parameter of any method, in the order of a report's columns.
var Params = func() (all []param.Spec) {
	for _, method := range Methods {
		for _, spec := range method.Params {
			if !slices.ContainsFunc(all, func(seen param.Spec) bool { return seen.Name == spec.Name }) {
				all = append(all, spec)
			}
		}
	}
	return all
}()

const (
	// DefaultCandidates is how many items a list is chosen from, unless a setting says.
	DefaultCandidates = 100
	// MaxCandidates keeps the distances among one user's candidates within 16 MB.
	MaxCandidates = 2000
)

var candidates = param.Spec{
	Name: "candidates", Doc: "How many of the best-scored items the list is chosen from.",
	Kind: param.Int, Default: strconv.Itoa(DefaultCandidates), Min: 1, Max: MaxCandidates,
}

var none = &Method{
	Name:  param.None,
	Doc:   "The best-scored items, unchanged.",
	steps: func(_, _ float64) float64 { return 0 },
	choose: func(_ *Pool, _ *Diversifier, _, k int, chosen []int) []int {
		return appendRanks(chosen, k)
	},
}

// appendRanks appends 0 to n-1.
func appendRanks(ranks []int, n int) []int {
	for rank := range n {
		ranks = append(ranks, rank)
	}
	return ranks
}

// Lookup returns the method of that name, or nil.
func Lookup(name string) *Method {
	for _, method := range Methods {
		if method.Name == name {
			return method
		}
	}
	return nil
}

// Diversifier is a method with every parameter fixed. It is safe to share.
type Diversifier struct {
	*Method
	// Candidates is how many items a list is chosen from: 0 for the method none.
	Candidates int
	values     map[string]float64
	seed       int
}

// New joins a checked setting to its method.
func New(setting param.Setting) (*Diversifier, error) {
	d := &Diversifier{
		Method:     Lookup(setting.Name),
		Candidates: setting.Values.Int(candidates.Name),
		values:     map[string]float64{},
		seed:       setting.Values.Int("seed"),
	}
	if d.Method == nil {
		return nil, fmt.Errorf("this version has no diversifier %q", setting.Name)
	}
	for _, spec := range d.Params {
		d.values[spec.Name] = setting.Values.Float(spec.Name)
	}
	return d, nil
}

// Check refuses a setting that cannot make lists of k. The error names the remedy.
func Check(setting param.Setting, k int) error {
	d, err := New(setting)
	if err != nil || d.check == nil || d.Candidates <= k {
		return err
	}
	return d.check(d.Candidates, k)
}

// stepCost is the nanoseconds that a typical distance takes to find and use.
const stepCost = 10

// Cost estimates the nanoseconds of one core that a checked setting spends on
// one user's list of k, with the metrics that need distances. It only sizes shards.
func Cost(setting param.Setting, k int) float64 {
	n, listed := setting.Values.Float(candidates.Name), float64(k)
	steps := listed * listed / 2
	if n > listed {
		steps += n*listed + Lookup(setting.Name).steps(n, listed)
	}
	return stepCost * steps
}
