package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { wideTwins(addMarked) }

// addMarked keeps a strip of the sum in registers while it goes through the bitmaps.
func addMarked() {
	function("addMarked", "(sum []float32, marks []Members, begins []uint32, weights []float32)")
	sum, marks, begins, weights := base("sum"), base("marks"), base("begins"), base("weights")
	n, maps, i, strip := length("sum"), length("begins"), zero(), zeros(lanes)
	var laneBits reg.VecVirtual
	if !wide {
		laneBits = YMM()
		bytes := GP64()
		MOVQ(U64(0x8040201008040201), bytes)
		VMOVQ(bytes, laneBits.AsX())
		VPMOVZXBD(laneBits.AsX(), laneBits)
	}
	loop("strips", i, n, lanes*len(strip), func() {
		for k, v := range strip {
			VMOVUPS(at(sum, i).Offset(k*vector), v)
		}
		m := zero()
		loop("maps", m, maps, 1, func() {
			begin, weight := GP64(), newVector()
			MOVL(at(begins, m), begin.As32())
			SHLQ(U8(6), begin)
			VBROADCASTSS(at(weights, m), weight)
			for k, v := range strip {
				bits := Mem{Base: marks, Index: begin, Scale: 1, Disp: k * lanes / 8}
				if wide {
					mask := K()
					KMOVW(bits, mask)
					VADDPS(weight, v, mask, v)
					continue
				}
				added := YMM()
				VPBROADCASTD(bits, added) // unlike that of a byte, it is only a load
				VPAND(laneBits, added, added)
				VPSIGND(added, weight, added)
				VADDPS(added, v, v)
			}
		})
		for k, v := range strip {
			VMOVUPS(v, at(sum, i).Offset(k*vector))
		}
		ADDQ(U8(lanes*len(strip)/8), marks)
	})
}
