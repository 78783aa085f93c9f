package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { wideTwins(sumRows, addLanesAt, scaleLanes) }

func sumRows() {
	function("sumRows", "(dst, src []Lanes, start, edge []uint32)")
	dst, src, start, edge, rows, row := base("dst"), base("src"), base("start"), base("edge"), length("dst"), zero()
	loop("rows", row, rows, 1, func() {
		parts := line / vector
		sums, e, end, pairsEnd := zeros(2*parts), GP64(), GP64(), GP64()
		add := func(n int) {
			index := GP64()
			MOVL(at(edge, e).Offset(4*n), index.As32())
			SHLQ(U8(6), index)
			for part := range parts {
				sum := sums[parts*(n%2)+part]
				VADDPS(Mem{Base: src, Index: index, Scale: 1, Disp: part * vector}, sum, sum)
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
		for part := range parts {
			VADDPS(sums[parts+part], sums[part], sums[part])
			VMOVUPS(sums[part], Mem{Base: dst, Disp: part * vector})
		}
		ADDQ(U8(line), dst)
	})
}

func addLanesAt() {
	function("addLanesAt", "(sum []Lanes, at []uint32, x *Lanes)")
	sum, indexes, n, i := base("sum"), base("at"), length("at"), zero()
	from, x := Load(Param("x"), GP64()), zeros(line/vector)
	for part := range x {
		VMOVUPS(Mem{Base: from, Disp: part * vector}, x[part])
	}
	inGroups("places", i, n, 4, 1, func(count int) {
		for k := range count {
			index := GP64()
			MOVL(at(indexes, i).Offset(4*k), index.As32())
			SHLQ(U8(6), index)
			for part := range x {
				v, place := newVector(), Mem{Base: sum, Index: index, Scale: 1, Disp: part * vector}
				VADDPS(place, x[part], v)
				VMOVUPS(v, place)
			}
		}
	})
}

func scaleLanes() {
	function("scaleLanes", "(dst, src, by []float32, dstStep, srcStep int)")
	dst, src, by, rows, row := base("dst"), base("src"), base("by"), length("by"), zero()
	dstStep, srcStep := Load(Param("dstStep"), GP64()), Load(Param("srcStep"), GP64())
	loop("rows", row, rows, 1, func() {
		factor := newVector()
		VBROADCASTSS(at(by, row), factor)
		for part := range line / vector {
			v := newVector()
			VMULPS(Mem{Base: src, Disp: part * vector}, factor, v)
			VMOVUPS(v, Mem{Base: dst, Disp: part * vector})
		}
		LEAQ(at(dst, dstStep), dst)
		LEAQ(at(src, srcStep), src)
	})
}
