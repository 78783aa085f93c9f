package vec

//go:generate go run ./gen

// BundleRows is how many rows [AddBundles] adds up side by side.
const BundleRows = 8

// A Bundle is rows of a sparse matrix that are padded to one length.
type Bundle struct {
	Rows   [BundleRows]uint32
	Length uint32 // at least 1
}

// BundleEdges has an edge for each of a bundle's rows: its column times [LaneCount].
type BundleEdges [BundleRows]uint16

var addBundles = addBundlesGo

// AddBundles adds to each row of dst that a bundle has the sum of the src that its
// edges list. Each bundle takes the next Length of edges.
func AddBundles(dst, src []Lanes, bundles []Bundle, edges []BundleEdges) {
	addBundles(dst, src, bundles, edges)
}

func addBundlesGo(dst, src []Lanes, bundles []Bundle, edges []BundleEdges) {
	for _, b := range bundles {
		for k, row := range b.Rows {
			var sum Lanes
			for n := range b.Length {
				for lane, x := range &src[edges[n][k]/LaneCount] {
					sum[lane] += x
				}
			}
			for lane, x := range &sum {
				dst[row][lane] += x
			}
		}
		edges = edges[b.Length:]
	}
}
