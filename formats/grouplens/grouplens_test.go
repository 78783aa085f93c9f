package grouplens

import (
	"archive/zip"
	"bytes"
	"crypto/md5"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const ratings = "1::2::5::978300760\n"

func zipOf(t *testing.T, name string) []byte {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	member, err := writer.Create(name)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(member, ratings)
	writer.Close()
	return archive.Bytes()
}

// fetch gets a release from a server on loopback, and returns the folder that should hold it.
func fetch(t *testing.T, checksum string, patience time.Duration, serve http.HandlerFunc) (parent string, shown *bytes.Buffer, err error) {
	routes := http.NewServeMux()
	routes.Handle("GET /movielens/ml-10m.zip", serve)
	server := httptest.NewServer(routes)
	defer server.Close()
	parent, shown = t.TempDir(), new(bytes.Buffer)
	err = Release{"ml-10m", checksum}.Fetch(t.Context(), filepath.Join(parent, "ml-10m"),
		Options{server.URL + "/movielens", patience, func(int64) io.Writer { return shown }})
	return parent, shown, err
}

func TestFetchUnpacksACheckedRelease(t *testing.T) {
	archive := zipOf(t, "ml-10M100K/ratings.dat")
	for _, checksum := range []string{fmt.Sprintf("%x", sha256.Sum256(archive)), fmt.Sprintf("%X", md5.Sum(archive))} {
		parent, shown, err := fetch(t, checksum, time.Minute, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive) })
		if err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(filepath.Join(parent, "ml-10m", "ratings.dat"))
		if left, _ := os.ReadDir(parent); string(got) != ratings || len(left) != 1 || shown.Len() != len(archive) {
			t.Errorf("got %q among %v, after progress of %d bytes", got, left, shown.Len())
		}
	}
}

func TestAFailedFetchLeavesNothing(t *testing.T) {
	archive := zipOf(t, "ml/ratings.dat")
	for want, serve := range map[string]http.HandlerFunc{
		"has the checksum": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive[1:]) },
		"404 Not Found":    http.NotFound,
		"unexpected EOF": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9999")
			_, _ = w.Write(archive)
		},
		"limit of 4 GiB": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9999999999") },
		"sent nothing": func(w http.ResponseWriter, r *http.Request) {
			_, _ = w.Write(archive[:9])
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
	} {
		patience := time.Minute
		if want == "sent nothing" {
			patience = 50 * time.Millisecond
		}
		parent, _, err := fetch(t, fmt.Sprintf("%x", sha256.Sum256(archive)), patience, serve)
		if left, _ := os.ReadDir(parent); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("got %v, and %v is left; want %q", err, left, want)
		}
	}
}

func TestEveryReleaseHasAChecksum(t *testing.T) {
	for _, release := range Releases {
		if _, err := release.newHash(); err != nil {
			t.Errorf("%s: %v", release.Name, err)
		}
	}
}

func TestABadCertificatePointsToAMirror(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	err := Releases[0].Fetch(t.Context(), filepath.Join(t.TempDir(), "ml"), Options{Site: server.URL, Patience: time.Minute})
	if err == nil || !strings.Contains(err.Error(), "--mirror") {
		t.Errorf("got %v", err)
	}
}
