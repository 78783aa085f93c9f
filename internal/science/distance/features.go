package distance

import "github.com/meander/meander/internal/science/catalog"

var genres = &Definition{
	Name:  "genres",
	Needs: Needs{Genres: true},
	open:  func(data Data, _ []uint32) func() Measurer { return openFeatures(data, data.Catalog.Genres) },
}

var genome = &Definition{
	Name:  "genome",
	Needs: Needs{Genome: true},
	open:  func(data Data, _ []uint32) func() Measurer { return openFeatures(data, data.Catalog.Genome) },
}

// vectors gives each of a graph's items its features.
type vectors struct {
	features catalog.Features
	itemRef  []uint32
	square   []float64 // of each vector's length
}

func (v *vectors) of(item uint32) (tags []uint32, values []float32) {
	rows, ref := v.features.Rows, v.itemRef[item]
	return rows.Row(ref), v.features.Value[rows.Start[ref]:rows.Start[ref+1]]
}

func openFeatures(data Data, features catalog.Features) func() Measurer {
	v := &vectors{features, data.ItemRef, make([]float64, data.Graph.Items.Len())}
	for item := range v.square {
		_, values := v.of(uint32(item))
		for _, value := range values {
			v.square[item] += float64(float64(value) * float64(value))
		}
	}
	return func() Measurer { return &featureMeasurer{v, make([]float64, features.Tags.Len())} }
}

type featureMeasurer struct {
	*vectors
	spread []float64 // the vector measured from, by tag; all 0 between calls
}

func (f *featureMeasurer) From(item uint32, others []uint32, out []D) {
	own, values := f.of(item)
	for n, tag := range own {
		f.spread[tag] = float64(values[n])
	}
	for n, other := range others {
		tags, values := f.of(other)
		dot := 0.0
		for t, tag := range tags {
			dot += float64(f.spread[tag] * float64(values[t]))
		}
		out[n] = cosineOf(dot, f.square[item]*f.square[other])
	}
	for _, tag := range own {
		f.spread[tag] = 0
	}
}
