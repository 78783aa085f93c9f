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
	inGroups("at", i, n, 8, 1, some)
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

// fetchAhead asks for a later part of an array that may be in main memory.
func fetchAhead(array Mem) { PREFETCHT0(array.Offset(2048)) }

// scatter calls update with the address of each place of an array that the parameter keys
// lists, and the position of that key. load turns a key into an index.
func scatter(array, keys string, load func(key, index Op), update func(place Mem, i reg.Register, offset int)) {
	indexes := base(keys)
	scatterOver(load, keys, 8, base(array), indexes, length(keys), func(place Mem, i reg.Register, offset int) {
		if offset == 4 {
			fetchAhead(at(indexes, i))
		}
		update(place, i, offset)
	})
}

// scatterOver is scatter for the n keys that a register points to. It reads them a
// group ahead of their stores, so that the address of each store is known early.
func scatterOver(load func(key, index Op), name string, group int, values, keys, n reg.Register, update func(Mem, reg.Register, int)) {
	i, pairs := zero(), make([]reg.GPVirtual, group/2)
	one := func(key Op, k int) {
		index := GP64()
		load(key, index.As32())
		update(at(values, index), i, 4*k)
	}
	SUBQ(U8(group), n)
	JLT(LabelRef(name + "_few"))
	for k := range pairs {
		pairs[k] = GP64()
		MOVQ(at(keys, i).Offset(8*k), pairs[k])
	}
	Label(name + "_groups")
	next := GP64()
	LEAQ(Mem{Base: i, Disp: group}, next)
	CMPQ(next, n)
	CMOVQGT(n, next)
	for k, pair := range pairs {
		one(pair.As32(), 2*k)
		SHRQ(U8(32), pair)
		one(pair.As32(), 2*k+1)
		MOVQ(at(keys, next).Offset(8*k), pair)
	}
	ADDQ(U8(group), i)
	CMPQ(i, n)
	JLE(LabelRef(name + "_groups"))
	Label(name + "_few")
	ADDQ(U8(group), n)
	loop(name+"_rest", i, n, 1, func() { one(at(keys, i), 0) })
}

func addAt() {
	function("addAt", "(sum []float32, at []uint32, x float32)")
	x := broadcast("x").AsX()
	scatter("sum", "at", MOVL, func(place Mem, _ reg.Register, _ int) {
		v := XMM()
		VADDSS(place, x, v)
		VMOVSS(v, place)
	})
}

func addEachAt() {
	function("addEachAt", "(sum []float32, at []uint32, x []float32)")
	x := base("x")
	scatter("sum", "at", MOVL, func(place Mem, i reg.Register, offset int) {
		if offset == 4 {
			fetchAhead(at(x, i))
		}
		v := XMM()
		VMOVSS(at(x, i).Offset(offset), v)
		VADDSS(place, v, v)
		VMOVSS(v, place)
	})
}
