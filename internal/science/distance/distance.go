// Package distance measures how unlike two items are, from training data or
// from their features.
//
// None of these distances is a metric: the triangle inequality does not hold.
package distance

import (
	"math"

	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/graph"
)

// D is a distance from 0 to 1, in units of 1/[One]. Whole numbers make sums
// exact in any order, and make distances tie that differ only by rounding.
type D uint32

// One is the greatest distance.
const One D = 1 << 30

// Of returns the distance nearest to x.
func Of(x float64) D { return D(float64(max(0, min(x, 1))*float64(One)) + 0.5) }

// Sum is a sum of distances.
type Sum int64

// Float returns the sum in units of 1.
func (s Sum) Float() float64 { return float64(s) / float64(One) }

// cosineOf returns 1 − dot/√squares, where squares is the product of two
// vectors' squared lengths. An empty vector resembles nothing.
func cosineOf(dot, squares float64) D {
	if dot == 0 {
		return One
	}
	return Of(1 - dot/math.Sqrt(squares))
}

// A Measurer gives distances between items. It belongs to one thread, and
// allocates nothing once it is warm.
type Measurer interface {
	// From sets out[n] to the distance between item and others[n], which is
	// never item itself. It is the same either way round.
	From(item uint32, others []uint32, out []D)
}

// Data is what distances are measured from.
type Data struct {
	Graph *graph.Graph
	// Catalog is read only by a distance that needs features. ItemRef gives the
	// number in it of each of the graph's items.
	Catalog *catalog.Catalog
	ItemRef []uint32
}

// Needs lists what a distance cannot do without.
type Needs struct {
	Ratings bool // Graph.Rating
	Genres  bool // Catalog.Genres
	Genome  bool // Catalog.Genome
}

// Definition is one value of evaluate.distance.
type Definition struct {
	Name  string
	Needs Needs
	// open prepares what threads share, and returns a function that makes each
	// thread's Measurer. byPopularity has the graph's items, most popular first.
	open func(data Data, byPopularity []uint32) func() Measurer
}

// Default is the distance of a sweep that names none.
const Default = "cosine"

// All is every distance, in the order of the reference pages.
var All = []*Definition{cosine, pearson, genres, genome}

// Names returns the name of each of [All].
func Names() []string {
	names := make([]string, len(All))
	for n, def := range All {
		names[n] = def.Name
	}
	return names
}

// Lookup returns the distance of that name, or nil.
func Lookup(name string) *Definition {
	for _, def := range All {
		if def.Name == name {
			return def
		}
	}
	return nil
}
