package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v3"

	"github.com/meander/meander/formats/grouplens"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/plaintext"
)

const movieLensTerms = `MovieLens belongs to GroupLens Research, University of Minnesota. It is for research:
cite Harper and Konstan (2015), claim no endorsement, and ask GroupLens before any
commercial use. Most releases may not be passed on. The README among the files has the terms.`

func init() {
	register(&cli.Command{
		Name: "fetch", Category: getData,
		Usage:     "download and check a MovieLens release",
		ArgsUsage: "NAME",
		Description: `NAME is one of ` + releaseNames() + `.
The release is unpacked as data/NAME. If that folder holds anything, it is left as it is.

Example:
   meander fetch ml-1m`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", Value: "data", Usage: "put the release's folder into `FOLDER`"},
			&cli.StringFlag{Name: "mirror", Sources: cli.EnvVars("MEANDER_MIRROR"), DefaultText: grouplens.Site, Usage: "download NAME.zip from the folder at this `URL`"},
			&cli.StringFlag{Name: "checksum", Usage: "expect this SHA-256 or MD5 `SUM`, in place of the known one"},
		},
		Action: fetchRelease,
	})
}

func releaseNames() string {
	var names []string
	for _, release := range grouplens.Releases {
		names = append(names, release.Name)
	}
	return strings.Join(names, ", ")
}

func fetchRelease(ctx context.Context, c *cli.Command) error {
	at := slices.IndexFunc(grouplens.Releases, func(r grouplens.Release) bool { return strings.EqualFold(r.Name, c.Args().First()) })
	if at < 0 {
		return fault.Inputf("there is no release %q; there are %s. Yelp's data must be downloaded by hand, from %s",
			c.Args().First(), releaseNames(), "https://www.yelp.com/dataset")
	}
	release := grouplens.Releases[at]
	release.Checksum = cmp.Or(c.String("checksum"), release.Checksum)
	dir := filepath.Join(c.String("out"), release.Name)
	outcome := "is there already, and was left as it is; delete it to download it again"
	if entries, _ := os.ReadDir(dir); len(entries) == 0 {
		err := release.Fetch(ctx, dir, grouplens.Options{
			Site: cmp.Or(c.String("mirror"), grouplens.Site), Patience: time.Minute,
			Progress: func(size int64) io.Writer { return downloadProgress(c, release.Name, size) },
		})
		if err != nil {
			return err
		}
		outcome = "was downloaded, and has the right checksum"
	}
	fmt.Fprintf(c.Writer, "%s %s.\n\n%s\n\n%s\n", plaintext.Clean(dir), outcome, movieLensTerms, nextRun(dir))
	return nil
}

// downloadProgress draws a bar on a terminal. Elsewhere it writes a line every few seconds.
func downloadProgress(c *cli.Command, name string, size int64) io.Writer {
	if isTerminal(os.Stderr) {
		return progressbar.DefaultBytes(size, name)
	}
	return &downloadLines{c: c, name: name, size: size}
}

type downloadLines struct {
	c          *cli.Command
	name       string
	size, done int64
	last       time.Time
}

func (d *downloadLines) Write(p []byte) (int, error) {
	d.done += int64(len(p))
	if d.done == d.size || time.Since(d.last) > 5*time.Second {
		d.last = time.Now()
		notice(d.c, "downloading %s: %s of %s", d.name, humanize.IBytes(uint64(d.done)), humanize.IBytes(uint64(max(d.size, d.done))))
	}
	return len(p), nil
}
