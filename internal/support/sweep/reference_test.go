package sweep

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/blend"
	"github.com/meander/meander/internal/science/param"
)

var update = flag.Bool("update", false, "write the generated pages again")

const schemaFile = "../../../docs/sweep.schema.json"

func TestGeneratedFilesAreCurrent(t *testing.T) {
	schema, err := json.MarshalIndent(fileSchema(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string][]byte{schemaFile: append(schema, '\n'), "../../../docs/parameters.md": referencePage()} {
		if *update {
			if err := os.WriteFile(path, want, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run: go test ./internal/support/sweep -update", path)
		}
	}
}

func TestTheSchemaAgreesWithTheDecoder(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			return err
		}
		value, _ = jsonschema.UnmarshalJSON(bytes.NewReader(mustJSON(value)))
		return schema.Validate(value)
	}
	valid := []string{everything, string(parse(t, everything).YAML())}
	for text := range grids {
		valid = append(valid, oneDataset+"models: "+text)
	}
	examples, _ := filepath.Glob("../../../examples/*.yaml")
	for _, path := range examples {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err != nil {
			t.Error(err)
		}
		valid = append(valid, string(text))
	}
	for _, text := range valid {
		if err := validate(text); err != nil {
			t.Errorf("%s\n%v", text, err)
		}
	}
	for _, line := range []string{
		"modls: [p3]", "models: [tfidf]", "models: [{model: trw, walks: 1.5}]", "models: [{model: trw, walks: [0]}]",
		"models: [{model: ease, walks: 5}]", "models: [{model: [ease, p3], walk: 5}]", "models: [{model: external}]",
		"models: [{model: routed, seeking: p3, others: {model: p4}}]", "evaluate: {k: 10001}", "datasets: [{name: d}]",
	} {
		if validate(sweepAround(line)) == nil {
			t.Errorf("the schema accepts %s", line)
		}
	}
}

type object = map[string]any

func fileSchema() object {
	root := fileKeys()
	schema, definitions := keySchema(root), object{"integers": numbersSchema("integer"), "numbers": numbersSchema("number")}
	for _, k := range root.keys {
		if k.family != nil {
			definitions[k.Name] = oneOrMore(familySchema(k.family))
		}
	}
	definitions["parts"] = oneOrMore(familySchema(models().with(blend.Model.Parts[0].Each)))
	schema["anyOf"] = []object{{"required": []string{"models"}}, {"required": []string{"search"}}}
	schema["$schema"], schema["$defs"] = "https://json-schema.org/draft/2020-12/schema", definitions
	return schema
}

func anyOf(schemas ...object) object { return object{"anyOf": schemas} }

func oneOrMore(item object) object {
	return anyOf(item, object{"type": "array", "minItems": 1, "items": item})
}

func closed(properties object, required ...string) object {
	return object{"type": "object", "properties": properties, "required": append([]string{}, required...), "additionalProperties": false}
}

func keySchema(k key) (schema object) {
	switch {
	case k.family != nil:
		schema = object{"$ref": "#/$defs/" + k.Name}
	case k.keys != nil:
		properties, required := object{}, []string{}
		for _, field := range k.keys {
			if properties[field.Name] = keySchema(field); !field.Optional {
				required = append(required, field.Name)
			}
		}
		if schema = closed(properties, required...); k.short != "" {
			schema = anyOf(schema, properties[k.short].(object))
		}
		if k.list {
			schema = oneOrMore(schema)
		}
	case k.named:
		schema = object{"type": "object", "minProperties": 1, "additionalProperties": valueSchema(k.Spec)}
	case k.axis:
		schema = axisSchema(k.Spec)
	default:
		schema = valueSchema(k.Spec)
	}
	schema["description"] = k.Doc
	return schema
}

func valueSchema(spec param.Spec) object {
	least, most := bounds(spec)
	return map[param.Kind]object{
		param.Int:    {"type": "integer", "minimum": least, "maximum": most},
		param.Seed:   {"type": "integer", "minimum": least, "maximum": most},
		param.Float:  {"type": "number", "minimum": least, "maximum": most},
		param.Bool:   {"type": "boolean"},
		param.Choice: {"enum": spec.Choices},
		param.Path:   {"type": "string"},
		param.Text:   {"type": []string{"string", "number"}},
	}[spec.Kind]
}

// axisSchema bounds a numeric axis's plain values. The ends of its ranges are only given their type.
func axisSchema(spec param.Spec) object {
	item := valueSchema(spec)
	if !isNumeric(spec) {
		return oneOrMore(item)
	}
	least, most := item["minimum"], item["maximum"]
	return object{"$ref": fmt.Sprint("#/$defs/", item["type"], "s"), "minimum": least, "maximum": most, "items": object{"minimum": least, "maximum": most}}
}

func numbersSchema(kind string) object {
	item := object{"type": kind}
	return oneOrMore(anyOf(item, closed(object{"from": item, "to": item, "step": object{"type": "number", "exclusiveMinimum": 0}}, "from", "to"),
		closed(object{"min": item, "max": item, "log": object{"type": "boolean"}}, "min", "max")))
}

// familySchema checks each key's type wherever it stands, and which keys there
// are where an entry names one member.
func familySchema(f *family) object {
	properties, rules := object{f.key: axisSchema(f.spec())}, []object{}
	widest := map[string]param.Spec{}
	for _, m := range f.members {
		var required []string
		for _, spec := range m.params {
			if isRequired(spec) {
				required = append(required, spec.Name)
			}
			wide, known := widest[spec.Name]
			if !known {
				wide = spec
			}
			wide.Min, wide.Max = min(wide.Min, spec.Min), max(wide.Max, spec.Max)
			widest[spec.Name], properties[spec.Name] = wide, keySchema(key{Spec: wide, axis: true})
		}
		for _, part := range m.parts {
			definition := "#/$defs/models"
			if part.Each != nil {
				definition = "#/$defs/" + part.Name
			}
			properties[part.Name], required = object{"$ref": definition, "description": part.Doc}, append(required, part.Name)
		}
		rules = append(rules, object{
			"if":   object{"properties": object{f.key: object{"const": m.Name}}},
			"then": object{"propertyNames": object{"enum": append(m.keys(), f.key)}, "required": append(required, f.key)},
		})
	}
	entry := closed(properties, f.key)
	entry["allOf"] = rules
	return anyOf(valueSchema(f.spec()), entry)
}

const referenceHead = `# Parameters

<!-- Generated from the code: go test ./internal/support/sweep -update -->

This page lists every key of [the sweep file](sweep-file.md), and then the parameters of each [model](#models), [segmentation](#segments)
and [diversifier](#diversify). A parameter can be given [a list or a range](sweep-file.md#the-grid) of values. A model's *fit* is its training.

## Keys

A column is given by its name in the header, or by its position from 1. [Input files](inputs.md#settings) and [Filters and splits](protocol.md) explain the keys of a data set.
`

func referencePage() []byte {
	page := bytes.NewBufferString(referenceHead)
	root := fileKeys()
	writeTable(page, keyRows("", root.keys))
	for _, k := range root.keys {
		if k.family != nil {
			fmt.Fprintf(page, "\n## `%s`\n\n%s\n", k.Name, k.Doc)
			writeFamily(page, k.family)
		}
	}
	return page.Bytes()
}

// writeFamily describes a parameter under the first member that has it. Later members
// link to that one, and give their default if it differs.
func writeFamily(page *bytes.Buffer, f *family) {
	type description struct{ member, fallback string }
	described := map[string]description{} // by the parameter's row, whatever its default
	for _, m := range f.members {
		var rows []string
		shared := map[string][]string{} // parameters, by the member that describes them
		for _, spec := range m.params {
			bare := spec
			bare.Default = ""
			id := specRow(spec.Name, bare)
			first, ok := described[id]
			if !ok {
				described[id] = description{m.Name, spec.Default}
				rows = append(rows, specRow(spec.Name, spec))
				continue
			}
			name := "`" + spec.Name + "`"
			if spec.Default != first.fallback {
				name += " (default " + spec.Default + ")"
			}
			shared[first.member] = append(shared[first.member], name)
		}
		for _, part := range m.parts {
			rows = append(rows, partRows(part)...)
		}
		fmt.Fprintf(page, "\n### `%s`\n\n%s\n", m.Name, m.Doc)
		var links []string
		for _, first := range slices.Sorted(maps.Keys(shared)) {
			links = append(links, fmt.Sprintf("%s as in [`%s`](#%[2]s)", strings.Join(shared[first], ", "), first))
		}
		if links != nil {
			fmt.Fprintf(page, "Takes %s.\n", strings.Join(links, ", and "))
		}
		writeTable(page, rows)
	}
}

func partRows(part model.Part) []string {
	kind := "a model"
	if part.Each != nil {
		kind = "a list of models"
	}
	rows := []string{fmt.Sprintf("| `%s` | %s | required | %s |\n", part.Name, kind, part.Doc)}
	for _, spec := range part.Each {
		rows = append(rows, specRow(part.Name+"."+spec.Name, spec))
	}
	return rows
}

// searched ends a parameter's meaning with its built-in range.
func searched(r *param.Range) string {
	if r == nil {
		return ""
	}
	text := strings.Join(r.Choices, ", ")
	if r.Choices == nil {
		text = param.Decimal(r.Min) + " to " + param.Decimal(r.Max)
	}
	if r.Zero {
		text = "0, and " + text
	}
	return " A search tries " + text + "."
}

func writeTable(page *bytes.Buffer, rows []string) {
	if len(rows) > 0 {
		page.WriteString("\n| key | value | default | meaning |\n| --- | --- | --- | --- |\n" + strings.Join(rows, ""))
	}
}

func keyRows(prefix string, keys []key) (rows []string) {
	for _, k := range keys {
		switch name := prefix + k.Name; {
		case k.family != nil:
		case strings.HasPrefix(k.Name, "at_"):
			rows = append(rows, fmt.Sprintf("| `%s` | a number for each metric | | %s |\n", name, k.Doc))
		case k.named:
			rows = append(rows, specRow(name+".NAME", k.Spec))
		case k.keys != nil:
			rows = append(rows, keyRows(name+".", k.keys)...)
		default:
			rows = append(rows, specRow(name, k.Spec))
		}
	}
	return rows
}

func specRow(name string, spec param.Spec) string {
	kind := kindName(spec)
	switch {
	case spec.Kind == param.Text:
		kind = "text"
	case spec.Kind == param.Choice:
		kind = "`" + strings.Join(spec.Choices, "`, `") + "`"
	case slices.Contains([]param.Kind{param.Int, param.Float}, spec.Kind) && spec.Min > -maxCount:
		kind = param.Decimal(spec.Min) + " to " + param.Decimal(spec.Max)
		if spec.Kind == param.Int {
			kind = "integer, " + kind
		}
	case spec.Kind == param.Seed:
		kind = "integer"
	}
	fallback := spec.Default
	if isRequired(spec) {
		fallback = "required"
	} else if spec.Kind == param.Seed {
		fallback = cmp.Or(fallback, "the sweep's")
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s |\n", name, kind, fallback, spec.Doc+searched(spec.Search))
}
