package main

import (
	"fmt"
	"math"
	"sync"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { wideTwins(fill, draw, step, skip) }

// rotation is the VPSHUFB pattern that rotates each 64 bits left by 24.
var rotation = sync.OnceValue(func() Mem {
	pattern := GLOBL("rotation", RODATA|NOPTR)
	for half := range 2 {
		DATA(16*half, U64(0x0403020100070605))
		DATA(16*half+8, U64(0x0c0b0a09080f0e0d))
	}
	return pattern
})

// generate draws a vector from the generators r for each vector of the parameter
// dst, and gives it to use, with the position i that it is for. AVX2 runs one half
// of the generators after the other.
func generate(use func(random reg.VecVirtual, dst Mem, i reg.Register)) {
	r, dst, n := Load(Param("r"), GP64()), base("dst"), length("dst")
	minusOne := constantBits(math.MaxUint32)
	for part := range line / vector {
		state, i := zeros(4), GP64()
		a, b, c, counter := state[0], state[1], state[2], state[3]
		for k, v := range state {
			VMOVUPS(Mem{Base: r, Disp: k*line + part*vector}, v)
		}
		MOVQ(U32(part*lanes), i)
		loop(fmt.Sprint("steps", part), i, n, line/4, func() {
			out := newVector()
			VPADDQ(counter, b, out)
			VPADDQ(a, out, out)
			VPSUBQ(minusOne, counter, counter)
			VPSRLQ(U8(11), b, a)
			VXORPS(b, a, a)
			VPSLLQ(U8(3), c, b)
			VPADDQ(c, b, b)
			if wide {
				VPROLQ(U8(24), c, c)
			} else {
				VPSHUFB(rotation(), c, c)
			}
			VPADDQ(out, c, c)
			use(out, at(dst, i), i)
		})
		for k, v := range state {
			VMOVUPS(v, Mem{Base: r, Disp: k*line + part*vector})
		}
	}
}

func fill() {
	function("fill", "(r *Random, dst []uint32)")
	generate(func(random reg.VecVirtual, dst Mem, _ reg.Register) { VMOVUPS(random, dst) })
}

// interleaver returns a function that takes the even lanes of one vector and the
// odd lanes of another into the first.
func interleaver() func(even, odd reg.VecVirtual) {
	if !wide {
		return func(even, odd reg.VecVirtual) { VPBLENDD(U8(0xAA), odd, even, even) }
	}
	oddLanes := mask(0xAAAA)
	return func(even, odd reg.VecVirtual) { VMOVAPS(odd, oddLanes, even) }
}

func mask(bits uint32) reg.OpmaskVirtual {
	r, k := GP32(), K()
	MOVL(U32(bits), r)
	KMOVW(r, k)
	return k
}

// below scales random to the numbers below n. The low half of each 64 bits of
// nEven has the n for an even lane, and that of nOdd for an odd lane.
func below(nEven, nOdd, random reg.VecVirtual, interleave func(even, odd reg.VecVirtual)) {
	odd := newVector()
	VPSRLQ(U8(32), random, odd)
	VPMULUDQ(nOdd, odd, odd)
	VPMULUDQ(nEven, random, random)
	VPSRLQ(U8(32), random, random)
	interleave(random, odd)
}

func draw() {
	function("draw", "(r *Random, dst []uint32, n uint32)")
	n, interleave := broadcast("n"), interleaver()
	generate(func(random reg.VecVirtual, dst Mem, _ reg.Register) {
		below(n, n, random, interleave)
		VMOVUPS(random, dst)
	})
}

// bounder returns a function that reads the bounds of a vector of the parameter
// rows. Each 64 bits of even have where an even lane's row starts and ends, and
// those of odd an odd lane's. Like the gathers, it uses plain loads.
func bounder() func(i reg.Register) (even, odd reg.VecVirtual) {
	rows, start := base("rows"), base("start")
	// AVX-512 fills each 256 bits apart, which takes fewer masks and overlaps better.
	var quarters [4]reg.OpmaskVirtual
	for k := 1; wide && k < len(quarters); k++ {
		quarters[k] = mask(1 << k)
	}
	eight := func(i reg.Register, first int) (bounds [2]reg.VecVirtual) {
		bounds = [2]reg.VecVirtual{YMM(), YMM()}
		rowOf := reader(at(rows, i).Offset(4*first), 8)
		for k := range 8 {
			row, one, four := GP64(), YMM(), bounds[k%2]
			MOVL(rowOf(k), row.As32())
			switch {
			case k < 2:
				VPBROADCASTQ(at(start, row), four)
			case wide:
				VPBROADCASTQ(at(start, row), quarters[k/2], four)
			default:
				VPBROADCASTQ(at(start, row), one)
				VPBLENDD(U8(3<<(k/2*2)), one, four, four)
			}
		}
		return bounds
	}
	return func(i reg.Register) (even, odd reg.VecVirtual) {
		low := eight(i, 0)
		if !wide {
			return low[0], low[1]
		}
		high, both := eight(i, 8), []reg.VecVirtual{ZMM(), ZMM()}
		for k := range both {
			VINSERTI64X4(U8(1), high[k], low[k].AsZ(), both[k])
		}
		return both[0], both[1]
	}
}

func step() {
	function("step", "(r *Random, dst, rows, start []uint32)")
	bounds, interleave := bounder(), interleaver()
	generate(func(random reg.VecVirtual, dst Mem, i reg.Register) {
		even, odd := bounds(i)
		degree := func(bounds reg.VecVirtual) reg.VecVirtual {
			v := newVector()
			VPSRLQ(U8(32), bounds, v)
			VPSUBD(bounds, v, v)
			return v
		}
		below(degree(even), degree(odd), random, interleave)
		VPSLLQ(U8(32), odd, odd)
		interleave(even, odd)
		VPADDD(even, random, random)
		VMOVUPS(random, dst)
	})
}

func skip() {
	function("skip", "(r *Random, dst, ends []uint32, lost uint32, halfLife float32)")
	ends, halfLife, firstLost, numbers := base("ends"), broadcast("halfLife"), broadcast("lost"), GP64()
	LEAQ(counting(), numbers)
	part := 0
	generate(func(random reg.VecVirtual, dst Mem, i reg.Register) {
		halvings(random)
		VMULPS(halfLife, random, random)
		VCVTTPS2DQ(random, random)
		VPADDD(dst, random, random)
		VPADDD(inMemory(1), random, random)

		end, lost := newVector(), newVector()
		VMOVUPS(at(ends, i), end)
		VPADDD(Mem{Base: numbers, Disp: part * vector}, firstLost, lost)
		blend(reaches(random, end), lost, random)
		VMOVUPS(random, dst)
		part++
	})
}

// reaches is [compare] for unsigned numbers, where a is at least b. It may overwrite b.
func reaches(a, b reg.VecVirtual) reg.Register {
	if wide {
		const notLess = U8(5)
		holds := K()
		VPCMPUD(notLess, b, a, holds)
		return holds
	}
	VPMAXUD(a, b, b)
	VPCMPEQD(a, b, b)
	return b
}

// halvings works in place.
func halvings(x reg.VecVirtual) {
	float := func(x float32) Mem { return inMemory(math.Float32bits(x)) }
	exponent, square, sum := newVector(), newVector(), newVector()
	VPSRLD(U8(1), x, x)
	VORPS(inMemory(1), x, x)
	VCVTDQ2PS(x, x)
	VPSUBD(float(math.Sqrt2/2), x, exponent)
	VPSRLD(U8(23), exponent, exponent)
	VPSLLD(U8(23), exponent, sum)
	VPSUBD(sum, x, x)

	VADDPS(float(1), x, sum)
	VSUBPS(float(1), x, x)
	VDIVPS(sum, x, x)
	VMULPS(x, x, square)
	VMOVUPS(float(2*math.Log2E/7), sum)
	for _, term := range []float32{2 * math.Log2E / 5, 2 * math.Log2E / 3, 2 * math.Log2E} {
		VMULPS(square, sum, sum)
		VADDPS(float(term), sum, sum)
	}
	VMULPS(sum, x, x)

	VCVTDQ2PS(exponent, exponent)
	VMOVUPS(float(31), sum)
	VSUBPS(exponent, sum, sum)
	VSUBPS(x, sum, x)
}

var vectorsInMemory = map[uint32]Mem{}

// inMemory is [constantBits] for a loop that has no register to spare.
func inMemory(bits uint32) Mem {
	if _, ok := vectorsInMemory[bits]; !ok {
		vectorsInMemory[bits] = GLOBL(fmt.Sprintf("all%08x", bits), RODATA|NOPTR)
		for lane := range line / 4 {
			DATA(4*lane, U32(bits))
		}
	}
	return vectorsInMemory[bits]
}
