package deploy

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/meander/meander/test/testenv"
)

const (
	ratingsKey = "data/ratings/ratings.csv"
	exportKey  = "exports/ratings.parquet"
)

// deployment is a way to run the nightly job. Keys are paths below its root, which
// holds data/, runs/ and exports/.
type deployment interface {
	startWorker(t *testing.T) *testenv.Process
	// try runs the steps of a night until one fails. meddle, unless nil, gets the first while it runs.
	try(t *testing.T, night string, retry bool, meddle func(*testenv.Process)) ending
	// command starts meander with the deployment's settings, as its operator would.
	command(t *testing.T, args ...string) *testenv.Process
	gauges(t *testing.T) string
	// frozen reports whether a retry keeps the data that its night began with.
	frozen() bool

	sweep(t *testing.T) string
	editSweep(t *testing.T, from, to string)

	root() string
	put(t *testing.T, key, text string)
	read(t *testing.T, key string) string
	keys(t *testing.T) []string
}

var stopped = ending{"compare", 3}

// TestTenNights plays growing data, and all that goes wrong with it, through each deployment.
func TestTenNights(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts servers")
	}
	t.Parallel()
	for name, deploy := range map[string]func(*testing.T) deployment{"CronJob": newCronJob, "systemd": newHost} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := &nights{deployment: deploy(t), t: t, history: newHistory(t)}
			n.worker = n.startWorker(t)
			n.ships("1", n.until(1))
			n.theOnlyBaselineIsDamaged()
			third := n.theCoordinatorIsKilled()
			n.theInputIsCutAndRestored(third)
			n.aRegressionLasts()
			n.aSettingDiverges()
			n.anOperatorSlips()
			n.anOldExportIsSlow()
			n.ships("10", n.until(10))
			n.wantOnlyWhatIsKept()
			n.wantThePlainResults()
		})
	}
}

type nights struct {
	deployment
	history
	t        *testing.T
	worker   *testenv.Process
	exported string
	kept     string // the run that holds a user's notebook
}

// ships plays a night that must replace the lists.
func (n *nights) ships(night, ratings string) { n.t.Helper(); n.play(night, ratings, goodNight) }

func (n *nights) play(night, ratings string, want ending) {
	n.t.Helper()
	n.put(n.t, ratingsKey, ratings)
	n.wantEnding(night, n.try(n.t, "night-"+night, false, nil), want)
}

func (n *nights) wantEnding(night string, got, want ending) {
	n.t.Helper()
	before := n.exported
	if got != want {
		n.t.Fatalf("night %s ended with %v, want %v", night, got, want)
	}
	if n.exported = n.read(n.t, exportKey); n.exported != before != (want == goodNight) {
		n.t.Fatalf("night %s ended with %v, and changed the lists: %v", night, got, n.exported != before)
	}
}

func (n *nights) exits(want int, args ...string) string {
	n.t.Helper()
	process := n.command(n.t, args...)
	if got := process.ExitCode(n.t); got != want {
		n.t.Fatalf("meander %q ended with %d, want %d", args, got, want)
	}
	return process.Output()
}

func succeeds(t *testing.T, process *testenv.Process) string {
	t.Helper()
	if code := process.ExitCode(t); code != 0 {
		t.Fatalf("%s ended with %d", process, code)
	}
	return process.Output()
}

func (n *nights) latest() string {
	return gjson.Get(n.exits(0, "status", "nightly@latest", "--json"), "run").String()
}

func (n *nights) count(pattern string) int {
	return len(slices.DeleteFunc(n.keys(n.t), func(key string) bool { return !regexp.MustCompile(pattern).MatchString(key) }))
}

func (n *nights) theOnlyBaselineIsDamaged() {
	first := n.latest()
	n.put(n.t, "runs/"+first+"/shards/p000-s0000.parquet", "damaged")
	n.exits(1, "report", first)
	if status := n.exits(0, "status", first); !strings.Contains(status, "damaged") || n.read(n.t, "runs/"+first+"/report/report.html") == "" {
		n.t.Errorf("of a damaged run, status says\n%s", status)
	}
	n.play("2", n.until(2), stopped)
	n.exits(0, "accept", "nightly@latest")
	n.ships("2-again", n.until(2))

	// Its clock was centuries ahead, which must stop no later export, and not keep it from being pruned.
	for _, file := range []string{"_SUCCESS", "run.json"} {
		key := "runs/" + n.latest() + "/" + file
		n.put(n.t, key, regexp.MustCompile(`"(created|finished)":"\d{4}`).ReplaceAllString(n.read(n.t, key), `"$1":"2999`))
	}
}

// theCoordinatorIsKilled returns the night's data.
func (n *nights) theCoordinatorIsKilled() string {
	ratings, planned := n.until(3), n.count(`^runs/[^/]+/turns.json`)
	n.put(n.t, ratingsKey, ratings)
	n.worker.Kill() // so that the run cannot finish first
	n.wantEnding("3", n.try(n.t, "night-3", false, func(run *testenv.Process) {
		testenv.Eventually(n.t, "the run is planned", func() bool { return n.count(`^runs/[^/]+/turns.json`) > planned })
		run.Kill()
	}), ending{"run", killed})
	if n.frozen() {
		n.put(n.t, ratingsKey, scramble(ratings))
	}
	n.worker = n.startWorker(n.t)
	n.wantEnding("3", n.try(n.t, "night-3", true, nil), goodNight)
	return ratings
}

func (n *nights) theInputIsCutAndRestored(ratings string) {
	dataAge := regexp.MustCompile(`(?m)^meander_data_timestamp_seconds\{.*`)
	age, good := dataAge.FindString(n.gauges(n.t)), n.rows(n.exported)
	n.play("4", halve(ratings), stopped)
	n.exits(3, "export", "nightly@latest", "--out", n.root()+"/"+exportKey)
	if gauges := n.gauges(n.t); !strings.Contains(gauges, `meander_gate_failed{sweep="nightly"} 1`) {
		n.t.Errorf("after a failed gate, the gauges are\n%s", gauges)
	}

	n.exported = "lost"
	n.put(n.t, exportKey, n.exported)
	n.ships("5", ratings)
	if n.rows(n.exported) != good {
		n.t.Error("the restored data did not bring back its lists")
	}
	if now := dataAge.FindString(n.gauges(n.t)); age == "" || now != age {
		n.t.Errorf("on unchanged data, %q became %q", age, now)
	}
}

func (n *nights) aRegressionLasts() {
	baseline := n.latest()
	n.play("6", scramble(n.until(6)), stopped)
	n.play("7", scramble(n.until(7)), stopped)
	n.exits(0, "prune", "--name", "nightly", "--keep", "1")
	if previous := gjson.Get(n.exits(0, "status", "nightly@previous", "--json"), "run").String(); previous != baseline {
		n.t.Errorf("after two failed gates, the baseline is %s, want %s", previous, baseline)
	}
	n.kept = baseline
	n.put(n.t, "runs/"+n.kept+"/notebook.ipynb", "{}")
}

func (n *nights) aSettingDiverges() {
	n.editSweep(n.t, "- {model: popular}", "- {model: popular}\n  - {model: bprmf, factors: 8, rate: 1, reg: 0, epochs: 30}")
	n.ships("8", n.until(8))
	if status := n.exits(0, "status", "nightly@latest"); !strings.Contains(status, "diverged") {
		n.t.Errorf("of a setting that diverges, status says\n%s", status)
	}
	n.editSweep(n.t, "{model: bprmf, factors: 8, rate: 1, reg: 0, epochs: 30}", "{model: p3}")
}

func (n *nights) anOperatorSlips() {
	n.exits(64, "run", n.root()+"/data/ratings", "--store", n.root(), "--run", "data")
	n.exits(64, "export", "nightly@latest", "--out", n.root()+"/"+ratingsKey)
	n.exits(64, "export", "nightly@latest", "--out", n.root()+"/runs/"+n.latest()+"/run.json", "--format", "jsonl")
}

func (n *nights) anOldExportIsSlow() {
	args := []string{"export", "nightly@latest", "--k", "7", "--out", n.root() + "/" + exportKey}
	if n.frozen() {
		args[1], args = n.latest(), append(args, "--if-latest")
	}
	n.worker.Kill()
	slow := n.command(n.t, args...)
	testenv.Eventually(n.t, "the export is planned", func() bool { return n.count(`-k7.*/run.json`) > 0 })
	_ = slow.Process.Signal(syscall.SIGSTOP) // if it has ended, its output shows that
	n.worker = n.startWorker(n.t)
	n.ships("9", n.until(9))
	_ = slow.Process.Signal(syscall.SIGCONT)
	if said := succeeds(n.t, slow); !strings.Contains(said, "Nothing is exported") || n.read(n.t, exportKey) != n.exported {
		n.t.Errorf("the old export said\n%s", said)
	}
}

func (n *nights) wantOnlyWhatIsKept() {
	var folders, strays []string
	for _, key := range n.keys(n.t) {
		parts := strings.Split(key, "/")
		if parts[0] == "runs" && strings.HasPrefix(parts[1], ".meander-draft-") {
			continue // of a process that was killed just as it renamed; the store removes it a day later
		}
		if parts[0] == "runs" && parts[1] != n.kept {
			folders = append(folders, parts[1])
		} else if key != ratingsKey && key != exportKey {
			strays = append(strays, key)
		}
	}
	if folders = slices.Compact(folders); len(folders) != 3 || !slices.Equal(strays, []string{"runs/" + n.kept + "/notebook.ipynb"}) {
		n.t.Errorf("there are the runs %q, and %q", folders, strays)
	}
}

// wantThePlainResults compares the last night's metrics and lists with those of one local process.
func (n *nights) wantThePlainResults() {
	t, dir, last := n.t, n.t.TempDir(), n.latest()
	testenv.WriteFile(t, filepath.Join(dir, ratingsKey), n.until(10))
	sweep := testenv.WriteFile(t, filepath.Join(dir, "sweep.yaml"), strings.Replace(n.sweep(t), n.root(), dir, 1))
	meander(t, "run", sweep, "--store", dir, "--run", "plain")
	if n.read(t, "runs/"+last+"/report/metrics.csv") != testenv.ReadFile(t, dir, "plain", "report", "metrics.csv") {
		t.Error("the last metrics are not those of a plain run")
	}
	meander(t, "export", "plain", "--store", dir, "--out", filepath.Join(dir, "plain.parquet"))
	if got := n.rows(n.exported); got != n.rows(testenv.ReadFile(t, dir, "plain.parquet")) || strings.Count(got, "\n") != 1+10*usersBy(10) {
		t.Errorf("the last export, of %d lines, is not that of a plain run", strings.Count(got, "\n"))
	}
	if said := n.query(n.exported, "SELECT decode(value) FROM parquet_kv_metadata('%s') WHERE key = 'meander.run'"); !strings.Contains(said, last) {
		t.Errorf("the last export names its run as %q", said)
	}
}

func (n *nights) rows(parquet string) string { return n.query(parquet, "FROM '%s' ORDER BY ALL") }

func (n *nights) query(parquet, sql string) string {
	file := testenv.WriteFile(n.t, filepath.Join(n.t.TempDir(), "lists.parquet"), parquet)
	return testenv.Run(n.t, "", nil, testenv.Tool(n.t, "duckdb"), "-csv", "-c", fmt.Sprintf(sql, file))
}
