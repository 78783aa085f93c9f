package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/model/blend"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// searchFacts is what a report says of the search of one data set.
type searchFacts struct {
	Sentences []string
	Parts     table // of the blend
}

// searchFacts returns nil unless the run is a search.
func (v *view) searchFacts(board reducer.Leaderboard) *searchFacts {
	trials := v.trialsOf(board)
	if len(trials) == 0 {
		return nil
	}
	text := fmt.Sprintf("The search made %s in %s", counted(len(trials), "trial"), counted(trials[len(trials)-1].round-trials[0].round+1, "round"))
	if failed := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.Failure == "" }); len(failed) > 0 {
		text += fmt.Sprintf(", and %d of them could not be computed", len(failed))
	}
	facts := &searchFacts{Sentences: []string{text + ". trials.parquet lists them, and best.yaml is a sweep of the winner alone."}}
	at := slices.IndexFunc(board.Settings, func(s *reducer.Setting) bool { return s.Model.Name == blend.Name })
	if at < 0 {
		return facts
	}
	facts.Sentences = append(facts.Sentences, v.blendGain(board)...)
	facts.Parts = v.partsTable(board.Settings[at].Model)
	return facts
}

func (v *view) trialsOf(board reducer.Leaderboard) []trial {
	return slices.DeleteFunc(v.trials(), func(t trial) bool { return v.run.Datasets[t.Dataset].Name != board.Dataset })
}

// blendGain compares the blend with the best single model, where both qualify.
func (v *view) blendGain(board reducer.Leaderboard) []string {
	isBlend := func(p reducer.Pick) bool { return p.Model.Name == blend.Name }
	blended, single := slices.IndexFunc(board.Picks, isBlend), slices.IndexFunc(board.Picks, func(p reducer.Pick) bool { return !isBlend(p) })
	if min(blended, single) < 0 {
		return nil
	}
	name := v.run.Sweep.Evaluate.Select.Metric
	both := func(slice reducer.Slice) string {
		m := metric.Index(name)
		return Figure(board.Picks[blended].Figures[slice].Means[m]) + " against " + Figure(board.Picks[single].Figures[slice].Means[m])
	}
	return []string{fmt.Sprintf("The blend against the best single model, %s: %s is %s on the %s validation users whom the blend was not fitted on, and %s on the test set.",
		board.Picks[single].Model.Name, name, both(board.PickedOn), count(board.Picks[blended].Figures[board.PickedOn].Users), both(board.Shown))}
}

func (v *view) partsTable(setting param.Setting) table {
	parts := append(blend.Parts(setting), blend.Part{Weight: setting.Values.Float(blend.Popularity)})
	t := table{Title: "The parts of the blend"}
	addColumn(&t, parts, "weight", true, func(p blend.Part) entry { return entry{Text: fmt.Sprintf("%.3f", p.Weight)} })
	addTexts(&t, parts, "part", func(p blend.Part) string {
		if p.Setting.Name == "" {
			return "ln popularity"
		}
		return strings.TrimSpace(p.Setting.Name + " " + new(Labels).setting(&sweep.Cell{Model: p.Setting, Diversify: param.Setting{Name: param.None}}))
	})
	addTexts(&t, parts, "shortlist", func(p blend.Part) string {
		if p.Shortlist {
			return "yes"
		}
		return ""
	})
	return t
}

// pageTrial is a trial of tuning. Those are all on the same users, so they compare.
type pageTrial struct {
	Model  string
	Params param.Values
	Round  int
	// Work is the estimated seconds of one core that the search had spent when the trial ended.
	Work    float64
	Figure  float64
	Text    string // of Figure
	Outside bool   `json:",omitempty"` // of the bounds
}

func (v *view) pageTrials(board reducer.Leaderboard) (trials []pageTrial) {
	goal, work := shard.Goal(v.run.Sweep.Evaluate.Select), time.Duration(0)
	for _, t := range v.trialsOf(board) {
		work += t.Work
		if figure, ok := t.Figures[goal.Metric]; ok && t.Purpose == shard.Tuning {
			trials = append(trials, pageTrial{t.Model.Name, t.Model.Values, t.round, work.Seconds(), figure, Figure(figure), goal.Shortfall(t.Trial) > 0})
		}
	}
	return trials
}
