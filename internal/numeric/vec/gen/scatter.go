package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { twins(addRuns, drainRuns) }

// The size of a Run and the offsets of its fields, in bytes.
const runSize, runPlaces, runCount, runValues, runValueCount, runFactor = 56, 0, 8, 24, 32, 48

// eachRun calls body with the address of each of the parameter runs, and of their end.
func eachRun(body func(run, end reg.Register)) {
	run, end := base("runs"), length("runs")
	IMUL3Q(U8(runSize), end, end)
	ADDQ(run, end)
	loop("runs", run, end, runSize, func() { body(run, end) })
}

func field(of reg.Register, offset int) reg.Register {
	r := GP64()
	MOVQ(Mem{Base: of, Disp: offset}, r)
	return r
}

func addRuns() {
	const ahead, lines = 2, 6
	function("addRuns", "(sum []float32, runs []Run)")
	sum := base("sum")
	eachRun(func(run, end reg.Register) {
		later, by := GP64(), XMM()
		LEAQ(Mem{Base: run, Disp: ahead * runSize}, later)
		CMPQ(later, end)
		CMOVQGE(run, later)
		fetch := func(offset int) {
			first := field(later, offset)
			for n := range lines {
				PREFETCHT0(Mem{Base: first, Disp: n * line})
			}
		}
		fetch(runPlaces)
		indexes, n := field(run, runPlaces), field(run, runCount)
		VMOVSS(Mem{Base: run, Disp: runFactor}, by)
		CMPQ(Mem{Base: run, Disp: runValueCount}, U8(0))
		JNE(LabelRef("valued"))
		scatterOver(MOVL, "ones", 6, sum, indexes, n, func(place Mem, _ reg.Register, _ int) {
			v := XMM()
			VADDSS(place, by, v)
			VMOVSS(v, place)
		})
		JMP(LabelRef("next"))
		Label("valued")
		fetch(runValues)
		x := field(run, runValues)
		scatterOver(MOVL, "values", 6, sum, indexes, n, func(place Mem, i reg.Register, offset int) {
			v := XMM()
			VMULSS(at(x, i).Offset(offset), by, v)
			VADDSS(place, v, v)
			VMOVSS(v, place)
		})
		Label("next")
	})
}

// drainRuns never branches on the data: it stores every entry, and moves on unless it is zero.
func drainRuns() {
	function("drainRuns", "(places []uint32, values, sum []float32, runs []Run) (found int)")
	places, values, sum, found := base("places"), base("values"), base("sum"), zero()
	eachRun(func(run, _ reg.Register) {
		scatterOver(MOVL, "places", 4, sum, field(run, runPlaces), field(run, runCount), func(place Mem, _ reg.Register, _ int) {
			value := GP32()
			MOVL(place, value)
			MOVL(U32(0), place)
			MOVL(place.Index.(reg.GPVirtual).As32(), at(places, found))
			MOVL(value, at(values, found))
			ADDL(value, value) // drops the sign
			NEGL(value)        // carries unless it is 0
			ADCQ(U8(0), found)
		})
	})
	Store(found, ReturnIndex(0))
}
