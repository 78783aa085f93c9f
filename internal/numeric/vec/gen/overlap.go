package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { wideTwins(overlap) }

// overlap keeps its counts bit-sliced: plane k has bit k of the count of every set.
func overlap() {
	function("overlap", "(dst []Counts, step, groups int, members []Members, row []uint32, kept uint32)")
	const ahead = 16 // vec.OverlapAhead
	members, row, n := base("members"), base("row"), length("row")
	for part := range line / vector {
		planes, i, end := zeros(8), zero(), GP64()
		membersOf := func(element int) Mem {
			index := GP64()
			MOVL(at(row, i).Offset(4*element), index.As32())
			SHLQ(U8(6), index)
			return Mem{Base: members, Index: index, Scale: 1}
		}
		// sum adds 2^level elements, from the first on, into the planes below
		// level, and returns what carries over (Harley and Seal's method).
		var sum func(level, first int) reg.VecVirtual
		sum = func(level, first int) reg.VecVirtual {
			if level > 0 {
				return addThree(planes[level-1], sum(level-1, first), sum(level-1, first+1<<(level-1)))
			}
			if part == 0 {
				PREFETCHT0(membersOf(first + ahead))
			}
			v := newVector()
			VMOVUPS(membersOf(first).Offset(part*vector), v)
			return v
		}
		LEAQ(Mem{Base: n, Disp: -7}, end)
		loop(fmt.Sprint("eights", part), i, end, 8, func() { ripple(planes[3:], sum(3, 0)) })
		loop(fmt.Sprint("rest", part), i, n, 1, func() { ripple(planes, sum(0, 0)) })
		transposeBits(planes)
		addBytes(planes, part)
	}
}

// addThree adds a and b to plane, and returns the carries. It overwrites both.
func addThree(plane, a, b reg.VecVirtual) reg.VecVirtual {
	if wide {
		// The carry is a where a and b agree, and otherwise the opposite of the sum.
		const odd, carry = U8(0x96), U8(0xD4)
		VPTERNLOGD(odd, b, a, plane)
		VPTERNLOGD(carry, plane, b, a)
		return a
	}
	both := YMM()
	VANDPS(a, b, both)
	VXORPS(a, b, b)
	VANDPS(plane, b, a)
	VXORPS(b, plane, plane)
	VORPS(both, a, a)
	return a
}

func ripple(planes []reg.VecVirtual, carry reg.VecVirtual) {
	for _, plane := range planes {
		next := newVector()
		VANDPS(plane, carry, next)
		VXORPS(carry, plane, plane)
		carry = next
	}
}

// transposeBits swaps, within each byte, bit j of plane k with bit k of plane j.
func transposeBits(planes []reg.VecVirtual) {
	for round, low := range []uint32{0x55555555, 0x33333333, 0x0f0f0f0f} {
		apart, mask := 1<<round, constantBits(low)
		for k := range planes {
			if k&apart != 0 {
				continue
			}
			differ := newVector()
			VPSRLD(U8(apart), planes[k], differ)
			VXORPS(planes[k+apart], differ, differ)
			VANDPS(mask, differ, differ)
			VXORPS(differ, planes[k+apart], planes[k+apart])
			VPSLLD(U8(apart), differ, differ)
			VXORPS(differ, planes[k], planes[k])
		}
	}
}

// addBytes adds byte j of each 16 bits of counts[k] to group 8j+k of dst.
func addBytes(counts []reg.VecVirtual, part int) {
	dst, step, left := base("dst"), Load(Param("step"), GP64()), Load(Param("groups"), GP64())
	kept, lowByte, done := broadcast("kept"), constantBits(0x00ff00ff), fmt.Sprint("done", part)
	SHLQ(U8(6), step)
	next := fmt.Sprint("bytes", part)
	Label(next)
	for _, bytes := range counts {
		count, sum := newVector(), newVector()
		VANDPS(lowByte, bytes, count)
		VPSRLW(U8(8), bytes, bytes)
		VANDPS(Mem{Base: dst, Disp: part * vector}, kept, sum)
		VPADDW(count, sum, sum)
		VMOVUPS(sum, Mem{Base: dst, Disp: part * vector})
		ADDQ(step, dst)
		DECQ(left)
		JZ(LabelRef(done))
	}
	JMP(LabelRef(next))
	Label(done)
}
