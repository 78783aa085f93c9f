package explore

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
	"github.com/meander/meander/test/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// meander runs the program in a folder.
func meander(t testing.TB, folder, args string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Binary(t), strings.Fields(args)...)
	cmd.Dir = folder
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("meander %s: %v\n%s", args, err, out)
	}
}

// generated returns a folder that holds a synthetic data set in data.
func generated(t testing.TB, flags string) string {
	folder := t.TempDir()
	meander(t, folder, "generate --out data "+flags)
	return folder
}

// explorerOf runs a sweep in a folder, as the run r of the store runs.
func explorerOf(t testing.TB, folder, sweep string) *Explorer {
	if err := os.WriteFile(filepath.Join(folder, "sweep.yaml"), []byte(sweep), 0o644); err != nil {
		t.Fatal(err)
	}
	meander(t, folder, "run sweep.yaml --store runs --run r")
	runs := must(store.Open(t.Context(), filepath.Join(folder, "runs")))
	e := must(New(t.Context(), must(shard.Open(t.Context(), runs, "r"))))
	t.Cleanup(e.Close)
	return e
}

func TestListsAreThoseOfTheShards(t *testing.T) {
	e := explorerOf(t, generated(t, "--users 70 --items 200 --interactions 1800"), `
datasets: [{name: d, path: data, split: {by: time, test: 0.2, validation: 0.1}}]
models:
  - {model: [trw, nrrw], walks: 300, beta: [0, 0.5]}
  - {model: [p3, itemknn, bprmf]}
segments: [{method: iwbuckets, scope: [all, group]}]
diversify:
  - {method: none}
  - {method: [pct-r, pct-c, ct], candidates: 40}
  - {method: [pct-d, swap, greedy, optd, mmr], candidates: 12}
evaluate: {k: [3, 6], distance: pearson}
`)
	checked := map[int]int{}
	for index, pass := range e.run.Passes {
		if e.run.Stages[pass.Stage].Split != shard.Test {
			continue
		}
		s := must(stage.Open(t.Context(), e.run, pass.Stage))
		for _, planned := range e.run.Shards(index) {
			file := must(result.Open(must(e.run.Store.Get(t.Context(), e.run.ShardKey(planned.ID))), e.run.Label(planned.ID)))
			for group := range file.RowGroups() {
				for _, block := range must(file.Blocks(group, nil)) {
					checkBlock(t, e, s, pass.Cells[block.Cell], &block)
					checked[pass.Cells[block.Cell]] += len(block.Users)
				}
			}
		}
		s.Close()
	}
	if len(checked) != 7*2*9 {
		t.Errorf("checked %d cells", len(checked))
	}
}

func checkBlock(t *testing.T, e *Explorer, s *stage.Stage, cell int, block *result.Block) {
	groups := must(s.Groups(t.Context(), cell))
	for n, user := range block.Users {
		query := Query{Cell: e.run.Cells[cell].ID, User: string(s.UserID(user)), K: block.K}
		list := must(e.List(t.Context(), query))
		items, scores := block.List(n)
		same, clustered := len(items) == len(list.Items), 0
		for at, entry := range list.Items {
			same = same && entry.ID == string(s.ItemID(items[at])) && entry.Score == scores[at] &&
				entry.Hit == slices.Contains(s.Holdout.Relevant(user), items[at])
			clustered += entry.Cluster
		}
		if !same || clustered != list.Candidates || !list.Evaluated || list.Group != groups.Group(user) {
			t.Fatalf("%+v of %+v gives %+v, but the shard has %v with %v", query, e.run.Cells[cell], list, items, scores)
		}
	}
}

const smallSweep = `
datasets: [{name: d, path: data}]
models: [{model: p3}]
diversify: [{method: [pct-r, none], candidates: 60}]
evaluate: {k: [4, 8]}
output: {lists: false}
`

func TestZoomChoosesAmongTheCluster(t *testing.T) {
	e := explorerOf(t, generated(t, "--users 100 --items 200"), smallSweep)
	for _, cell := range e.run.Cells {
		query := Query{Cell: cell.ID, User: "7", K: 4}
		for list := must(e.List(t.Context(), query)); list.Candidates > query.K; {
			largest := slices.MaxFunc(list.Items, func(a, b Entry) int { return a.Cluster - b.Cluster })
			query.Zoom = append(query.Zoom, largest.ID)
			list = must(e.List(t.Context(), query))
			if list.Candidates != largest.Cluster || list.Items[0].Rank != largest.Rank || len(list.Zoom) != len(query.Zoom) {
				t.Fatalf("zooming in on %+v gives %+v", largest, list)
			}
		}
		if len(query.Zoom) < 2 {
			t.Errorf("the zoom ended at %v", query.Zoom)
		}
		query.Zoom = []string{"absent"}
		if _, err := e.List(t.Context(), query); !errors.Is(err, fault.ErrInput) {
			t.Errorf("zooming in on an absent item: %v", err)
		}
	}
}

func handlerOf(e *Explorer, hosts ...string) http.Handler {
	return e.Handler(Site{Label: func(cell *sweep.Cell) string { return cell.ID }, Hosts: hosts})
}

// get calls a handler directly, as if under a host name.
func get(handler http.Handler, host, path string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	request.Host = host
	handler.ServeHTTP(response, request)
	return response
}

func TestServerRefusesForeignNamesAndWrongQuestions(t *testing.T) {
	e := explorerOf(t, generated(t, "--users 100 --items 200"), smallSweep)
	handler, cell := handlerOf(e, "desk.test"), "?cell="+e.run.Cells[0].ID
	for host, want := range map[string]int{
		"127.0.0.1:8765": 200, "[::1]:8765": 200, "localhost": 200, "Desk.Test:80": 200,
		"other.test:8765": 403, "127.0.0.1.other.test": 403, "localhost.other.test": 403, "": 403,
	} {
		for _, path := range []string{"/", "/api/run"} {
			if got := get(handler, host, path).Code; got != want {
				t.Errorf("%s under the name %q gives %d, want %d", path, host, got, want)
			}
		}
	}
	for path, want := range map[string]string{
		"/api/user?cell=x&user=7":                "has no cell",
		"/api/user" + cell + "&user=007":         `no user "007"`,
		"/api/list" + cell + "&user=7&k=1.5":     "whole number",
		"/api/list" + cell + "&user=7&k=0":       "from 1 to",
		"/api/list" + cell + "&user=7&k=4&zoom=": "cannot zoom",
	} {
		if got := get(handler, "localhost", path); got.Code != http.StatusBadRequest || !strings.Contains(got.Body.String(), want) {
			t.Errorf("%s gives %d %s, want %s", path, got.Code, got.Body, want)
		}
	}
	if got := get(handler, "localhost", "/api/users"+cell+"&prefix=10").Body.String(); got != `["10","100"]`+"\n" {
		t.Errorf("the users that begin with 10 are %s", got)
	}
}

// BenchmarkZoom times the server's answer to "more like this" on the largest
// cluster of a list of 5 from 1,000 candidates, on a graph of MovieLens 1M's size.
// Each list is asked for first, as on the page, and is not timed.
func BenchmarkZoom(b *testing.B) {
	e := explorerOf(b, generated(b, "--users 6000 --items 3700 --interactions 1000000"), `
datasets: [{name: d, path: data}]
models: [{model: p3}]
diversify: [{method: pct-r, candidates: 1000}]
evaluate: {k: 5}
output: {lists: false}
`)
	handler, cell := handlerOf(e), e.run.Cells[0].ID
	users := must(e.Users(b.Context(), cell, "", 1000))
	for n := 0; b.Loop(); n++ {
		b.StopTimer()
		path := "/api/list?k=5&cell=" + cell + "&user=" + users[n%len(users)]
		var list List
		if err := json.Unmarshal(get(handler, "localhost", path).Body.Bytes(), &list); err != nil || list.Candidates != 1000 {
			b.Fatalf("%d candidates: %v", list.Candidates, err)
		}
		path += "&zoom=" + slices.MaxFunc(list.Items, func(a, b Entry) int { return a.Cluster - b.Cluster }).ID
		b.StartTimer()
		if response := get(handler, "localhost", path); response.Code != http.StatusOK {
			b.Fatal(response.Body)
		}
	}
}
