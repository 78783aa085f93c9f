package store

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/meander/meander/test/testenv"
)

// countDownloads counts the objects that later stores read.
func countDownloads(t *testing.T, server *testenv.S3) (want func(int64)) {
	t.Helper()
	var count atomic.Int64
	intercept(t, server, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if r.Method == http.MethodGet {
			count.Add(1)
		}
		pass.ServeHTTP(w, r)
	})
	return func(want int64) {
		t.Helper()
		if got := count.Swap(0); got != want {
			t.Errorf("%d downloads, want %d", got, want)
		}
	}
}

func cachedFiles(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(os.Getenv("MEANDER_CACHE"), copyPrefix+"*"))
	must(t, err)
	return files
}

// Separate stores share nothing but the cache's folder, as separate processes do.
func testCacheFetchesOnce(t *testing.T, server *testenv.S3) {
	wantDownloads := countDownloads(t, server)
	content := strings.Repeat("graph", 1<<20)
	put(t, open(t, server.URL), "once", content)
	var workers sync.WaitGroup
	for range 8 {
		s := open(t, server.URL)
		workers.Go(func() { wantMapped(t, s, "once", content) })
	}
	workers.Wait()
	wantDownloads(1)
}

func testCacheMendsItself(t *testing.T, server *testenv.S3) {
	wantDownloads := countDownloads(t, server)
	s := open(t, server.URL)
	put(t, s, "mend", "good")
	wantMapped(t, s, "mend", "good")
	file := cachedFiles(t)[0]
	must(t, os.WriteFile(file, []byte("evil"), 0o666))
	must(t, os.WriteFile(file+".part", []byte("left by a killed process"), 0o666))
	wantMapped(t, s, "mend", "good")
	wantMapped(t, s, "mend", "good")
	wantDownloads(2)
}

func testCacheIsBounded(t *testing.T, server *testenv.S3) {
	wantDownloads := countDownloads(t, server)
	t.Setenv("MEANDER_CACHE_SIZE", "3.5MiB")
	theirs := filepath.Join(os.Getenv("MEANDER_CACHE"), "theirs")
	must(t, os.WriteFile(theirs, nil, 0o666))
	s := open(t, server.URL+"/bounded")
	content := strings.Repeat("x", 1<<20)

	put(t, s, "hot", content)
	put(t, s, "held", content)
	held, release, err := s.Map(t.Context(), "held", accept)
	must(t, err)
	defer release()
	for n := range 6 {
		put(t, s, fmt.Sprint(n), content)
		wantMapped(t, s, "hot", content)
		wantMapped(t, s, fmt.Sprint(n), content)
	}
	wantDownloads(2 + 6)
	put(t, s, "huge", strings.Repeat(content, 4))
	wantMapped(t, s, "huge", strings.Repeat(content, 4))

	if files := cachedFiles(t); len(files) != 3 {
		t.Errorf("the cache holds %d copies, want 3", len(files))
	}
	if _, err := os.Stat(theirs); err != nil || string(held) != content {
		t.Errorf("making room harmed a mapping or another program's file: %v", err)
	}
}

func TestClaimWaitsForALiveDownloadOnly(t *testing.T) {
	name := filepath.Join(t.TempDir(), "part")
	frozen, err := claim(t.Context(), name)
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = claim(ctx, name)
	wantError(t, err, context.Canceled)

	must(t, os.Chtimes(name, time.Time{}, time.Now().Add(-2*stuckAfter)))
	second, err := claim(t.Context(), name)
	must(t, err)
	defer second.release()
	frozen.release()
	if !second.named() {
		t.Error("the woken owner removed its successor's download")
	}
}
