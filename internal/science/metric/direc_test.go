package metric

import (
	"math"
	"testing"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/distance"
	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/param"
)

// eighths puts item n at n/8 on a line.
type eighths struct{}

func (eighths) From(item uint32, others []uint32, out []distance.D) {
	for n, other := range others {
		out[n] = distance.Of(math.Abs(float64(item)-float64(other)) / 8)
	}
}

func checkMetric(t *testing.T, m UserMetric, l *List, want float64) {
	t.Helper()
	if got := m.Of(l); math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-12 {
		t.Errorf("%s of %v is %v, want %v", m.Name, l.Items, got, want)
	}
}

func TestMetricsOfADiversifiedList(t *testing.T) {
	d, err := diversify.New(param.Setting{Name: "pct-r", Values: param.Values{"candidates": "5"}})
	if err != nil {
		t.Fatal(err)
	}
	pool := diversify.NewPool(eighths{})
	pool.Reset(0, []uint32{0, 1, 6, 4, 5}, []float32{9, 8, 7, 6, 5})
	choice := pool.Choose(d, 2) // items 0 and 6
	l := &List{Items: choice.Items, Choice: choice, Measurer: eighths{}}
	checkMetric(t, ild, l, 6.0/8)
	checkMetric(t, scoreKept, l, (1+0.5)/(1+0.75))
	checkMetric(t, medoidWeight, l, (1+2+1)/8.0)

	l.Items, l.Choice = []uint32{0, 1, 6}, nil
	checkMetric(t, ild, l, (1+6+5)/8.0/3)
	checkMetric(t, scoreKept, l, math.NaN())
	checkMetric(t, medoidWeight, l, math.NaN())
	l.Items = l.Items[:1]
	checkMetric(t, ild, l, math.NaN())
}

func TestMetricsOfTheCatalogue(t *testing.T) {
	for _, genres := range []int{3, 1000} {
		items := &catalog.Catalog{Series: []uint32{0, 1, 1, 2, 1}, Genres: catalog.Features{
			Tags:  array.NewStrings(make([]string, genres)),
			Rows:  sparse.NewCSR([][]uint32{{2}, {0}, {0, 1}, {}, {0, 1}}),
			Value: []float32{1, 1, 1, 1, 1, 1},
		}}
		l := &List{Items: []uint32{0, 1, 2, 3}, Catalog: items, ItemRef: []uint32{1, 2, 3, 4}}
		for range 2 {
			checkMetric(t, genreDiversity, l, 1-(1+math.Sqrt2)/6)
			checkMetric(t, sequelDiversity, l, 0.5)
		}
		l.Catalog = &catalog.Catalog{}
		for _, m := range []UserMetric{ild, genreDiversity, sequelDiversity} {
			checkMetric(t, m, l, math.NaN())
		}
	}
}
