// Package plan turns a sweep into a run's manifest and snapshots.
//
// [Make] reads and checks everything, and writes nothing. [Plan.Store] then
// writes the snapshots. Their keys and bytes depend on the sweep and the data
// alone: coordinators that race write either the same files or different keys,
// and storing a plan again mends a damaged snapshot.
package plan

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// Options are the choices that change no result.
type Options struct {
	Threads int
	// Shards is the number of shards in a pass, or 0 to choose by cost.
	Shards int
	// Program is the version of meander.
	Program string
	// Cluster says that other machines will compute, which may be larger than
	// this one. A fit that is too large for this one is then only a notice.
	Cluster bool
	// Memory is the bytes that this machine has, or 0 to ask the system.
	Memory int64
	// Reuse, if not nil, is a run whose rows stand in for the cells that it has.
	Reuse *shard.Run
}

// Plan is a run that is ready to be stored. It holds the filtered data, so let
// go of it once it is.
type Plan struct {
	// Manifest lacks the snapshots' checksums and sizes until Store has run.
	Manifest *shard.Manifest
	// Notices are what people should know, whatever else is shown.
	Notices []string
	// Reused is how many cells are taken from Options.Reuse.
	Reused   int
	Estimate Estimate

	options Options
	files   [][]dataset.File // of each of Manifest.Datasets
	// arrays has the snapshots that are at hand, by key. Store builds the others
	// again from folds.
	arrays map[string]array.Set
	held   int64 // bytes of the stages among arrays
	folds  []*fold

	works    []work        // of each of Manifest.Passes
	fitCosts []float64     // of each of Manifest.Fits
	origins  map[place]int // the passes of Options.Reuse that can be reused
}

// Make plans a run of sw, which it leaves as it is.
func Make(ctx context.Context, sw *sweep.Sweep, options Options) (*Plan, error) {
	p := newPlan(*sw, options)
	m := p.Manifest
	m.Sweep.Datasets = slices.Clone(sw.Datasets)
	sources := make([]*source, len(sw.Datasets))
	for n := range sources {
		var err error
		if sources[n], err = p.load(ctx, n); err != nil {
			return nil, inDataset(&sw.Datasets[n], err)
		}
	}
	// Only now is it known how each data set is split, which is part of a cell's id.
	m.Cells = m.Sweep.Cells()
	p.noteSkippedCells()
	if err := p.findOrigins(ctx); err != nil {
		return nil, err
	}
	for _, src := range sources {
		if err := p.addDataset(ctx, src); err != nil {
			return nil, inDataset(src.Dataset, err)
		}
	}
	p.countReused()
	if err := p.schedule(); err != nil {
		return nil, err
	}
	return p, nil
}

func newPlan(sw sweep.Sweep, options Options) *Plan {
	options.Threads = max(1, options.Threads)
	return &Plan{
		Manifest: &shard.Manifest{
			Format: shard.FormatVersion, Results: shard.ResultsVersion, Program: options.Program,
			ID: rand.Text(), Created: time.Now().UTC(), Sweep: sw,
		},
		options: options,
		arrays:  map[string]array.Set{},
	}
}

// inDataset says which data set an error is about, and where the sweep file has it.
func inDataset(set *sweep.Dataset, err error) error {
	if set.Origin == "" {
		return err
	}
	return fmt.Errorf("%s: data set %s: %w", set.Origin, set.Name, err)
}

func (p *Plan) notice(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.Notices, text) {
		p.Notices = append(p.Notices, text)
	}
}

func (p *Plan) noteSkippedCells() {
	plain := map[string]bool{}
	for _, cell := range p.Manifest.Cells {
		if cell.Segmentation == "" {
			plain[cell.Model.Name] = true
		}
	}
	for _, setting := range p.Manifest.Sweep.Models {
		if len(plain) > 0 && !plain[setting.Name] {
			p.notice("%s needs a segmentation, so it has no cells under method: none", setting.Name)
		}
	}
}

// DefaultName returns the sweep's name and a short digest of its settings and data.
func (p *Plan) DefaultName() string {
	m := p.Manifest
	parts := []string{m.Sweep.Digest()}
	for _, set := range m.Datasets {
		parts = append(parts, set.Digest)
	}
	return slug(m.Sweep.Name) + "-" + sweep.Digest(parts)[:8]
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
