package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { wideTwins(drain) }

// drain never branches on the data: it stores whole vectors with the wanted
// lanes moved to the front, and moves on by as many as there are.
func drain() {
	const unequal = U8(0x04) // a predicate of VCMPPS
	function("drain", "(places []uint32, values, x []float32, first uint32) (found int)")
	places, values, x, n, i, found := base("places"), base("values"), base("x"), length("x"), zero(), zero()
	nothing, first, step, counting := zeros(1)[0], broadcast("first"), constantBits(uint32(lanes)), GP64()
	low, high := XMM(), GP64()
	MOVQ(U64(0x0706050403020100), counting)
	VMOVQ(counting, low)
	if wide {
		v := newVector()
		MOVQ(U64(0x0f0e0d0c0b0a0908), high)
		VPINSRQ(U8(1), high, low, low)
		VPMOVZXBD(low, v)
		VPADDD(v, first, first)
	} else {
		MOVQ(U64(0x0101010101010101), high)
	}
	loop("values", i, n, lanes, func() {
		v, order, count := newVector(), newVector(), GP64()
		VMOVUPS(at(x, i), v)
		VMOVUPS(nothing, at(x, i))
		if wide {
			mask := K()
			VCMPPS(unequal, nothing, v, mask)
			KMOVW(mask, count.As32())
			VMOVDQA32(first, order)
			VPCOMPRESSD(order, mask, order)
			VCOMPRESSPS(v, mask, v)
		} else {
			bytes := GP64()
			VCMPPS(unequal, nothing, v, order)
			VMOVMSKPS(order, count.As32())
			PDEPQ(high, count, bytes)
			IMUL3Q(U32(0xff), bytes, bytes)
			PEXTQ(bytes, counting, bytes)
			VMOVQ(bytes, order.AsX())
			VPMOVZXBD(order.AsX(), order)
			VPERMPS(v, order, v)
			VPADDD(first, order, order)
		}
		VMOVUPS(order, at(places, found))
		VMOVUPS(v, at(values, found))
		POPCNTQ(count, count)
		ADDQ(count, found)
		VPADDD(step, first, first)
	})
	Store(found, ReturnIndex(0))
}
