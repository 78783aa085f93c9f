package deploy

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/meander/meander/test/testenv"
)

// The endings of a Job, as the controller words them, and of a good night's pod.
const (
	succeeded  = "CompletionsReached"
	notRetried = "PodFailurePolicy"
)

var goodNight = ending{"prune", 0}

func (c *cluster) startNight(t *testing.T, job string) {
	t.Helper()
	c.kubectl(t, "create", "job", job, "--from=cronjob/meander-nightly")
}

// TestOverlays covers the other overlays; TestTenNights covers s3.
func TestOverlays(t *testing.T) {
	t.Parallel()
	overlays, _ := filepath.Glob(filepath.Join(testenv.Root(t), "k8s", "overlays", "*"))
	if len(overlays) != 3 {
		t.Errorf("there are tests for three overlays, but k8s/ has %q", overlays)
	}
	t.Run("volume", testVolume)
	t.Run("keda", testKEDA)
}

func testVolume(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	c.deploy(t, "volume")
	c.wantNoNATSWithoutToken(t)
	c.serve(t, "nats")
	c.wantClosed(t)
	c.serve(t, "worker")

	c.startNight(t, "no-data")
	c.wantPod(t, "no-data", ending{"run", 64}, nil)
	c.wantVerdict(t, "no-data", notRetried)

	generate(t, filepath.Join(c.claims, "data", "ratings"))
	c.startNight(t, "night")
	c.wantPod(t, "night", goodNight, nil)
	c.wantVerdict(t, "night", succeeded)
	testenv.ReadFile(t, c.claims, "exports", "ratings.parquet")
	testenv.Eventually(t, "the CronJob counts the success, as the alert needs", func() bool {
		return c.get(t, "cronjob", "meander-nightly").Get("status.lastSuccessfulTime").Exists()
	})

	run := filepath.Join(c.claims, "runs", "night")
	metrics := testenv.ReadFile(t, run, "report", "metrics.csv")
	shards, _ := filepath.Glob(filepath.Join(run, "shards", "*.parquet"))
	testenv.WriteFile(t, shards[0], "damaged")
	if err := os.RemoveAll(filepath.Join(run, "report")); err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, "", c.env(), "bash", "-o", "pipefail", "-c", documentedRerun(t, "night"))
	c.wantPod(t, "rerun-1", ending{"rerun", 0}, nil)
	if testenv.ReadFile(t, run, "report", "metrics.csv") != metrics {
		t.Error("the rerun gave other metrics")
	}
}

// wantNoNATSWithoutToken checks that NATS will not start where the secret's token is blank.
func (c *cluster) wantNoNATSWithoutToken(t *testing.T) {
	t.Helper()
	pod, objects := c.pendingPod(t, "app.kubernetes.io/component=nats"), c.objects(t)
	for _, token := range []string{"", " ", "\n"} {
		objects["meander"]["MEANDER_NATS_TOKEN"] = token
		server := c.start(t, c.task(t, pod, pod.Get("spec.containers.0"), objects))
		testenv.Eventually(t, "NATS ends or serves", func() bool {
			return server.Ended() || testenv.Answers("http://"+c.address(t, "8222")+"/healthz")
		})
		if !server.Ended() {
			t.Fatalf("NATS serves with the token %q", token)
		}
	}
}

// documentedRerun returns the manual's command that starts the Job rerun-1.
func documentedRerun(t *testing.T, run string) string {
	manual := testenv.ReadFile(t, testenv.Root(t), "docs", "kubernetes.md")
	command := regexp.MustCompile(`kubectl -n meander create job rerun-1 (.*\|\n)+.*`).FindString(manual)
	if command == "" {
		t.Fatal("docs/kubernetes.md does not show how to rerun")
	}
	return regexp.MustCompile(`RUN=\S+`).ReplaceAllString(command, "RUN="+run)
}

// testKEDA starts with no worker, and follows the figure that KEDA would scale by.
func testKEDA(t *testing.T) {
	t.Parallel()
	c, s3 := newCluster(t), testenv.MinIO(t)
	c.define(t, "keda.sh", "v1alpha1", "ScaledObject")
	c.define(t, "monitoring.coreos.com", "v1", "PrometheusRule")
	c.define(t, "monitoring.coreos.com", "v1", "PodMonitor")
	c.deploy(t, "keda", s3Secrets(s3)...)
	c.kubectl(t, "apply", "-k", "alerts")
	scaler := c.get(t, "scaledobject", "meander-worker")
	c.get(t, "deployment", scaler.Get("spec.scaleTargetRef.name").String())
	trigger := scaler.Get("spec.triggers.0.metadata")

	data := t.TempDir()
	generate(t, data)
	upload(t, s3, ratingsKey, testenv.ReadFile(t, data, "ratings.csv"))
	c.serve(t, "nats")
	c.startNight(t, "night")
	c.wantPod(t, "night", goodNight, func(*testenv.Process) {
		testenv.Eventually(t, "the queue asks for a worker", func() bool { return c.lag(t, trigger) > 0 })
		c.serve(t, "worker")
	})
	testenv.Eventually(t, "the queue lets the workers go", func() bool { return c.lag(t, trigger) == 0 })
	download(t, s3, "runs/night/report/report.html")
}

// lag reads the monitoring port as KEDA's nats-jetstream scaler does. It is -1 where that gives an error.
func (c *cluster) lag(t *testing.T, trigger gjson.Result) int64 {
	account := trigger.Get("account").String()
	endpoint := c.localize(t, trigger.Get("natsServerMonitoringEndpoint").String(), nil)
	if !strings.HasPrefix(endpoint, "127.0.0.1:") {
		t.Fatalf("%s is not the monitoring port", endpoint)
	}
	response, err := http.Get("http://" + endpoint + "/jsz?consumers=true&config=true&acc=" + url.QueryEscape(account))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	consumer := gjson.GetBytes(body, fmt.Sprintf("account_details.#(name==%q).stream_detail.#(name==%q).consumer_detail.#(name==%q)",
		account, trigger.Get("stream"), trigger.Get("consumer")))
	if !consumer.Exists() {
		return -1
	}
	return consumer.Get("num_pending").Int() + consumer.Get("num_ack_pending").Int()
}
