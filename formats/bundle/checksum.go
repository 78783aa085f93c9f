package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"sync"
)

// backlog is how many writes may wait to be hashed.
const backlog = 4

// checksum computes SHA-256 on a goroutine of its own, so that a file's reader
// pays for a copy and not for the hash.
type checksum struct {
	full, empty chan []byte
	// sum waits for the hash and ends the goroutine. No Write may follow.
	sum func() string
}

func newChecksum() *checksum {
	c := &checksum{full: make(chan []byte, backlog), empty: make(chan []byte, backlog)}
	for range backlog {
		c.empty <- nil
	}
	result := make(chan string, 1)
	go func() {
		hash := sha256.New()
		for buffer := range c.full {
			hash.Write(buffer)
			c.empty <- buffer
		}
		result <- hex.EncodeToString(hash.Sum(nil))
	}()
	c.sum = sync.OnceValue(func() string {
		close(c.full)
		return <-result
	})
	return c
}

func (c *checksum) Write(p []byte) (int, error) {
	c.full <- append((<-c.empty)[:0], p...)
	return len(p), nil
}
