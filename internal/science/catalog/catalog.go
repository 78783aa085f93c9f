// Package catalog holds what is known about items beside who chose them.
package catalog

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
)

// Catalog describes items, rated or not. Each field beside IDs has an entry for
// every item, or none at all where the data set lacks it.
//
// In a run, the first items are the data set's own in its numbering, and the
// unrated ones follow.
type Catalog struct {
	IDs    array.Strings
	Titles array.Strings
	Genres Features // MovieLens genres or Yelp categories, each with the value 1
	Genome Features // tag relevances
	// Series numbers each item's series. An unlisted item is alone in its own.
	Series []uint32
}

// Features gives each item a sparse vector. An item without any has an empty row.
type Features struct {
	Tags  array.Strings
	Rows  sparse.CSR // each item's tags, ascending
	Value []float32  // the value of each of Rows.Edge
}

// Present reports whether the data set has these features.
func (f Features) Present() bool { return len(f.Value) > 0 }

// Arrays returns the catalogue in stored form, without copying.
func (c *Catalog) Arrays() array.Set {
	set := array.Set{"series": c.Series}
	c.IDs.Put(set, "ids")
	c.Titles.Put(set, "titles")
	for name, f := range c.features() {
		f.Tags.Put(set, name+".tags")
		f.Rows.Put(set, name+".rows")
		set[name+".value"] = f.Value
	}
	return set
}

// FromArrays is the inverse of [Catalog.Arrays].
func FromArrays(set array.Set) *Catalog {
	c := &Catalog{
		IDs:    array.GetStrings(set, "ids"),
		Titles: array.GetStrings(set, "titles"),
		Series: array.Get[uint32](set, "series"),
	}
	for name, f := range c.features() {
		f.Tags = array.GetStrings(set, name+".tags")
		f.Rows = sparse.GetCSR(set, name+".rows")
		f.Value = array.Get[float32](set, name+".value")
	}
	return c
}

func (c *Catalog) features() map[string]*Features {
	return map[string]*Features{"genres": &c.Genres, "genome": &c.Genome}
}
