// Package result writes and reads a shard's Parquet file.
package result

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
}
