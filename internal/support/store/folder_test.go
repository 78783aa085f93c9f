package store

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestReadingCreatesNothing(t *testing.T) {
	root := filepath.Join(t.TempDir(), "runs")
	s := open(t, root)
	wantKeys(t, s, "")
	must(t, s.Delete(t.Context(), "run/blob"))
	_, err := os.Stat(root)
	wantError(t, err, fs.ErrNotExist)
}

func TestOnlyAbandonedDraftsAreCleared(t *testing.T) {
	root := t.TempDir()
	old := time.Now().Add(-draftLife - time.Hour)
	for name, modified := range map[string]time.Time{draftPrefix + "dead": old, draftPrefix + "live": time.Now(), "theirs": old} {
		must(t, os.WriteFile(filepath.Join(root, name), nil, 0o666))
		must(t, os.Chtimes(filepath.Join(root, name), modified, modified))
	}
	s := open(t, root)
	wantKeys(t, s, "", "theirs")
	put(t, s, "blob", "x")
	wantError(t, s.Create(t.Context(), "blob", writing(nil)), fs.ErrExist)

	drafts, err := fs.Glob(os.DirFS(root), draftPrefix+"*")
	if err != nil || len(drafts) != 1 || drafts[0] != draftPrefix+"live" {
		t.Errorf("drafts left: %q, %v", drafts, err)
	}
	wantKeys(t, s, "", "blob", "theirs")
}

func TestAGroupCanShareTheStore(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o002))
	s := open(t, t.TempDir())
	put(t, s, "run/blob", "x")
	for key, want := range map[string]fs.FileMode{"run": 0o775, "run/blob": 0o664} {
		info, err := os.Stat(s.Where(key))
		must(t, err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has mode %v, want %v", key, info.Mode(), want)
		}
	}
}

func TestOpenRefusesWhatIsNoFolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o666))
	for _, location := range []string{"", file, file + "/below", "gs://bucket"} {
		_, err := Open(t.Context(), location)
		wantError(t, err, ErrSetup)
	}
}

func TestOpenFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"lists.csv", "new/lists.csv", "new/../up.csv"} {
		around, key, err := OpenFile(t.Context(), path)
		must(t, err)
		put(t, around, key, path)
		wantContent(t, open(t, "."), filepath.Clean(path), path)
	}
	must(t, syscall.Mkfifo("pipe", 0o666))
	must(t, os.Symlink("lists.csv", "link"))
	for _, path := range []string{"new", "other/", "pipe", "link"} {
		_, _, err := OpenFile(t.Context(), path)
		wantError(t, err, ErrSetup)
	}
}

func TestAReplacedFileKeepsItsMode(t *testing.T) {
	s := open(t, t.TempDir())
	put(t, s, "lists.csv", "old")
	for _, mode := range []fs.FileMode{0o600, 0o666} {
		must(t, os.Chmod(s.Where("lists.csv"), mode))
		put(t, s, "lists.csv", "new")
		if info, err := os.Stat(s.Where("lists.csv")); err != nil || info.Mode() != mode {
			t.Errorf("the mode %v became %v, %v", mode, info.Mode(), err)
		}
	}
}

// What cannot be seen while it is written cannot be left behind by a kill.
func TestADraftHasNoName(t *testing.T) {
	root := t.TempDir()
	trial, err := createNameless(root, "", 0o600)
	if err != nil {
		t.Skipf("this file system has no files without a name: %v", err)
	}
	defer trial.Close()
	must(t, open(t, root).PutIf(t.Context(), "blob", writing([]byte("whole")), func() error {
		found, err := os.ReadDir(root)
		if len(found) > 0 {
			t.Errorf("the folder holds %v", found)
		}
		return err
	}))
}

func TestOvertakenInAFolder(t *testing.T) { testOvertaken(t, open(t, t.TempDir())) }

// testOvertaken has another writer come between a PutIf's question and its commit.
func testOvertaken(t *testing.T, s Store) {
	for _, theirs := range []string{"over nothing", "over a blob"} {
		asked, refusal := 0, errors.New("theirs is newer")
		wantError(t, s.PutIf(t.Context(), "blob", writing([]byte("mine")), func() error {
			if asked++; asked > 1 {
				return refusal
			}
			put(t, s, "blob", theirs)
			return nil
		}), refusal)
		wantContent(t, s, "blob", theirs)
	}
	must(t, s.PutIf(t.Context(), "blob", writing([]byte("mine")), func() error { return nil }))
	wantContent(t, s, "blob", "mine")
}

func TestLargeWritesArriveWhole(t *testing.T) {
	s, err := Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	// The pieces end before, on and after the stretches that are sent to the disk.
	want := make([]byte, 9<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(want)
	err = s.Put(t.Context(), "large", func(to io.Writer) (err error) {
		for _, piece := range [][]byte{want[:1<<20+1], want[1<<20+1 : 4<<20], want[4<<20:]} {
			_, failed := to.Write(piece)
			err = errors.Join(err, failed)
		}
		return err
	})
	if got, _ := s.Get(t.Context(), "large"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %d bytes for %d, or other ones: %v", len(got), len(want), err)
	}
}
