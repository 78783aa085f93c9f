package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { wideTwins(carry) }

func carry() {
	function("carry", "(dst, src, weights []Lanes, start, edge []uint32, decay float32)")
	dst, src, weights, start, edge := base("dst"), base("src"), base("weights"), base("start"), base("edge")
	rows, row, decay, faded := length("weights"), zero(), broadcast("decay"), constant(0x1p-96)
	loop("rows", row, rows, 1, func() {
		carried, e, end := zeros(line/vector), GP64(), GP64()
		MOVL(at(start, row), e.As32())
		MOVL(at(start, row).Offset(4), end.As32())
		loop("edges", e, end, 1, func() {
			index := GP64()
			MOVL(at(edge, e), index.As32())
			SHLQ(U8(6), index)
			for part, c := range carried {
				sum, v := Mem{Base: dst, Index: index, Scale: 1, Disp: part * vector}, newVector()
				VMULPS(Mem{Base: weights, Disp: part * vector}, c, v)
				VADDPS(sum, v, v)
				VMOVUPS(v, sum)
				VPMINUD(faded, c, v)
				VMULPS(decay, c, c)
				VPMAXUD(v, c, c)
				VADDPS(Mem{Base: src, Index: index, Scale: 1, Disp: part * vector}, c, c)
			}
		})
		ADDQ(U8(line), weights)
	})
}
