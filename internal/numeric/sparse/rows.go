package sparse

import "github.com/meander/meander/internal/numeric/vec"

// Edges returns the total length of some of c's rows.
func Edges(c CSR, rows []uint32) (edges int) {
	for _, row := range rows {
		edges += c.Degree(row)
	}
	return edges
}

// Ahead is how many rows before its turn a row is asked into the cache.
const Ahead = 3

// CountRows begins a sum, and adds 1 for each edge of the given rows of c.
func (s *Sum) CountRows(c CSR, rows []uint32) { s.WeighRows(c, rows, nil) }

// WeighRows is [Sum.CountRows] with a weight for each of rows in place of 1.
func (s *Sum) WeighRows(c CSR, rows []uint32, weights []float32) {
	s.Begin(Edges(c, rows))
	for n, row := range rows {
		if n+Ahead < len(rows) {
			Fetch(c.Row(rows[n+Ahead]))
		}
		weight := float32(1)
		if weights != nil {
			weight = weights[n]
		}
		s.Add(c.Row(row), weight)
	}
}

// Fetch asks for the start of a row. The processor finds the rest of a long one itself.
func Fetch[T uint32 | float32](row []T) { vec.Prefetch(row[:min(len(row), 128)]) }
