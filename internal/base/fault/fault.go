// Package fault sorts errors by what the caller does next.
//
// An error is one of three kinds: wrong input, which no retry can fix
// ([ErrInput]); damaged stored data, which is made again ([ErrDamaged]); or
// anything else, which may be temporary.
package fault

import (
	"errors"
	"fmt"
)

var (
	// ErrInput marks a wrong command, sweep or data set.
	ErrInput = errors.New("wrong input")
	// ErrDamaged marks a stored file that fails its checksum or is not the one planned.
	ErrDamaged = errors.New("damaged")
)

// marked matches its kind under errors.Is without adding words to the message.
type marked struct{ kind, err error }

func (m marked) Error() string   { return m.err.Error() }
func (m marked) Unwrap() []error { return []error{m.kind, m.err} }

// Inputf formats an [ErrInput]. The message should name the remedy.
func Inputf(format string, args ...any) error {
	return marked{ErrInput, fmt.Errorf(format, args...)}
}

// At formats an [ErrInput] that points at a line of a file, counted from 1.
func At(file string, line int, format string, args ...any) error {
	return Inputf("%s:%d: %w", file, line, fmt.Errorf(format, args...))
}

// Damagedf formats an [ErrDamaged].
func Damagedf(format string, args ...any) error {
	return marked{ErrDamaged, fmt.Errorf(format, args...)}
}
