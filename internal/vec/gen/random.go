package main

import (
	"sync"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rotation is the VPSHUFB pattern that rotates each 64 bits left by 24.
var rotation = sync.OnceValue(func() Mem {
	pattern := GLOBL("rotation", RODATA|NOPTR)
	DATA(0, U64(0x0403020100070605))
	DATA(8, U64(0x0c0b0a09080f0e0d))
	return pattern
})

// generate fills the parameter dst from the generator r. shape may change each
// vector before it is stored.
func generate(shape func(out reg.VecVirtual)) {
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
		shape(out)
		VMOVDQU(out, at(dst, i))
	})
	for k, v := range state {
		VMOVDQU(v, Mem{Base: r, Disp: k * vector})
	}
}

func fill() {
	function("fill", "(r *Random, dst []uint32)")
	generate(func(reg.VecVirtual) {})
}

func draw() {
	function("draw", "(r *Random, dst []uint32, first, n uint32)")
	first, n := broadcast("first"), broadcast("n")
	generate(func(out reg.VecVirtual) {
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
