package deploy

import (
	"crypto/rand"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/meander/meander/test/testenv"
)

func TestCompose(t *testing.T) {
	compose, work := testenv.Tool(t, "docker-compose"), t.TempDir()
	testenv.Tool(t, "minio")
	file := filepath.Join(testenv.Root(t), "deploy", "compose.yaml")
	config := []string{"--file", file, "--env-file", os.DevNull, "--profile=command", "config", "--format=json"}
	secrets := []string{"MEANDER_NATS_TOKEN=" + newToken(), "MINIO_ROOT_USER=" + rand.Text(), "MINIO_ROOT_PASSWORD=" + rand.Text()}

	for n, secret := range secrets {
		cmd := exec.Command(compose, config...)
		name, _, _ := strings.Cut(secret, "=")
		cmd.Env = slices.Clone(secrets)
		cmd.Env[n] = name + "="
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), name) {
			t.Errorf("compose takes an empty %s: %v\n%s", name, err, out)
		}
	}

	services := gjson.Get(testenv.Run(t, "", append(secrets, "MEANDER_WORK="+work), compose, config...), "services").Map()
	site := newSite(slices.Collect(maps.Keys(services))...)
	start := func(name string, args ...string) *testenv.Process {
		task := site.composeTask(t, services[name])
		task.args = append(task.args, args...)
		return site.start(t, task)
	}
	site.await(t, start("nats"), "8222", "/healthz")
	site.wantClosed(t)
	site.await(t, start("minio"), "9000", "/minio/health/cluster")
	for range services["worker"].Get("deploy.replicas").Int() {
		start("worker")
	}

	generate(t, filepath.Join(work, "data"))
	if code := start("meander", "run", "data", "--run", "first").ExitCode(t); code != 0 {
		t.Fatalf("run ended with %d", code)
	}
	status := start("meander", "status", "first", "--json")
	if status.ExitCode(t) != 0 || gjson.Get(status.Output(), "state").String() != "complete" ||
		!strings.HasPrefix(gjson.Get(status.Output(), "report").String(), "s3://meander/runs/first/") {
		t.Errorf("status says %s", status.Output())
	}
}

// composeTask reads one service of compose's resolved configuration.
func (s *site) composeTask(t *testing.T, service gjson.Result) task {
	task := task{dir: service.Get("working_dir").String()}
	entry := service.Get("entrypoint").Array()
	if len(entry) == 0 {
		entry = []gjson.Result{service.Get("image")}
	}
	for _, arg := range append(entry, service.Get("command").Array()...) {
		task.args = append(task.args, arg.String())
	}
	for name, value := range service.Get("environment").Map() {
		task.env = append(task.env, name+"="+value.String())
	}
	for _, volume := range service.Get("volumes").Array() {
		local := volume.Get("source").String()
		if volume.Get("type").String() == "volume" {
			local = t.TempDir()
		} else if text, err := os.ReadFile(local); err == nil {
			local = testenv.WriteFile(t, filepath.Join(t.TempDir(), "file"), s.localize(t, string(text), nil))
		}
		task.mounts = append(task.mounts, volume.Get("target").String(), local)
	}
	return task
}
