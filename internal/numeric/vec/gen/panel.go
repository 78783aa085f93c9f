package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	wideTwins(single.multiplyPanel, double.multiplyPanel)
	twins(single.transpose, double.transpose)
}

// precision is what differs between float32 and float64.
type precision struct {
	size           int
	broadcast, fma func(...Op)
}

var (
	single = precision{4, VBROADCASTSS, VFMADD231PS}
	double = precision{8, VBROADCASTSD, VFMADD231PD}
)

// function begins a twin. The signature has %d for the number of bits.
func (p precision) function(name, signature string) {
	function(fmt.Sprint(name, 8*p.size), fmt.Sprintf(signature, 8*p.size))
}

// bytes loads a parameter that counts elements.
func (p precision) bytes(name string) reg.Register {
	r := Load(Param(name), GP64())
	IMUL3Q(U8(p.size), r, r)
	return r
}

const panelRow, panelRows = 4 * line, 6

func (p precision) multiplyPanel() {
	p.function("multiplyPanel", "(c, a, panel []float%d, rows, cStep, rowStep, colStep int, add bool)")
	k := panelKernel{p, base("c"), base("a"), p.bytes("cStep"), p.bytes("rowStep"), p.bytes("colStep"), p.end("panel"), GP64()}
	MOVQ(k.end, k.ahead)
	left := Load(Param("rows"), GP64())
	for _, rows := range []int{panelRows, 2, 1} {
		name := fmt.Sprint("rows", rows)
		JMP(LabelRef(name + "_test"))
		Label(name)
		// 24 sums fit AVX-512's registers, and 12 fit AVX2's, which takes a row in four parts.
		vectors := vector / 16
		for offset := 0; offset < panelRow; offset += vectors * vector {
			k.block(fmt.Sprint(name, "_", offset), rows, vectors, offset)
		}
		for range rows {
			ADDQ(k.cStep, k.c)
			ADDQ(k.rowStep, k.a)
		}
		SUBQ(U8(rows), left)
		Label(name + "_test")
		CMPQ(left, U8(rows))
		JGE(LabelRef(name))
	}
}

// end returns the address after a slice parameter.
func (p precision) end(slice string) reg.Register {
	r := length(slice)
	LEAQ(Mem{Base: base(slice), Index: r, Scale: uint8(p.size)}, r)
	return r
}

type panelKernel struct {
	precision
	c, a, cStep, rowStep, colStep reg.Register
	// ahead runs on from the panel's end, to fetch the next panel meanwhile.
	end, ahead reg.Register
}

// block computes some rows and vectors of c in registers, from offset bytes into each row.
func (k panelKernel) block(name string, rows, vectors, offset int) {
	sums := zeros(rows * vectors)
	eachSum := func(do func(sum reg.VecVirtual, place Mem)) {
		row := GP64()
		MOVQ(k.c, row)
		for n, sum := range sums {
			do(sum, Mem{Base: row, Disp: offset + n%vectors*vector})
			if n%vectors == vectors-1 {
				ADDQ(k.cStep, row)
			}
		}
	}
	add := Load(Param("add"), GP8())
	TESTB(add, add)
	JEQ(LabelRef(name + "_start"))
	eachSum(func(sum reg.VecVirtual, place Mem) { VMOVUPS(place, sum) })
	Label(name + "_start")
	if rows == panelRows {
		k.fetchNextRows(vectors, offset)
	}

	b, upper, lower := base("panel"), GP64(), GP64()
	MOVQ(k.a, upper)
	LEAQ(Mem{Base: upper, Index: k.rowStep, Scale: 2}, lower)
	ADDQ(k.rowStep, lower)
	loop(name+"_terms", b, k.end, panelRow, func() {
		terms := make([]reg.VecVirtual, vectors)
		for n := range terms {
			terms[n] = newVector()
			VMOVUPS(Mem{Base: b, Disp: offset + n*vector}, terms[n])
		}
		for row := range rows {
			x, place := newVector(), Mem{Base: []reg.Register{upper, lower}[row/3]}
			if row%3 > 0 {
				place = place.Idx(k.rowStep, uint8(row%3))
			}
			k.broadcast(place, x)
			for n, term := range terms {
				k.fma(term, x, sums[row*vectors+n])
			}
		}
		ADDQ(k.colStep, upper)
		ADDQ(k.colStep, lower)
		PREFETCHT1(Mem{Base: k.ahead})
		ADDQ(U8(vectors*vector/8), k.ahead) // a whole panel in eight blocks of rows
	})
	eachSum(func(sum reg.VecVirtual, place Mem) { VMOVUPS(sum, place) })
}

// fetchNextRows prefetches the block of c below this one.
func (k panelKernel) fetchNextRows(vectors, offset int) {
	row := GP64()
	IMUL3Q(U8(panelRows), k.cStep, row)
	ADDQ(k.c, row)
	for range panelRows {
		for at := 0; at < vectors*vector; at += line {
			PREFETCHT1(Mem{Base: row, Disp: offset + at})
		}
		ADDQ(k.cStep, row)
	}
}

// transpose takes 16 bytes from each of as many rows as fill a register.
func (p precision) transpose() {
	p.function("transpose", "(dst, src []float%d, rows, cols, dstStep, srcStep int)")
	dst, src, rows, cols := base("dst"), base("src"), p.bytes("rows"), p.bytes("cols")
	dstStep, srcStep, i := p.bytes("dstStep"), p.bytes("srcStep"), zero()
	side := 16 / p.size
	loop("rows", i, rows, vector, func() {
		to, j := GP64(), zero()
		LEAQ(Mem{Base: dst, Index: i, Scale: 1}, to)
		loop("cols", j, cols, 16, func() {
			from, v := GP64(), make([]reg.VecVirtual, side)
			LEAQ(Mem{Base: src, Index: j, Scale: 1}, from)
			for n := range 2 * side {
				if n < side {
					v[n] = YMM()
					VBROADCASTF128(Mem{Base: from}, v[n])
				} else {
					VINSERTF128(U8(1), Mem{Base: from}, v[n-side], v[n-side])
				}
				ADDQ(srcStep, from)
			}
			for _, column := range p.transposeHalves(v) {
				VMOVUPS(column, Mem{Base: to})
				ADDQ(dstStep, to)
			}
		})
		for range 2 * side {
			ADDQ(srcStep, src)
		}
	})
}

// transposeHalves transposes the square in each half of some registers.
func (p precision) transposeHalves(v []reg.VecVirtual) []reg.VecVirtual {
	low, high := VUNPCKLPS, VUNPCKHPS
	if p.size == 8 {
		low, high = VUNPCKLPD, VUNPCKHPD
	}
	half := len(v) / 2
	for range half {
		var mixed []reg.VecVirtual
		for n := range half {
			first, second := YMM(), YMM()
			low(v[n+half], v[n], first)
			high(v[n+half], v[n], second)
			mixed = append(mixed, first, second)
		}
		v = mixed
	}
	return v
}
