package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { twins(countBuckets, deal) }

// bucketer returns a function that turns a key into its bucket.
func bucketer() func(key, bucket Op) {
	shift := Load(Param("shift"), GP64()).(reg.GPVirtual).As32()
	return func(key, bucket Op) { SHRXL(shift, key, bucket) }
}

func countBuckets() {
	function("countBuckets", "(counts, keys []uint32, shift uint)")
	scatter("counts", "keys", bucketer(), func(place Mem, _ reg.Register, _ int) { ADDL(U8(1), place) })
}

// deal finds the places of a group of values before it stores any of them.
func deal() {
	function("deal", "(dst, values, keys, next []uint32, shift uint)")
	dst, values, keys, next, i, bucketOf := base("dst"), base("values"), base("keys"), base("next"), zero(), bucketer()
	inGroups("keys", i, length("keys"), 6, 1, func(count int) {
		fetchAhead(at(keys, i))
		fetchAhead(at(values, i))
		places := make([]reg.GPVirtual, count)
		for k := range places {
			places[k] = GP64()
			bucketOf(at(keys, i).Offset(4*k), places[k].As32())
		}
		for _, place := range places {
			counter := GP64()
			MOVL(at(next, place), counter.As32())
			INCL(counter.As32())
			MOVL(counter.As32(), at(next, place))
			MOVL(counter.As32(), place.As32())
		}
		moved := make([]reg.VecVirtual, count)
		for k := range moved {
			moved[k] = XMM()
			VMOVSS(at(values, i).Offset(4*k), moved[k])
		}
		for k, place := range places {
			VMOVSS(moved[k], at(dst, place).Offset(-4))
		}
	})
}
