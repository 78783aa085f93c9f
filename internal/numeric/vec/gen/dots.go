package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These are the parts of the loops over rows of a table.

// laneSums is the 16 partial sums of a dot product, in one or two registers.
type laneSums []reg.VecVirtual

func newLaneSums() laneSums { return zeros(line / vector) }

// halved returns the 8 sums of lanes n and n+8.
func (s laneSums) halved() reg.Register {
	upper := s[len(s)-1].AsY()
	if wide {
		upper = YMM()
		VEXTRACTF32X8(U8(1), s[0], upper)
	}
	VADDPS(upper, s[0].AsY(), upper)
	return upper
}

// total returns a register that has the sum in its first lane.
func (s laneSums) total() reg.VecVirtual {
	eight, sum, other := s.halved(), XMM(), XMM()
	VEXTRACTF128(U8(1), eight, sum)
	VADDPS(eight.(reg.Vec).AsX(), sum, sum)
	VMOVHLPS(sum, sum, other)
	VADDPS(other, sum, sum)
	VMOVSHDUP(sum, other)
	VADDSS(other, sum, sum)
	return sum
}

// totals is [laneSums.total] for four sums at once, a lane for each.
func totals(sums []laneSums) reg.VecVirtual {
	var fours [2]reg.VecVirtual // of sums n and n+2
	for n := range fours {
		a, b, upper := sums[n].halved(), sums[n+2].halved(), YMM()
		fours[n] = YMM()
		VPERM2F128(U8(0x20), b, a, fours[n])
		VPERM2F128(U8(0x31), b, a, upper)
		VADDPS(upper, fours[n], fours[n])
	}
	low, high, all := YMM(), YMM(), XMM()
	VUNPCKLPS(fours[1], fours[0], low)
	VUNPCKHPS(fours[1], fours[0], high)
	VADDPS(high, low, low)
	VUNPCKHPD(low, low, high)
	VADDPS(high, low, low)
	VEXTRACTF128(U8(1), low, all)
	VUNPCKLPD(all, low.AsX(), all)
	return all
}

// eachVector runs sweeps side by side over rows of size bytes.
func eachVector(name string, size reg.Register, sweeps ...sweep) {
	offset := zero()
	loop(name, offset, size, line, func() {
		for part := range line / vector {
			for _, do := range sweeps {
				do(func(row reg.Register) Mem { return Mem{Base: row, Index: offset, Scale: 1, Disp: part * vector} }, part)
			}
		}
	})
}

// A sweep is what to do with each register's worth of some rows. part
// numbers the registers of one cache line.
type sweep = func(place func(row reg.Register) Mem, part int)

// dotEach returns the partial sums of x with each of rows, all size bytes long.
func dotEach(name string, size, x reg.Register, rows ...reg.Register) []laneSums {
	sums := make([]laneSums, len(rows))
	for n := range sums {
		sums[n] = newLaneSums()
	}
	eachVector(name, size, func(place func(reg.Register) Mem, part int) {
		v := newVector()
		VMOVUPS(place(x), v)
		for n, row := range rows {
			VFMADD231PS(place(row), v, sums[n][part])
		}
	})
	return sums
}

// sizeOf returns the bytes in a parameter that is a slice of 32-bit values.
func sizeOf(slice string) reg.Register {
	size := length(slice)
	SHLQ(U8(2), size)
	return size
}

// rowOf returns the address of the table's row whose number is stored at index.
func rowOf(table, size reg.Register, index Mem) reg.Register {
	row := GP64()
	MOVL(index, row.As32())
	IMULQ(size, row)
	ADDQ(table, row)
	return row
}

// fetch returns the sweep that prefetches rows.
func fetch(rows ...reg.Register) sweep {
	return func(place func(reg.Register) Mem, part int) {
		for _, row := range rows {
			if part == 0 {
				PREFETCHT0(place(row))
			}
		}
	}
}
