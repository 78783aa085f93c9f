package vec

//go:generate go run ./gen

import (
	"math"
	"unsafe"
)

// Float is a type of number that matrices hold.
type Float interface{ float32 | float64 }

// PanelRows is how many rows [MultiplyPanel] keeps in registers at once.
const PanelRows = 6

// PanelWidth returns the number of columns in a panel: four cache lines of them.
func PanelWidth[F Float]() int { return 256 / int(unsafe.Sizeof(F(0))) }

var (
	multiplyPanel32 = multiplyPanelGo[float32]
	multiplyPanel64 = multiplyPanelGo[float64]
	transpose32     = transposeGo[float32]
	transpose64     = transposeGo[float64]
)

// MultiplyPanel sets c to a·panel, or adds that to c. panel has at least one row,
// and its rows and those of c are [PanelWidth] long. The steps are the distances
// between c's rows, a's rows and a's columns. Each element of c takes its terms
// in order, each by a fused multiply-add.
func MultiplyPanel[F Float](c, a, panel []F, rows, cStep, rowStep, colStep int, add bool) {
	columns := PanelWidth[F]()
	_, _ = c[(rows-1)*cStep+columns-1], a[(rows-1)*rowStep+(len(panel)/columns-1)*colStep]
	if columns == PanelWidth[float32]() {
		multiplyPanel32(as[float32](c), as[float32](a), as[float32](panel), rows, cStep, rowStep, colStep, add)
	} else {
		multiplyPanel64(as[float64](c), as[float64](a), as[float64](panel), rows, cStep, rowStep, colStep, add)
	}
}

func multiplyPanelGo[F Float](c, a, panel []F, rows, cStep, rowStep, colStep int, add bool) {
	columns := PanelWidth[F]()
	for row := range rows {
		sums := c[row*cStep:][:columns]
		if !add {
			clear(sums)
		}
		// Eight sums at a time stay in registers.
		for j := 0; j < columns; j += 8 {
			s := (*[8]F)(sums[j:])
			s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			for k, at := j, row*rowStep; k < len(panel); k, at = k+columns, at+colStep {
				x, y := a[at], (*[8]F)(panel[k:])
				s0, s1, s2, s3 = fma(x, y[0], s0), fma(x, y[1], s1), fma(x, y[2], s2), fma(x, y[3], s3)
				s4, s5, s6, s7 = fma(x, y[4], s4), fma(x, y[5], s5), fma(x, y[6], s6), fma(x, y[7], s7)
			}
			*s = [8]F{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

func fma[F Float](x, y, z F) F {
	if unsafe.Sizeof(x) == 4 {
		return F(FMA(float32(x), float32(y), float32(z)))
	}
	return F(math.FMA(float64(x), float64(y), float64(z)))
}

// Transpose sets dst to the transpose of src, which has rows and cols and does
// not overlap it. The steps are the distances between their rows.
func Transpose[F Float](dst, src []F, rows, cols, dstStep, srcStep int) {
	if rows == 0 || cols == 0 {
		return
	}
	_, _ = dst[(cols-1)*dstStep+rows-1], src[(rows-1)*srcStep+cols-1]
	r, c := whole(rows), cols&^3
	if unsafe.Sizeof(dst[0]) == 4 {
		transpose32(as[float32](dst), as[float32](src), r, c, dstStep, srcStep)
	} else {
		transpose64(as[float64](dst), as[float64](src), r, c, dstStep, srcStep)
	}
	if c < cols {
		transposeGo(dst[c*dstStep:], src[c:], r, cols-c, dstStep, srcStep)
	}
	if r < rows {
		transposeGo(dst[r:], src[r*srcStep:], rows-r, cols, dstStep, srcStep)
	}
}

func transposeGo[F Float](dst, src []F, rows, cols, dstStep, srcStep int) {
	for i := range rows {
		for j, x := range src[i*srcStep:][:cols] {
			dst[j*dstStep+i] = x
		}
	}
}

// as names the type that F is known to be.
func as[Is, F Float](s []F) []Is { return *(*[]Is)(unsafe.Pointer(&s)) }
