package synthetic

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sort"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
)

// The layouts in which a data set can be written.
const (
	MovieLens = "movielens"
	Yelp      = "yelp"
)

// MaxTextBytes is the longest text that a Yelp review can be given.
const MaxTextBytes = 10_000

// pieceBytes is about how much of a file one thread formats at a time.
const pieceBytes = 1 << 20

// Options says which files [World.Write] makes. None of them changes the interactions.
type Options struct {
	Layout    string // MovieLens if empty
	Genome    bool   // also genome-scores.csv, with a relevance for every item and tag
	Series    bool   // also series.csv
	TextBytes int    // the mean length of a Yelp review's text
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
		if err := writeFile(filepath.Join(scratch, name), write); err != nil {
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

// files returns the writer of each file, by name.
func (w *World) files(ctx context.Context, options Options) (map[string]func(io.Writer) error, error) {
	var form layout
	switch {
	case options.Layout == Yelp:
		form = w.yelp(options.TextBytes)
	case options.Layout != MovieLens && options.Layout != "":
		return nil, fault.Inputf("there is no layout %q; choose %s or %s", options.Layout, MovieLens, Yelp)
	case options.TextBytes != 0:
		return nil, fault.Inputf("only the %s layout has review text", Yelp)
	default:
		form = w.movieLens()
	}
	perItem := func(header string, lines func(line []byte, item uint32) []byte) func(io.Writer) error {
		return func(out io.Writer) error { return w.writeItems(ctx, out, header, lines) }
	}
	files := map[string]func(io.Writer) error{
		"README.txt":   w.writeLabel,
		form.itemFile:  perItem(form.itemHeader, form.appendItem),
		form.eventFile: func(out io.Writer) error { return w.writeEvents(ctx, out, form, max(1, options.Threads)) },
	}
	if options.Genome {
		files["genome-scores.csv"] = perItem("movieId,tagId,relevance\n", w.genome(form))
	}
	if options.Series {
		files["series.csv"] = perItem("item,series\n", w.series(form))
	}
	return files, nil
}

func writeFile(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<16)
	return errors.Join(write(out), out.Flush(), file.Close())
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
func (w *World) writeEvents(ctx context.Context, out io.Writer, form layout, threads int) error {
	if _, err := io.WriteString(out, form.eventHeader); err != nil {
		return err
	}
	pieceRows := pieceBytes / len(form.appendEvent(nil, event{time: firstTime}))
	pieceCount := w.Interactions/pieceRows + 1
	firstUser := func(piece int) int {
		return sort.Search(w.Users, func(u int) bool { return int(w.start[u]) >= piece*pieceRows })
	}
	threads = min(threads, pieceCount)
	drawers, pieces := make([]*drawer, threads), make([][]byte, threads)
	for i := range drawers {
		drawers[i] = w.newDrawer()
	}
	for first := 0; first < pieceCount; first += threads {
		err := parallel.Ranges(ctx, threads, threads, 1, func(_, i, _ int) error {
			text := pieces[i][:0]
			for user, end := firstUser(first+i), firstUser(first+i+1); user < end; user++ {
				drawers[i].draw(user, func(e event) { text = form.appendEvent(text, e) })
			}
			pieces[i] = text
			return nil
		})
		if err != nil {
			return err
		}
		for _, piece := range pieces {
			if _, err := out.Write(piece); err != nil {
				return err
			}
		}
	}
	return nil
}
