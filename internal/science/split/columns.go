package split

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/interaction"
)

// reshape returns events with the columns of e, each changed by the function for its type.
func reshape(e *interaction.Events, words func([]uint32) []uint32, floats func([]float32) []float32, bytes func([]uint8) []uint8) interaction.Events {
	to := *e
	to.Rows.Edge, to.Time.Low, to.Time.High = words(e.Rows.Edge), words(e.Time.Low), words(e.Time.High)
	to.Rating, to.Weight, to.Mark = floats(e.Rating), floats(e.Weight), bytes(e.Mark)
	return to
}

// room returns n blank events with the columns of e.
func room(e *interaction.Events, n uint32) interaction.Events {
	return reshape(e, blank[uint32](n), blank[float32](n), blank[uint8](n))
}

func blank[T any](n uint32) func([]T) []T {
	return func(column []T) []T { return make([]T, min(len(column), 1)*int(n)) }
}

// head returns the first n events of e.
func head(e *interaction.Events, n uint32) interaction.Events {
	return reshape(e, first[uint32](n), first[float32](n), first[uint8](n))
}

func first[T any](n uint32) func([]T) []T {
	return func(column []T) []T { return column[:min(int(n), len(column))] }
}

// A mover copies events. It belongs to one thread.
type mover struct {
	words  []uint32
	floats []float32
	bytes  []uint8
}

// move copies the events of from at edges to those of to from start on. The two may overlap.
func (m *mover) move(to *interaction.Events, start uint32, from *interaction.Events, edges []uint32) {
	moveColumn(to.Rows.Edge, start, from.Rows.Edge, edges, &m.words)
	moveColumn(to.Time.Low, start, from.Time.Low, edges, &m.words)
	moveColumn(to.Time.High, start, from.Time.High, edges, &m.words)
	moveColumn(to.Rating, start, from.Rating, edges, &m.floats)
	moveColumn(to.Weight, start, from.Weight, edges, &m.floats)
	moveColumn(to.Mark, start, from.Mark, edges, &m.bytes)
}

func moveColumn[T any](to []T, start uint32, from []T, edges []uint32, scratch *[]T) {
	if len(to) == 0 {
		return
	}
	values := array.Resize(*scratch, len(edges))
	for n, edge := range edges {
		values[n] = from[edge]
	}
	copy(to[start:], values)
	*scratch = values
}

// selection is some of a table's events.
type selection struct {
	users []uint32 // ascending
	// span returns where a user's events are.
	span func(user uint32) (from, to uint32)
	// number has each item's new number, or absent to leave its events out. Nil keeps all as they are.
	number []uint32
}

// edges appends a user's selected edges.
func (s selection) edges(edges []uint32, e *interaction.Events, user uint32) []uint32 {
	for edge, to := s.span(user); edge < to; edge++ {
		if s.number == nil || s.number[e.Rows.Edge[edge]] != absent {
			edges = append(edges, edge)
		}
	}
	return edges
}

// copyOf returns the selected events of e in memory of their own.
func (s selection) copyOf(e *interaction.Events) interaction.Events {
	var edges []uint32
	n := 0
	for _, user := range s.users {
		edges = s.edges(edges[:0], e, user)
		n += len(edges)
	}
	return s.fill(room(e, uint32(n)), e)
}

// within returns the selected events of e in its memory, which leaves e in disorder.
func (s selection) within(e *interaction.Events) interaction.Events { return s.fill(*e, e) }

func (s selection) fill(to interaction.Events, from *interaction.Events) interaction.Events {
	if len(from.Rows.Start) == 0 {
		return interaction.Events{}
	}
	var m mover
	var edges []uint32
	start, inPlace := make([]uint32, len(s.users)+1), len(to.Rows.Edge) > 0 && &to.Rows.Edge[0] == &from.Rows.Edge[0]
	for n, user := range s.users {
		if begin, end := s.span(user); inPlace && begin == start[n] && s.number == nil {
			start[n+1] = end
			continue
		}
		edges = s.edges(edges[:0], from, user)
		m.move(&to, start[n], from, edges)
		start[n+1] = start[n] + uint32(len(edges))
	}
	to = head(&to, start[len(s.users)])
	to.Rows.Start = start
	if s.number != nil {
		replace(to.Rows.Edge, s.number)
	}
	return to
}
