package main

import (
	"sync"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { twins(fill, draw, step) }

// rotation is the VPSHUFB pattern that rotates each 64 bits left by 24.
var rotation = sync.OnceValue(func() Mem {
	pattern := GLOBL("rotation", RODATA|NOPTR)
	DATA(0, U64(0x0403020100070605))
	DATA(8, U64(0x0c0b0a09080f0e0d))
	return pattern
})

// generate fills the parameter dst from the generator r. shape may change each
// vector before it is stored at element i.
func generate(shape func(out reg.VecVirtual, i reg.Register)) {
	r, dst, n, i := Load(Param("r"), GP64()), base("dst"), length("dst"), zero()
	a, b, c, counter, minusOne, rotate := YMM(), YMM(), YMM(), YMM(), YMM(), YMM()
	state := []reg.VecVirtual{a, b, c, counter}
	for k, v := range state {
		VMOVDQU(Mem{Base: r, Disp: k * vector}, v)
	}
	VPCMPEQD(minusOne, minusOne, minusOne)
	VBROADCASTI128(rotation(), rotate)
	loop("steps", i, n, 8, func() {
		out := YMM()
		VPADDQ(counter, b, out)
		VPADDQ(a, out, out)
		VPSUBQ(minusOne, counter, counter)
		VPSRLQ(U8(11), b, a)
		VPXOR(b, a, a)
		VPSLLQ(U8(3), c, b)
		VPADDQ(c, b, b)
		VPSHUFB(rotate, c, c)
		VPADDQ(out, c, c)
		shape(out, i)
		VMOVDQU(out, at(dst, i))
	})
	for k, v := range state {
		VMOVDQU(v, Mem{Base: r, Disp: k * vector})
	}
}

func fill() {
	function("fill", "(r *Random, dst []uint32)")
	generate(func(reg.VecVirtual, reg.Register) {})
}

func draw() {
	function("draw", "(r *Random, dst []uint32, first, n uint32)")
	first, n := broadcast("first"), broadcast("n")
	generate(func(out reg.VecVirtual, _ reg.Register) {
		below(n, out)
		VPADDD(first, out, out)
	})
}

// below scales random to the numbers below n, which is the same in every lane.
func below(n, random reg.VecVirtual) {
	odd := YMM()
	VPSRLQ(U8(32), random, odd)
	VPMULUDQ(n, odd, odd)
	VPMULUDQ(n, random, random)
	VPSRLQ(U8(32), random, random)
	VPBLENDD(U8(0xAA), odd, random, random)
}

func step() {
	function("step", "(r *Random, dst, via, edge, start []uint32)")
	via, edge, start := base("via"), base("edge"), base("start")
	fetchAhead := prefetcher(edge, length("edge"), 4, via, length("via"))
	generate(func(out reg.VecVirtual, i reg.Register) {
		fetchAhead(i)
		// Each 64 bits of rows[0] have where an even element's row starts and ends,
		// and those of rows[1] an odd element's.
		rows := []reg.VecVirtual{YMM(), YMM()}
		for k := range 8 {
			node, row := GP64(), rows[k%2]
			MOVL(at(via, i).Offset(4*k), node.As32())
			MOVL(at(edge, node), node.As32())
			MOVL(node.As32(), at(via, i).Offset(4*k))
			if k < 2 {
				VPBROADCASTQ(at(start, node), row)
				continue
			}
			one := YMM()
			VPBROADCASTQ(at(start, node), one)
			VPBLENDD(U8(3<<(k/2*2)), one, row, row)
		}
		even, odd, random := YMM(), YMM(), YMM()
		for k, offset := range []reg.VecVirtual{even, odd} {
			VPSRLQ(U8(32), rows[k], offset)
			VPSUBD(rows[k], offset, offset)
		}
		VPSRLQ(U8(32), out, random)
		VPMULUDQ(out, even, even)
		VPMULUDQ(random, odd, odd)
		VPSRLQ(U8(32), even, even)
		VPSLLQ(U8(32), rows[1], rows[1])
		VPADDD(rows[0], even, even)
		VPADDD(rows[1], odd, odd)
		VPBLENDD(U8(0xAA), odd, even, out)
	})
}
