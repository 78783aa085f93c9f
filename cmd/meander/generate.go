package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/plaintext"
	"github.com/meander/meander/internal/support/synthetic"
)

// defaultDegree is the mean number of interactions of a generated user.
const defaultDegree = 50

func init() {
	register(&cli.Command{
		Name: "generate", Category: getData,
		Usage: "write a synthetic data set to try things on",
		Description: `Writes made-up users and items with long-tailed activity and clustered tastes. The
same flags give the same bytes. The folder must be new or empty.

Example:
   meander generate --out data/large --users 160000 --items 60000 --interactions 25000000
   meander generate --out data/shop --layout events --days 60`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", Value: "data/synthetic", Usage: "write into `FOLDER`"},
			&cli.StringFlag{Name: "layout", Value: synthetic.MovieLens, Usage: "the files' `LAYOUT`: movielens, yelp, or events for a shop's log with a folder for each day"},
			&cli.IntFlag{Name: "users", Value: 2000, Usage: "make `N` users"},
			&cli.IntFlag{Name: "items", Value: 1000, Usage: "make `N` items"},
			&cli.IntFlag{Name: "interactions", DefaultText: fmt.Sprint(defaultDegree, " a user"), Usage: "make `N` interactions"},
			&cli.IntFlag{Name: "seed", Value: 1, Usage: "seed the random numbers with `N`"},
			&cli.BoolFlag{Name: "genome", Usage: "also write genome-scores.csv, with 1,128 tags for each item"},
			&cli.BoolFlag{Name: "series", Usage: "also write series.csv"},
			&cli.IntFlag{
				Name: "text-bytes", Usage: "give each Yelp review about `N` bytes of text",
				Action: within("text-bytes", 0, synthetic.MaxTextBytes),
			},
			&cli.IntFlag{
				Name: "days", Usage: "spread an event log over `N` days", DefaultText: fmt.Sprint(synthetic.DefaultDays),
				Action: within("days", 1, synthetic.MaxDays),
			},
			threadsFlag,
		},
		Action: generate,
	})
}

func generate(ctx context.Context, c *cli.Command) error {
	shape := synthetic.Shape{Users: c.Int("users"), Items: c.Int("items"), Interactions: c.Int("interactions"), Seed: c.Int("seed")}
	if !c.IsSet("interactions") {
		shape.Interactions = shape.Users * max(1, min(defaultDegree, shape.Items/5))
	}
	world, err := synthetic.New(shape)
	if err != nil {
		return err
	}
	dir := c.String("out")
	err = world.Write(ctx, dir, synthetic.Options{
		Layout: c.String("layout"), Genome: c.Bool("genome"), Series: c.Bool("series"),
		TextBytes: c.Int("text-bytes"), Days: c.Int("days"), Threads: threads(c),
	})
	if err != nil {
		return err
	}
	data := dir
	if c.String("layout") == synthetic.Events {
		data = filepath.Join(dir, synthetic.Events)
	}
	fmt.Fprintf(c.Writer, "Wrote a synthetic data set to %s: %s users, %s items, %s interactions.\n%s\n",
		plaintext.Clean(dir), grouped(shape.Users), grouped(shape.Items), grouped(shape.Interactions), nextRun(data))
	return nil
}
