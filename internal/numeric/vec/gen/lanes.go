package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func sumRows() {
	function("sumRows", "(dst, src []Lanes, start, edge []uint32)")
	dst, src, start, edge, rows, row := base("dst"), base("src"), base("start"), base("edge"), length("dst"), zero()
	loop("rows", row, rows, 1, func() {
		sums, e, end, pairsEnd := zeros(4), GP64(), GP64(), GP64()
		add := func(n int) {
			index := GP64()
			MOVL(at(edge, e).Offset(4*n), index.As32())
			SHLQ(U8(6), index)
			for half := range 2 {
				sum := sums[2*(n%2)+half]
				VADDPS(Mem{Base: src, Index: index, Scale: 1, Disp: half * vector}, sum, sum)
			}
		}
		MOVL(at(start, row), e.As32())
		MOVL(at(start, row).Offset(4), end.As32())
		LEAQ(Mem{Base: end, Disp: -1}, pairsEnd)
		loop("pairs", e, pairsEnd, 2, func() {
			add(0)
			add(1)
		})
		loop("last", e, end, 1, func() { add(0) })
		for half := range 2 {
			VADDPS(sums[2+half], sums[half], sums[half])
			VMOVUPS(sums[half], Mem{Base: dst, Disp: half * vector})
		}
		ADDQ(U8(2*vector), dst)
	})
}
