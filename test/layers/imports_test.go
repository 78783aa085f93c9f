// Package layers holds the rules of this repository that no linter knows.
package layers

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

	"github.com/meander/meander/test/testenv"
)

const module = "github.com/meander/meander/"

// layers lists the folders from the lowest up. A package may import those of its
// own folder and of lower layers, so the folders of one layer never import each other.
var layers = [][]string{
	{"internal/base"},
	{"internal/numeric"},
	{"internal/science"},
	{"internal/support"},
	{"formats"},
	{"shard"},
	{"coordinator", "worker", "reducer", "explore"},
	{"job"},
	{"cmd"},
}

// unruled are the trees that are no part of the product, and may import anything.
var unruled = []string{"bench", "test"}

// The packages of these trees do no I/O.
var (
	pure   = []string{"internal/base", "internal/numeric", "internal/science"}
	doesIO = []string{"os", "net", "log", "syscall"}
)

// place returns a package's layer and its folder in it, or -1.
func place(dir string) (layer int, tree string) {
	for layer, trees := range layers {
		for _, tree := range trees {
			if in(dir, tree) {
				return layer, tree
			}
		}
	}
	return -1, ""
}

// objection returns why the package in dir may not import target, or "".
func objection(dir, target string) string {
	if target == "C" {
		return "meander builds without cgo"
	}
	if inAny(dir, unruled) {
		return ""
	}
	layer, tree := place(dir)
	target, ours := strings.CutPrefix(target, module)
	targetLayer, _ := place(target)
	switch {
	case layer < 0:
		return "the package is in no layer"
	case !ours && inAny(dir, pure) && inAny(target, doesIO):
		return tree + " does no I/O"
	case !ours || in(target, tree):
		return ""
	case targetLayer < 0:
		return "only tests may"
	case targetLayer >= layer:
		return "it is not below " + tree
	}
	return ""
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
		{"internal/support/sweep", module + "formats/dataset"},
		{"internal/numeric/sparse", module + "internal/science/graph"},
		{"internal/base/array", module + "internal/numeric/vec"},
		{"coordinator", module + "job"},
		{"internal/science/metric", module + "internal/support/sweep"},
		{"internal/science/model/walk", "net/http"},
		{"internal/science/graph", "C"},
		{"cmd/meander", module + "test/testenv"},
		{"util", module + "shard"},
	} {
		if objection(c[0], c[1]) == "" {
			t.Errorf("%s may import %s", c[0], c[1])
		}
	}
}
