package sparse

import "github.com/meander/meander/internal/base/array"

// CSR is a list of rows of node numbers, in compressed sparse row form.
type CSR struct {
	Start []uint32 // row r is Edge[Start[r]:Start[r+1]]
	Edge  []uint32
}

// NewCSR packs rows.
func NewCSR(rows [][]uint32) CSR {
	c := CSR{Start: make([]uint32, 1, len(rows)+1)}
	for _, row := range rows {
		c.Edge = append(c.Edge, row...)
		c.Start = append(c.Start, uint32(len(c.Edge)))
	}
	return c
}

// GetCSR returns the rows that [CSR.Put] stored under name.
func GetCSR(s array.Set, name string) CSR {
	return CSR{array.Get[uint32](s, name+".start"), array.Get[uint32](s, name+".edge")}
}

// Put stores the rows in set under name.
func (c CSR) Put(set array.Set, name string) {
	set[name+".start"], set[name+".edge"] = c.Start, c.Edge
}

// Len returns the number of rows.
func (c CSR) Len() int { return max(0, len(c.Start)-1) }

// Row returns row r without copying it.
func (c CSR) Row(r uint32) []uint32 { return c.Edge[c.Start[r]:c.Start[r+1]] }

// Degree returns the length of row r.
func (c CSR) Degree(r uint32) int { return int(c.Start[r+1] - c.Start[r]) }
