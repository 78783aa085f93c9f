package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Diff says how other differs from s, a line for each difference. Where the data
// sets are is no difference.
func (s *Sweep) Diff(other *Sweep) (lines []string) {
	return diffMappings("", s.portable().document(), other.portable().document())
}

func diffNodes(path string, was, is *yaml.Node) (lines []string) {
	both := func(kind yaml.Kind) bool {
		return (was == nil || was.Kind == kind) && (is == nil || is.Kind == kind)
	}
	switch {
	case path == "models" || path == "segments" || path == "diversify":
		return diffSettings(path, was, is)
	case path == "datasets" && len(was.Content) == len(is.Content):
		for n := range was.Content {
			lines = append(lines, diffMappings(fmt.Sprintf("datasets[%d].", n+1), was.Content[n], is.Content[n])...)
		}
		return lines
	case both(yaml.MappingNode):
		return diffMappings(path+".", was, is)
	case oneLine(was) != oneLine(is):
		return []string{fmt.Sprintf("%s was %s, and is now %s", path, oneLine(was), oneLine(is))}
	}
	return nil
}

func diffMappings(prefix string, was, is *yaml.Node) (lines []string) {
	a, b := pairsOf(was), pairsOf(is)
	for _, p := range distinct(slices.Concat(a, b), func(p pair) string { return p.key.Value }) {
		lines = append(lines, diffNodes(prefix+p.key.Value, a.get(p.key.Value), b.get(p.key.Value))...)
	}
	return lines
}

func pairsOf(mapping *yaml.Node) (all pairs) {
	for both := range slices.Chunk(cmp.Or(mapping, &yaml.Node{}).Content, 2) {
		all = append(all, pair{both[0], both[1]})
	}
	return all
}

func diffSettings(path string, was, is *yaml.Node) (lines []string) {
	a, b := entries(path, was), entries(path, is)
	if slices.Equal(a, b) {
		return nil
	}
	report := func(verb string, these, notThose []string) {
		those := map[string]bool{}
		for _, entry := range notThose {
			those[entry] = true
		}
		switch these = slices.DeleteFunc(slices.Clone(these), func(entry string) bool { return those[entry] }); len(these) {
		case 0:
		case 1:
			lines = append(lines, fmt.Sprintf("%s %s %s", path, verb, these[0]))
		default:
			lines = append(lines, fmt.Sprintf("%s %s %s and %d more", path, verb, these[0], len(these)-1))
		}
	}
	report("now has", b, a)
	report("no longer has", a, b)
	if lines == nil {
		return []string{path + " is in another order"}
	}
	return lines
}

func entries(path string, list *yaml.Node) (lines []string) {
	if list == nil && path == "models" {
		return []string{"every model"}
	} else if list == nil {
		return []string{"{method: none}"}
	}
	for _, entry := range list.Content {
		lines = append(lines, oneLine(entry))
	}
	return lines
}

func oneLine(node *yaml.Node) string {
	if node == nil {
		return "not set"
	}
	var parts []string
	switch node.Kind {
	case yaml.MappingNode:
		for _, p := range pairsOf(node) {
			parts = append(parts, p.key.Value+": "+oneLine(p.value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case yaml.SequenceNode:
		return "[" + strings.Join(entries("", node), ", ") + "]"
	}
	return node.Value
}
