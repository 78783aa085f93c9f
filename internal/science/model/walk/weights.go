package walk

import (
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/vec"
)

// weighting gives a walk u → a → v the weight item(a) · pair(u, v). Both are
// positive, and a nil one is 1.
type weighting struct {
	// item takes the graph's number of users and a's popularity.
	item func(users, pop float64) float64
	// pair fills dst, which may be m.others, with the factors of some meetings. It
	// is symmetric in the two users, so either side can be the single one.
	pair func(dst []float32, m meetings)
	// overlaps says that pair reads meetings.shared, and takes the users by their
	// degrees. Otherwise it takes them by their inverse degrees.
	overlaps bool
}

// meetings are those of one user with several others.
type meetings struct {
	one    float32
	others []float32
	shared []float32 // the items that each of the others has in common with the one
	mean   float32   // the graph's mean Jaccard similarity
}

var plain = &weighting{}

// nearby is NR-RW's weight (section 4.2): max(J, 0.01).
var nearby = &weighting{overlaps: true, pair: func(dst []float32, m meetings) {
	vec.Jaccard(dst, m.others, m.shared, m.one)
	vec.Raise(dst, dst, 0.01)
}}

// remote is NR-RW's diverse weight: 1 / max(|J − mean J|, 0.001).
var remote = &weighting{overlaps: true, pair: func(dst []float32, m meetings) {
	vec.Jaccard(dst, m.others, m.shared, m.one)
	vec.Distance(dst, dst, m.mean)
	vec.Raise(dst, dst, 0.001)
	vec.Reciprocal(dst, dst)
}}

// tfidf is TfidfRW's weight (section 4.3): idf(a)/deg(u) + idf(a)/deg(v).
var tfidf = &weighting{item: idf, pair: func(dst []float32, m meetings) { vec.Affine(dst, m.others, 1, m.one) }}

// inverseTfidf is TfidfRW's diverse weight.
var inverseTfidf = &weighting{
	item: func(users, pop float64) float64 { return 1 / idf(users, pop) },
	pair: func(dst []float32, m meetings) {
		tfidf.pair(dst, m)
		vec.Reciprocal(dst, dst)
	},
}

func idf(users, pop float64) float64 { return max(portable.Log(users/pop), 0.001) }
