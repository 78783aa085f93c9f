package vec

import "golang.org/x/sys/cpu"

// GODEBUG=cpu.avx2=off keeps the plain Go forms.
func init() {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return
	}
	scale, foldMax, atLeast, outrank = scaleAVX2, foldMaxAVX2, atLeastAVX2, outrankAVX2
	fill, draw, step = fillAVX2, drawAVX2, stepAVX2
	gather, gatherNarrow = gatherAVX2, gatherNarrowAVX2
	addAt, addEachAt, countAt = addAtAVX2, addEachAtAVX2, countAtAVX2
	affine, addScaled, multiply = affineAVX2, addScaledAVX2, multiplyAVX2
	reciprocal, gap, jaccard = reciprocalAVX2, gapAVX2, jaccardAVX2
	sumRows = sumRowsAVX2
	margin, descend, combine = marginAVX2, descendAVX2, combineAVX2
	subtractProduct = subtractProductAVX2
}
