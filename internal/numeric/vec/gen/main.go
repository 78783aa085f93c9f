// Command gen writes package vec's assembly. Each file here has the twins of
// the file of the same name there, which says what they compute.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	Package("github.com/meander/meander/internal/numeric/vec")
	for _, twin := range []func(){
		scale, foldMax, atLeast, outrank,
		fill, draw, step,
		gather, gatherNarrow, addAt, addEachAt, countAt,
		affine, addScaled, multiply, reciprocal, gap, jaccard,
		sumRows,
		margin, descend, combine,
		subtractProduct,
	} {
		twin()
		VZEROUPPER()
		RET()
	}
	Generate()
}

// vector is the size of a vector register, in bytes.
const vector = 32

func function(name, signature string) {
	TEXT(name+"AVX2", NOSPLIT, "func"+signature)
	Pragma("noescape")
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
		vectors[i] = YMM()
		VPXOR(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

// broadcast returns a vector with a 32-bit parameter in every lane.
func broadcast(name string) reg.VecVirtual {
	param, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	v := YMM()
	VBROADCASTSS(param.Addr, v)
	return v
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

// unrolled calls body for each i below n: by whole groups, and then singly. body
// is given the bytes to add to the address of a 32-bit element i.
func unrolled(name string, i, n reg.Register, group int, body func(offset int)) {
	end := GP64()
	LEAQ(Mem{Base: n, Disp: 1 - group}, end)
	loop(name+"_groups", i, end, group, func() {
		for k := range group {
			body(4 * k)
		}
	})
	loop(name+"_rest", i, n, 1, func() { body(0) })
}
