package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { wideTwins(affine, addScaled, multiply, reciprocal, distance, raise, jaccard, cosine) }

// elementwise fills the parameter dst. compute is given a vector of each of the
// named parameters, and leaves the result in the first.
func elementwise(inputs []string, compute func(v ...reg.VecVirtual)) {
	dst, n, i, end := base("dst"), length("dst"), zero(), GP64()
	arrays, v := make([]reg.Register, len(inputs)), zeros(len(inputs))
	for k, name := range inputs {
		arrays[k] = base(name)
	}
	LEAQ(Mem{Base: n, Disp: 1 - lanes}, end)
	loop("vectors", i, end, lanes, func() {
		for k, array := range arrays {
			VMOVUPS(at(array, i), v[k])
		}
		compute(v...)
		VMOVUPS(v[0], at(dst, i))
	})
	if wide {
		mask := firstLanes(i, n)
		for k, array := range arrays {
			VMOVUPS_Z(at(array, i), mask, v[k])
		}
		compute(v...)
		VMOVUPS(v[0], mask, at(dst, i))
		return
	}
	loop("rest", i, n, 1, func() {
		for k, array := range arrays {
			VBROADCASTSS(at(array, i), v[k])
		}
		compute(v...)
		VMOVSS(v[0].AsX(), at(dst, i))
	})
}

func affine() {
	function("affine", "(dst, x []float32, factor, offset float32)")
	factor, offset := broadcast("factor"), broadcast("offset")
	elementwise([]string{"x"}, func(v ...reg.VecVirtual) {
		VMULPS(factor, v[0], v[0])
		VADDPS(offset, v[0], v[0])
	})
}

func addScaled() {
	function("addScaled", "(dst, x []float32, factor float32)")
	factor := broadcast("factor")
	elementwise([]string{"x", "dst"}, func(v ...reg.VecVirtual) {
		VMULPS(factor, v[0], v[0])
		VADDPS(v[1], v[0], v[0])
	})
}

func multiply() {
	function("multiply", "(dst, x, y []float32)")
	elementwise([]string{"x", "y"}, func(v ...reg.VecVirtual) { VMULPS(v[1], v[0], v[0]) })
}

func reciprocal() {
	function("reciprocal", "(dst, x []float32)")
	one := constant(1)
	elementwise([]string{"x"}, func(v ...reg.VecVirtual) { VDIVPS(v[0], one, v[0]) })
}

func distance() {
	function("distance", "(dst, x []float32, from float32)")
	from := broadcast("from")
	elementwise([]string{"x"}, func(v ...reg.VecVirtual) {
		under := newVector()
		VSUBPS(v[0], from, under)
		VSUBPS(from, v[0], v[0])
		VMAXPS(under, v[0], v[0])
	})
}

func raise() {
	function("raise", "(dst, x []float32, floor float32)")
	floor := broadcast("floor")
	elementwise([]string{"x"}, func(v ...reg.VecVirtual) { VMAXPS(floor, v[0], v[0]) })
}

func jaccard() {
	function("jaccard", "(dst, sizes, shared []float32, size float32)")
	size := broadcast("size")
	elementwise([]string{"sizes", "shared"}, func(v ...reg.VecVirtual) {
		VADDPS(size, v[0], v[0])
		VSUBPS(v[1], v[0], v[0])
		VDIVPS(v[0], v[1], v[0])
	})
}

func cosine() {
	function("cosine", "(dst, roots, shared []float32, root, shrink float32)")
	root, shrink := broadcast("root"), broadcast("shrink")
	elementwise([]string{"roots", "shared"}, func(v ...reg.VecVirtual) {
		VMULPS(root, v[0], v[0])
		VADDPS(shrink, v[0], v[0])
		VDIVPS(v[0], v[1], v[0])
	})
}
