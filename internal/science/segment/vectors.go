package segment

import (
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/param"
)

// vectors describes each of the catalogue's items.
type vectors struct {
	raw   sparse.CSR
	value []float32 // of each of raw.Edge; nil where all are 1
	width int       // the number of features
	// tags has each item's tags. The featured items are those that have any.
	tags sparse.CSR
}

func newVectors(v param.Values, in *Input) (*vectors, error) {
	var items *vectors
	switch v[features.Name] {
	case Ratings:
		items = ratingVectors(in)
	case Genres:
		if !in.Catalog.Genres.Present() {
			return nil, fault.Inputf("there are no genres or categories to segment by; " +
				"name a table of them under items, point path at the folder that has the movies or business file, or set features: ratings")
		}
		items = featureVectors(in.Catalog.Genres)
	case Genome:
		if !in.Catalog.Genome.Present() {
			return nil, fault.Inputf("features: genome needs the data set's genome key, which names a tag genome")
		}
		items = featureVectors(in.Catalog.Genome)
	}
	least := float32(v.Float(threshold.Name)) // as the relevances were rounded
	isTag := func(edge uint32) bool { return items.at(edge) > least }
	items.tags = items.raw
	if v[features.Name] == Genome {
		items.tags = items.keep(func(uint32) func(edge uint32) bool { return isTag })
	}
	if v.Bool(tfidf.Name) {
		items.tags = items.telling(isTag)
	}
	return items, nil
}

func featureVectors(f catalog.Features) *vectors {
	return &vectors{raw: f.Rows, value: f.Value, width: f.Tags.Len()}
}

// ratingVectors describes an item by who has it in training.
func ratingVectors(in *Input) *vectors {
	items := in.Graph.Items
	start := make([]uint32, in.Items+1)
	for item := range uint32(items.Len()) {
		start[in.ItemRef[item]+1] = uint32(items.Degree(item))
	}
	for item := range in.Items {
		start[item+1] += start[item]
	}
	// Both numberings are in id order, so the rows already follow one another.
	return &vectors{raw: sparse.CSR{Start: start, Edge: items.Edge}, width: in.Graph.Users.Len()}
}

func (v *vectors) at(edge uint32) float32 {
	if v.value == nil {
		return 1
	}
	return v.value[edge]
}

// keep returns the features that each item's own test accepts.
func (v *vectors) keep(testFor func(item uint32) func(edge uint32) bool) sparse.CSR {
	kept := sparse.CSR{Start: make([]uint32, 1, len(v.raw.Start))}
	for item := range uint32(v.raw.Len()) {
		accepts := testFor(item)
		for edge := v.raw.Start[item]; edge < v.raw.Start[item+1]; edge++ {
			if accepts(edge) {
				kept.Edge = append(kept.Edge, v.raw.Edge[edge])
			}
		}
		kept.Start = append(kept.Start, uint32(len(kept.Edge)))
	}
	return kept
}

// telling returns the tags whose tf-idf weight is at least the mean of their
// item's (Brenner 2015, chapter 3).
func (v *vectors) telling(isTag func(edge uint32) bool) sparse.CSR {
	featured, idf := 0, make([]float64, v.width)
	for item := range uint32(v.tags.Len()) {
		featured += min(1, v.tags.Degree(item))
	}
	for _, tag := range v.tags.Edge {
		idf[tag]++
	}
	for tag, items := range idf {
		if items > 0 {
			idf[tag] = portable.Log(float64(featured) / items)
		}
	}
	weight := func(edge uint32) float64 { return float64(float64(v.at(edge)) * idf[v.raw.Edge[edge]]) }
	return v.keep(func(item uint32) func(edge uint32) bool {
		sum := 0.0
		for edge := v.raw.Start[item]; edge < v.raw.Start[item+1]; edge++ {
			if isTag(edge) {
				sum += weight(edge)
			}
		}
		// Rounding must not lift the mean of equal weights above them all.
		mean := float64(sum / float64(v.tags.Degree(item)) * (1 - 1e-10))
		return func(edge uint32) bool { return isTag(edge) && weight(edge) >= mean }
	})
}
