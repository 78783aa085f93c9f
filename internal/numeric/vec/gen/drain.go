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
	nothing, first, step, table := zeros(1)[0], broadcast("first"), constantBits(uint32(lanes)), GP64()
	LEAQ(setBits(), table)
	if wide {
		VPADDD(counting(), first, first)
	}
	inGroups("values", i, n, 4, lanes, func(count int) {
		var stores []func()
		for k := range count {
			v, order, kept, from := newVector(), newVector(), GP64(), at(x, i).Offset(k*vector)
			VMOVUPS(from, v)
			VMOVUPS(nothing, from)
			if wide {
				mask := K()
				VCMPPS(unequal, nothing, v, mask)
				KMOVW(mask, kept.As32())
				VMOVDQA32(first, order)
				VPCOMPRESSD(order, mask, order)
				VCOMPRESSPS(v, mask, v)
			} else {
				VCMPPS(unequal, nothing, v, order)
				VMOVMSKPS(order, kept.As32())
				VPMOVZXBD(Mem{Base: table, Index: kept, Scale: 8}, order)
				VPERMPS(v, order, v)
				VPADDD(first, order, order)
			}
			VPADDD(step, first, first)
			stores = append(stores, func() {
				VMOVUPS(order, at(places, found))
				VMOVUPS(v, at(values, found))
				POPCNTQ(kept, kept)
				ADDQ(kept, found)
			})
		}
		for _, store := range stores {
			store()
		}
	})
	Store(found, ReturnIndex(0))
}
