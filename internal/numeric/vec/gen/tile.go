package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { twins(subtractProduct) }

const (
	tileRow     = 96 * 8 // bytes
	blockRows   = 6
	blockUnroll = 4
)

func subtractProduct() {
	function("subtractProduct", "(c, a, b *Tile)")
	c, a, b := Load(Param("c"), GP64()), Load(Param("a"), GP64()), Load(Param("b"), GP64())
	rowEnd, tileEnd, strip := GP64(), GP64(), zero()
	MOVQ(I32(tileRow), rowEnd)
	MOVQ(I32(96*tileRow), tileEnd)
	loop("strips", strip, tileEnd, blockRows*tileRow, func() {
		column := zero()
		loop("blocks", column, rowEnd, 2*vector, func() {
			block, left, right := GP64(), GP64(), GP64()
			LEAQ(Mem{Base: c, Index: strip, Scale: 1}, block)
			ADDQ(column, block)
			LEAQ(Mem{Base: a, Index: strip, Scale: 1}, left)
			LEAQ(Mem{Base: b, Index: column, Scale: 1}, right)
			subtractBlock(block, left, right, rowEnd)
		})
	})
}

// subtractBlock does six rows by eight columns of the product, in registers.
func subtractBlock(block, left, right, rowEnd reg.Register) {
	place := func(k int) Mem { return Mem{Base: block, Disp: k/2*tileRow + k%2*vector} }
	sums := make([]reg.VecVirtual, 2*blockRows)
	for k := range sums {
		sums[k] = YMM()
		VMOVUPD(place(k), sums[k])
		if k%2 == 0 {
			PREFETCHT0(place(k).Offset(blockRows * tileRow))
		}
	}
	p := zero()
	loop("terms", p, rowEnd, 8*blockUnroll, func() {
		for n := range blockUnroll {
			low, high, x := YMM(), YMM(), YMM()
			VMOVUPD(Mem{Base: right, Disp: n * tileRow}, low)
			VMOVUPD(Mem{Base: right, Disp: n*tileRow + vector}, high)
			for row := range blockRows {
				VBROADCASTSD(Mem{Base: left, Index: p, Scale: 1, Disp: row*tileRow + 8*n}, x)
				VFNMADD231PD(low, x, sums[2*row])
				VFNMADD231PD(high, x, sums[2*row+1])
			}
		}
		ADDQ(I32(blockUnroll*tileRow), right)
	})
	for k, sum := range sums {
		VMOVUPD(sum, place(k))
	}
}
