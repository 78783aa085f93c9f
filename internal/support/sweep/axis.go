package sweep

import (
	"math"
	"math/big"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/meander/meander/internal/science/param"
)

// axis returns the distinct values of a single value, a range, or a list of those.
func (d *decoder) axis(node *yaml.Node, spec param.Spec, depth int) []string {
	node, ok := d.visit(node, depth)
	switch {
	case !ok:
		return nil
	case isNumeric(spec) && d.isSearchRange(node):
		d.fail(node, "only a search takes min and max, as the whole value of a model's parameter; "+
			"add search: {}, or write %s: {from: …, to: …, step: …} for a grid", spec.Name)
		return nil
	case node.Kind == yaml.MappingNode && isNumeric(spec):
		return d.steppedRange(node, spec)
	case node.Kind != yaml.SequenceNode:
		return []string{d.scalar(node, spec)}
	}
	var texts []string
	for _, item := range d.sequence(node, spec.Name) {
		if texts = append(texts, d.axis(item, spec, depth+1)...); len(texts) > MaxCells {
			d.tooMany(node, spec.Name)
		}
	}
	return distinct(texts, func(text string) string { return text })
}

// steppedRange returns from, from + step and so on up to to, in decimal arithmetic.
func (d *decoder) steppedRange(node *yaml.Node, spec param.Spec) []string {
	from, to, step := key{Spec: spec}, key{Spec: spec}, key{Spec: spec}
	from.Name, from.Optional = "from", false
	to.Name, to.Optional = "to", false
	step.Name, step.Optional, step.Default = "step", spec.Kind != param.Float, "1"
	step.Min, step.Max = -math.MaxFloat64, math.MaxFloat64

	fields := d.decode(node, section("the range of "+spec.Name, "", from, to, step)).fields
	if d.err != nil {
		return nil
	}
	exact := func(name string) *big.Rat {
		x, _ := new(big.Rat).SetString(fields[name].text)
		return x
	}
	at, last, by := exact("from"), exact("to"), exact("step")
	if by.Sign() <= 0 || at.Cmp(last) > 0 {
		d.fail(node, "the range of %s must go upwards, with a step above 0", spec.Name)
		return nil
	}
	if steps := new(big.Rat).Sub(last, at); steps.Quo(steps, by).Cmp(big.NewRat(MaxCells, 1)) >= 0 {
		d.tooMany(node, "the range of "+spec.Name)
		return nil
	}
	var texts []string
	for ; at.Cmp(last) <= 0; at.Add(at, by) {
		x, _ := at.Float64()
		texts = append(texts, param.Decimal(x))
	}
	d.steps += len(texts)
	return texts
}

func (d *decoder) tooMany(at *yaml.Node, what string) {
	d.fail(at, "%s makes more cells than the limit of %d; use larger steps, or several sweeps", what, MaxCells)
}

// distinct keeps the first of the items that have the same key.
func distinct[T any](items []T, key func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		k := key(item)
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}
