package walk

import "github.com/meander/meander/internal/portable"

// weighting gives a walk u → a → v the weight item(a) · pair(u, v). Both are
// positive, and a nil one is 1.
type weighting struct {
	// item takes the graph's number of users and a's popularity.
	item func(users, pop float64) float64
	// pair fills dst with the factors of some meetings. It is symmetric in the
	// two users, so either side of the meetings can be the single one.
	pair func(dst []float32, m meetings)
	// overlaps says that pair reads meetings.shared.
	overlaps bool
}

// meetings are those of one user with several others.
type meetings struct {
	degree  float32   // of the one
	degrees []float32 // of the others
	shared  []float32 // the items that each of the others has in common with the one
	mean    float32   // the graph's mean Jaccard similarity
}

var plain = &weighting{}

// nearby is NR-RW's weight (section 4.2): max(J, 0.01).
var nearby = &weighting{overlaps: true, pair: func(dst []float32, m meetings) {
	for n := range dst {
		dst[n] = atLeast(0.01, jaccard(m.degree, m.degrees[n], m.shared[n]))
	}
}}

// remote is NR-RW's diverse weight: 1 / max(|J − mean J|, 0.001).
var remote = &weighting{overlaps: true, pair: func(dst []float32, m meetings) {
	for n := range dst {
		gap := jaccard(m.degree, m.degrees[n], m.shared[n]) - m.mean
		dst[n] = 1 / atLeast(0.001, max(gap, -gap))
	}
}}

// tfidf is TfidfRW's weight (section 4.3): idf(a)/deg(u) + idf(a)/deg(v).
var tfidf = &weighting{item: idf, pair: func(dst []float32, m meetings) {
	for n, degree := range m.degrees[:len(dst)] {
		dst[n] = (m.degree + degree) / float32(m.degree*degree)
	}
}}

// inverseTfidf is TfidfRW's diverse weight.
var inverseTfidf = &weighting{
	item: func(users, pop float64) float64 { return 1 / idf(users, pop) },
	pair: func(dst []float32, m meetings) {
		for n, degree := range m.degrees[:len(dst)] {
			dst[n] = float32(m.degree*degree) / (m.degree + degree)
		}
	},
}

func idf(users, pop float64) float64 { return max(portable.Log(users/pop), 0.001) }

func jaccard(a, b, shared float32) float32 { return shared / (a + b - shared) }

func atLeast(floor, x float32) float32 { return max(floor, x) }
