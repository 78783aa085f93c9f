package vec

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestFMARoundsOnce(t *testing.T) {
	random, doubleRounded := rand.New(rand.NewPCG(1, 0)), 0
	for range 20_000 {
		// The product of two odd numbers of 13 and 12 bits is often a tie, which a tiny z decides.
		scale := []int{0, 40, -150 - random.IntN(4)}[random.IntN(3)]
		x := float32(math.Ldexp(float64(random.IntN(1<<14)-1<<13), scale/2))
		y := float32(math.Ldexp(float64(random.IntN(1<<12)), scale-scale/2))
		z := float32(math.Ldexp(random.NormFloat64(), scale+30-random.IntN(100)))
		exact := new(big.Float).SetPrec(1000).SetFloat64(float64(x) * float64(y))
		want, _ := exact.Add(exact, big.NewFloat(float64(z))).Float32()
		if FMA(x, y, z) != want || emulatedFMA(x, y, z) != want {
			t.Fatalf("%g·%g + %g gives %g and %g, want %g", x, y, z, FMA(x, y, z), emulatedFMA(x, y, z), want)
		}
		if float32(math.FMA(float64(x), float64(y), float64(z))) != want {
			doubleRounded++
		}
	}
	if doubleRounded == 0 {
		t.Error("no case shows the effect of rounding twice")
	}
}
