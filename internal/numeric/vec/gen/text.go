package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { twins(findBytes, readWholes) }

// findBytes never branches on the text: for every eight bytes it stores eight
// positions, and moves on by as many as it keeps.
func findBytes() {
	function("findBytes", "(dst []uint16, text []byte, a, b byte, first uint16) (found int)")
	dst, text, n, i, found, table := base("dst"), base("text"), length("text"), zero(), zero(), GP64()
	a, b, first, eight := YMM(), YMM(), XMM(), constantBits(0x00080008).AsX()
	VPBROADCASTB(address(Param("a")), a)
	VPBROADCASTB(address(Param("b")), b)
	VPBROADCASTW(address(Param("first")), first)
	LEAQ(setBits(), table)
	loop("blocks", i, n, vector, func() {
		isA, isB, bits := YMM(), YMM(), GP32()
		VPCMPEQB(Mem{Base: text, Index: i, Scale: 1}, a, isA)
		VPCMPEQB(Mem{Base: text, Index: i, Scale: 1}, b, isB)
		VPOR(isA, isB, isB)
		VPMOVMSKB(isB, bits)
		for range vector / 8 {
			some, positions := GP64(), XMM()
			MOVBQZX(bits.As8(), some)
			SHRL(U8(8), bits)
			VPMOVZXBW(Mem{Base: table, Index: some, Scale: 8}, positions)
			VPADDW(first, positions, positions)
			VMOVUPS(positions, Mem{Base: dst, Index: found, Scale: 2})
			POPCNTQ(some, some)
			ADDQ(some, found)
			VPADDW(eight, first, first)
		}
	})
	Store(found, ReturnIndex(0))
}

// rightAligning declares, for each size modulo 16, the VPSHUFB pattern that moves that
// many bytes to the end of sixteen, and puts zeros before them.
func rightAligning() Mem {
	table := GLOBL("rightAligning", RODATA|NOPTR)
	for size := range 16 {
		for half := range 2 {
			var pattern uint64
			for position := range 8 { // a negative one stands for a zero
				pattern |= uint64(uint8(8*half+position-(16-size)%16)) << (8 * position)
			}
			DATA(16*size+8*half, U64(pattern))
		}
	}
	return table
}

// readWholes reads four spans at once. It joins digits into pairs, pairs into fours,
// fours into eights, and those into one number.
func readWholes() {
	function("readWholes", "(dst []int64, text []byte, spans []Span)")
	dst, text, spans, n, i, table := base("dst"), base("text"), base("spans"), length("spans"), zero(), GP64()
	nothing, minusOne := zeros(1)[0], constantBits(1<<32-1)
	LEAQ(rightAligning(), table)
	// load returns two spans, one in each half: their first digits, and all of them aligned.
	load := func(first int) (raw, aligned reg.VecVirtual) {
		raw, aligned = YMM(), YMM()
		for half := range 2 {
			span, from, size := Mem{Base: spans, Index: i, Scale: 8, Disp: 8 * (first + 2*half)}, GP64(), GP64()
			MOVL(span, from.As32())
			MOVL(span.Offset(4), size.As32())
			SUBL(from.As32(), size.As32())
			SHLL(U8(4), size.As32())
			MOVBQZX(size.As8(), size)
			if digits, pattern := (Mem{Base: text, Index: from, Scale: 1}), (Mem{Base: table, Index: size, Scale: 1}); half == 0 {
				VBROADCASTI128(digits, raw)
				VBROADCASTI128(pattern, aligned)
			} else {
				VINSERTI128(U8(1), digits, raw, raw)
				VINSERTI128(U8(1), pattern, aligned, aligned)
			}
		}
		VPSUBB(inMemory(0x30303030), raw, raw)
		VPSHUFB(aligned, raw, aligned)
		return raw, aligned
	}
	loop("spans", i, n, 4, func() {
		rawEven, even := load(0)
		rawOdd, odd := load(1)
		// A span's 64 bits of wrong are 0 only if it is a number in its usual spelling.
		wrong, other, later := YMM(), YMM(), YMM()
		VPSUBUSB(inMemory(0x09090909), even, wrong)
		VPSUBUSB(inMemory(0x09090909), odd, other)
		VPACKSSDW(other, wrong, wrong)
		VMOVUPS(Mem{Base: spans, Index: i, Scale: 8}, later)
		VPSLLQ(U8(32), later, other)
		VPSUBD(other, later, later)
		VPSRLQ(U8(32), later, later)
		VPADDQ(minusOne, later, later) // the digits after the first
		VPSRLQ(U8(4), later, other)
		VPOR(other, wrong, wrong)
		VPUNPCKLQDQ(rawOdd, rawEven, other)
		VPSLLQ(U8(56), other, other)
		VPCMPEQQ(nothing, other, other)
		VPAND(later, other, other)
		VPOR(other, wrong, wrong)

		for _, digits := range []reg.VecVirtual{even, odd} {
			VPMADDUBSW(inMemory(0x010a010a), digits, digits)
			VPMADDWD(inMemory(1<<16|100), digits, digits)
		}
		VPACKUSDW(odd, even, even)
		VPMADDWD(inMemory(1<<16|10_000), even, even)
		VPSRLQ(U8(32), even, odd)
		VPMULUDQ(inMemory(100_000_000), even, even)
		VPADDQ(odd, even, even)

		VPCMPEQQ(nothing, wrong, wrong)
		VPXOR(minusOne, wrong, wrong)
		VPOR(wrong, even, even)
		VMOVUPS(even, Mem{Base: dst, Index: i, Scale: 8})
	})
}
