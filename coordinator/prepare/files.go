package prepare

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// withFiles turns the sweep's paths into local ones, fetching those that are URLs for as long
// as read runs. Of a folder among the lazy ones, a file comes only when read calls fetch for it.
// It records what was read among a data set's inputs.
func (d *Data) withFiles(ctx context.Context, index int, paths, lazy []*string, read func(fetch func([]string) error) ([]dataset.File, error)) error {
	var urls []string // pairs of a local copy and its URL
	fetch := func([]string) error { return nil }
	for _, path := range slices.Concat(paths, lazy) {
		if *path = d.Manifest.Sweep.Locate(*path); !sweep.IsURL(*path) {
			continue
		}
		folder, err := os.MkdirTemp("", "meander-input-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		url, glob := *path, ""
		if strings.ContainsAny(url, "*?") { // it is matched in a copy of the folder in which it starts
			url = sweep.BeforeGlob(url)
			glob = "/" + (*path)[len(url):]
		}
		// An archive must be there to be listed.
		canWait := func(key string) bool { return slices.Contains(lazy, path) && !isArchive(key) }
		local, fill, err := store.FetchLazily(ctx, url, folder, canWait)
		if errors.Is(err, fs.ErrNotExist) {
			return fault.Inputf("%w; check the path in the sweep", err)
		} else if err != nil {
			return err
		}
		earlier := fetch
		fetch = func(files []string) error { return errors.Join(earlier(files), fill(files)) }
		urls, *path = append(urls, local, strings.TrimSuffix(url, "/")), local+glob
	}
	shown := strings.NewReplacer(urls...)
	files, err := read(fetch)
	if err != nil {
		return reworded{shown.Replace(err.Error()), err}
	}
	for n := range files {
		file := &files[n]
		file.Path = shown.Replace(file.Path)
		for n, text := range file.Notices {
			file.Notices[n] = shown.Replace(text)
			d.notice("%s: %s", file.Path, file.Notices[n])
		}
	}
	for _, part := range []split.Part{split.Train, split.Validation, split.Test} {
		if own := slices.DeleteFunc(slices.Clone(files), func(f dataset.File) bool { return f.Held != part }); len(own) > 0 {
			d.addInputs(index, own)
		}
	}
	return nil
}

func isArchive(key string) bool {
	key = strings.ToLower(key)
	return strings.Contains(key, ".tar") || strings.HasSuffix(key, ".tgz") || strings.HasSuffix(key, ".zip")
}

// addInputs records files that were read together, unless they have been before.
func (d *Data) addInputs(index int, files []dataset.File) {
	planned := &d.Manifest.Datasets[index]
	planned.Digest = sweep.Digest([]string{planned.Digest, contentDigest(files)})
	if slices.ContainsFunc(d.Files[index], func(f dataset.File) bool { return f.Path == files[0].Path }) {
		return
	}
	for n, file := range files {
		planned.Inputs = append(planned.Inputs, shard.Input{Path: file.Path, Size: file.Size, XXH64: file.XXH64})
		if !slices.ContainsFunc(files[:n], func(f dataset.File) bool { return f.Role == file.Role && f.Reading == file.Reading }) {
			planned.Readings = append(planned.Readings, "Read "+file.Path+" as "+file.Role+": "+file.Reading)
		}
	}
	d.Files[index] = append(d.Files[index], files...)
}

func contentDigest(files []dataset.File) string {
	var parts []string
	for _, file := range files {
		parts = append(parts, file.Role, file.XXH64)
		parts = append(parts, file.Keys...) // moving a file to another partition changes the data
	}
	return sweep.Digest(parts)[:12]
}

// reworded is an error of the same kind in other words.
type reworded struct {
	text string
	err  error
}

func (r reworded) Error() string { return r.text }
func (r reworded) Unwrap() error { return r.err }
