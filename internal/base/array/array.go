// Package array holds named arrays of numbers: the form in which graphs, item
// catalogues and fitted models are stored and mapped.
package array

import "reflect"

// Element is a type that an array can hold.
type Element interface {
	uint8 | uint16 | uint32 | uint64 | int64 | float32 | float64
}

// Set maps names to slices of an [Element] type. The slices of a mapped set are
// read-only: writing to one crashes the process.
type Set map[string]any

// Get returns the named array, or nil if the set has none of that name and type.
func Get[T Element](s Set, name string) []T {
	a, _ := s[name].([]T)
	return a
}

// Bytes returns the size of the arrays.
func (s Set) Bytes() (bytes int64) {
	for _, slice := range s {
		v := reflect.ValueOf(slice)
		bytes += int64(v.Len()) * int64(v.Type().Elem().Size())
	}
	return bytes
}

// Join returns the sets' arrays of each name, end to end. One set is not copied.
func Join(sets []Set) Set {
	if len(sets) == 1 {
		return sets[0]
	}
	joined := Set{}
	for _, set := range sets {
		for name, slice := range set {
			v := reflect.ValueOf(slice)
			soFar := reflect.Zero(v.Type())
			if joined[name] != nil {
				soFar = reflect.ValueOf(joined[name])
			}
			joined[name] = reflect.AppendSlice(soFar, v).Interface()
		}
	}
	return joined
}

// Strings is a list of texts held in two arrays, so that it can be mapped.
type Strings struct {
	End   []uint64 // where each text ends in Bytes
	Bytes []byte
}

// NewStrings packs texts.
func NewStrings(texts []string) Strings {
	s := Strings{End: make([]uint64, 0, len(texts))}
	for _, text := range texts {
		s.Append([]byte(text))
	}
	return s
}

// GetStrings returns the list that [Strings.Put] stored under name.
func GetStrings(s Set, name string) Strings {
	return Strings{Get[uint64](s, name+".end"), Get[uint8](s, name+".bytes")}
}

// Put stores the list in set under name.
func (s Strings) Put(set Set, name string) {
	set[name+".end"], set[name+".bytes"] = s.End, s.Bytes
}

// Append adds a copy of text.
func (s *Strings) Append(text []byte) {
	s.Bytes = append(s.Bytes, text...)
	s.End = append(s.End, uint64(len(s.Bytes)))
}

// Len returns the number of texts.
func (s Strings) Len() int { return len(s.End) }

// At returns text i without copying it.
func (s Strings) At(i uint32) []byte {
	if i == 0 {
		return s.Bytes[:s.End[0]]
	}
	return s.Bytes[s.End[i-1]:s.End[i]]
}

// String returns a copy of text i, which outlives a mapping.
func (s Strings) String(i uint32) string { return string(s.At(i)) }
