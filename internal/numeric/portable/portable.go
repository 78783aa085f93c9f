// Package portable computes logarithms and powers with the same bits on every
// processor, which package math does not promise.
//
// It uses only IEEE 754's basic operations. Every product is converted
// explicitly, because Go otherwise fuses it with a following sum on arm64. Code
// that touches a result follows the same rule.
package portable

import "math"

// Log returns the natural logarithm of a finite x > 0.
func Log(x float64) float64 {
	exponent, rest := splitLog(x)
	return float64(exponent*math.Ln2) + rest
}

// Log2 returns the binary logarithm of a finite x > 0, exactly for a power of two.
func Log2(x float64) float64 {
	exponent, rest := splitLog(x)
	return exponent + float64(rest*math.Log2E)
}

// splitLog returns e and ln m, where x = m·2^e and m is within √2 of 1.
func splitLog(x float64) (exponent, rest float64) {
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = float64(2*m), e-1
	}
	// ln m = 2·atanh(s), and |s| < 0.172, so twelve terms pass float64's precision.
	s := (m - 1) / (m + 1)
	square, sum := float64(s*s), 0.0
	for n := 23.0; n > 0; n -= 2 {
		sum = float64(sum*square) + 2/n
	}
	return float64(e), float64(s * sum)
}

// Exp2 returns 2^x, exactly for a whole x.
func Exp2(x float64) float64 {
	x = max(-1100, min(x, 1100)) // beyond these, the result is 0 or +Inf anyway
	whole := math.Round(x)
	// |r| < 0.347, so fourteen terms of e^r pass float64's precision.
	r, sum := float64((x-whole)*math.Ln2), 1.0
	for n := 14.0; n > 0; n-- {
		sum = 1 + float64(sum*(r/n))
	}
	return math.Ldexp(sum, int(whole))
}

// Exp returns e^x.
func Exp(x float64) float64 { return Exp2(float64(x * math.Log2E)) }

// Pow returns x^y for a finite x > 0.
func Pow(x, y float64) float64 { return Exp2(float64(y * Log2(x))) }

// CosPi returns cos(πx), exactly 0 halfway between whole numbers.
func CosPi(x float64) float64 {
	// It is sin r, where |r| ≤ π/2, so twelve terms pass float64's precision.
	r, sum := float64((math.Abs(math.Mod(math.Abs(x), 2)-1)-0.5)*math.Pi), 1.0
	for n := 24.0; n > 0; n -= 2 {
		sum = 1 - float64(sum*(r*r/(n*(n+1))))
	}
	return float64(r * sum)
}
