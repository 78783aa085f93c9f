package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/meander/meander/test/testenv"
)

// contract is what every backend must do. Each case gets an empty store.
var contract = map[string]func(*testing.T, Store){
	"round trip":          testRoundTrip,
	"missing":             testMissing,
	"failed write":        testFailedWrite,
	"unfinished write":    testUnfinishedWrite,
	"racing creates":      testRacingCreates,
	"listings":            testListings,
	"delete":              testDelete,
	"writes amid deletes": testWritesAmidDeletes,
	"map":                 testMap,
	"bad keys":            testBadKeys,
	"cancelled":           testCancelled,
}

func TestFolderContract(t *testing.T) {
	for name, test := range contract {
		t.Run(name, func(t *testing.T) { test(t, open(t, filepath.Join(t.TempDir(), "not", "yet"))) })
	}
}

func TestS3Contract(t *testing.T) {
	server := testenv.MinIO(t)
	server.Setenv(t)
	for name, test := range contract {
		t.Run(name, func(t *testing.T) { test(t, open(t, server.URL+"/below/"+name)) })
	}
	t.Run("listings at the bucket's root", func(t *testing.T) {
		server := testenv.MinIO(t)
		server.Setenv(t)
		testListings(t, open(t, server.URL))
	})
}

func testRoundTrip(t *testing.T, s Store) {
	for _, key := range []string{"plain", "deep/er/still", "odd/é +%2F?#&=.txt"} {
		for _, content := range []string{"first", "", string(bytes.Repeat([]byte("long"), 100_000))} {
			put(t, s, key, content)
			wantContent(t, s, key, content)
			entry, err := s.Stat(t.Context(), key)
			if err != nil || entry.Key != key || entry.Size != int64(len(content)) || entry.Modified.IsZero() {
				t.Errorf("Stat(%q) = %v, %v", key, entry, err)
			}
		}
		must(t, s.PutUnsynced(t.Context(), key, []byte("note")))
		wantContent(t, s, key, "note")
	}
	wantKeys(t, s, "odd", "odd/é +%2F?#&=.txt")
}

func testMissing(t *testing.T, s Store) {
	wantKeys(t, s, "")
	wantFolders(t, s, "")
	put(t, s, "run/blob", "x")
	for _, key := range []string{"nothing", "run", "run/blob/below"} {
		_, err := s.Get(t.Context(), key)
		wantError(t, err, fs.ErrNotExist)
		_, err = s.Stat(t.Context(), key)
		wantError(t, err, fs.ErrNotExist)
		_, _, err = s.Map(t.Context(), key, accept)
		wantError(t, err, fs.ErrNotExist)
	}
	wantKeys(t, s, "nothing")
	wantKeys(t, s, "run/blob")
}

func testFailedWrite(t *testing.T, s Store) {
	broken := errors.New("broken")
	fail := func(w io.Writer) error { return errors.Join(writing(make([]byte, 1<<20))(w), broken) }
	put(t, s, "old", "kept")
	wantError(t, s.Put(t.Context(), "old", fail), broken)
	wantError(t, s.Create(t.Context(), "run/new", fail), broken)
	wantContent(t, s, "old", "kept")
	wantKeys(t, s, "", "old")
	wantFolders(t, s, "")
}

func testUnfinishedWrite(t *testing.T, s Store) {
	put(t, s, "blob", "old")
	must(t, s.Put(t.Context(), "blob", func(w io.Writer) error {
		err := writing(make([]byte, 1<<20))(w)
		wantContent(t, s, "blob", "old")
		wantKeys(t, s, "", "blob")
		return err
	}))
}

func testRacingCreates(t *testing.T, s Store) {
	for round := range 10 {
		key, errs := fmt.Sprint("run", round, "/run.json"), make([]error, 8)
		var racers sync.WaitGroup
		for n := range errs {
			racers.Go(func() { errs[n] = s.Create(t.Context(), key, writing(fmt.Append(nil, n))) })
		}
		racers.Wait()
		winner := slices.Index(errs, nil)
		wantContent(t, s, key, fmt.Sprint(winner))
		for _, err := range slices.Delete(errs, winner, winner+1) {
			wantError(t, err, fs.ErrExist)
		}
	}
}

func testListings(t *testing.T, s Store) {
	keys := []string{"a-1/x", "a.txt", "a/b/c", "a/b/d/e", "a/z", "ab/x"}
	for _, key := range slices.Backward(keys) {
		put(t, s, key, key)
	}
	wantKeys(t, s, "", keys...)
	wantKeys(t, s, "a", "a/b/c", "a/b/d/e", "a/z")
	wantFolders(t, s, "", "a", "a-1", "ab")
	wantFolders(t, s, "a", "b")
	entries, err := s.List(t.Context(), "ab")
	if err != nil || entries[0].Size != 4 || entries[0].Modified.IsZero() {
		t.Errorf("List = %v, %v", entries, err)
	}
}

func testDelete(t *testing.T, s Store) {
	for _, key := range []string{"a/b/c", "a/d", "ab/e"} {
		put(t, s, key, "x")
	}
	must(t, s.Delete(t.Context()))
	must(t, s.Delete(t.Context(), "a/b/c", "never/there", "a/d"))
	wantKeys(t, s, "", "ab/e")
	wantFolders(t, s, "", "ab")
}

// Deleting the last blob of a folder must not fail a write into that folder.
func testWritesAmidDeletes(t *testing.T, s Store) {
	var writers sync.WaitGroup
	for n := range 4 {
		writers.Go(func() {
			key := fmt.Sprint("run/tries/", n)
			for range 25 {
				if err := errors.Join(s.PutUnsynced(t.Context(), key, nil), s.Delete(t.Context(), key)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	wantKeys(t, s, "")
}

func testMap(t *testing.T, s Store) {
	put(t, s, "blob", "first")
	first, release, err := s.Map(t.Context(), "blob", accept)
	must(t, err)
	defer release()

	for _, content := range []string{"again", ""} {
		put(t, s, "blob", content)
		wantMapped(t, s, "blob", content)
	}
	refused := errors.New("refused")
	_, _, err = s.Map(t.Context(), "blob", func([]byte) error { return refused })
	wantError(t, err, refused)

	wantMapped(t, s, "blob", "")
	must(t, s.Delete(t.Context(), "blob"))
	_, _, err = s.Map(t.Context(), "blob", accept)
	wantError(t, err, fs.ErrNotExist)
	if string(first) != "first" {
		t.Errorf("a mapping changed to %q with its blob", first)
	}
}

func testBadKeys(t *testing.T, s Store) {
	for _, key := range []string{"..", "../out", "a/../../out", "/root", "a//b", "a/", ".", draftPrefix + "x"} {
		for _, err := range everyCall(t.Context(), s, key) {
			wantError(t, err, ErrSetup)
		}
	}
	wantKeys(t, s, "")
}

func testCancelled(t *testing.T, s Store) {
	put(t, s, "run/blob", "kept")
	ctx, cancel := context.WithCancel(t.Context())
	wantError(t, s.Put(ctx, "run/blob", func(io.Writer) error { cancel(); return nil }), context.Canceled)
	for _, err := range everyCall(ctx, s, "run/blob") {
		wantError(t, err, context.Canceled)
	}
	wantContent(t, s, "run/blob", "kept")
}

// everyCall returns the error of each method that takes a key.
func everyCall(ctx context.Context, s Store, key string) []error {
	_, get := s.Get(ctx, key)
	_, _, mapped := s.Map(ctx, key, accept)
	_, stat := s.Stat(ctx, key)
	_, list := s.List(ctx, key)
	_, folders := s.Folders(ctx, key)
	return []error{
		get, mapped, stat, list, folders,
		s.Put(ctx, key, writing(nil)), s.Create(ctx, key, writing(nil)), s.PutUnsynced(ctx, key, nil), s.Delete(ctx, key),
	}
}

func accept([]byte) error { return nil }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, location string) Store {
	t.Helper()
	s, err := Open(t.Context(), location)
	must(t, err)
	return s
}

func put(t *testing.T, s Store, key, content string) {
	t.Helper()
	must(t, s.Put(t.Context(), key, writing([]byte(content))))
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want %v", err, want)
	}
}

func wantContent(t *testing.T, s Store, key, want string) {
	t.Helper()
	if got, err := s.Get(t.Context(), key); err != nil || string(got) != want {
		t.Fatalf("Get(%q) = %.20q, %v; want %.20q", key, got, err, want)
	}
}

// wantMapped maps a blob with a check that accepts only want.
func wantMapped(t *testing.T, s Store, key, want string) {
	t.Helper()
	data, release, err := s.Map(t.Context(), key, func(data []byte) error {
		if string(data) != want {
			return fmt.Errorf("%.20q is not %.20q", data, want)
		}
		return nil
	})
	if err != nil || string(data) != want {
		t.Errorf("Map(%q) = %.20q, %v", key, data, err)
		return
	}
	release()
}

func wantKeys(t *testing.T, s Store, folder string, want ...string) {
	t.Helper()
	entries, err := s.List(t.Context(), folder)
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Key)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("List(%q):\n%s", folder, diff)
	}
}

func wantFolders(t *testing.T, s Store, folder string, want ...string) {
	t.Helper()
	got, err := s.Folders(t.Context(), folder)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("Folders(%q) = %q, %v; want %q", folder, got, err, want)
	}
}
