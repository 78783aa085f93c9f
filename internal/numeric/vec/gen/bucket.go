package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { twins(countBuckets, deal) }

// scatterByBucket is [scatter] at the bucket of each of the parameter keys.
func scatterByBucket(array string, group int, update func(place Mem, i reg.Register, offset int)) {
	shift := Load(Param("shift"), GP64()).(reg.GPVirtual).As32()
	scatterBy(func(key, index Op) { SHRXL(shift, key, index) }, "keys", group, base(array), base("keys"), length("keys"), update)
}

func countBuckets() {
	function("countBuckets", "(counts, keys []uint32, shift uint)")
	scatterByBucket("counts", 8, func(place Mem, _ reg.Register, _ int) { ADDL(U8(1), place) })
}

func deal() {
	function("deal", "(dst, values, keys, next []uint32, shift uint)")
	dst, values := base("dst"), base("values")
	scatterByBucket("next", 4, func(next Mem, i reg.Register, offset int) {
		place, value := GP64(), XMM()
		MOVL(next, place.As32())
		VMOVSS(at(values, i).Offset(offset), value)
		VMOVSS(value, at(dst, place))
		INCL(place.As32())
		MOVL(place.As32(), next)
	})
}
