package vec

//go:generate go run ./gen

import "math"

var (
	exp2    = exp2Go
	descend = descendGo
)

// Exp2 sets dst to 2^(x·factor + offset), within 3e-7 of its size. The exponent
// is held between −60 and 60, far from overflow and from slow, tiny numbers.
// dst may be x.
func Exp2(dst, x []float32, factor, offset float32) { exp2(dst, x[:len(dst)], factor, offset) }

func exp2Go(dst, x []float32, factor, offset float32) {
	for i := range dst {
		dst[i] = powerOfTwo(FMA(x[i], factor, offset))
	}
}

// series is a polynomial for 2^x from −½ to ½, from the highest power down.
var series = [...]float32{0.0013264728, 0.009671514, 0.055507336, 0.24022242, 0.693147, 1}

func powerOfTwo(x float32) float32 {
	const rounder = 0x1.8p23 // adding it leaves the nearest integer in the lowest bits
	x = max(-60, min(x, 60))
	rounded := x + rounder
	rest, sum := x-(rounded-rounder), series[0]
	for _, term := range series[1:] {
		sum = FMA(sum, rest, term)
	}
	return math.Float32frombits(math.Float32bits(sum) + math.Float32bits(rounded)<<23)
}

// Triple says that a user prefers the item Liked to another one.
type Triple struct{ User, Liked, Other uint32 }

// Pairwise is a factor model that learns from triples. It scores Bias[i] + p(u)·q(i).
type Pairwise struct {
	Users, Items, Bias []float32
	Stride             int // of the vectors in Users and Items; see [Stride]
	// Rate is the size of a step. Keep is what a step leaves of the user's and the
	// liked item's vector, and KeepOther of the other item's.
	Rate, Keep, KeepOther float32
}

// Descend takes, for each triple in turn, a step down −ln sigmoid(the liked
// item's score − the other's).
func (m *Pairwise) Descend(triples []Triple) { descend(m, triples) }

func descendGo(m *Pairwise, triples []Triple) {
	row := func(table []float32, n uint32) []float32 { return table[int(n)*m.Stride:][:m.Stride] }
	for _, t := range triples {
		p, i, j := row(m.Users, t.User), row(m.Items, t.Liked), row(m.Items, t.Other)
		var sums Lanes
		for f := range p {
			sums[f%LaneCount] = FMA(p[f], i[f]-j[f], sums[f%LaneCount])
		}
		margin := total(&sums) + (m.Bias[t.Liked] - m.Bias[t.Other])
		step := m.Rate / (1 + powerOfTwo(float32(margin*math.Log2E)))
		m.Bias[t.Liked] += step
		m.Bias[t.Other] -= step
		for f, user := range p {
			p[f] = FMA(step, i[f]-j[f], m.Keep*user)
			i[f] = FMA(step, user, m.Keep*i[f])
			j[f] = FMA(-step, user, m.KeepOther*j[f])
		}
	}
}
