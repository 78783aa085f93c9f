package sweep

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/meander/meander/internal/science/param"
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
		d.fail(node, "%s must be %s, but is %s%s", spec.Name, kindName(spec), describe(node), commaHint(node))
	case spec.Kind == param.Choice && !slices.Contains(spec.Choices, text):
		d.fail(node, "%s cannot be %q%s", spec.Name, text, choiceHint(node, spec.Choices))
	case isNumeric(spec):
		d.bound(node, spec, text)
	}
	return text
}

func commaHint(node *yaml.Node) string {
	if strings.Contains(node.Value, ",") {
		return aboutCommas
	}
	return ""
}

func choiceHint(node *yaml.Node, choices []string) string {
	if metric, k, found := strings.Cut(node.Value, "@"); found && slices.Contains(choices, metric) {
		return fmt.Sprintf("; write select: {metric: %s, k: %s}", metric, k)
	}
	return param.Hint(node.Value, choices)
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
		return param.Decimal(x), ok && (kind == param.Float || x == math.Trunc(x))
	}
	return node.Value, node.Value != ""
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
		d.fail(node, "%s is %s, but must be from %s to %s", spec.Name, describe(node), param.Decimal(least), param.Decimal(most))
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
