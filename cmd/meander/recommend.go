package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/explore"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/job"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

func init() {
	register(&cli.Command{
		Name: "recommend", Category: useResults,
		Usage:     "show the list for one user or basket, and zoom in on it",
		ArgsUsage: "RUN",
		Description: `Shows the list that the run evaluated. RANK is an item's place by score, HIT marks an
item that the user has in the test set, and CLUSTER counts the similar items that it
represents. --zoom makes a new list from those: "more like this". --items gives the
list for a basket: a new user who has only these items.

Example:
   meander recommend nightly@latest --user 42
   meander recommend nightly@latest --user 42 --zoom 260 --zoom 1196
   meander recommend nightly@latest --items 260,1196 --deny sold-out.csv`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "user", Usage: "the user's `ID`"},
			&cli.StringSliceFlag{Name: "items", Usage: "a basket's item `IDS`, oldest first, separated by commas as in CSV"},
			cellFlag, datasetFlag, allowFlag, denyFlag,
			&cli.StringSliceFlag{Name: "zoom", Usage: "zoom in on the listed item with this `ID`; repeat it to go deeper"},
			&cli.IntFlag{Name: "k", DefaultText: "the k at which the winner was picked", Usage: "list `N` items"},
			&cli.IntFlag{
				Name: "history", Value: 10, Usage: "show the last `N` items of the history; --json has all",
				Action: within("history", 0, math.MaxInt32),
			},
			storeFlag, jsonFlag,
		},
		Action: recommend,
	})
}

func recommend(ctx context.Context, c *cli.Command) error {
	basket, err := basketOf(c)
	if err != nil {
		return err
	}
	run, err := openRun(ctx, c, c.Args().First())
	if err != nil {
		return err
	}
	chosen := 0 // a run's only cell needs no report to be picked
	if len(run.Cells) != 1 || c.IsSet("cell") || c.IsSet("dataset") {
		if chosen, err = job.ChooseCell(ctx, run, c.String("cell"), c.String("dataset")); err != nil {
			return err
		}
	}
	cell := &run.Cells[chosen]
	query := explore.Query{Cell: cell.ID, User: c.String("user"), Items: basket, K: run.Sweep.Evaluate.Select.K, Zoom: c.StringSlice("zoom")}
	if c.IsSet("k") {
		query.K = c.Int("k")
	}
	explorer, err := explore.New(ctx, run)
	if err != nil {
		return err
	}
	defer explorer.Close()
	if explorer.Filter, err = itemFilter(ctx, c); err != nil {
		return err
	}
	list, err := explorer.List(ctx, query)
	if err != nil {
		return err
	}
	user := &explore.User{History: list.Basket, HeldOut: []explore.Item{}}
	if basket == nil {
		if user, err = explorer.User(ctx, query.Cell, query.User); err != nil {
			return err
		}
	}
	if len(list.Unknown) > 0 {
		notice(c, "The model was not trained on %q, so the list comes from the rest of the basket.", list.Unknown)
	}
	return printRecommendation(c, run, cell, user, list)
}

// basketOf returns the ids of --items, or nil where the command is about a user.
func basketOf(c *cli.Command) (basket []string, err error) {
	if !c.IsSet("items") {
		return nil, need(c, "user")
	}
	if c.IsSet("user") {
		return nil, fault.Inputf("give --user or --items, and not both")
	}
	for _, line := range c.StringSlice("items") {
		ids, err := explore.ParseBasket(line)
		if err != nil {
			return nil, fmt.Errorf("--items: %w", err)
		}
		basket = append(basket, ids...)
	}
	return basket, nil
}

func printRecommendation(c *cli.Command, run *shard.Run, cell *sweep.Cell, user *explore.User, list *explore.List) error {
	if c.Bool("json") {
		return printJSON(c, struct {
			Run     string         `json:"run"`
			User    string         `json:"user"`
			History []explore.Item `json:"history"`
			HeldOut []explore.Item `json:"held_out"`
			*explore.List
		}{run.Name, user.ID, user.History, user.HeldOut, list})
	}

	facts := [][]string{
		{"user", fmt.Sprintf("%s: %d in training, %d held out", user.ID, len(user.History), len(user.HeldOut))},
		{"cell", fmt.Sprintf("%s: %s on %s", cell.ID, report.NewLabels(run.Cells).Name(cell), cell.Dataset)},
	}
	if list.Basket != nil {
		facts[0] = []string{"basket", fmt.Sprintf("%d known, %d unknown", len(list.Basket), len(list.Unknown))}
	}
	if list.Group != segment.All {
		facts = append(facts, []string{"group", list.Group})
	}
	if err := printTable(c.Writer, facts); err != nil {
		return err
	}
	if err := printHistory(c.Writer, user.History, c.Int("history")); err != nil {
		return err
	}
	return printList(c.Writer, list)
}

func printHistory(w io.Writer, history []explore.Item, most int) error {
	if most == 0 {
		return nil
	}
	shown := history[:min(most, len(history))]
	fmt.Fprintf(w, "\nHistory, the last %d of %d:\n", len(shown), len(history))
	rows := [][]string{{"ITEM", "TITLE", "GENRES"}}
	for _, item := range shown {
		rows = append(rows, itemColumns(item))
	}
	return printTable(w, withoutEmptyColumns(rows))
}

func printList(w io.Writer, list *explore.List) error {
	if len(list.Items) == 0 {
		_, err := fmt.Fprintln(w, "\nThe model scores no candidate for this history.")
		return err
	}
	fmt.Fprint(w, "\nList")
	for _, item := range list.Zoom {
		fmt.Fprintf(w, " > %q", cmp.Or(item.Title, item.ID))
	}
	fmt.Fprintf(w, ", %d of %d candidates", len(list.Items), list.Candidates)
	if list.ILD != nil {
		fmt.Fprintf(w, ", mean distance %.3f", *list.ILD)
	}
	fmt.Fprintln(w, ":")

	rows := [][]string{{"RANK", "SCORE", "HIT", "CLUSTER", "ITEM", "TITLE", "GENRES"}}
	for _, entry := range list.Items {
		hit := "-"
		if entry.Hit {
			hit = "yes"
		}
		figures := []string{strconv.Itoa(entry.Rank), fmt.Sprintf("%.4g", entry.Score), hit, strconv.Itoa(entry.Cluster)}
		rows = append(rows, append(figures, itemColumns(entry.Item)...))
	}
	return printTable(w, withoutEmptyColumns(rows))
}

func itemColumns(item explore.Item) []string {
	return []string{item.ID, item.Title, strings.Join(item.Genres, ", ")}
}

// withoutEmptyColumns drops the columns that have nothing below their heading.
func withoutEmptyColumns(rows [][]string) [][]string {
	for column := range slices.Backward(rows[0]) {
		if slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			continue
		}
		for n := range rows {
			rows[n] = slices.Delete(rows[n], column, column+1)
		}
	}
	return rows
}
