package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { twins(scaleReached, foldMax, atLeast, outrank) }

// Predicates of VCMPPS.
const (
	equal       = U8(0x00)
	less        = U8(0x11)
	lessOrEqual = U8(0x12)
)

func scaleReached() {
	function("scaleReached", "(dst, x, by []float32)")
	dst, x, by, n, i := base("dst"), base("x"), base("by"), length("x"), zero()
	nothing, lowest := zeros(1)[0], YMM()
	VPCMPEQD(lowest, lowest, lowest)
	VPSLLD(U8(23), lowest, lowest)
	loop("values", i, n, 8, func() {
		value, unreached := YMM(), YMM()
		VMOVUPS(at(x, i), value)
		VCMPPS(equal, nothing, value, unreached)
		VMULPS(at(by, i), value, value)
		VBLENDVPS(unreached, lowest, value, value)
		VMOVUPS(value, at(dst, i))
	})
}

func foldMax() {
	function("foldMax", "(dst, x []float32)")
	dst, x, piles, n, pile := base("dst"), base("x"), length("dst"), length("x"), zero()
	loop("piles", pile, piles, 32, func() {
		peaks, i := zeros(4), GP64()
		for k, peak := range peaks {
			VMOVUPS(at(x, pile).Offset(k*vector), peak)
		}
		MOVQ(pile, i)
		loop("pieces", i, n, 0, func() {
			for k, peak := range peaks {
				value := YMM()
				VMOVUPS(at(x, i).Offset(k*vector), value)
				VMAXPS(peak, value, peak)
			}
			ADDQ(piles, i)
		})
		for k, peak := range peaks {
			VMOVUPS(peak, at(dst, pile).Offset(k*vector))
		}
	})
}

// atLeast never branches on the data: it stores eight positions from a table of
// each mask's set bits, and moves on by as many as are set.
func atLeast() {
	positions := GLOBL("positions", RODATA|NOPTR)
	for mask := range 256 {
		var packed uint64
		for bit := 7; bit >= 0; bit-- {
			if mask>>bit&1 != 0 {
				packed = packed<<8 | uint64(bit)
			}
		}
		DATA(8*mask, U64(packed))
	}
	eights := ConstData("eight", U32(8))

	function("atLeast", "(dst []uint32, x []float32, bar float32, first uint32) (found int)")
	dst, x, n, i, found, table := base("dst"), base("x"), length("x"), zero(), zero(), GP64()
	bar, first, eight := broadcast("bar"), broadcast("first"), YMM()
	VPBROADCASTD(eights, eight)
	LEAQ(positions, table)
	loop("values", i, n, 8, func() {
		v, mask := YMM(), GP64()
		VCMPPS(lessOrEqual, at(x, i), bar, v)
		VMOVMSKPS(v, mask.As32())
		VPMOVZXBD(Mem{Base: table, Index: mask, Scale: 8}, v)
		VPADDD(first, v, v)
		VMOVDQU(v, at(dst, found))
		POPCNTQ(mask, mask)
		ADDQ(mask, found)
		VPADDD(eight, first, first)
	})
	Store(found, ReturnIndex(0))
}

func outrank() {
	function("outrank", "(x, bars []float32) (count int)")
	x, n, bars, barCount, b := base("x"), length("x"), base("bars"), length("bars"), zero()
	total := zeros(1)[0] // four 64-bit sums
	against := func(name string, group int) {
		bar, counts, i := zeros(group), zeros(group), zero()
		for k := range bar {
			VBROADCASTSS(at(bars, b).Offset(4*k), bar[k])
		}
		loop(name, i, n, 8, func() {
			value, above, reaches := YMM(), YMM(), YMM()
			VMOVUPS(at(x, i), value)
			for k := range bar {
				VCMPPS(less, value, bar[k], above)
				VCMPPS(lessOrEqual, value, bar[k], reaches)
				VPADDD(above, reaches, above)
				VPSUBD(above, counts[k], counts[k])
			}
		})
		for _, count := range counts[1:] {
			VPADDD(count, counts[0], counts[0])
		}
		for half := range 2 {
			wide := YMM()
			VEXTRACTI128(U8(half), counts[0], wide.AsX())
			VPMOVZXDQ(wide.AsX(), wide)
			VPADDQ(wide, total, total)
		}
	}
	end := GP64()
	LEAQ(Mem{Base: barCount, Disp: -3}, end)
	loop("fours", b, end, 4, func() { against("four", 4) })
	loop("singles", b, barCount, 1, func() { against("single", 1) })

	other, count := XMM(), GP64()
	VEXTRACTI128(U8(1), total, other)
	VPADDQ(other, total.AsX(), total.AsX())
	VPSRLDQ(U8(8), total.AsX(), other)
	VPADDQ(other, total.AsX(), total.AsX())
	VMOVQ(total.AsX(), count)
	Store(count, ReturnIndex(0))
}
