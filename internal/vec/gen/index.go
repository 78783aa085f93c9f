package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// These use plain loads, which beat VPGATHERDD on AMD's processors and on
// Intel's with the Downfall microcode.

func gather() {
	function("gather", "(dst, table, at []uint32)")
	dst, table, indexes, n, i := base("dst"), base("table"), base("at"), length("at"), zero()
	unrolled("values", i, n, 8, func(offset int) {
		v := GP64()
		MOVL(at(indexes, i).Offset(offset), v.As32())
		MOVL(at(table, v), v.As32())
		MOVL(v.As32(), at(dst, i).Offset(offset))
	})
}

func pick() {
	function("pick", "(random, start, rows []uint32)")
	random, start, rows, n, i := base("random"), base("start"), base("rows"), length("rows"), zero()
	unrolled("rows", i, n, 4, func(offset int) {
		row, first, degree := GP64(), GP64(), GP64()
		MOVL(at(rows, i).Offset(offset), row.As32())
		MOVL(at(start, row), first.As32())
		MOVL(at(start, row).Offset(4), degree.As32())
		SUBL(first.As32(), degree.As32())
		MOVL(at(random, i).Offset(offset), row.As32())
		IMULQ(row, degree)
		SHRQ(U8(32), degree)
		ADDL(first.As32(), degree.As32())
		MOVL(degree.As32(), at(random, i).Offset(offset))
	})
}
