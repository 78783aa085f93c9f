// Package factor stores and scores the models that give each user and each item
// a vector, and score their dot product.
package factor

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// Table has a vector in each row.
type Table = dense.Matrix[float32]

// NewTable returns vectors of zeros, each padded from length to its [vec.Stride].
func NewTable(vectors, length int) Table { return dense.New[float32](vectors, vec.Stride(length)) }

// Random is [NewTable] with scale·draw() in each place before the padding.
func Random(vectors, length int, scale float64, draw func() float64) Table {
	t := NewTable(vectors, length)
	for row := range vectors {
		for n := range length {
			t.Set(row, n, float32(scale*draw()))
		}
	}
	return t
}

// Param returns the parameter factors.
func Param(standard string, search *param.Range) param.Spec {
	return param.Spec{
		Name: "factors", Kind: param.Int, Default: standard, Min: 1, Max: 2048, Search: search,
		Doc: "Length of each user's and item's vector.",
	}
}

// Bytes returns the size of a [Table] with all of a graph's users and items.
func Bytes(g *graph.Graph, length int) int64 {
	return 4 * int64(vec.Stride(length)) * int64(g.Users.Len()+g.Items.Len())
}

// Diverged reports whether a table has a NaN, or a number so large that a score could overflow.
func Diverged(tables ...Table) bool {
	unbounded := func(x float32) bool { return !(math.Abs(float64(x)) < 1e15) }
	return slices.ContainsFunc(tables, func(t Table) bool { return slices.ContainsFunc(t.Data, unbounded) })
}

// Arrays returns the stored form of the first length numbers of each vector.
func Arrays(users, items Table, length int) array.Set {
	return array.Set{"users": users.Data, "items": dense.Pack(items.SliceCols(0, length).T()).Data}
}

// Model is a fitted model, ready to score a pass.
type Model struct {
	Users Table
	Items *dense.Packed[float32] // a vector in each column
	// Scales has, for each cell, nil or a number by which to multiply each item's score.
	Scales [][]float32
	// Stranger, in a model that scores baskets, is called once for each thread. Its
	// result sets dst to the vector for a history.
	Stranger func() func(dst []float32, h graph.History)
}

// Read is the inverse of [Arrays].
func Read(pass model.Pass, arrays array.Set, length int) *Model {
	users, count := array.Get[float32](arrays, "users"), pass.Graph.Users.Len()
	return &Model{
		Users:  dense.Of(users, count, len(users)/max(1, count)).SliceCols(0, length),
		Items:  &dense.Packed[float32]{Rows: length, Cols: pass.Graph.Items.Len(), Data: array.Get[float32](arrays, "items")},
		Scales: make([][]float32, len(pass.Cells)),
	}
}

// Cost is [model.Definition.Cost] for a model with [Param].
func Cost(s model.Spec, g *graph.Graph) func(user uint32) float64 {
	cost := dense.Cost(float64(g.Items.Len()) * (s.Values.Float("factors") + 8)) // 8 for writing the score
	return func(uint32) float64 { return cost }
}
