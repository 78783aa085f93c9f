package main

import (
	"math"
	"sync"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { wideTwins(scaleReached, foldMax, atLeast, keep, outrank) }

// Predicates of VCMPPS.
const (
	equal       = U8(0x00)
	less        = U8(0x11)
	lessOrEqual = U8(0x12)
)

// compare returns the lanes in which a and b have the relation: as a mask under
// AVX-512, and as a vector whose lanes are 0 or −1 under AVX2.
func compare(a reg.VecVirtual, relation U8, b Op) reg.Register {
	var holds reg.Register = YMM()
	if wide {
		holds = K()
	}
	VCMPPS(relation, b, a, holds)
	return holds
}

// blend sets the chosen lanes of dst to those of src.
func blend(chosen reg.Register, src, dst reg.VecVirtual) {
	if wide {
		VMOVAPS(src, chosen, dst)
	} else {
		VBLENDVPS(chosen, src, dst, dst)
	}
}

func scaleReached() {
	function("scaleReached", "(dst, x, by []float32)")
	nothing, lowest := zeros(1)[0], constant(float32(math.Inf(-1)))
	elementwise([]string{"by", "x"}, func(v ...reg.VecVirtual) {
		VMULPS(v[1], v[0], v[0])
		blend(compare(v[1], equal, nothing), lowest, v[0])
	})
}

func foldMax() {
	function("foldMax", "(dst, x []float32)")
	dst, x, piles, n, pile := base("dst"), base("x"), length("dst"), length("x"), zero()
	loop("piles", pile, piles, 64, func() {
		peaks, i := zeros(64/lanes), GP64()
		for k, peak := range peaks {
			VMOVUPS(at(x, pile).Offset(k*vector), peak)
		}
		MOVQ(pile, i)
		loop("pieces", i, n, 0, func() {
			for k, peak := range peaks {
				value := newVector()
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

// setBits has, for each byte, the positions of its set bits.
var setBits = sync.OnceValue(func() Mem {
	table := GLOBL("setBits", RODATA|NOPTR)
	for mask := range 256 {
		var packed uint64
		for bit := 7; bit >= 0; bit-- {
			if mask>>bit&1 != 0 {
				packed = packed<<8 | uint64(bit)
			}
		}
		DATA(8*mask, U64(packed))
	}
	return table
})

// counting has the numbers from 0 to 15.
var counting = sync.OnceValue(func() Mem {
	table := GLOBL("counting", RODATA|NOPTR)
	for n := range 16 {
		DATA(4*n, U32(n))
	}
	return table
})

// sift goes through the parameter x, and appends to dst the lanes of a vector in
// which x reaches bar. It never branches on the data: it stores a whole vector,
// and moves on by as many lanes as it keeps.
func sift(kept func(values reg.VecVirtual) reg.VecVirtual, next func()) {
	dst, x, n, i, found, table := base("dst"), base("x"), length("x"), zero(), zero(), GP64()
	bar := broadcast("bar")
	LEAQ(setBits(), table)
	loop("values", i, n, lanes, func() {
		values, packed, bits := newVector(), newVector(), GP64()
		VMOVUPS(at(x, i), values)
		reaches := compare(bar, lessOrEqual, values)
		if wide {
			KMOVW(reaches, bits.As32())
			VPCOMPRESSD_Z(kept(values), reaches, packed)
		} else {
			VMOVMSKPS(reaches, bits.As32())
			VPMOVZXBD(Mem{Base: table, Index: bits, Scale: 8}, packed)
			VPERMD(kept(values), packed, packed)
		}
		VMOVUPS(packed, at(dst, found))
		POPCNTQ(bits, bits)
		ADDQ(bits, found)
		next()
	})
	Store(found, ReturnIndex(0))
}

func atLeast() {
	function("atLeast", "(dst []uint32, x []float32, bar float32, first uint32) (found int)")
	positions, step := broadcast("first"), constantBits(uint32(lanes))
	VPADDD(counting(), positions, positions)
	sift(func(reg.VecVirtual) reg.VecVirtual { return positions }, func() { VPADDD(step, positions, positions) })
}

func keep() {
	function("keep", "(dst, x []float32, bar float32) (found int)")
	sift(func(values reg.VecVirtual) reg.VecVirtual { return values }, func() {})
}

// outrank searches the tree for a vector of values at once, with a level in each register.
func outrank() {
	function("outrank", "(x []float32, tree *Bars) (count int)")
	x, n, tree, i := base("x"), length("x"), Load(Param("tree"), GP64()), zero()
	levels, total, minusOne := zeros(4), zeros(1)[0], constantBits(math.MaxUint32)
	VBROADCASTSS(Mem{Base: tree, Disp: 4}, levels[0])
	for depth := 1; depth < len(levels); depth++ {
		VMOVUPS(Mem{Base: tree, Disp: 4 << depth}, levels[depth])
	}
	loop("values", i, n, lanes, func() {
		values := newVector()
		VMOVUPS(at(x, i), values)
		for _, relation := range []U8{less, lessOrEqual} {
			passed := zeros(1)[0]
			for depth, bar := range levels {
				if depth > 0 {
					bar = newVector()
					VPERMPS(levels[depth], passed, bar)
					VPADDD(passed, passed, passed)
				}
				if beaten := compare(bar, relation, values); wide {
					VPSUBD(minusOne, passed, beaten, passed)
				} else {
					VPSUBD(beaten, passed, passed)
				}
			}
			VPADDD(passed, total, total)
		}
	})
	sums, count := AllocLocal(vector), zero()
	VMOVUPS(total, sums)
	for lane := range lanes {
		sum := GP64()
		MOVL(sums.Offset(4*lane), sum.As32())
		ADDQ(sum, count)
	}
	Store(count, ReturnIndex(0))
}
