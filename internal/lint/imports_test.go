// Package lint holds the rules of this repository that no linter knows.
package lint

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/meander/meander/internal/testenv"
)

const module = "github.com/meander/meander/"

// layers says which trees of ours each tree may import besides itself. The
// longest name that matches a package holds for it.
var layers = map[string][]string{
	"cmd":            {"coordinator", "worker", "reducer", "explore", "shard", "formats", "internal"},
	"coordinator":    {"shard", "formats", "internal"},
	"worker":         {"shard", "formats", "internal"},
	"reducer":        {"shard", "formats", "internal"},
	"explore":        {"shard", "formats", "internal"},
	"shard":          {"formats", "internal"},
	"formats":        {"internal"},
	"internal":       {},
	"internal/store": {},
}

// unruled are the trees that are no part of the product, and may import anything.
var unruled = []string{"bench", "internal/testenv"}

// The science is all of internal but these, and does no I/O.
var (
	notScience = []string{"internal/store", "internal/sweep", "internal/synthetic"}
	doesIO     = []string{"os", "net", "log", "syscall", module + "internal/store", module + "internal/sweep"}
)

// objection returns why the package in dir may not import target, or "".
func objection(dir, target string) string {
	if target == "C" {
		return "meander builds without cgo"
	}
	if inAny(dir, unruled) {
		return ""
	}
	if in(dir, "internal") && !inAny(dir, notScience) && inAny(target, doesIO) {
		return "the science does no I/O"
	}
	target, ours := strings.CutPrefix(target, module)
	if !ours {
		return ""
	}
	if inAny(target, unruled) {
		return "only tests may"
	}
	for tree := dir; tree != "."; tree = path.Dir(tree) {
		if allowed, ok := layers[tree]; ok {
			if in(target, tree) || inAny(target, allowed) {
				return ""
			}
			return "it is not below " + tree
		}
	}
	return "the package is in no layer"
}

func in(name, tree string) bool { return name == tree || strings.HasPrefix(name, tree+"/") }

func inAny(name string, trees []string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return in(name, tree) })
}

// TestImports reads files and not packages, so that it covers every platform.
func TestImports(t *testing.T) {
	root, checked := testenv.Root(t), 0
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.ImportsOnly)
		if err != nil || file.Name.Name == "main" && !in(name, "cmd") { // a code generator
			return err
		}
		for _, spec := range file.Imports {
			target, _ := strconv.Unquote(spec.Path.Value)
			if why := objection(path.Dir(name), target); why != "" {
				t.Errorf("%s may not import %s: %s", name, target, why)
			}
			checked++
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func TestTheRulesObject(t *testing.T) {
	for _, c := range [][2]string{
		{"worker/compute", module + "coordinator"},
		{"explore", module + "reducer/report"},
		{"shard/queue", module + "worker"},
		{"formats/result", module + "shard"},
		{"internal/sweep", module + "formats/dataset"},
		{"internal/store", module + "internal/fault"},
		{"internal/metric", module + "internal/sweep"},
		{"internal/model/walk", "net/http"},
		{"internal/graph", "C"},
		{"cmd/meander", module + "internal/testenv"},
		{"util", module + "shard"},
	} {
		if objection(c[0], c[1]) == "" {
			t.Errorf("%s may import %s", c[0], c[1])
		}
	}
}
