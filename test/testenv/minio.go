package testenv

import (
	"crypto/rand"
	"os/exec"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// S3 is a MinIO server on loopback, with one empty bucket.
type S3 struct {
	// URL is the bucket's: s3://meander.
	URL string
	// Address is the server's host:port.
	Address string
	// AccessKey and SecretKey are its only credentials.
	AccessKey, SecretKey string

	dir     string
	process *Process
}

// MinIO starts a server that lasts until the test ends.
func MinIO(t testing.TB) *S3 {
	t.Helper()
	s := &S3{URL: "s3://meander", Address: Address(t), AccessKey: rand.Text()[:20], SecretKey: rand.Text(), dir: t.TempDir()}
	s.Start(t)
	if err := s.Client(t).MakeBucket(t.Context(), "meander", minio.MakeBucketOptions{}); err != nil {
		t.Fatal(err)
	}
	return s
}

// Start starts the server again after [S3.Stop], with its address and its objects.
func (s *S3) Start(t testing.TB) {
	t.Helper()
	cmd := exec.Command(Tool(t, "minio"), "server", "--quiet", "--address", s.Address, s.dir)
	cmd.Env = []string{
		"HOME=" + t.TempDir(), "MINIO_ROOT_USER=" + s.AccessKey, "MINIO_ROOT_PASSWORD=" + s.SecretKey,
		"MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_CI_CD=on",
	}
	s.process = Start(t, cmd)
	Eventually(t, "MinIO is ready", func() bool {
		if s.process.Ended() {
			t.Fatal("MinIO ended")
		}
		return Answers("http://" + s.Address + "/minio/health/cluster")
	})
}

// Stop kills the server.
func (s *S3) Stop() { s.process.Kill() }

// Client returns a client that goes round meander's own code.
func (s *S3) Client(t testing.TB) *minio.Client {
	t.Helper()
	client, err := minio.New(s.Address, &minio.Options{Creds: credentials.NewStaticV4(s.AccessKey, s.SecretKey, "")})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// Env returns the variables, as NAME=value, that lead a process to this server
// and to no other host. Each call names a new, empty cache folder.
func (s *S3) Env(t testing.TB) []string {
	t.Helper()
	return []string{
		"AWS_ENDPOINT_URL_S3=http://" + s.Address, "AWS_REGION=us-east-1", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ACCESS_KEY_ID=" + s.AccessKey, "AWS_SECRET_ACCESS_KEY=" + s.SecretKey, "AWS_SESSION_TOKEN=",
		"MEANDER_CACHE=" + t.TempDir(),
	}
}

// Setenv gives this process [S3.Env] until the test ends.
func (s *S3) Setenv(t testing.TB) {
	t.Helper()
	for _, variable := range s.Env(t) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}
