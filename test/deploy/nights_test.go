package deploy

import (
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"

	"github.com/meander/meander/test/testenv"
)

const (
	sweepFile = "overlays/s3/sweep.yaml"
	exportKey = "exports/ratings.parquet"

	killedNight, badNight, widerNight = 3, 5, 7
)

// TestTenNights plays the CronJob of the s3 overlay on growing data.
func TestTenNights(t *testing.T) {
	t.Parallel()
	duckdb := testenv.Tool(t, "duckdb")
	c, s3, history := newCluster(t), testenv.MinIO(t), newHistory(t)
	c.edit(t, "base/kustomization.yaml", "KEEP_RUNS=14", "KEEP_RUNS=3")
	c.deploy(t, "s3", s3Secrets(s3)...)
	c.serve(t, "nats")
	worker := c.serve(t, "worker")

	var exported string
	for night := 1; night <= 10; night++ {
		job, ratings := fmt.Sprint("night-", night), history.until(night)
		switch night {
		case badNight:
			ratings = scramble(ratings)
		case widerNight:
			c.edit(t, sweepFile, "beta: [0, 0.5]", "beta: [0, 0.25, 0.5]")
			c.kubectl(t, "apply", "-k", "overlays/s3")
		}
		upload(t, s3, ratings)
		c.startNight(t, job)

		switch night {
		case badNight:
			c.wantPod(t, job, ending{"compare", 3}, nil)
			c.wantVerdict(t, job, notRetried)
		case killedNight:
			worker.Kill() // so that the run cannot finish first
			c.wantPod(t, job, ending{"run", killed}, func(run *testenv.Process) {
				testenv.Eventually(t, "the run is planned", func() bool { return slices.Contains(keys(t, s3), "runs/"+job+"/run.json") })
				run.Kill()
			})
			upload(t, s3, scramble(ratings))
			worker = c.serve(t, "worker")
			c.wantPod(t, job, goodNight, nil)
			c.wantVerdict(t, job, succeeded)
			c.wantPlainMetrics(t, s3, job, ratings)
		default:
			c.wantPod(t, job, goodNight, nil)
		}

		before := exported
		exported = download(t, s3, exportKey)
		if changed := exported != before; changed != (night != badNight) {
			t.Fatalf("night %d changed the export: %v", night, changed)
		}
	}

	var runs []string
	for _, key := range keys(t, s3) {
		if run, ok := strings.CutPrefix(key, "runs/"); ok {
			runs = append(runs, strings.Split(run, "/")[0])
		}
	}
	if runs = slices.Compact(runs); !slices.Equal(runs, []string{"night-10", "night-8", "night-9"}) {
		t.Errorf("the store holds %q", runs)
	}

	plain := c.wantPlainMetrics(t, s3, "night-10", history.until(10))
	meander(t, "export", "plain", "--store", plain, "--cell", "best", "--out", filepath.Join(plain, "want.parquet"))
	testenv.WriteFile(t, filepath.Join(plain, "got.parquet"), exported)
	rows := func(file string) string {
		return testenv.Run(t, plain, nil, duckdb, "-csv", "-c", "FROM '"+file+"' ORDER BY ALL")
	}
	if got := rows("got.parquet"); got != rows("want.parquet") || strings.Count(got, "\n") != 1+10*usersBy(10) {
		t.Errorf("the last export, of %d lines, is not that of a plain run on the last night's data", strings.Count(got, "\n"))
	}
}

// wantPlainMetrics compares a night's metrics with those of one local process, whose store it returns.
func (c *cluster) wantPlainMetrics(t *testing.T, s3 *testenv.S3, job, ratings string) string {
	t.Helper()
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "data", "ratings", "ratings.csv"), ratings)
	sweep := strings.Replace(testenv.ReadFile(t, c.dir, sweepFile), s3.URL, dir, 1)
	store := filepath.Join(dir, "runs")
	meander(t, "run", testenv.WriteFile(t, filepath.Join(dir, "sweep.yaml"), sweep), "--store", store, "--run", "plain")
	if download(t, s3, "runs/"+job+"/report/metrics.csv") != testenv.ReadFile(t, store, "plain", "report", "metrics.csv") {
		t.Errorf("the metrics of %s are not those of the data that it began with", job)
	}
	return store
}

// history is a ratings file, by line, that gains users every night.
type history []string

func usersBy(night int) int { return 900 + 10*night }

func newHistory(t *testing.T) history {
	dir := t.TempDir()
	meander(t, "generate", "--out", dir, "--users", fmt.Sprint(usersBy(10)), "--items", "400")
	return slices.Collect(strings.Lines(testenv.ReadFile(t, dir, "ratings.csv")))
}

func (h history) until(night int) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(h), func(line string) bool {
		id, _, _ := strings.Cut(line, ",")
		user, _ := strconv.Atoi(id) // 0 for the header
		return user > usersBy(night)
	}), "")
}

// scramble gives every rating a random item, as a broken upstream job might.
func scramble(ratings string) string {
	random, lines := rand.New(rand.NewPCG(1, 2)), slices.Collect(strings.Lines(ratings))
	for n := 1; n < len(lines); n++ {
		fields := strings.Split(lines[n], ",")
		fields[1] = fmt.Sprint(1 + random.IntN(400))
		lines[n] = strings.Join(fields, ",")
	}
	return strings.Join(lines, "")
}

func s3Secrets(s3 *testenv.S3) []string {
	return []string{"AWS_ENDPOINT_URL_S3=http://" + s3.Address, "AWS_ACCESS_KEY_ID=" + s3.AccessKey, "AWS_SECRET_ACCESS_KEY=" + s3.SecretKey}
}

// upload puts ratings where the s3 overlay's sweep looks for them.
func upload(t *testing.T, s3 *testenv.S3, ratings string) {
	t.Helper()
	_, err := s3.Client(t).PutObject(t.Context(), "meander", "data/ratings/ratings.csv",
		strings.NewReader(ratings), int64(len(ratings)), minio.PutObjectOptions{})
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

func keys(t *testing.T, s3 *testenv.S3) (keys []string) {
	t.Helper()
	for object := range s3.Client(t).ListObjectsIter(t.Context(), "meander", minio.ListObjectsOptions{Recursive: true}) {
		if object.Err != nil {
			t.Fatal(object.Err)
		}
		keys = append(keys, object.Key)
	}
	return keys
}
