package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { wideTwins(dot, addRows, addErrors) }

func dot() {
	function("dot", "(x, y []float32) float32")
	VMOVSS(dotEach("lines", sizeOf("x"), base("x"), base("y"))[0].total(), address(ReturnIndex(0)))
}

// addRows takes as many columns at a time as it can keep in registers.
func addRows() {
	function("addRows", "(dst, table []float32, at []uint32, weights []float32)")
	dst, table, indexes, weights, n := base("dst"), base("table"), base("at"), base("weights"), length("at")
	size, done := sizeOf("dst"), zero()
	for count := 8; count*vector >= line; count /= 2 {
		end := GP64()
		LEAQ(Mem{Base: size, Disp: 1 - count*vector}, end)
		loop(fmt.Sprint("columns", count), done, end, count*vector, func() {
			sums, i := make([]reg.VecVirtual, count), zero()
			place := func(k int) Mem { return Mem{Base: dst, Index: done, Scale: 1, Disp: k * vector} }
			for k := range sums {
				sums[k] = newVector()
				VMOVUPS(place(k), sums[k])
			}
			loop(fmt.Sprint("rows", count), i, n, 1, func() {
				row, weight := rowOf(table, size, at(indexes, i)), newVector()
				VBROADCASTSS(at(weights, i), weight)
				for k, sum := range sums {
					VFMADD231PS(Mem{Base: row, Disp: k * vector}, weight, sum)
				}
			})
			for k, sum := range sums {
				VMOVUPS(sum, place(k))
			}
			ADDQ(I32(count*vector), table)
		})
	}
}

// addErrors takes four rows at a time, and fetches later ones while it adds them.
func addErrors() {
	function("addErrors", "(dst, x, table []float32, at []uint32, weights []float32, target float32)")
	const ahead = 8
	size, i, end := sizeOf("x"), zero(), length("at")
	rowsFrom := func(first reg.Register, count int) []reg.Register {
		rows, table, indexes := make([]reg.Register, count), base("table"), base("at")
		for n := range rows {
			rows[n] = rowOf(table, size, at(indexes, first).Offset(4*n))
		}
		return rows
	}
	SUBQ(U8(3), end)
	loop("fours", i, end, 4, func() {
		rows, later := rowsFrom(i, 4), GP64()
		factors := totals(dotEach("four_dots", size, base("x"), rows...))
		VSUBPS(broadcast("target").AsX(), factors, factors)
		VMULPS(at(base("weights"), i), factors, factors)
		LEAQ(Mem{Base: i, Disp: ahead}, later)
		CMPQ(later, end)
		CMOVQGE(i, later)
		fetchLater := fetch(rowsFrom(later, 4)...)
		eachVector("four_sums", size, addEach(factors, rows), fetchLater)
	})
	loop("rest", i, length("at"), 1, func() {
		rows := rowsFrom(i, 1)
		factor := dotEach("one_dot", size, base("x"), rows...)[0].total()
		VSUBSS(address(Param("target")), factor, factor)
		VMULSS(at(base("weights"), i), factor, factor)
		eachVector("one_sum", size, addEach(factor, rows))
	})
}

// addEach returns the sweep that adds each of rows, times its lane of factors, to the parameter dst.
func addEach(factors reg.VecVirtual, rows []reg.Register) sweep {
	dst, each := base("dst"), make([]reg.VecVirtual, len(rows))
	for n := range each {
		each[n] = newVector()
		VPERMILPS(U8(n), factors, each[n].AsX())
		VBROADCASTSS(each[n].AsX(), each[n])
	}
	return func(place func(reg.Register) Mem, _ int) {
		sum := newVector()
		VMOVUPS(place(dst), sum)
		for n, row := range rows {
			VFMADD231PS(place(row), each[n], sum)
		}
		VMOVUPS(sum, place(dst))
	}
}
