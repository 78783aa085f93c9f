package sparse

// Edges returns the total length of some of c's rows.
func Edges(c CSR, rows []uint32) (edges int) {
	for _, row := range rows {
		edges += c.Degree(row)
	}
	return edges
}

// CountRows begins a sum, and adds 1 for each edge of the given rows of c.
func (s *Sum) CountRows(c CSR, rows []uint32) {
	s.Begin(Edges(c, rows))
	for _, row := range rows {
		s.Add(c.Row(row), 1)
	}
}

// WeighRows is [Sum.CountRows] with a weight for each of rows in place of 1.
func (s *Sum) WeighRows(c CSR, rows []uint32, weights []float32) {
	s.Begin(Edges(c, rows))
	for n, row := range rows {
		s.Add(c.Row(row), weights[n])
	}
}
