// Package result writes and reads a shard's Parquet file.
//
// A row group holds one block for each cell and k, all over the same users:
//
//	cell, split, k, user, group   one row for each user of each block
//	auc, precision, …             a column for each of metric.PerUser; null where undefined
//	items, scores                 the list, best first; absent under lists: false
//	item_counts, short_lists      on a block's first row: its [Tallies]
//	layout                        on a row group's first row: its blocks and node numbers
//
// The last three let the reducer do without the lists, and a reader without any
// table of ids. They are null on all other rows, and are made of unsigned varints:
//
//	item_counts   for each group:  its place in Groups, n, n × (item, count)
//	short_lists   for each of Groups:  lists with fewer than k items, empty lists
//	layout        n, n × (cell, k);  n, n × user, each less the one before;
//	              n, n × item, in the order of the dictionary of column items
//
// The footer has the format's version, the file's label and its checksum.
package result

import "github.com/meander/meander/internal/science/segment"

// Version is the version of the layout above. A new column does not change it.
const Version = "1"

const (
	versionKey = "meander.result.version"
	labelKey   = "meander.label"

	groupColumn  = "group"
	itemsColumn  = "items"
	scoresColumn = "scores"
	countsColumn = "item_counts"
	shortColumn  = "short_lists"
	layoutColumn = "layout"
)

// Groups names the groups that a row can belong to.
var Groups = [...]string{segment.All, segment.Seeking, segment.Others}

// Block is the rows of one cell and k for consecutive users of a shard. Users
// and items are in the numbering of the stage's graph.
type Block struct {
	Cell int // position in the pass's cells
	K    int

	Users []uint32
	// Metrics has a column for each of metric.PerUser, with NaN for null.
	Metrics [][]float64
	// The list of user n is the first Lengths[n] entries from n·Stride on.
	Lengths []uint32
	Stride  int
	Items   []uint32
	Scores  []float32

	// Tallies stands in for the lists where Lengths is nil, as in a block read
	// from a file that keeps none. Only a [Reader] makes them.
	Tallies Tallies
}

// List returns the items and scores of the block's n-th user.
func (b *Block) List(n int) ([]uint32, []float32) {
	from := n * b.Stride
	to := from + int(b.Lengths[n])
	return b.Items[from:to], b.Scores[from:to]
}
