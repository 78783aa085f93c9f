// Package testenv finds what tests need beyond Go: real data, other programs,
// servers, and the meander binary.
//
// A test that lacks one of them is skipped, except under CI (the variable CI is
// set), where it fails. The quick tier, go test -short, skips every test that needs one.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

// Shared returns a path below the folder that MEANDER_SHARED names, which holds
// the data sets that the repository may not.
func Shared(t testing.TB, name string) string {
	t.Helper()
	Slow(t)
	dir := os.Getenv("MEANDER_SHARED")
	if dir == "" {
		Missing(t, "MEANDER_SHARED is not set, and the test needs "+name)
	}
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, err.Error())
	}
	return path
}

// Tool returns the path of a program on PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	Slow(t)
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not on PATH")
	}
	return path
}

// Slow keeps a test out of the quick tier.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is too slow for the quick tier")
	}
}

// Missing skips the test, or under CI fails it.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Root returns the root of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := root()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// started is the package's folder, where go test starts; tests may leave it.
var started, _ = os.Getwd()

var root = sync.OnceValues(func() (string, error) {
	cmd := exec.Command("go", "env", "GOMOD")
	cmd.Dir = started
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("find go.mod: %w", err)
	}
	return filepath.Dir(strings.TrimSpace(string(out))), nil
})

// Binary returns the path of meander: the one that MEANDER_BINARY names, or
// else one built from the checkout.
func Binary(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("MEANDER_BINARY"); path != "" {
		return path
	}
	return Build(t, "./cmd/meander", "meander")
}

var built sync.Map // by name, a func() error that builds once

// Build returns the path of a main package's program, built at most once a process.
func Build(t testing.TB, pkg, name string) string {
	t.Helper()
	Slow(t)
	path := filepath.Join(Root(t), "bin", "test", name)
	once, _ := built.LoadOrStore(name, sync.OnceValue(func() error { return build(Root(t), pkg, path) }))
	if err := once.(func() error)(); err != nil {
		t.Fatal(err)
	}
	return path
}

// build takes turns with other test processes, so that only the first has to link.
func build(dir, pkg, path string) error {
	lock, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	cmd := exec.Command("go", "build", "-o", path, pkg)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0") // as released, even under the race detector
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", pkg, err, out)
	}
	return nil
}
