package deploy

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"

	"github.com/meander/meander/test/testenv"
)

// cronJob is the s3 overlay as a [deployment].
type cronJob struct {
	*cluster
	s3 *testenv.S3
	// status is the task of the pod in which an operator runs commands, and metrics its address.
	status  task
	metrics string
}

func newCronJob(t *testing.T) deployment {
	c := &cronJob{cluster: newCluster(t), s3: testenv.MinIO(t)}
	c.edit(t, "base/kustomization.yaml", "KEEP_RUNS=14", "KEEP_RUNS=3")
	c.deploy(t, "s3", s3Secrets(c.s3)...)
	c.serve(t, "nats")
	c.serve(t, "status")
	pod := c.pendingPod(t, "app.kubernetes.io/component=status")
	c.status, c.metrics = c.task(t, pod, pod.Get("spec.containers.0"), c.objects(t)), c.address(t, "9090")
	return c
}

func (c *cronJob) startWorker(t *testing.T) *testenv.Process { return c.serve(t, "worker") }

func (c *cronJob) try(t *testing.T, night string, retry bool, meddle func(*testenv.Process)) ending {
	if !retry {
		c.startNight(t, night)
	}
	end := c.runPod(t, night, meddle)
	if end.code == 3 {
		c.wantVerdict(t, night, notRetried)
	}
	return end
}

func (c *cronJob) command(t *testing.T, args ...string) *testenv.Process {
	task := c.status
	task.args = append([]string{"meander"}, args...)
	return c.start(t, task)
}

func (c *cronJob) gauges(t *testing.T) string {
	response, err := http.Get("http://" + c.metrics + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func (c *cronJob) editSweep(t *testing.T, from, to string) {
	c.edit(t, "overlays/s3/sweep.yaml", from, to)
	c.kubectl(t, "apply", "-k", "overlays/s3")
}

func (c *cronJob) sweep(t *testing.T) string {
	return testenv.ReadFile(t, c.dir, "overlays/s3/sweep.yaml")
}

func (c *cronJob) root() string { return c.s3.URL }

func (c *cronJob) frozen() bool { return true }

func (c *cronJob) put(t *testing.T, key, text string) { upload(t, c.s3, key, text) }

func (c *cronJob) read(t *testing.T, key string) string { return download(t, c.s3, key) }

func (c *cronJob) keys(t *testing.T) (keys []string) {
	for object := range c.s3.Client(t).ListObjectsIter(t.Context(), "meander", minio.ListObjectsOptions{Recursive: true}) {
		if object.Err != nil {
			t.Fatal(object.Err)
		}
		keys = append(keys, object.Key)
	}
	return keys
}

func s3Secrets(s3 *testenv.S3) []string {
	return []string{"AWS_ENDPOINT_URL_S3=http://" + s3.Address, "AWS_ACCESS_KEY_ID=" + s3.AccessKey, "AWS_SECRET_ACCESS_KEY=" + s3.SecretKey}
}

func upload(t *testing.T, s3 *testenv.S3, key, text string) {
	t.Helper()
	_, err := s3.Client(t).PutObject(t.Context(), "meander", key, strings.NewReader(text), int64(len(text)), minio.PutObjectOptions{})
	if err != nil {
		t.Fatal(err)
	}
}

func download(t *testing.T, s3 *testenv.S3, key string) string {
	t.Helper()
	object, err := s3.Client(t).GetObject(t.Context(), "meander", key, minio.GetObjectOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer object.Close()
	data, err := io.ReadAll(object)
	if err != nil {
		t.Fatalf("%s: %v", key, err)
	}
	return string(data)
}
