package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { twins(gather, gatherNarrow, addAt, addEachAt) }

// These use plain loads, which beat VPGATHERDD on AMD's processors and on
// Intel's with the Downfall microcode.

func gather() {
	function("gather", "(dst, table, at []uint32)")
	gatherBy(4, MOVL)
}

func gatherNarrow() {
	function("gatherNarrow", "(dst []uint32, table []uint16, at []uint32)")
	gatherBy(2, MOVWLZX)
}

// gatherBy gathers from a table whose entries have size bytes, and are read by load.
func gatherBy(size uint8, load func(from, to Op)) {
	dst, table, indexes, n, i := base("dst"), base("table"), base("at"), length("at"), zero()
	some := func(count int) {
		index := reader(at(indexes, i), count)
		for k := range count {
			v := GP64()
			MOVL(index(k), v.As32())
			load(Mem{Base: table, Index: v, Scale: size}, v.As32())
			MOVL(v.As32(), at(dst, i).Offset(4*k))
		}
	}
	end := GP64()
	LEAQ(Mem{Base: n, Disp: -7}, end)
	loop("groups", i, end, 8, func() { some(8) })
	loop("rest", i, n, 1, func() { some(1) })
}

// reader returns a function that gives each of count 32-bit values from first on,
// in turn. It loads two at once, as shifts are cheaper than loads.
func reader(first Mem, count int) func(k int) Op {
	var two reg.GPVirtual
	return func(k int) Op {
		switch {
		case k%2 == 1:
			SHRQ(U8(32), two)
		case k == count-1:
			return first.Offset(4 * k)
		default:
			two = GP64()
			MOVQ(first.Offset(4*k), two)
		}
		return two.As32()
	}
}

// scatter calls update with the address of each place of an array that the
// parameter at lists, and the position of that entry of at. It reads a group's
// indexes first, so that they never wait behind a store.
func scatter(array string, update func(place Mem, i reg.Register, offset int)) {
	scatterOver("at", 8, base(array), base("at"), length("at"), update)
}

// scatterOver is scatter for the n indexes into values that registers point to.
func scatterOver(name string, group int, values, indexes, n reg.Register, update func(place Mem, i reg.Register, offset int)) {
	scatterBy(MOVL, name, group, values, indexes, n, update)
}

// scatterBy is scatterOver for entries that load turns into indexes.
func scatterBy(load func(entry, index Op), name string, group int, values, indexes, n reg.Register, update func(Mem, reg.Register, int)) {
	i, end := zero(), GP64()
	some := func(count int) {
		places := make([]Mem, count)
		entry := reader(at(indexes, i), count)
		for k := range places {
			index := GP64()
			load(entry(k), index.As32())
			places[k] = at(values, index)
		}
		for k, place := range places {
			update(place, i, 4*k)
		}
	}
	LEAQ(Mem{Base: n, Disp: 1 - group}, end)
	loop(name+"_groups", i, end, group, func() { some(group) })
	loop(name+"_rest", i, n, 1, func() { some(1) })
}

func addAt() {
	function("addAt", "(sum []float32, at []uint32, x float32)")
	x := broadcast("x").AsX()
	scatter("sum", func(place Mem, _ reg.Register, _ int) {
		v := XMM()
		VADDSS(place, x, v)
		VMOVSS(v, place)
	})
}

func addEachAt() {
	function("addEachAt", "(sum []float32, at []uint32, x []float32)")
	x := base("x")
	scatter("sum", func(place Mem, i reg.Register, offset int) {
		v := XMM()
		VMOVSS(at(x, i).Offset(offset), v)
		VADDSS(place, v, v)
		VMOVSS(v, place)
	})
}
