package sparse

// ByDegree returns f of each row's degree. It calls f once for each distinct degree.
func (c CSR) ByDegree(f func(degree float64) float64) []float32 {
	values := make([]float32, c.Len())
	var known []float32 // by degree; 0 where it is not, or is cheap to get again
	for r := range values {
		degree := c.Degree(uint32(r))
		if degree >= len(known) {
			known = append(known, make([]float32, degree+1-len(known))...)
		}
		if known[degree] == 0 {
			known[degree] = float32(f(float64(degree)))
		}
		values[r] = known[degree]
	}
	return values
}

// Degrees returns each row's degree.
func (c CSR) Degrees() []float32 {
	return c.ByDegree(func(degree float64) float64 { return degree })
}

// SquaredDegrees returns the sum of the squares of the rows' degrees: the work
// of counting, for every column, the rows that it shares with each other one.
func (c CSR) SquaredDegrees() float64 {
	var sum uint64
	for r := range uint32(c.Len()) {
		sum += uint64(c.Degree(r)) * uint64(c.Degree(r))
	}
	return float64(sum)
}

// ReachedDegree returns the mean degree of the row that a uniform edge is in.
func (c CSR) ReachedDegree() float64 { return c.SquaredDegrees() / float64(len(c.Edge)) }
