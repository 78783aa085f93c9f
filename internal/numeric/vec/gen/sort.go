package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { wideTwins(sortWords, sortKeys, sortFloats) }

func sortWords() {
	function("sortWords", "(x []uint32)")
	network{size: 4, min: VPMINUD, max: VPMAXUD}.sort()
}

func sortKeys() {
	function("sortKeys", "(x []uint64)")
	network{size: 8, min: VMINPD, max: VMAXPD}.sort()
}

func sortFloats() {
	function("sortFloats", "(x []float32)")
	network{size: 4, min: VMINPS, max: VMAXPS}.sort()
}

// network is Batcher's bitonic sort, which never branches on the data. Each of its
// steps orders every pair of numbers whose positions differ in just the bits of a
// mask. To merge two sorted runs, the mask first has all the bits of a position in
// both, and then each lower bit in turn.
//
// The lesser of a pair always goes first, so pairs that reach past the end are skipped.
// Positions and masks count bytes here.
type network struct {
	size     int // of a number
	min, max func(...Op)
	// uppers has, by bit, AVX-512's mask of the lanes whose position has that bit.
	uppers map[int]reg.OpmaskVirtual
}

func (w network) block() int { return 32 * w.size }

func (w network) sort() {
	x, n, half, bit := base("x"), length("x"), GP64(), GP64()
	IMUL3Q(U8(w.size), n, n)
	w.uppers = map[int]reg.OpmaskVirtual{}
	for bit := w.size; wide && bit < vector; bit *= 2 {
		w.uppers[bit] = mask(lanesWith(bit, w.size))
	}
	w.inBlocks("sort", x, n, func(block []reg.VecVirtual) {
		for half := w.size; half < w.block(); half *= 2 {
			w.step(block, half, 2*half-w.size)
			w.settle(block, half/2)
		}
	})
	MOVQ(U32(w.block()), half)
	loop("merges", half, n, 0, func() {
		mirror := GP64()
		LEAQ(Mem{Base: half, Index: half, Scale: 1, Disp: -w.block()}, mirror)
		w.acrossBlocks("mirror", x, n, half, mirror, w.block()-w.size)
		MOVQ(half, bit)
		Label("bits")
		SHRQ(U8(1), bit)
		CMPQ(bit, U32(w.block()))
		JLT(LabelRef("bits_done"))
		w.acrossBlocks("across", x, n, bit, bit, 0)
		JMP(LabelRef("bits"))
		Label("bits_done")
		w.inBlocks("settle", x, n, func(block []reg.VecVirtual) { w.settle(block, w.block()/2) })
		ADDQ(half, half)
	})
}

// inBlocks holds each block in registers while steps works on it.
func (w network) inBlocks(name string, x, n reg.Register, steps func(block []reg.VecVirtual)) {
	i, block := zero(), make([]reg.VecVirtual, w.block()/vector)
	loop(name, i, n, w.block(), func() {
		for k := range block {
			block[k] = newVector()
			VMOVUPS(Mem{Base: x, Index: i, Scale: 1, Disp: k * vector}, block[k])
		}
		steps(block)
		for k, v := range block {
			VMOVUPS(v, Mem{Base: x, Index: i, Scale: 1, Disp: k * vector})
		}
	})
}

// acrossBlocks is a step whose mask is outer between blocks and inner within one. top is its highest bit.
func (w network) acrossBlocks(name string, x, n, top, outer reg.Register, inner int) {
	upper, lower := GP64(), GP64()
	MOVQ(top, upper)
	loop(name, upper, n, 0, func() {
		MOVQ(upper, lower)
		XORQ(outer, lower)
		for offset := 0; offset < w.block(); offset += vector {
			first := Mem{Base: x, Index: lower, Scale: 1, Disp: offset}
			second := Mem{Base: x, Index: upper, Scale: 1, Disp: (offset ^ inner) &^ (vector - 1)}
			a, b := newVector(), newVector()
			VMOVUPS(first, a)
			VMOVUPS(second, b)
			a, b = w.order(a, b, inner%vector)
			VMOVUPS(a, first)
			VMOVUPS(b, second)
		}
		ADDQ(U32(w.block()), upper)
		ORQ(top, upper)
	})
}

// settle takes the steps of each single bit from top down.
func (w network) settle(block []reg.VecVirtual, top int) {
	for bit := top; bit >= w.size; bit /= 2 {
		w.step(block, bit, bit)
	}
}

// step is one within a block, whose mask has top as its highest bit.
func (w network) step(block []reg.VecVirtual, top, bits int) {
	for k := range block {
		if top < vector {
			block[k] = w.orderLanes(block[k], top, bits)
		} else if other := k ^ bits/vector; k < other {
			block[k], block[other] = w.order(block[k], block[other], bits%vector)
		}
	}
}

// order pairs the lanes of two vectors whose positions differ in bits.
func (w network) order(a, b reg.VecVirtual, bits int) (lesser, greater reg.VecVirtual) {
	lesser, greater, b = newVector(), newVector(), swapLanes(b, bits)
	w.min(a, b, lesser)
	w.max(a, b, greater)
	return lesser, swapLanes(greater, bits)
}

// orderLanes is order within one vector.
func (w network) orderLanes(v reg.VecVirtual, top, bits int) reg.VecVirtual {
	ordered, other := newVector(), swapLanes(v, bits)
	w.min(v, other, ordered)
	if wide {
		w.max(v, other, w.uppers[top], ordered)
	} else {
		w.max(v, other, other)
		VPBLENDD(U8(lanesWith(top, 4)), other, ordered, ordered)
	}
	return ordered
}

// lanesWith returns a bit for each lane of size bytes, set where its position has bit.
func lanesWith(bit, size int) (set uint32) {
	for position := 0; position < vector; position += size {
		if position&bit != 0 {
			set |= 1 << (position / size)
		}
	}
	return set
}

var swaps = map[int]Mem{}

// swapLanes returns v with bits flipped in the position of every lane.
func swapLanes(v reg.VecVirtual, bits int) reg.VecVirtual {
	if bits == 0 {
		return v
	}
	swapped := newVector()
	if bits < 16 { // the quicker shuffle reaches this far
		VPSHUFD(U8(0b11_10_01_00^0b01_01_01_01*(bits/4)), v, swapped)
		return swapped
	}
	if _, ok := swaps[bits]; !ok {
		swaps[bits] = GLOBL(fmt.Sprint("swap", bits), RODATA|NOPTR)
		for position := 0; position < line; position += 4 {
			DATA(position, U32((position^bits)/4))
		}
	}
	VMOVUPS(swaps[bits], swapped)
	VPERMD(v, swapped, swapped)
	return swapped
}
