package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// ReadFile returns the text of the file that the parts of a path name.
func ReadFile(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// WriteFile writes a file, and the folders above it, and returns its path.
func WriteFile(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Copy copies folders of the checkout into a new folder, and returns that.
func Copy(t testing.TB, folders ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, folder := range folders {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(Root(t), folder))); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
