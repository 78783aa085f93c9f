package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/meander/meander/coordinator"
	"github.com/meander/meander/coordinator/export"
	"github.com/meander/meander/formats/lists"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/shard"
)

// datasetMark, in ExportRequest.Out, stands for a data set's name.
const datasetMark = "{dataset}"

// ExportRequest asks for a cell's lists in a file.
type ExportRequest struct {
	// Cell and Dataset are as for [ChooseCell].
	Cell, Dataset string
	// Out is a path or URL. With {dataset} in it, each data set's best cell gets a file.
	Out    string
	Format lists.Format
	// A Request.K of 0 stands for the one that the run selects at.
	export.Request
	// Inputs are the files that Request.Filter was read from.
	Inputs []string
	// IfLatest does nothing where the sweep has a complete run with newer data, and
	// WhileLatest where another run has become the latest. Both hold until the last moment.
	IfLatest, WhileLatest bool
	// Force writes lists for no users, or for far fewer than the file has.
	Force bool
}

// Exported says what went into one file.
type Exported struct {
	Run         string `json:"run"`
	Cell        string `json:"cell"`
	K           int    `json:"k"`
	AsEvaluated bool   `json:"as_evaluated"`
	// Similar says that the lists are for items, which Counts then counts in place of users.
	Similar bool   `json:"similar,omitempty"`
	Out     string `json:"out"`
	export.Counts
}

// Export writes the requested files, each whole or not at all. It returns those
// that it wrote, even beside an error.
func (r *Runner) Export(ctx context.Context, run *shard.Run, request ExportRequest) (files []Exported, err error) {
	files, err = r.export(ctx, run, request)
	if errors.Is(err, errSuperseded) {
		r.noticef("Nothing is exported, since %v.", err)
		return files, nil
	}
	return files, err
}

func (r *Runner) export(ctx context.Context, run *shard.Run, request ExportRequest) (files []Exported, err error) {
	if _, err := (guard{run, request}).checkRun(ctx); err != nil {
		return nil, err
	}
	if err := run.CheckKept(ctx); err != nil {
		return nil, err
	}
	cells, err := request.cells(ctx, run)
	if err != nil {
		return nil, err
	}
	for _, cell := range cells {
		file, err := r.exportCell(ctx, run, cell, request)
		if err != nil {
			return files, err
		}
		files = append(files, file)
	}
	return files, nil
}

// cells returns the requested cell or, where Out has a file for each data set, the best of each.
func (q ExportRequest) cells(ctx context.Context, run *shard.Run) (cells []int, err error) {
	datasets, perDataset := []string{q.Dataset}, strings.Contains(q.Out, datasetMark)
	if perDataset && q.Dataset == "" && q.Cell == BestCell {
		datasets = nil
		for _, set := range run.Datasets {
			datasets = append(datasets, set.Name)
		}
	}
	for _, dataset := range datasets {
		cell, err := ChooseCell(ctx, run, q.Cell, dataset)
		if err != nil {
			return nil, err
		}
		if name := run.Cells[cell].Dataset; perDataset && (strings.Contains(name, "/") || strings.Trim(name, ".") == "") {
			return nil, fault.Inputf("the data set %q cannot name a file; give --dataset, and an --out without %s", name, datasetMark)
		}
		cells = append(cells, cell)
	}
	return cells, nil
}

func (r *Runner) exportCell(ctx context.Context, run *shard.Run, cell int, request ExportRequest) (Exported, error) {
	request.K = cmp.Or(request.K, run.Sweep.Evaluate.Select.K)
	file := Exported{
		Run: run.Name, Cell: run.Cells[cell].ID, K: request.K, Similar: request.Similar,
		AsEvaluated: request.AsEvaluated, Out: strings.ReplaceAll(request.Out, datasetMark, run.Cells[cell].Dataset),
	}
	g := guard{run, request}
	if err := g.checkPlace(ctx, file.Out); err != nil {
		return file, err
	}
	if err := checkComputable(ctx, run, file.Cell); err != nil {
		return file, err
	}
	source, err := r.findLists(ctx, run, cell, request.Request)
	if err == nil && source.Run != run {
		err = checkComputable(ctx, source.Run, file.Cell)
	}
	if err != nil {
		return file, err
	}
	err = g.put(ctx, &file, func(w io.Writer) (err error) {
		file.Counts, err = source.Write(ctx, w, func(to io.Writer, options lists.Options) lists.Writer {
			options.Metadata = map[string]string{"meander.run": file.Run, "meander.cell": file.Cell}
			return request.Format(to, options)
		})
		return err
	})
	if err != nil {
		return file, err
	}
	err = run.NoteExported(ctx, shard.Exported{Out: absolute(file.Out), Cell: file.Cell, Users: file.Users, AsEvaluated: file.AsEvaluated})
	if err != nil { // the store may be read-only
		r.noticef("The lists are written, but status will not show that: %v", err)
	}
	return file, nil
}

// findLists finds a file's lists in run, or computes them in a child of it.
func (r *Runner) findLists(ctx context.Context, run *shard.Run, cell int, request export.Request) (export.Lists, error) {
	source, err := export.Find(ctx, run, cell, request, r.planOptions())
	for _, text := range source.Notices {
		r.noticef("%s", text)
	}
	if err != nil || source.Run == run {
		return source, err
	}
	if request.AsEvaluated && run.Results != shard.ResultsVersion {
		r.noticef("%s kept no lists and has results version %d. They are scored again under version %d, and can differ from those that were evaluated.",
			run.Name, run.Results, shard.ResultsVersion)
	}
	if err = r.score(ctx, source.Run); errors.Is(err, coordinator.ErrIncomplete) {
		err = fmt.Errorf("%w; see meander status %s", err, shellescape.Quote(source.Run.Name))
	}
	return source, err
}
