package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	defaultCacheSize = "10GiB"
	copyPrefix       = "meander-blob-"
	// leastCharge is what even a tiny copy counts for, which bounds their number.
	leastCharge = 256 << 10
)

// cache keeps local copies of remote blobs, and drops the least recently used.
// All processes that name the same folder share it, and fetch each blob once.
//
// A copy never changes once it has its name, and dropping one only unlinks it,
// so whoever has it mapped is not disturbed. Copies are not synced: each is
// checked at every use.
type cache struct {
	dir   string
	limit int64

	mu sync.Mutex
	// room is how much this process may add before it must measure the folder again.
	room int64
}

func cacheFromEnv() (*cache, error) {
	size := cmp.Or(os.Getenv("MEANDER_CACHE_SIZE"), defaultCacheSize)
	limit, err := humanize.ParseBytes(size)
	if err != nil || limit > math.MaxInt64 {
		return nil, fmt.Errorf("%w MEANDER_CACHE_SIZE=%q: give a size such as %s", ErrSetup, size, defaultCacheSize)
	}
	dir := filepath.Join(os.TempDir(), fmt.Sprint("meander-cache-", os.Getuid()))
	if home, err := os.UserCacheDir(); err == nil {
		dir = filepath.Join(home, "meander")
	}
	return &cache{dir: cmp.Or(os.Getenv("MEANDER_CACHE"), dir), limit: int64(limit)}, nil
}

// load is [Store.Map] for the blob that version names for all time.
func (c *cache) load(ctx context.Context, version string, size int64, download func(*os.File) error, check func([]byte) error) ([]byte, func(), error) {
	name := filepath.Join(c.dir, fmt.Sprintf("%s%x", copyPrefix, sha256.Sum256([]byte(version))))
	if data, release, err := mapCopy(name, check); err == nil {
		return data, release, nil
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return nil, nil, fmt.Errorf("make the cache (MEANDER_CACHE sets its place): %w", err)
	}
	part, err := claim(ctx, name+".part")
	if err != nil {
		return nil, nil, err
	}
	defer part.release()
	if data, release, err := mapCopy(name, check); err == nil {
		return data, release, nil // fetched while we waited
	}

	fits := size <= c.limit
	if fits {
		c.makeRoom(size, part.Name())
	}
	if err := download(part.File); err != nil {
		return nil, nil, err
	}
	data, release, err := mapFile(part.File, check)
	if err == nil && fits && part.named() {
		_ = os.Rename(part.Name(), name) // if it fails, the next user fetches again
	}
	return data, release, err
}

// mapCopy maps a copy and marks it as used, or drops it if check refuses it.
func mapCopy(name string, check func([]byte) error) ([]byte, func(), error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	data, release, err := mapFile(file, check)
	if err != nil {
		_ = os.Remove(name)
		return nil, nil, err
	}
	_ = os.Chtimes(name, time.Time{}, time.Now()) // at worst it is dropped early
	return data, release, nil
}

// makeRoom drops old copies, and downloads that were abandoned, until size more
// bytes fit. It frees a sixteenth of the cache besides, so that a stream of
// small blobs does not list the folder for each.
func (c *cache) makeRoom(size int64, spare string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	size = max(size, leastCharge)
	if c.room -= size; c.room >= 0 {
		return
	}
	var copies []fs.FileInfo
	var used int64
	children, _ := os.ReadDir(c.dir)
	for _, child := range children {
		if !strings.HasPrefix(child.Name(), copyPrefix) || child.Name() == filepath.Base(spare) {
			continue
		}
		if info, err := child.Info(); err == nil {
			copies = append(copies, info)
			used += max(info.Size(), leastCharge)
		}
	}
	slices.SortFunc(copies, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	slack := c.limit / 16
	for _, oldest := range copies {
		if used+size <= c.limit-slack {
			break
		}
		_ = os.Remove(filepath.Join(c.dir, oldest.Name())) // another process may have been quicker
		used -= max(oldest.Size(), leastCharge)
	}
	c.room = min(slack, c.limit-used-size)
}
