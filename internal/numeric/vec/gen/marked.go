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
	var laneBits [2]reg.VecVirtual // AVX2 picks each lane's bit from the first byte, and from the second
	if !wide {
		laneBits = [2]reg.VecVirtual{YMM(), YMM()}
		bytes := GP64()
		MOVQ(U64(0x8040201008040201), bytes)
		VMOVQ(bytes, laneBits[0].AsX())
		VPMOVZXBD(laneBits[0].AsX(), laneBits[0])
		VPSLLD(U8(8), laneBits[0], laneBits[1])
	}
	loop("strips", i, n, lanes*len(strip), func() {
		for k, v := range strip {
			VMOVUPS(at(sum, i).Offset(k*vector), v)
		}
		m := zero()
		loop("maps", m, maps, 1, func() {
			begin, weight, word := GP64(), newVector(), YMM()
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
				if k%2 == 0 {
					VPBROADCASTD(bits, word) // unlike that of 16 bits, it is only a load
				}
				added := YMM()
				VPAND(laneBits[k%2], word, added)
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
