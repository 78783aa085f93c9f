package main

import (
	"fmt"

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
		for part := range line / vector {
			sums := zeros(rows)
			MOVQ(edges, next)
			loop(fmt.Sprint("edges", part), next, end, 2*rows, func() {
				four := GP64() // shifts are cheaper than loads here
				for k, sum := range sums {
					column := GP64()
					if k%4 == 0 {
						MOVQ(Mem{Base: next, Disp: 2 * k}, four)
					} else {
						SHRQ(U8(16), four)
					}
					MOVWLZX(four.As16(), column.As32())
					VADDPS(at(src, column).Offset(part*vector), sum, sum)
				}
			})
			for k, sum := range sums {
				row := GP64()
				MOVL(Mem{Base: bundle, Disp: 4 * k}, row.As32())
				SHLQ(U8(6), row)
				place := Mem{Base: dst, Index: row, Scale: 1, Disp: part * vector}
				VADDPS(place, sum, sum)
				VMOVUPS(sum, place)
			}
		}
		MOVQ(end, edges)
		ADDQ(U8(4*rows+4), bundle)
	})
}
