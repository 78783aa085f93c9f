// Package param describes the parameters of models, segmentations and
// diversifiers. The sweep file's checks, the report's columns and the reference
// pages all follow from these descriptions.
package param

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Kind is a parameter's type.
type Kind int

// The kinds of parameter.
const (
	Int Kind = iota
	Float
	Bool
	Choice
	Seed // a whole number that defaults to the sweep's seed
	Path // a file, relative to the sweep file
	Text
)

// Spec describes one parameter.
type Spec struct {
	Name string
	Doc  string // one sentence
	Kind Kind
	// Default is in canonical text. Empty means required, except for a Seed.
	Default string
	// Optional lets a parameter without a Default be left out.
	Optional bool
	// Min and Max bound an Int or a Float, both included.
	Min, Max float64
	Choices  []string
	// Search is the values that a search tries. With nil it keeps the Default.
	Search *Range
	// Applies reports whether the parameter has any effect, given those listed
	// before it. One without effect is left out of Values. Nil means always.
	Applies func(Values) bool
}

// Values holds checked parameters in canonical text: the shortest decimal that
// reads back the same, or true and false. An absent one reads as zero.
type Values map[string]string

// Int returns an Int or Seed parameter.
func (v Values) Int(name string) int {
	n, _ := strconv.Atoi(v[name])
	return n
}

// Float returns a Float parameter.
func (v Values) Float(name string) float64 {
	x, _ := strconv.ParseFloat(v[name], 64)
	return x
}

// Bool returns a Bool parameter.
func (v Values) Bool(name string) bool { return v[name] == "true" }

// Decimal returns a number in canonical text.
func Decimal(x float64) string {
	if x == 0 {
		return "0" // not -0
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// Setting is a model, segmentation or diversifier with every parameter fixed.
type Setting struct {
	Name   string `json:"name"`
	Values Values `json:"values,omitempty"`
	// Parts are the models nested in a model, by their key in the sweep file, or by
	// [Entry] where that key takes a list.
	Parts map[string]Setting `json:"parts,omitempty"`
}

// With returns a copy of the setting with one value changed. Empty text removes it.
func (s Setting) With(name, text string) Setting {
	values := Values{}
	maps.Copy(values, s.Values)
	values[name] = text
	if text == "" {
		delete(values, name)
	}
	s.Values = values
	return s
}

// MaxEntries is the most models that a list of parts can have.
const MaxEntries = 99

// Entry names the n-th model, from 0, in the list of parts under a key.
func Entry(key string, n int) string { return fmt.Sprintf("%s.%02d", key, n+1) }

// Entries returns the list of parts under a key, in order.
func Entries[T any](parts map[string]T, key string) (list []T) {
	for {
		part, ok := parts[Entry(key, len(list))]
		if !ok {
			return list
		}
		list = append(list, part)
	}
}

// None is the Name of the segmentation and the diversifier that do nothing.
const None = "none"

// SeedName is the name of every parameter of kind [Seed].
const SeedName = "seed"

// String spells out a setting, as in "anp3 beta=0.7 engine=exact". No two
// settings are spelled alike.
func (s Setting) String() string {
	words := []string{s.Name}
	for _, name := range slices.Sorted(maps.Keys(s.Values)) {
		words = append(words, Spell(name, s.Values[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Parts)) {
		words = append(words, name+"=("+s.Parts[name].String()+")")
	}
	return strings.Join(words, " ")
}

// Spell returns name=value, with the value quoted if it could pass for several.
func Spell(name, value string) string {
	if strings.ContainsAny(value, ` "()`) {
		value = strconv.Quote(value)
	}
	return name + "=" + value
}

// WithoutSeeds returns what a setting shares with its repeats under other seeds.
func (s Setting) WithoutSeeds() Setting {
	s.Values, s.Parts = maps.Clone(s.Values), maps.Clone(s.Parts)
	delete(s.Values, SeedName)
	for name, part := range s.Parts {
		s.Parts[name] = part.WithoutSeeds()
	}
	return s
}
