package main

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { wideTwins(addBundles) }

func addBundles() {
	function("addBundles", "(dst, src []Lanes, bundles []Bundle, edges []BundleEdges)")
	const rows = 8
	dst, src, bundle, edges, n, i := base("dst"), base("src"), base("bundles"), base("edges"), length("bundles"), zero()
	loop("bundles", i, n, 1, func() {
		next, end := GP64(), GP64()
		MOVL(Mem{Base: bundle, Disp: 4 * rows}, end.As32())
		SHLQ(U8(4), end)
		ADDQ(edges, end)
		// Eight sums overlap well. They are all of the rows under AVX-512, and half of them under AVX2.
		parts := line / vector
		for first := 0; first < rows; first += rows / parts {
			sums := slices.Collect(slices.Chunk(zeros(rows), parts))
			MOVQ(edges, next)
			loop(fmt.Sprint("edges", first), next, end, 2*rows, func() {
				four := GP64() // shifts are cheaper than loads here
				for k, lanes := range sums {
					column := GP64()
					if k%4 == 0 {
						MOVQ(Mem{Base: next, Disp: 2 * (first + k)}, four)
					} else {
						SHRQ(U8(16), four)
					}
					MOVWLZX(four.As16(), column.As32())
					for part, sum := range lanes {
						VADDPS(at(src, column).Offset(part*vector), sum, sum)
					}
				}
			})
			for k, lanes := range sums {
				row := GP64()
				MOVL(Mem{Base: bundle, Disp: 4 * (first + k)}, row.As32())
				SHLQ(U8(6), row)
				for part, sum := range lanes {
					place := Mem{Base: dst, Index: row, Scale: 1, Disp: part * vector}
					VADDPS(place, sum, sum)
					VMOVUPS(sum, place)
				}
			}
		}
		MOVQ(end, edges)
		ADDQ(U8(4*rows+4), bundle)
	})
}
