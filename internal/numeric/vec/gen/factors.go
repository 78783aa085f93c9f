package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { wideTwins(exp2, descend) }

func exp2() {
	function("exp2", "(dst, x []float32, factor, offset float32)")
	factor, offset := broadcast("factor"), broadcast("offset")
	elementwise([]string{"x"}, func(v ...reg.VecVirtual) {
		VFMADD213PS(offset, factor, v[0])
		powerOfTwo(v[0])
	})
}

// powerOfTwo replaces x. Its constants are those of its Go form.
func powerOfTwo(x reg.VecVirtual) {
	VMINPS(constant(60), x, x)
	VMAXPS(constant(-60), x, x)
	rounder, rounded, whole := constant(0x1.8p23), newVector(), newVector()
	VADDPS(rounder, x, rounded)
	VSUBPS(rounder, rounded, whole)
	VSUBPS(whole, x, x)
	series := []float32{0.0013264728, 0.009671514, 0.055507336, 0.24022242, 0.693147, 1}
	sum := constant(series[0])
	for _, term := range series[1:] {
		VFMADD213PS(constant(term), x, sum)
	}
	VPSLLD(U8(23), rounded, rounded)
	VPADDD(rounded, sum, x)
}

// descend leaves it to the processor to overlap steps that share no vector.
func descend() {
	function("descend", "(m *Pairwise, triples []Triple)")
	const tripleSize, ahead = 12, 8
	m := Dereference(Param("m"))
	users, items := Load(m.Field("Users").Base(), GP64()), Load(m.Field("Items").Base(), GP64())
	bias, size := Load(m.Field("Bias").Base(), GP64()), Load(m.Field("Stride"), GP64())
	SHLQ(U8(2), size)
	number := func(field string) reg.VecVirtual {
		v := newVector()
		VBROADCASTSS(address(m.Field(field)), v)
		return v
	}
	rate, keep, keepOther := number("Rate"), number("Keep"), number("KeepOther")
	vectorsOf := func(t reg.Register) (p, i, j reg.Register) {
		return rowOf(users, size, Mem{Base: t}), rowOf(items, size, Mem{Base: t, Disp: 4}), rowOf(items, size, Mem{Base: t, Disp: 8})
	}
	t, end := base("triples"), length("triples")
	IMUL3Q(U8(tripleSize), end, end)
	ADDQ(t, end)
	loop("triples", t, end, tripleSize, func() {
		later := GP64()
		LEAQ(Mem{Base: t, Disp: ahead * tripleSize}, later)
		CMPQ(later, end)
		CMOVQGE(t, later)
		eachVector("fetch", size, fetch(vectorsOf(later)))

		p, i, j := vectorsOf(t)
		sums := newLaneSums()
		eachVector("margin", size, func(place func(reg.Register) Mem, part int) {
			v := newVector()
			VMOVUPS(place(i), v)
			VSUBPS(place(j), v, v)
			VFMADD231PS(place(p), v, sums[part])
		})
		step := stepWithBias(sums.total(), rate, bias, t)
		eachVector("update", size, func(place func(reg.Register) Mem, _ int) {
			user, liked, other, gap, kept := newVector(), newVector(), newVector(), newVector(), newVector()
			VMOVUPS(place(p), user)
			VMOVUPS(place(i), liked)
			VMOVUPS(place(j), other)
			VSUBPS(other, liked, gap)
			VMULPS(keep, user, kept)
			VMULPS(keep, liked, liked)
			VMULPS(keepOther, other, other)
			VFMADD231PS(step, gap, kept)
			VFMADD231PS(step, user, liked)
			VFNMADD231PS(step, user, other)
			VMOVUPS(kept, place(p))
			VMOVUPS(liked, place(i))
			VMOVUPS(other, place(j))
		})
	})
}

// stepWithBias returns the step for triple t in every lane, and moves its two biases.
func stepWithBias(margin, rate reg.VecVirtual, bias, t reg.Register) reg.VecVirtual {
	i, j, liked, other, step := GP64(), GP64(), XMM(), XMM(), newVector()
	MOVL(Mem{Base: t, Disp: 4}, i.As32())
	MOVL(Mem{Base: t, Disp: 8}, j.As32())
	VMOVSS(at(bias, i), liked)
	VMOVSS(at(bias, j), other)
	VSUBSS(other, liked, step.AsX())
	VADDSS(margin, step.AsX(), step.AsX())
	VBROADCASTSS(step.AsX(), step)
	VMULPS(constant(math.Log2E), step, step)
	powerOfTwo(step)
	VADDPS(constant(1), step, step)
	VDIVPS(step, rate, step)
	VADDSS(step.AsX(), liked, liked)
	VSUBSS(step.AsX(), other, other)
	VMOVSS(liked, at(bias, i))
	VMOVSS(other, at(bias, j))
	return step
}
