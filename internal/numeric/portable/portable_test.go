package portable

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/test/testenv"
)

func TestCloseToPackageMath(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		x, y := rapid.Float64Range(1e-12, 1e12).Draw(t, "x"), rapid.Float64Range(-8, 8).Draw(t, "y")
		for name, pair := range map[string][2]float64{
			"Log": {Log(x), math.Log(x)}, "Log2": {Log2(x), math.Log(x) / math.Ln2},
			"Exp": {Exp(y), math.Exp(y)}, "Pow": {Pow(x, y), math.Pow(x, y)},
		} {
			if !(math.Abs(pair[0]-pair[1]) <= 1e-13*math.Abs(pair[1])) {
				t.Fatalf("%s: got %g, want %g", name, pair[0], pair[1])
			}
		}
	})
}

func TestExactAtPowersOfTwo(t *testing.T) {
	for n := -1000; n <= 1000; n++ {
		if x := math.Ldexp(1, n); Log2(x) != float64(n) || Exp2(float64(n)) != x {
			t.Fatalf("inexact at 2^%d", n)
		}
	}
}

func TestPowerIsNearPow(t *testing.T) {
	var x []float32
	for value := float32(1e-4); value < 3; value *= 1.0007 {
		x = append(x, value)
	}
	for _, y := range []float64{0, 0.3, 1, 2, 3.7, 8} {
		for n, got := range NewPower(y).Append(nil, x) {
			if want := math.Pow(float64(x[n]), y); math.Abs(float64(got)/want-1) > 1e-6 {
				t.Fatalf("%g^%g: got %g, want %g", x[n], y, got, want)
			}
		}
	}
}

func TestCosPiIsNearCos(t *testing.T) {
	for x := -5.0; x < 5; x += 0.037 {
		if got, want := CosPi(x), math.Cos(math.Pi*x); math.Abs(got-want) > 1e-14 {
			t.Fatalf("cos %gπ: got %g, want %g", x, got, want)
		}
	}
}
