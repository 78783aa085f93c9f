// Package release tests meander as a newcomer gets it: from an archive or a
// clone, on another processor, and through the manual's commands.
package release

import (
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/meander/meander/test/testenv"
)

const version = "v0.0.0-test"

// unpack makes the release archive for a platform, checks it against its
// checksum, unpacks it in an empty folder, and returns the folder in it.
func unpack(t *testing.T, system, arch string) string {
	t.Helper()
	dist, home := t.TempDir(), t.TempDir()
	name := strings.Join([]string{"meander", version, system, arch}, "-")
	testenv.Run(t, testenv.Root(t), nil, testenv.Tool(t, "make"), "dist", "DIST="+dist, "VERSION="+version, "PLATFORMS="+system+"/"+arch)

	archive := name + ".tar.gz"
	want := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(testenv.ReadFile(t, dist, archive))), archive)
	if got := testenv.ReadFile(t, dist, "SHA256SUMS"); got != want {
		t.Errorf("SHA256SUMS holds %q, want %q", got, want)
	}
	testenv.Run(t, home, nil, "tar", "-xzf", filepath.Join(dist, archive))
	if system == "linux" {
		wantStatic(t, filepath.Join(home, name, "meander"))
	}
	return filepath.Join(home, name)
}

func wantStatic(t *testing.T, binary string) {
	t.Helper()
	file, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Errorf("%s needs a dynamic loader", binary)
	}
}

// wantMainJob runs a sweep to its report in an empty folder, with no variable set.
func wantMainJob(t *testing.T, binary string) {
	t.Helper()
	dir := t.TempDir()
	meander := func(args ...string) string {
		return testenv.Run(t, dir, nil, "env", append([]string{"-i", binary}, args...)...)
	}
	if got := meander("--version"); !strings.Contains(got, version) {
		t.Errorf("the version is %q", got)
	}
	meander("generate", "--out", "data", "--users", "300", "--items", "200")
	meander("run", "data", "--run", "first")
	if !strings.Contains(testenv.ReadFile(t, dir, "runs", "first", "report", "metrics.csv"), ",nrrw,") {
		t.Error("metrics.csv has no row for nrrw")
	}
}

func TestInstallFromArchive(t *testing.T) {
	dir := unpack(t, runtime.GOOS, runtime.GOARCH)
	wantMainJob(t, filepath.Join(dir, "meander"))
	for _, shipped := range []string{"README.md", "examples/demo.yaml", "k8s/base/nightly.yaml", "deploy/nats.conf"} {
		testenv.ReadFile(t, dir, shipped)
	}
}

// The clone holds what is committed, and not what is only edited.
func TestInstallFromClone(t *testing.T) {
	git, build, home := testenv.Tool(t, "git"), testenv.Tool(t, "make"), t.TempDir()
	if _, err := os.Stat(filepath.Join(testenv.Root(t), ".git")); err != nil {
		testenv.Missing(t, "this is no git checkout")
	}
	testenv.Run(t, home, nil, git, "clone", "--depth=1", "file://"+testenv.Root(t), "meander")
	clone, alone := filepath.Join(home, "meander"), []string{"MEANDER_SHARED="}

	testenv.Run(t, clone, alone, build, "install", "BINDIR="+filepath.Join(home, "my bin"), "VERSION="+version)
	wantMainJob(t, filepath.Join(home, "my bin", "meander"))

	for range 2 {
		out := testenv.Run(t, clone, alone, build, "demo")
		reports, _ := fs.Glob(os.DirFS(clone), "demo/runs/*/report/report.html")
		if len(reports) != 1 || !strings.Contains(out, path.Dir(reports[0])) {
			t.Fatalf("make demo left %q, and printed:\n%s", reports, out)
		}
	}
	if changes := testenv.Run(t, clone, nil, git, "status", "--porcelain"); changes != "" {
		t.Errorf("the clone is no longer clean:\n%s", changes)
	}
}
