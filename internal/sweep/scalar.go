package sweep

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/meander/meander/internal/param"
)

// maxSeed is the last whole number that JSON readers keep exactly.
const maxSeed = 1<<53 - 1

// scalar returns a single value in canonical text.
func (d *decoder) scalar(node *yaml.Node, spec param.Spec) string {
	node, ok := d.visit(node, 0)
	if !ok {
		return ""
	}
	text, ok := canonical(node, spec.Kind)
	switch {
	case !ok:
		d.fail(node, "%s must be %s, but is %s", spec.Name, kindName(spec), describe(node))
	case spec.Kind == param.Choice && !slices.Contains(spec.Choices, text):
		d.fail(node, "%s cannot be %q%s", spec.Name, text, param.Hint(text, spec.Choices))
	case isNumeric(spec):
		d.bound(node, spec, text)
	}
	return text
}

func canonical(node *yaml.Node, kind param.Kind) (text string, ok bool) {
	if node.Kind != yaml.ScalarNode || isNull(node) {
		return "", false
	}
	switch kind {
	case param.Bool:
		var b bool
		err := node.Decode(&b)
		return strconv.FormatBool(b), err == nil
	case param.Int, param.Seed, param.Float:
		// Not the library's reading, to which 010 is eight and 1.5 a whole number.
		x, err := strconv.ParseFloat(strings.ReplaceAll(node.Value, "_", ""), 64)
		ok = err == nil && node.Tag != "!!str" && !math.IsInf(x, 0) && !math.IsNaN(x)
		return decimal(x), ok && (kind == param.Float || x == math.Trunc(x))
	}
	return node.Value, node.Value != ""
}

func decimal(x float64) string {
	if x == 0 {
		return "0" // not -0
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

func isNumeric(spec param.Spec) bool {
	return spec.Kind == param.Int || spec.Kind == param.Float || spec.Kind == param.Seed
}

func bounds(spec param.Spec) (least, most float64) {
	if spec.Kind == param.Seed {
		return 0, maxSeed
	}
	return spec.Min, spec.Max
}

func (d *decoder) bound(node *yaml.Node, spec param.Spec, text string) {
	x, _ := strconv.ParseFloat(text, 64)
	if least, most := bounds(spec); x < least || x > most {
		d.fail(node, "%s is %s, but must be from %s to %s", spec.Name, describe(node), decimal(least), decimal(most))
	}
}

func kindName(spec param.Spec) string {
	switch spec.Kind {
	case param.Int, param.Seed:
		return "a whole number"
	case param.Float:
		return "a number"
	case param.Bool:
		return "true or false"
	case param.Choice:
		return "one of " + strings.Join(spec.Choices, ", ")
	case param.Path:
		return "a path"
	}
	return "a single value"
}

// axis returns the distinct values of a single value, a range, or a list of those.
func (d *decoder) axis(node *yaml.Node, spec param.Spec, depth int) []string {
	node, ok := d.visit(node, depth)
	switch {
	case !ok:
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
		texts = append(texts, decimal(x))
	}
	d.steps += len(texts)
	return texts
}

func (d *decoder) tooMany(at *yaml.Node, what string) {
	d.fail(at, "%s makes more cells than the limit of %d; take coarser steps, or several sweeps", what, MaxCells)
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

// keyHint ends a message about an unknown key.
func keyHint(p pair, valid []string) string {
	if isNull(p.value) && strings.Contains(p.key.Value, ":") {
		return "; put a space after the colon"
	}
	if _, err := strconv.ParseFloat(p.key.Value, 64); err == nil && isNull(p.value) {
		return "; write decimals with a point, and several values as [1, 2]"
	}
	return param.Hint(p.key.Value, valid)
}
