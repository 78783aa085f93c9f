package vec

//go:generate go run ./gen

var (
	margin  = marginGo
	descend = descendGo
	combine = combineGo
)

// Margin returns p·(i − j), for vectors of one length, a multiple of 8.
func Margin(p, i, j []float32) float32 { return margin(p, i[:len(p)], j[:len(p)]) }

func marginGo(p, i, j []float32) float32 {
	var s [width]float32
	for f := range p {
		s[f%width] += float32(p[f] * (i[f] - j[f]))
	}
	return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
}

// Descend widens the [Margin] of three distinct vectors by a step along its
// gradient, while it shrinks p and i to keep and j to keepJ of their size.
func Descend(p, i, j []float32, step, keep, keepJ float32) {
	descend(p, i[:len(p)], j[:len(p)], step, keep, keepJ)
}

func descendGo(p, i, j []float32, step, keep, keepJ float32) {
	for f := range p {
		pull := float32(step * p[f])
		p[f] = float32(keep*p[f]) + float32(step*(i[f]-j[f]))
		i[f] = float32(keep*i[f]) + pull
		j[f] = float32(keepJ*j[f]) - pull
	}
}

// Strip is a value for each of some consecutive items.
type Strip [64]float32

// Combine sets dst to the sum of rows, each times its weight, added in order.
func Combine(dst *Strip, rows []Strip, weights []float32) { combine(dst, rows, weights[:len(rows)]) }

func combineGo(dst *Strip, rows []Strip, weights []float32) {
	*dst = Strip{}
	for r := range rows {
		for i, x := range &rows[r] {
			dst[i] += float32(x * weights[r])
		}
	}
}
