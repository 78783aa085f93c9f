package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// The page is one file. Its answers and facts are HTML, and need no script. The
// scripts draw the plots and the table of settings from the page's JSON.
//
//go:embed page
var pageFiles embed.FS

// scripts are joined in this order, and share one scope.
var scripts = []string{"data", "dom", "view", "plot", "pareto", "curves", "groups", "search", "filter", "table", "page"}

func pageFile(name string) string {
	text, _ := pageFiles.ReadFile("page/" + name) // the page's tests would miss it
	return string(text)
}

func pageScript() string {
	var script strings.Builder
	script.WriteString("'use strict';\n")
	for _, name := range scripts {
		script.WriteString(pageFile(name + ".js"))
	}
	return script.String()
}

// tiles is how many of the best setting's figures the page shows large.
const tiles = 6

// page is what the template sees.
type page struct {
	Title, Summary, Partial string
	Notices                 []string
	Answers                 []answer
	Datasets                []datasetFacts
	About                   []table

	Style  template.CSS
	Script template.JS
	// Policy lets the browser run that script, and load nothing.
	Policy string
	Data   template.JS
}

// answer is the outcome of a leaderboard.
type answer struct {
	Lead string
	// Model, Label, Cell and Spelled describe the best setting. They are empty if there is none.
	Model, Label, Cell, Spelled string
	// Scope names the data set, split and k of Tiles.
	Scope      string
	Basis      string
	Unsplit    bool
	Flattering bool
	Remarks    []string
	Tiles      []tile
	Export     string
	Picks      table
	Key        string
	Search     *searchFacts
}

type tile struct {
	metric.Metric
	entry
}

type datasetFacts struct {
	Name   string
	Notes  []string
	Tables []table
}

func (v *view) writePage(to io.Writer) error {
	layout, err := template.New("page").Parse(pageFile("page.html"))
	if err != nil {
		return err
	}
	data, err := v.pageData()
	if err != nil {
		return err
	}
	script := pageScript()
	digest := sha256.Sum256([]byte(script))
	p := page{
		Title: v.title(), Partial: v.partialNotice(), Notices: v.notices(), About: []table{glossary(v.measured), v.fixedTable(), v.runTable()},
		Summary: v.size() + " · " + v.run.Created.UTC().Format("2 January 2006"),
		Style:   template.CSS(pageFile("page.css")), Script: template.JS(script), Data: template.JS(data),
		Policy: "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-" +
			base64.StdEncoding.EncodeToString(digest[:]) + "'",
	}
	for _, board := range v.Leaderboards {
		p.Answers = append(p.Answers, v.pageAnswer(board))
	}
	for n, dataset := range v.run.Datasets {
		p.Datasets = append(p.Datasets, datasetFacts{dataset.Name, slices.Concat(dataset.Readings, v.preparation(n), v.notes(n)), v.dataTables(n)})
	}
	return layout.Execute(to, p)
}

func (v *view) pageAnswer(board reducer.Leaderboard) answer {
	lines, name := pickLines(board), v.boardName(board)
	a := answer{
		Lead: name, Unsplit: board.Shown.Split == shard.Unsplit, Basis: v.basis(board), Remarks: v.remarks(board),
		Flattering: board.PickedOn.Split == shard.Test && len(board.Settings) > 1 && len(lines) > 0,
		Scope:      name + ", " + splitName(board.Shown.Split) + ", k = " + strconv.Itoa(board.Shown.K),
		Picks:      v.settingsTable("The best setting of each model", lines, false),
	}
	a.Key, a.Search = v.key(a.Picks, lines), v.searchFacts(board)
	if len(lines) == 0 {
		return a
	}
	if len(board.Settings) > 1 {
		a.Lead = "Best of " + counted(len(board.Settings), "setting") + " on " + name
	}
	best := lines[0]
	a.Model, a.Label, a.Cell, a.Spelled = best.Model.Name, v.labels.setting(&best.Cell), best.ID, best.Model.String()
	for _, method := range []param.Setting{best.Segment, best.Diversify} {
		if method.Name != param.None {
			a.Spelled += "; " + method.String()
		}
	}
	a.Export = shellescape.QuoteCommand([]string{
		"meander", "export", v.run.Name, "--store", v.storePlace(), "--cell", best.ID, "--out", "lists.parquet",
	})
	for _, name := range v.shownMetrics() {
		m := metric.Index(name)
		if figure := estimate(best.figures().Means[m], best.figures().Margins[m]); figure.Text != "" && len(a.Tiles) < tiles {
			a.Tiles = append(a.Tiles, tile{metric.All[m], figure})
		}
	}
	return a
}

// storePlace returns the run's store, in a form that works from any folder.
func (v *view) storePlace() string {
	place := v.run.Store.Where("")
	if absolute, err := filepath.Abs(place); err == nil && !sweep.IsURL(place) {
		return absolute
	}
	return place
}
