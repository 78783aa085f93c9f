package split

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/param"
)

// EventType is one value of the event column, and what the protocol makes of it.
type EventType struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
	// Weight is 0 for a type that is dropped.
	Weight float64 `json:"weight"`
	Target bool    `json:"target"`
}

// eventTypes is a log's types, in the order of Log.Events.
type eventTypes []EventType

func (p Protocol) typesOf(log *interaction.Log) eventTypes {
	types := make(eventTypes, log.Events.Len())
	for n := range types {
		t := EventType{Name: log.Events.String(uint32(n)), Weight: 1}
		if p.Events != nil {
			t.Weight = max(0, p.Events[t.Name])
		}
		t.Target = t.Weight > 0 && (p.Target == nil || slices.Contains(p.Target, t.Name))
		types[n] = t
	}
	return types
}

// weighs reports whether a type that is kept weighs other than 1.
func (types eventTypes) weighs() bool {
	return slices.ContainsFunc(types, func(t EventType) bool { return t.Weight > 0 && t.Weight != 1 })
}

// marks reports whether a type that is kept is no target.
func (types eventTypes) marks() bool {
	return slices.ContainsFunc(types, func(t EventType) bool { return t.Weight > 0 && !t.Target })
}

// keeps reports whether a row's type is not dropped.
func (b *block) keeps(row int) bool { return len(b.Event) == 0 || b.types[b.Event[row]].Weight > 0 }

// weight returns a row's weight times that of its type.
func (b *block) weight(row int) float32 {
	weight := 1.0
	if len(b.Weight) > 0 {
		weight = float64(b.Weight[row])
	}
	if len(b.Event) > 0 {
		weight *= b.types[b.Event[row]].Weight
	}
	return clamp(weight)
}

// clamp rounds a weight to a float32 that is finite and above 0.
func clamp(weight float64) float32 { return float32(min(max(weight, 0x1p-126), math.MaxFloat32)) }

// countTypes returns the event types that occur, the most common first.
func (r *rows) countTypes() []EventType {
	found := map[string]EventType{}
	for _, b := range r.blocks {
		for _, event := range b.Event {
			b.types[event].Rows++
		}
	}
	for _, types := range r.types {
		for _, t := range types {
			t.Rows += found[t.Name].Rows
			if t.Rows > 0 {
				found[t.Name] = t
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b EventType) int {
		return cmp.Or(cmp.Compare(b.Rows, a.Rows), strings.Compare(a.Name, b.Name))
	})
}

// checkTypes refuses a protocol that depends on types that the data does not have.
func (p Protocol) checkTypes(found []EventType) error {
	if len(found) == 0 && (p.Events != nil || p.Target != nil) {
		return fault.Inputf("events and target need a column of event types; name it under columns.event")
	}
	var names []string
	for _, t := range found {
		names = append(names, t.Name)
	}
	for _, name := range p.Target {
		if !slices.Contains(names, name) {
			return fault.Inputf("target: no row has the event type %q%s", name, param.Hint(name, names))
		}
	}
	if p.Events != nil && !slices.ContainsFunc(found, func(t EventType) bool { return t.Weight > 0 }) {
		name := slices.Min(slices.Collect(maps.Keys(p.Events)))
		return fault.Inputf("events: no row has a type that is listed with a weight above 0, such as %q%s", name, param.Hint(name, names))
	}
	return nil
}
