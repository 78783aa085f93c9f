package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestFetch runs testdata/fetch against a mirror on loopback, which has a small
// release of our own making.
func TestFetch(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	if err := writer.AddFS(fstest.MapFS{"ml-1m/ratings.dat": {Data: []byte("1::2::5::978300760\n")}}); err != nil {
		t.Fatal(err)
	}
	writer.Close()
	mirror := httptest.NewServer(http.FileServerFS(fstest.MapFS{"ml-1m.zip": {Data: archive.Bytes()}}))
	t.Cleanup(mirror.Close)
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/fetch",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			env.Setenv("MEANDER_MIRROR", mirror.URL)
			env.Setenv("SUM", fmt.Sprintf("%x", sha256.Sum256(archive.Bytes())))
			return nil
		},
	})
}
