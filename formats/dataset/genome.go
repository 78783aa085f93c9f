package dataset

import (
	"context"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
)

// genomeFiles are the tag genome's names in MovieLens 20M and 25M, on Kaggle, in
// the release of 2014 and in that of 2021.
var genomeFiles = []string{"genome-scores.csv", "genome_scores.csv", "tag_relevance.dat", "tagdl.csv"}

// readGenome reads rows of an item, a tag and a relevance.
func (it *items) readGenome(ctx context.Context, parts []bundle.File, threads int) error {
	r, err := readLog(ctx, parts, genome, interaction.Dialect{}, threads)
	if err != nil {
		return err
	}
	it.genome = groupByTag(r.log, it.join(r.log.Items, r.files))
	return it.checkGenome(parts[0].Path)
}

// groupByTag sorts a log in which the users are tags. Tags are numbered by their
// ids, so that the order of the rows leaves no trace.
func groupByTag(log *interaction.Log, itemOf []uint32) (g byTag) {
	tagOf := make([]uint32, log.Users.Len())
	for position, tag := range sorted(log.Users) {
		tagOf[tag] = uint32(position)
		g.tags.Append(log.Users.At(tag))
	}
	next := make([]uint32, len(tagOf)+2)
	for _, block := range log.Blocks {
		for _, tag := range block.User {
			next[tagOf[tag]+2]++
		}
	}
	for i := 2; i < len(next); i++ {
		next[i] += next[i-1]
	}
	g.rows.Edge, g.values = make([]uint32, log.Rows()), make([]float32, log.Rows())
	for _, block := range log.Blocks {
		for row, tag := range block.User {
			at := &next[tagOf[tag]+1]
			g.rows.Edge[*at], g.values[*at] = itemOf[block.Item[row]], block.Rating[row]
			*at++
		}
	}
	g.rows.Start = next[:len(tagOf)+1]
	return g
}

func (it *items) checkGenome(path string) error {
	lastTag := make([]uint32, it.ids.Len()) // from 1
	for tag := range uint32(it.genome.rows.Len()) {
		for _, item := range it.genome.rows.Row(tag) {
			if lastTag[item] == tag+1 {
				return fault.Inputf("%s gives item %s the tag %s twice; keep one row for each item and tag",
					path, table.Quote(it.ids.At(item)), table.Quote(it.genome.tags.At(tag)))
			}
			lastTag[item] = tag + 1
		}
	}
	return nil
}
