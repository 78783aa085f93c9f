package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

func (v *view) stagesOf(dataset int) []shard.Stage {
	return slices.DeleteFunc(slices.Clone(v.run.Stages), func(s shard.Stage) bool { return s.Dataset != dataset })
}

// dataTables says what became of a data set on its way to the models.
func (v *view) dataTables(dataset int) []table {
	tables := []table{
		typesTable(v.run.Datasets[dataset].Types), stepsTable(v.run.Datasets[dataset].Steps), graphsTable(v.stagesOf(dataset)),
		v.groupsTable(dataset), inputsTable(v.run.Datasets[dataset].Inputs),
	}
	return slices.DeleteFunc(tables, func(t table) bool { return t.Rows == nil })
}

// shortTable begins a table of the first few items. Its title says if there are more.
func shortTable[T any](title string, items []T) (table, []T) {
	const most = 30
	if len(items) <= most {
		return table{Title: title}, items
	}
	return table{Title: fmt.Sprintf("%s (the first %d of %s; run.json has them all)", title, most, count(len(items)))}, items[:most]
}

func typesTable(types []split.EventType) table {
	t, types := shortTable("Event types", types)
	addTexts(&t, types, "type", func(e split.EventType) string { return e.Name })
	addCounts(&t, types, "rows", func(e split.EventType) int { return e.Rows })
	addTexts(&t, types, "weight", func(e split.EventType) string {
		if e.Weight == 0 {
			return "dropped"
		}
		return exactText(e.Weight)
	})
	addTexts(&t, types, "counts as a hit", func(e split.EventType) string { return map[bool]string{true: "yes", false: "no"}[e.Target] })
	return t
}

func stepsTable(steps []shard.Step) table {
	t := table{Title: "What each step left"}
	addTexts(&t, steps, "step", func(s shard.Step) string { return s.Name })
	addCounts(&t, steps, "interactions", func(s shard.Step) int { return s.Interactions })
	addCounts(&t, steps, "users", func(s shard.Step) int { return s.Users })
	addCounts(&t, steps, "items", func(s shard.Step) int { return s.Items })
	return t
}

func graphsTable(stages []shard.Stage) table {
	t := table{Title: "Graphs"}
	addTexts(&t, stages, "graph", func(s shard.Stage) string { return s.ID })
	addCounts(&t, stages, "users", func(s shard.Stage) int { return s.Users })
	addCounts(&t, stages, "items", func(s shard.Stage) int { return s.Items })
	addCounts(&t, stages, "train edges", func(s shard.Stage) int { return s.Edges })
	addCounts(&t, stages, "held out", func(s shard.Stage) int { return s.HeldOut })
	addCounts(&t, stages, "candidates", func(s shard.Stage) int { return s.Candidates })
	addCounts(&t, stages, "users evaluated", func(s shard.Stage) int { return s.Evaluated })
	addColumn(&t, stages, "skipped", true, func(s shard.Stage) entry {
		if s.Sample != (graph.Sample{}) {
			return entry{count(s.Users - s.Evaluated), "or not in the search's sample"}
		}
		return entry{Text: count(s.Users - s.Evaluated)}
	})
	addCounts(&t, stages, "dropped", func(s shard.Stage) int { return s.Dropped })
	if slices.ContainsFunc(stages, func(s shard.Stage) bool { return s.Tied > 0 }) {
		addCounts(&t, stages, "cut in a tie", func(s shard.Stage) int { return s.Tied })
	}
	return t
}

func inputsTable(inputs []shard.Input) table {
	t, inputs := shortTable("Input files", inputs)
	addTexts(&t, inputs, "file", func(in shard.Input) string { return in.Path })
	addColumn(&t, inputs, "size", true, func(in shard.Input) entry { return entry{Text: humanize.Bytes(uint64(in.Size))} })
	addTexts(&t, inputs, "XXH64", func(in shard.Input) string { return in.XXH64 })
	return t
}

// firstCells returns, for each segmentation, the place of the first cell that has it.
func firstCells(cells []sweep.Cell) map[string]int {
	first := map[string]int{}
	for n, cell := range slices.Backward(cells) {
		first[cell.Segmentation] = n
	}
	return first
}

// groupsTable has the sizes of the groups in the first fold's reported graphs.
func (v *view) groupsTable(dataset int) table {
	sizes := map[string]shard.Segmentation{}
	for _, stage := range v.stagesOf(dataset) {
		if stage.Fold != 0 || stage.Split == shard.Validation {
			continue
		}
		for id, own := range stage.Segmentations {
			sum := sizes[id] // under scope: group, each group has a stage of its own
			sizes[id] = shard.Segmentation{
				Seeking: sum.Seeking + own.Seeking, Others: sum.Others + own.Others, Featured: own.Featured,
				Unclassified: sum.Unclassified + own.Unclassified, FewPicks: sum.FewPicks + own.FewPicks,
			}
		}
	}
	first := firstCells(v.run.Cells)
	ids := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Compare(first[a], first[b]) })

	t := table{Title: "Groups"}
	if slices.ContainsFunc(v.stagesOf(dataset), func(s shard.Stage) bool { return s.Fold > 0 }) {
		t.Title = "Groups in the first fold"
	}
	addTexts(&t, ids, "segmentation", func(id string) string { return v.labels.segmentation(&v.run.Cells[first[id]]) })
	addColumn(&t, ids, "seeking", true, func(id string) entry {
		share := float64(sizes[id].Seeking) / float64(sizes[id].Seeking+sizes[id].Others)
		return entry{count(sizes[id].Seeking), fmt.Sprintf("(%.1f%%)", 100*share)}
	})
	addCounts(&t, ids, "others", func(id string) int { return sizes[id].Others })
	addCounts(&t, ids, "of them unclassified", func(id string) int { return sizes[id].Unclassified })
	addCounts(&t, ids, "with few picks", func(id string) int { return sizes[id].FewPicks })
	addCounts(&t, ids, "items with features", func(id string) int { return sizes[id].Featured })
	return t
}

// size says how large the run is, as in "44 cells in 2 shards".
func (v *view) size() string {
	shards := 0
	for _, pass := range v.run.Passes {
		shards += len(pass.Cuts) - 1
	}
	return counted(len(v.run.Cells), "cell") + " in " + counted(shards, "shard")
}

func (v *view) runTable() table {
	seconds := func(s float64) string {
		if s == 0 {
			return "not recorded"
		}
		return time.Duration(s * float64(time.Second)).Round(time.Millisecond).String()
	}
	facts := [][2]string{
		{"sweep", v.run.Sweep.Name},
		{"planned", v.run.Created.UTC().Format(time.DateTime) + " UTC"},
		{"size", v.size()},
		{"seed", strconv.Itoa(v.run.Sweep.Seed)},
		{"candidates", v.run.Sweep.Evaluate.Candidates},
		{"planned by", "meander " + v.run.Program},
		{"results version", strconv.Itoa(v.run.Results)},
		{"time to prepare", seconds(v.timings.Prepare)},
		{"time to score", seconds(v.timings.Score)},
		{"time to reduce", seconds(v.Took.Seconds())},
	}
	t := table{Title: "The run"}
	addTexts(&t, facts, "fact", func(fact [2]string) string { return fact[0] })
	addTexts(&t, facts, "value", func(fact [2]string) string { return fact[1] })
	return t
}

func (v *view) fixedTable() table {
	owners, words := v.labels.fixed(v.run.Cells)
	t := table{Title: "Parameters that were not varied"}
	addTexts(&t, owners, "model or method", func(owner string) string { return owner })
	addTexts(&t, owners, "parameters", func(owner string) string { return strings.Join(words[owner], " ") })
	return t
}

// glossary explains the metrics that keep accepts.
func glossary(keep func(name string) bool) table {
	kept := slices.DeleteFunc(slices.Clone(metric.All), func(m metric.Metric) bool { return !keep(m.Name) })
	t := table{Title: "Metrics"}
	addTexts(&t, kept, "metric", func(m metric.Metric) string { return m.Name })
	addTexts(&t, kept, "better", func(m metric.Metric) string {
		if m.LowerIsBetter {
			return "lower"
		}
		return "higher"
	})
	addTexts(&t, kept, "meaning", func(m metric.Metric) string { return m.Doc })
	return t
}
