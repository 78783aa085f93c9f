package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// The page is one file. Its answers and facts are HTML, and need no script. The
// scripts draw the plots and the table of settings from the page's JSON.
var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/plot.js
	plotJS string
	//go:embed page/charts.js
	chartsJS string
	//go:embed page/table.js
	tableJS string
	//go:embed page/page.js
	pageJS string
)

// tiles is how many of the best setting's figures the page shows large.
const tiles = 6

// page is what the template sees.
type page struct {
	Title, Summary, Partial string
	Answers                 []answer
	Datasets                []datasetFacts
	Glossary, Run           table

	Style  template.CSS
	Script template.JS
	// Policy lets the browser run that script, and load nothing.
	Policy string
	Data   template.JS
}

// answer is the outcome of a contest.
type answer struct {
	Name, Lead   string
	Model, Label string // of the best setting; empty if there is none
	Basis        string
	Flattering   bool
	Remarks      []string
	Tiles        []tile
	Export       string
	Picks        table
	Key          string
}

type tile struct {
	Metric, Doc string
	entry
}

type datasetFacts struct {
	Name   string
	Notes  []string
	Tables []table
}

func (v *view) writePage(to io.Writer) error {
	layout, err := template.New("page").Parse(pageHTML)
	if err != nil {
		return err
	}
	data, err := v.pageData()
	if err != nil {
		return err
	}
	script := strings.Join([]string{"'use strict';", plotJS, chartsJS, tableJS, pageJS}, "\n")
	digest := sha256.Sum256([]byte(script))
	p := page{
		Title: v.title(), Partial: v.partialNotice(), Glossary: glossary(v.measured), Run: v.runTable(),
		Summary: v.size() + " · " + v.run.Created.UTC().Format("2 January 2006"),
		Style:   template.CSS(pageCSS), Script: template.JS(script), Data: template.JS(data),
		Policy: "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-" +
			base64.StdEncoding.EncodeToString(digest[:]) + "'",
	}
	for _, contest := range v.Contests {
		p.Answers = append(p.Answers, v.pageAnswer(contest))
	}
	for n, dataset := range v.run.Datasets {
		p.Datasets = append(p.Datasets, datasetFacts{dataset.Name, v.notes(n), v.dataTables(n)})
	}
	return layout.Execute(to, p)
}

func (v *view) pageAnswer(contest reducer.Contest) answer {
	lines := pickLines(contest)
	a := answer{
		Name: contest.Dataset, Basis: v.basis(contest), Remarks: v.remarks(contest),
		Flattering: contest.PickedOn.Split == shard.Test && len(contest.Settings) > 1,
		Picks:      v.settingsTable("The best setting of each model", lines, false),
	}
	a.Key = v.key(a.Picks, lines)
	if contest.Shown.Group != segment.All {
		a.Name += " · " + contest.Shown.Group + " by " + v.labels.segmentation(&contest.Settings[0].Cell)
	}
	a.Lead = "Best of " + counted(len(contest.Settings), "setting") + " on " + a.Name
	if len(contest.Settings) == 1 {
		a.Lead = a.Name
	}
	if len(lines) == 0 {
		return a
	}
	best, metrics := lines[0], reducer.Metrics()
	a.Model, a.Label = best.Model.Name, v.labels.setting(&best.Cell)
	a.Export = "meander export " + shellescape.Quote(v.run.Name) + " --cell " + shellescape.Quote(best.ID) + " --out lists.parquet"
	for _, name := range v.shownMetrics() {
		m := reducer.MetricIndex(name)
		if figure := estimate(best.figures().Means[m], best.figures().Margins[m]); figure.Text != "" && len(a.Tiles) < tiles {
			a.Tiles = append(a.Tiles, tile{name, metrics[m].Doc, figure})
		}
	}
	if best.Split == shard.Test && len(a.Tiles) > 0 {
		a.Tiles[0].Metric = shard.Test + " " + a.Tiles[0].Metric
	}
	return a
}
