// Package prepare turns a sweep's data into stages: training graphs with their
// hold-outs and segments, stored as snapshots.
//
// [Read] reads and filters every input, and writes nothing. [Data.Build] then
// makes each stage once. The snapshots' keys and bytes depend on the sweep and the
// data alone: coordinators that race write either the same files or different
// keys, and building again repairs a damaged snapshot.
package prepare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// Data is a sweep's data sets, read and filtered.
type Data struct {
	// Manifest has the sweep with every default that the data decides, its cells,
	// its data sets and the notices. Build adds the stages.
	Manifest *shard.Manifest
	// Files says how the inputs of each of Manifest.Datasets were read.
	Files [][]dataset.File
	// Memory is the estimated peak of preparing, in bytes.
	Memory int64
	// ExternalRows counts the rows of the external models' files.
	ExternalRows int

	threads int
	sources []*source
}

// Read reads the data of sw, which it leaves as it is.
func Read(ctx context.Context, sw *sweep.Sweep, threads int) (*Data, error) {
	m := shard.NewManifest()
	m.Sweep, m.Typed = *sw, sw.Digest()
	m.Sweep.Datasets = slices.Clone(sw.Datasets)
	d := &Data{Manifest: m, threads: max(1, threads)}
	for n := range sw.Datasets {
		src, err := d.load(ctx, n)
		if err == nil {
			err = d.readExternals(ctx, src)
		}
		if err != nil {
			return nil, d.inDataset(n, err)
		}
		d.sources = append(d.sources, src)
	}
	// Only now is it known how each data set is split, which is part of a cell's id.
	m.Cells = m.Sweep.Cells()
	d.noteSkippedCells()
	return d, nil
}

// A Visitor sees a stage while it is in memory, by its place in Manifest.Stages.
type Visitor func(stage int, g *graph.Graph, h *graph.Holdout) error

// slowToStore is the size from which a history is stored while its first graph is
// made. A smaller one waits, so that refusing its sweep touches no store.
const slowToStore = 4 << 20

// Build makes each stage in turn, shows it to visit, and stores its snapshots in
// the folder of to, unless that is nil. It lets go of the data, so it works once.
func (d *Data) Build(ctx context.Context, to *shard.Run, visit Visitor) error {
	b, interactions := newBuilder(d, to, visit), 0
	ctx, cancel := context.WithCancel(ctx)
	defer b.writing.Wait() //nolint:errcheck // after another error, so that nothing is written later
	defer cancel()
	for n, src := range d.sources {
		set := &d.Manifest.Datasets[n]
		src.tag = tag(d.Manifest, n)
		set.IDs = b.add(src, src.id()+"-ids", src.data.History.IDArrays())
		set.History = b.add(src, src.id()+"-history", src.data.History.Arrays())
		set.Catalog = b.add(src, src.id()+"-catalog", src.catalog.Arrays())
		if set.History.Size >= slowToStore {
			b.begin(ctx)
		}
		if err := b.buildFolds(ctx, src); err != nil {
			return d.inDataset(n, err)
		}
		interactions, d.sources[n] = interactions+set.Steps[0].Interactions, nil
	}
	d.sources = nil
	err := b.flush(ctx)
	array.Release(interactions)
	return err
}

// tag returns a digest of all that a data set's snapshots depend on.
func tag(m *shard.Manifest, dataset int) string {
	return sweep.Digest([]any{m.Format, m.Preparation, m.Sweep.Digest(), m.Datasets[dataset].Source})[:12]
}

// inDataset says which data set an error is about, and where the sweep file has it.
// Once the data has been read, it also shows the columns, in case a wrong one is the cause.
func (d *Data) inDataset(index int, err error) error {
	if files := d.Files[index]; len(files) > 0 && errors.Is(err, fault.ErrInput) {
		err = fmt.Errorf("%w\n%s was read as %s", err, files[0].Path, files[0].Reading)
	}
	set := &d.Manifest.Sweep.Datasets[index]
	if set.Origin == "" {
		return err
	}
	return fmt.Errorf("%s: data set %s: %w", set.Origin, set.Name, err)
}

func (d *Data) notice(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(d.Manifest.Notices, text) {
		d.Manifest.Notices = append(d.Manifest.Notices, text)
	}
}

func (d *Data) noteSkippedCells() {
	plain := map[string]bool{}
	for _, cell := range d.Manifest.Cells {
		if cell.Segmentation == "" {
			plain[cell.Model.Name] = true
		}
	}
	for _, setting := range d.Manifest.Sweep.Models {
		if len(plain) > 0 && !plain[setting.Name] {
			d.notice("%s needs a segmentation, so it has no cells under method: none", setting.Name)
		}
	}
}

// DefaultName returns the sweep's name and a short digest of its settings, its
// data and this program's versions. So an upgrade starts a new run.
func (d *Data) DefaultName() string {
	m := d.Manifest
	return slug(m.Sweep.Name) + "-" + sweep.Digest([]any{m.Sweep.Digest(), m.Data(), m.Preparation, m.Results})[:8]
}

// slug returns a name as it is safe in a path, a URL and a shell.
func slug(name string) string {
	const longest = 40 // letters, of up to four bytes each
	words := strings.FieldsFunc(name, func(r rune) bool { return r != '_' && !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) })
	letters := []rune(strings.Join(words, "-"))
	if len(letters) == 0 {
		return "x"
	}
	return string(letters[:min(len(letters), longest)])
}
