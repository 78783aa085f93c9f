package deploy

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/meander/meander/test/testenv"
)

func TestSystemdAcceptsTheUnits(t *testing.T) {
	analyze, dir := testenv.Tool(t, "systemd-analyze"), filepath.Join(testenv.Copy(t, "deploy"), "deploy", "systemd")
	units, _ := filepath.Glob(filepath.Join(dir, "meander-*"))
	// systemd looks for each program.
	programs := strings.NewReplacer("/usr/local/bin/meander", program(t, "meander"), "/usr/local/bin/nats-server", program(t, "nats"))
	for _, unit := range units {
		testenv.WriteFile(t, unit, programs.Replace(testenv.ReadFile(t, unit)))
	}
	// An unknown key draws only a warning.
	out, err := exec.Command(analyze, append([]string{"verify"}, units...)...).CombinedOutput()
	if err != nil || strings.Contains(string(out), "meander") {
		t.Errorf("systemd-analyze: %v\n%s", err, out)
	}
}

// host is the systemd units as a [deployment], with its data, runs and exports in /var/lib/meander.
type host struct {
	*site
	dir    string // stands for /
	env    map[string]string
	mounts []string
}

func newHost(t *testing.T) deployment {
	h, checkout := &host{site: newSite("localhost"), dir: t.TempDir(), env: map[string]string{}}, testenv.Root(t)
	h.mounts = []string{"/etc/", h.dir + "/etc/", "/var/", h.dir + "/var/"}
	h.install(t, "nats.conf", h.localize(t, testenv.ReadFile(t, checkout, "deploy", "nats.conf"), h.mounts))
	h.install(t, "sweep.yaml", strings.Replace(testenv.ReadFile(t, checkout, "k8s", "overlays", "volume", "sweep.yaml"), "/shared", h.root(), 1))
	for _, match := range regexp.MustCompile(`(?m)^(\w+)="?(.*?)"?$`).FindAllStringSubmatch(testenv.ReadFile(t, checkout, "deploy", "systemd", "meander.env"), -1) {
		h.env[match[1]] = match[2]
	}
	h.env["KEEP_RUNS"] = "3"

	if h.start(t, h.tasks(t, "meander-nats.service", "ExecStartPre")[0]).ExitCode(t) == 0 {
		t.Error("NATS would start with the token left empty")
	}
	h.env["MEANDER_NATS_TOKEN"] = newToken()
	if h.start(t, h.tasks(t, "meander-nats.service", "ExecStartPre")[0]).ExitCode(t) != 0 {
		t.Error("NATS would not start with a token")
	}
	h.await(t, h.start(t, h.tasks(t, "meander-nats.service", "ExecStart")[0]), "8222", "/healthz")
	h.wantClosed(t)
	return h
}

func (h *host) install(t *testing.T, name, text string) {
	testenv.WriteFile(t, filepath.Join(h.dir, "etc", "meander", name), text)
}

// settings returns the values of one key in a unit.
func settings(t *testing.T, unit, key string) (values []string) {
	for line := range strings.Lines(testenv.ReadFile(t, testenv.Root(t), "deploy", "systemd", unit)) {
		if value, ok := strings.CutPrefix(line, key+"="); ok {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

func (h *host) tasks(t *testing.T, unit, key string) (tasks []task) {
	for _, command := range settings(t, unit, key) {
		tasks = append(tasks, unitTask(command, h.env, h.mounts))
	}
	return tasks
}

func (h *host) startWorker(t *testing.T) *testenv.Process {
	return h.start(t, h.tasks(t, "meander-worker.service", "ExecStart")[0])
}

func (h *host) try(t *testing.T, _ string, _ bool, meddle func(*testenv.Process)) (end ending) {
	for n, step := range h.tasks(t, "meander-nightly.service", "ExecStart") {
		process := h.start(t, step)
		if n == 0 && meddle != nil {
			meddle(process)
		}
		if end = (ending{step.args[1], process.ExitCode(t)}); end.code < 0 {
			end.code = killed
		}
		if end.code != 0 {
			break
		}
	}
	return end
}

func (h *host) command(t *testing.T, args ...string) *testenv.Process {
	task := unitTask("meander", h.env, h.mounts)
	for _, arg := range args {
		task.args = append(task.args, strings.Replace(arg, h.root(), "/var/lib/meander", 1))
	}
	return h.start(t, task)
}

func (h *host) gauges(t *testing.T) string {
	return succeeds(t, h.command(t, "status", "--prometheus"))
}

func (h *host) editSweep(t *testing.T, from, to string) {
	h.install(t, "sweep.yaml", strings.Replace(h.sweep(t), from, to, 1))
}

func (h *host) sweep(t *testing.T) string {
	return testenv.ReadFile(t, h.dir, "etc", "meander", "sweep.yaml")
}

func (h *host) root() string { return h.dir + "/var/lib/meander" }

func (h *host) frozen() bool { return false }

func (h *host) put(t *testing.T, key, text string) {
	testenv.WriteFile(t, filepath.Join(h.root(), key), text)
}

func (h *host) read(t *testing.T, key string) string { return testenv.ReadFile(t, h.root(), key) }

func (h *host) keys(*testing.T) (keys []string) {
	_ = fs.WalkDir(os.DirFS(h.root()), ".", func(key string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() { // files come and go while a run is under way
			keys = append(keys, key)
		}
		return nil
	})
	return keys
}

// TestSystemdTriesANightFourTimes runs the unit's condition as each retry would.
func TestSystemdTriesANightFourTimes(t *testing.T) {
	line := settings(t, "meander-nightly.service", "ExecCondition")[0]
	script := strings.NewReplacer("${RUNTIME_DIRECTORY}", t.TempDir(), "$$", "$").Replace(strings.Split(line, "'")[1])
	for try := 1; try <= 5; try++ {
		if err := exec.Command("sh", "-c", script).Run(); err == nil != (try <= 4) {
			t.Errorf("before try %d, the condition gives %v", try, err)
		}
	}
}

// unitTask reads a command line as systemd does: ${NAME} expands within its word.
func unitTask(command string, env map[string]string, mounts []string) task {
	task := task{mounts: mounts}
	for word := range strings.FieldsSeq(command) {
		task.args = append(task.args, os.Expand(word, func(name string) string { return env[name] }))
	}
	for name, value := range env {
		task.env = append(task.env, name+"="+value)
	}
	return task
}
