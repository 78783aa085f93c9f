package deploy

import (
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

func TestSystemdUnitsRunANight(t *testing.T) {
	site, root, checkout := newSite("localhost"), t.TempDir(), testenv.Root(t)
	mounts := []string{"/etc/", root + "/etc/", "/var/", root + "/var/"}
	install := func(name, text string) {
		testenv.WriteFile(t, filepath.Join(root, "etc", "meander", name), site.localize(t, text, mounts))
	}
	install("nats.conf", testenv.ReadFile(t, checkout, "deploy", "nats.conf"))
	install("sweep.yaml", strings.Replace(testenv.ReadFile(t, checkout, "k8s", "overlays", "volume", "sweep.yaml"), "/shared/", "/var/", 1))
	generate(t, filepath.Join(root, "var", "data", "ratings"))

	env := map[string]string{}
	for _, match := range regexp.MustCompile(`(?m)^(\w+)="?(.*?)"?$`).FindAllStringSubmatch(testenv.ReadFile(t, checkout, "deploy", "systemd", "meander.env"), -1) {
		env[match[1]] = match[2]
	}
	// commands returns the lines of a unit that have one key.
	commands := func(unit, key string) (tasks []task) {
		for line := range strings.Lines(testenv.ReadFile(t, checkout, "deploy", "systemd", unit)) {
			if command, ok := strings.CutPrefix(line, key+"="); ok {
				tasks = append(tasks, unitTask(command, env, mounts))
			}
		}
		return tasks
	}

	if site.start(t, commands("meander-nats.service", "ExecStartPre")[0]).ExitCode(t) == 0 {
		t.Error("NATS would start with the token left empty")
	}
	env["MEANDER_NATS_TOKEN"] = newToken()
	if site.start(t, commands("meander-nats.service", "ExecStartPre")[0]).ExitCode(t) != 0 {
		t.Error("NATS would not start with a token")
	}
	site.await(t, site.start(t, commands("meander-nats.service", "ExecStart")[0]), "8222", "/healthz")
	site.wantClosed(t)
	site.start(t, commands("meander-worker.service", "ExecStart")[0])
	// The second time is a retry, or a night without new data.
	for range 2 {
		for _, step := range commands("meander-nightly.service", "ExecStart") {
			if code := site.start(t, step).ExitCode(t); code != 0 {
				t.Fatalf("%q ended with %d", step.args, code)
			}
		}
	}
	if reports, _ := filepath.Glob(root + "/var/lib/meander/runs/*/report/report.html"); len(reports) != 1 {
		t.Errorf("the reports are %q", reports)
	}
	testenv.ReadFile(t, root, "var", "lib", "meander", "exports", "ratings.parquet")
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
