package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"

	"github.com/meander/meander/test/testenv"
)

// TestS3 shares one server among the cases that only S3 has.
func TestS3(t *testing.T) {
	server := testenv.MinIO(t)
	for name, test := range map[string]func(*testing.T, *testenv.S3){
		"paging":             testPaging,
		"parts":              testParts,
		"passing faults":     testPassingFaults,
		"lost answer":        testLostAnswer,
		"outage":             testOutage,
		"fetch":              testFetch,
		"wrong settings":     testWrongSettings,
		"bare HEAD errors":   testBareHeadErrors,
		"headers":            testHeaders,
		"ignored conditions": testIgnoredConditions,
		"overtaken":          func(t *testing.T, server *testenv.S3) { testOvertaken(t, open(t, server.URL+"/overtaken")) },
		"credential process": testCredentialProcess,
		"credentials file":   testCredentialsFile,
		"workload identity":  testWorkloadIdentity,
		"cache fetches once": testCacheFetchesOnce,
		"cache mends itself": testCacheMendsItself,
		"cache is bounded":   testCacheIsBounded,
	} {
		t.Run(name, func(t *testing.T) {
			server.Setenv(t)
			test(t, server)
		})
	}
}

// intercept puts handle between later stores and the server, which pass reaches.
func intercept(t *testing.T, server *testenv.S3, handle func(w http.ResponseWriter, r *http.Request, pass http.Handler)) {
	t.Helper()
	pass := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: server.Address})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, pass) }))
	t.Cleanup(proxy.Close)
	t.Setenv("AWS_ENDPOINT_URL_S3", proxy.URL)
}

// S3 lists and deletes 1,000 keys a request.
func testPaging(t *testing.T, server *testenv.S3) {
	s := open(t, server.URL+"/paging")
	var folders, keys []string
	var writers errgroup.Group
	writers.SetLimit(8)
	for n := range 1010 {
		key := fmt.Sprintf("%04d/blob", n)
		folders, keys = append(folders, key[:4]), append(keys, key)
		writers.Go(func() error { return s.PutUnsynced(t.Context(), key, nil) })
	}
	must(t, writers.Wait())
	wantKeys(t, s, "", keys...)
	wantFolders(t, s, "", folders...)
	must(t, s.Delete(t.Context(), keys...))
	wantKeys(t, s, "")
}

func testParts(t *testing.T, server *testenv.S3) {
	b, err := openBucket(t.Context(), server.URL+"/parts")
	must(t, err)
	content := strings.Repeat("0123456789a", 1<<20)
	must(t, b.upload(t.Context(), "blob", io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))), minio.PutObjectOptions{PartSize: 5 << 20}))
	wantMapped(t, b, "blob", content)
}

// Every other request fails, in the ways that S3 documents as passing.
func testPassingFaults(t *testing.T, server *testenv.S3) {
	var requests atomic.Int64
	statuses := []int{http.StatusServiceUnavailable, http.StatusConflict, http.StatusInternalServerError, http.StatusTooManyRequests}
	intercept(t, server, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		switch n := requests.Add(1); {
		case n%2 == 0:
			pass.ServeHTTP(w, r)
		case r.Method == http.MethodGet && r.URL.RawQuery == "":
			whole := httptest.NewRecorder()
			pass.ServeHTTP(whole, r)
			maps.Copy(w.Header(), whole.Header())
			_, _ = io.CopyN(w, whole.Body, 3) // the body breaks off
		default:
			w.WriteHeader(statuses[n/2%4])
		}
	})
	s := open(t, server.URL+"/faults")
	put(t, s, "put", "content")
	must(t, s.Create(t.Context(), "created", writing([]byte("content"))))
	wantContent(t, s, "put", "content")
	wantMapped(t, s, "created", "content")
	must(t, s.Delete(t.Context(), "put"))
	wantKeys(t, s, "", "created")
}

func testLostAnswer(t *testing.T, server *testenv.S3) {
	var lost atomic.Bool
	intercept(t, server, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "run.json") || lost.Swap(true) {
			pass.ServeHTTP(w, r)
			return
		}
		pass.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusGatewayTimeout)
	})
	s := open(t, server.URL+"/lost")
	must(t, s.Create(t.Context(), "run.json", writing([]byte("mine"))))
	wantError(t, s.Create(t.Context(), "run.json", writing([]byte("mine"))), fs.ErrExist)
}

func testOutage(t *testing.T, _ *testenv.S3) {
	server := testenv.MinIO(t)
	server.Setenv(t)
	s := open(t, server.URL)
	put(t, s, "before", "x")
	server.Stop()
	var writer errgroup.Group
	writer.Go(func() error { return s.PutUnsynced(t.Context(), "during", nil) })
	server.Start(t)
	must(t, writer.Wait())
	wantKeys(t, s, "", "before", "during")
}

func testFetch(t *testing.T, server *testenv.S3) {
	for _, key := range []string{"ml/ratings.csv", "ml/more/movies.csv", "ml-other/ratings.csv"} {
		put(t, open(t, server.URL+"/fetch"), key, key)
	}
	_, err := server.Client(t).PutObject(t.Context(), "meander", "fetch/ml/marker/", strings.NewReader(""), 0, minio.PutObjectOptions{})
	must(t, err)

	dir := t.TempDir()
	fetch := func(key string) Store {
		local, err := Fetch(t.Context(), server.URL+"/fetch/"+key, dir)
		must(t, err)
		return open(t, filepath.Dir(local))
	}
	wantKeys(t, fetch("ml"), "", "ml/more/movies.csv", "ml/ratings.csv")
	wantKeys(t, fetch("ml/"), "", "ml/more/movies.csv", "ml/ratings.csv")
	one, other := fetch("ml/ratings.csv"), fetch("ml-other/ratings.csv")
	wantContent(t, one, "ratings.csv", "ml/ratings.csv")
	wantContent(t, other, "ratings.csv", "ml-other/ratings.csv")
	_, err = Fetch(t.Context(), server.URL+"/fetch/m", dir)
	wantError(t, err, fs.ErrNotExist)
}

func testWrongSettings(t *testing.T, server *testenv.S3) {
	const secret = "hunter2"
	for _, c := range []struct{ location, variable, value, says string }{
		{"s3://absent", "", "", "create it first"},
		{"s3://", "", "", "s3://bucket/prefix"},
		{"s3://meander/../up", "", "", "s3://bucket/prefix"},
		{"s3://me:" + secret + "@meander", "", "", "AWS_ACCESS_KEY_ID"},
		{"ftp://me:" + secret + "@meander", "", "", "s3://bucket/prefix"},
		{server.URL, "AWS_SECRET_ACCESS_KEY", secret, "refuses them"},
		{server.URL, "AWS_ACCESS_KEY_ID", secret, "refuses them"},
		{server.URL, "AWS_SECRET_ACCESS_KEY", "", "without the other"},
		{server.URL, "AWS_ENDPOINT_URL_S3", server.Address, "http(s)://host:port"},
		{server.URL, "AWS_ENDPOINT_URL_S3", "http://me:" + secret + "@" + server.Address, "http(s)://host:port"},
		{server.URL, "AWS_ENDPOINT_URL_S3", "https://" + server.Address, "check AWS_ENDPOINT_URL_S3"},
		{server.URL, "MEANDER_CACHE_SIZE", "lots", "10GiB"},
	} {
		t.Run(c.says, func(t *testing.T) {
			if c.variable != "" {
				t.Setenv(c.variable, c.value)
			}
			s, err := Open(t.Context(), c.location)
			if err == nil {
				_, err = s.Folders(t.Context(), "")
			}
			if text := fmt.Sprint(err); !errors.Is(err, ErrSetup) || !strings.Contains(text, c.says) ||
				strings.Contains(text, secret) || strings.Contains(text, server.SecretKey) {
				t.Errorf("got %v", err)
			}
		})
	}
}

// MinIO tells in headers of its own why it refuses a HEAD. Amazon gives only the status.
func testBareHeadErrors(t *testing.T, server *testenv.S3) {
	intercept(t, server, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		answer := httptest.NewRecorder()
		pass.ServeHTTP(answer, r)
		maps.Copy(w.Header(), answer.Header())
		w.Header().Del("X-Minio-Error-Code")
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w)
	})
	_, err := open(t, server.URL).Stat(t.Context(), "absent")
	wantError(t, err, fs.ErrNotExist)
	for _, variable := range []string{"AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, "wrong")
			_, err := Fetch(t.Context(), server.URL+"/ratings.csv", t.TempDir())
			wantError(t, err, ErrSetup)
		})
	}
}

func TestASilentConnectionFails(t *testing.T) {
	near, far := net.Pipe()
	defer far.Close()
	conn := watchedConn{near, time.Millisecond}
	_, err := conn.Write([]byte("anyone?"))
	wantError(t, err, os.ErrDeadlineExceeded)
	_, err = conn.Read(make([]byte, 1))
	wantError(t, err, os.ErrDeadlineExceeded)
}

func testHeaders(t *testing.T, server *testenv.S3) {
	intercept(t, server, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if r.Method == http.MethodPut && r.Header.Get("Content-Md5") == "" {
			t.Errorf("%s went up without a checksum", r.URL)
		}
		pass.ServeHTTP(w, r)
	})
	put(t, open(t, server.URL+"/headers"), "report.html", "<p>")
	info, err := server.Client(t).StatObject(t.Context(), "meander", "headers/report.html", minio.StatObjectOptions{})
	if err != nil || !strings.HasPrefix(info.ContentType, "text/html") {
		t.Errorf("the content type is %q, %v", info.ContentType, err)
	}
}

// The proxy plays a server that takes every write, whatever its condition.
func testIgnoredConditions(t *testing.T, server *testenv.S3) {
	intercept(t, server, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		answer := httptest.NewRecorder()
		if pass.ServeHTTP(answer, r); answer.Code != http.StatusPreconditionFailed {
			w.WriteHeader(answer.Code)
			_, _ = answer.Body.WriteTo(w)
		}
	})
	s := open(t, server.URL+"/ignored")
	wantError(t, s.Create(t.Context(), "run.json", writing(nil)), ErrSetup)
	for object := range server.Client(t).ListObjectsIter(t.Context(), "meander", minio.ListObjectsOptions{Prefix: "ignored/"}) {
		t.Errorf("%s was left", object.Key)
	}
}

// Signing a URL sends nothing, and shows which host a request would go to.
func TestAmazonsEndpointsStayAsTheyAre(t *testing.T) {
	for name, value := range map[string]string{"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "key", "AWS_REGION": "eu-west-1", "AWS_ENDPOINT_URL": ""} {
		t.Setenv(name, value)
	}
	for endpoint, want := range map[string]string{
		"":                                   "bucket.s3.eu-west-1.amazonaws.com",
		"https://s3.eu-west-1.amazonaws.com": "bucket.s3.eu-west-1.amazonaws.com",
		"https://s3.dualstack.eu-west-1.amazonaws.com": "bucket.s3.dualstack.eu-west-1.amazonaws.com",
	} {
		t.Setenv("AWS_ENDPOINT_URL_S3", endpoint)
		client, err := clientFromEnv(t.Context())
		must(t, err)
		signed, err := client.PresignedGetObject(t.Context(), "bucket", "key", time.Minute, nil)
		if err != nil || signed.Host != want {
			t.Errorf("%q leads to %v, %v", endpoint, signed, err)
		}
	}
}

func TestOtherURLsAreRefusedByName(t *testing.T) {
	if _, err := Fetch(t.Context(), "gs://bucket/ratings.csv", t.TempDir()); !errors.Is(err, ErrSetup) || !strings.Contains(err.Error(), "gs://") {
		t.Errorf("got %v", err)
	}
}
