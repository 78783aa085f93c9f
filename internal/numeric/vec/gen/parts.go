package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// line is the size of a cache line, in bytes.
const line = 64

// newVector returns a register of the width at hand. AVX2 has 16, and AVX-512 32.
func newVector() reg.VecVirtual {
	if wide {
		return ZMM()
	}
	return YMM()
}

func base(slice string) reg.Register   { return Load(Param(slice).Base(), GP64()) }
func length(slice string) reg.Register { return Load(Param(slice).Len(), GP64()) }

// at addresses element i of an array of 32-bit values.
func at(array, i reg.Register) Mem { return Mem{Base: array, Index: i, Scale: 4} }

func zero() reg.GPVirtual {
	r := GP64()
	XORQ(r, r)
	return r
}

func zeros(n int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, n)
	for i := range vectors {
		vectors[i] = newVector()
		VXORPS(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

// broadcast returns a vector with a 32-bit parameter in every lane.
func broadcast(name string) reg.VecVirtual {
	v := newVector()
	VBROADCASTSS(address(Param(name)), v)
	return v
}

// address returns where a parameter, a result or a field is.
func address(c gotypes.Component) Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// loop runs body, and adds step to i, while i is below end.
func loop(name string, i, end reg.Register, step int, body func()) {
	JMP(LabelRef(name + "_test"))
	Label(name)
	body()
	ADDQ(I32(step), i)
	Label(name + "_test")
	CMPQ(i, end)
	JLT(LabelRef(name))
}

// inGroups moves i on to n. some takes count units from i on: a group while there is one, and then one at a time.
func inGroups(name string, i, n reg.Register, group, unit int, some func(count int)) {
	SUBQ(U32((group-1)*unit), n)
	loop(name+"_groups", i, n, group*unit, func() { some(group) })
	ADDQ(U32((group-1)*unit), n)
	loop(name+"_rest", i, n, unit, func() { some(1) })
}

// constant returns a vector with x in every lane.
func constant(x float32) reg.VecVirtual { return constantBits(math.Float32bits(x)) }

// constantBits returns a vector with the same 32 bits in every lane.
func constantBits(bits uint32) reg.VecVirtual {
	if _, ok := constants[bits]; !ok {
		constants[bits] = ConstData(fmt.Sprintf("bits%08x", bits), U32(bits))
	}
	v := newVector()
	VBROADCASTSS(constants[bits], v)
	return v
}

var constants = map[uint32]Mem{}

// firstLanes returns an AVX-512 mask of the lanes from i up to n, of which there
// are at most 16.
func firstLanes(i, n reg.Register) reg.OpmaskVirtual {
	count, bits, mask := GP64(), GP64(), K()
	MOVQ(n, count)
	SUBQ(i, count)
	MOVQ(I32(-1), bits)
	BZHIQ(count, bits, bits)
	KMOVW(bits.As32(), mask)
	return mask
}
