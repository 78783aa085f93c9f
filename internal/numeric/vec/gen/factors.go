package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { twins(margin, descend, combine) }

func margin() {
	function("margin", "(p, i, j []float32) float32")
	p, i, j, n, f := base("p"), base("i"), base("j"), length("p"), zero()
	sum := zeros(1)[0]
	loop("factors", f, n, 8, func() {
		v := YMM()
		VMOVUPS(at(i, f), v)
		VSUBPS(at(j, f), v, v)
		VMULPS(at(p, f), v, v)
		VADDPS(v, sum, sum)
	})
	low, other := sum.AsX(), XMM()
	VEXTRACTF128(U8(1), sum, other)
	VADDPS(other, low, low)
	VMOVHLPS(low, low, other)
	VADDPS(other, low, low)
	VMOVSHDUP(low, other)
	VADDSS(other, low, low)
	result, err := ReturnIndex(0).Resolve()
	if err != nil {
		panic(err)
	}
	VMOVSS(low, result.Addr)
}

func descend() {
	function("descend", "(p, i, j []float32, step, keep, keepJ float32)")
	p, i, j, n, f := base("p"), base("i"), base("j"), length("p"), zero()
	step, keep, keepJ := broadcast("step"), broadcast("keep"), broadcast("keepJ")
	loop("factors", f, n, 8, func() {
		user, liked, other, pull, push := YMM(), YMM(), YMM(), YMM(), YMM()
		VMOVUPS(at(p, f), user)
		VMOVUPS(at(i, f), liked)
		VMOVUPS(at(j, f), other)
		VMULPS(step, user, pull)
		VSUBPS(other, liked, push)
		VMULPS(step, push, push)
		VMULPS(keep, user, user)
		VADDPS(push, user, user)
		VMULPS(keep, liked, liked)
		VADDPS(pull, liked, liked)
		VMULPS(keepJ, other, other)
		VSUBPS(pull, other, other)
		VMOVUPS(user, at(p, f))
		VMOVUPS(liked, at(i, f))
		VMOVUPS(other, at(j, f))
	})
}

func combine() {
	function("combine", "(dst *Strip, rows []Strip, weights []float32)")
	dst, rows, weights, n, r := Load(Param("dst"), GP64()), base("rows"), base("weights"), length("rows"), zero()
	sums := zeros(8)
	loop("rows", r, n, 1, func() {
		weight, product := YMM(), YMM()
		VBROADCASTSS(at(weights, r), weight)
		for k, sum := range sums {
			VMULPS(Mem{Base: rows, Disp: k * vector}, weight, product)
			VADDPS(product, sum, sum)
		}
		ADDQ(I32(len(sums)*vector), rows)
	})
	for k, sum := range sums {
		VMOVUPS(sum, Mem{Base: dst, Disp: k * vector})
	}
}
