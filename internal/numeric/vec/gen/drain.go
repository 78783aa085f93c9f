package main

import (
	"encoding/binary"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { wideTwins(drain) }

// drain never branches on the data: it stores whole vectors with the wanted
// lanes moved to the front, and moves on by as many as there are.
func drain() {
	const unequal = U8(0x04) // a predicate of VCMPPS
	orders := laneOrders()
	function("drain", "(places []uint32, values, x []float32, first uint32) (found int)")
	places, values, x, n, i, found := base("places"), base("values"), base("x"), length("x"), zero(), zero()
	nothing, first, step, table := zeros(1)[0], broadcast("first"), constantBits(uint32(lanes)), GP64()
	LEAQ(orders, table)
	if wide {
		counting := newVector()
		VPMOVZXBD(Mem{Base: table}, counting)
		VPADDD(counting, first, first)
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

// laneOrders declares a table of lane numbers, a byte each: for AVX2 those of the
// set bits of every mask, and for AVX-512 all sixteen in order.
func laneOrders() Mem {
	if wide {
		return ConstData("counting", String("\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f"))
	}
	table := GLOBL("orders", RODATA|NOPTR)
	for mask := range 256 {
		var order [8]byte
		for n, rest := 0, uint8(mask); rest != 0; n, rest = n+1, rest&(rest-1) {
			order[n] = byte(bits.TrailingZeros8(rest))
		}
		DATA(8*mask, U64(binary.LittleEndian.Uint64(order[:])))
	}
	return table
}
