package sweep

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/meander/meander/internal/science/param"
)

// YAML returns the sweep as a sweep file, with an entry for each setting.
func (s *Sweep) YAML() []byte {
	text, err := yaml.Dump(s.document(), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
	if err != nil {
		panic(err) // the nodes are all of our own making
	}
	return text
}

func (s *Sweep) document() *yaml.Node {
	root := mappingOf(0)
	put(root, "name", nodeOf(s.Name, 0))
	put(root, "seed", nodeOf(s.Seed, 0))
	put(root, "base", nodeOf(s.Base, 0))
	put(root, "datasets", nodeOf(s.Datasets, 2))
	if s.Search != nil {
		s.Search.put(root)
	} else {
		put(root, "models", models().nodes(s.Models))
	}
	if !isNone(s.Segments) {
		put(root, "segments", segmentations().nodes(s.Segments))
	}
	if !isNone(s.Diversify) {
		put(root, "diversify", diversifiers().nodes(s.Diversify))
	}
	put(root, "evaluate", nodeOf(s.Evaluate, 1))
	put(root, "output", nodeOf(s.Output, 0))
	return root
}

func isNone(settings []param.Setting) bool {
	return len(settings) == 1 && settings[0].Name == param.None
}

// nodeOf returns a value with the keys of its JSON, which are the sweep file's.
// What lies below the outer levels is written on one line.
func nodeOf(value any, levels int) *yaml.Node {
	decoder := json.NewDecoder(bytes.NewReader(mustJSON(value)))
	decoder.UseNumber()
	return readNode(decoder, levels)
}

func readNode(decoder *json.Decoder, levels int) *yaml.Node {
	token, _ := decoder.Token() // the JSON was just made
	open, ok := token.(json.Delim)
	if !ok {
		return scalarOf(fmt.Sprint(token))
	}
	node := mappingOf(0)
	if levels <= 0 {
		node.Style = yaml.FlowStyle
	}
	if open == '[' {
		node.Kind = yaml.SequenceNode
	}
	for decoder.More() {
		node.Content = append(node.Content, readNode(decoder, levels-1))
	}
	_, _ = decoder.Token() // the closing bracket
	return node
}

func mappingOf(style yaml.Style) *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Style: style} }

// scalarOf leaves text unquoted where it reads back the same: keys that take text
// take any single value but null.
func scalarOf(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	if slices.Contains([]string{"", "~", "null", "Null", "NULL", "<<"}, text) || strings.ContainsFunc(text, unicode.IsControl) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func put(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, scalarOf(key), value)
}

func (f *family) nodes(settings []param.Setting) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, setting := range settings {
		list.Content = append(list.Content, f.node(setting))
	}
	return list
}

func (f *family) node(setting param.Setting) *yaml.Node {
	node := mappingOf(yaml.FlowStyle)
	put(node, f.key, scalarOf(setting.Name))
	for _, name := range slices.Sorted(maps.Keys(setting.Values)) {
		put(node, name, scalarOf(setting.Values[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(setting.Parts)) {
		switch key, _, listed := strings.Cut(name, "."); {
		case !listed:
			put(node, name, f.node(setting.Parts[name]))
		case name == param.Entry(key, 0):
			node.Style = 0 // a line for each
			put(node, key, f.nodes(param.Entries(setting.Parts, key)))
		}
	}
	return node
}
