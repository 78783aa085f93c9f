package synthetic

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sort"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
)

// The layouts in which a data set can be written.
const (
	MovieLens = "movielens"
	Yelp      = "yelp"
	Events    = "events" // a shop's log, in a folder for each day
)

// MaxTextBytes is the longest text that a Yelp review can be given.
const MaxTextBytes = 10_000

// pieceBytes is about how much of a file one thread formats at a time.
const pieceBytes = 1 << 20

// Options says which files [World.Write] makes. Only an event log has other interactions.
type Options struct {
	Layout    string // MovieLens if empty
	Genome    bool   // also genome-scores.csv, with a relevance for every item and tag
	Series    bool   // also series.csv
	TextBytes int    // the mean length of a Yelp review's text
	Days      int    // how many an event log covers
	Threads   int
}

// Write writes the data set into dir, which it makes if need be. It refuses a
// folder that holds anything, and takes its files away again if it fails.
func (w *World) Write(ctx context.Context, dir string, options Options) error {
	files, err := w.files(ctx, options)
	if err != nil {
		return err
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fault.Inputf("%s is not empty, and nothing in it is overwritten; name a new folder, or delete that one", dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fault.Inputf("cannot make the folder: %w", err)
	}
	// Files get their names last, so that a killed process leaves no short data set.
	scratch, err := os.MkdirTemp(dir, ".unfinished-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	for name, write := range files {
		if err := write(filepath.Join(scratch, name)); err != nil {
			return err
		}
	}
	for name := range files {
		if err := os.Rename(filepath.Join(scratch, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// files returns what writes each file or folder to a path, by name.
func (w *World) files(ctx context.Context, options Options) (map[string]func(path string) error, error) {
	form, err := w.layout(options)
	if err != nil {
		return nil, err
	}
	perItem := func(header string, lines func(line []byte, item uint32) []byte) func(string) error {
		return oneFile(func(out io.Writer) error { return w.writeItems(ctx, out, header, lines) })
	}
	files := map[string]func(string) error{
		"README.txt":  oneFile(w.writeLabel),
		form.itemFile: perItem(form.itemHeader, form.appendItem),
		form.eventFile: func(path string) error {
			return writeFiles(form.paths(path), func(outs []io.Writer) error { return w.writeEvents(ctx, outs, form, max(1, options.Threads)) })
		},
	}
	if options.Layout == Events {
		files["out-of-stock.csv"] = perItem("sku\n", w.outOfStock(form))
	}
	if options.Genome {
		files["genome-scores.csv"] = perItem("movieId,tagId,relevance\n", w.genome(form))
	}
	if options.Series {
		files["series.csv"] = perItem("item,series\n", w.series(form))
	}
	return files, nil
}

func (w *World) layout(options Options) (layout, error) {
	switch name := cmp.Or(options.Layout, MovieLens); {
	case options.TextBytes != 0 && name != Yelp:
		return layout{}, fault.Inputf("only the %s layout has review text", Yelp)
	case options.Days != 0 && name != Events:
		return layout{}, fault.Inputf("only the %s layout has a number of days", Events)
	case name == MovieLens:
		return w.movieLens(), nil
	case name == Yelp:
		return w.yelp(options.TextBytes), nil
	case name == Events:
		return w.shop(cmp.Or(options.Days, DefaultDays)), nil
	}
	return layout{}, fault.Inputf("there is no layout %q; choose %s, %s or %s", options.Layout, MovieLens, Yelp, Events)
}

func oneFile(write func(io.Writer) error) func(path string) error {
	return func(path string) error {
		return writeFiles([]string{path}, func(outs []io.Writer) error { return write(outs[0]) })
	}
}

// writeFiles makes files and their folders, and has them all open while write runs.
func writeFiles(paths []string, write func([]io.Writer) error) (err error) {
	outs := make([]io.Writer, len(paths))
	for n, path := range paths {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		file, failed := os.Create(path)
		if failed != nil {
			return failed
		}
		out := bufio.NewWriterSize(file, 1<<16)
		defer func() { err = errors.Join(err, out.Flush(), file.Close()) }()
		outs[n] = out
	}
	return write(outs)
}

func (w *World) writeLabel(out io.Writer) error {
	_, err := fmt.Fprintf(out, `This data set is synthetic. It describes no real people or items, and a result
on it says nothing about which recommender suits real data.

meander generate --users %d --items %d --interactions %d --seed %d
`, w.Users, w.Items, w.Interactions, w.Seed)
	return err
}

func (w *World) writeItems(ctx context.Context, out io.Writer, header string, lines func([]byte, uint32) []byte) error {
	text := []byte(header)
	for item := range uint32(w.Items) {
		text = lines(text, item)
		if _, err := out.Write(text); err != nil {
			return err
		}
		if text = text[:0]; ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}

// writeEvents has every thread format some users, and writes the pieces in order.
// outs has a writer for each of the layout's paths.
func (w *World) writeEvents(ctx context.Context, outs []io.Writer, form layout, threads int) error {
	if err := writePiece(outs, slices.Repeat([][]byte{[]byte(form.eventHeader)}, len(outs))); err != nil {
		return err
	}
	pieceRows := pieceBytes / len(form.appendEvent(nil, event{time: firstTime}))
	pieceCount := w.Interactions/pieceRows + 1
	firstUser := func(piece int) int {
		return sort.Search(w.Users, func(u int) bool { return int(w.start[u]) >= piece*pieceRows })
	}
	threads = min(threads, pieceCount)
	drawers, pieces := make([]*drawer, threads), make([][][]byte, threads)
	for i := range drawers {
		drawers[i], pieces[i] = w.newDrawer(), make([][]byte, len(outs))
	}
	for first := 0; first < pieceCount; first += threads {
		err := parallel.Ranges(ctx, threads, threads, 1, func(_, i, _ int) error {
			for user, end := firstUser(first+i), firstUser(first+i+1); user < end; user++ {
				form.draw(drawers[i], user, func(e event) { pieces[i][e.file] = form.appendEvent(pieces[i][e.file], e) })
			}
			return nil
		})
		if err != nil {
			return err
		}
		for _, piece := range pieces {
			if err := writePiece(outs, piece); err != nil {
				return err
			}
		}
	}
	return nil
}

// writePiece writes a text to each of outs, and empties the texts.
func writePiece(outs []io.Writer, texts [][]byte) error {
	for n, out := range outs {
		if _, err := out.Write(texts[n]); err != nil {
			return err
		}
		texts[n] = texts[n][:0]
	}
	return nil
}
