package portable

import (
	"math"
	"slices"
)

// A float32 is m·2^e. A Power has m^y at this many even steps of m, and draws
// straight lines between them, which is within 5e-7 for y up to 8.
const (
	mantissaBits = 23
	stepBits     = 12
	restBits     = mantissaBits - stepBits
)

// Power raises many numbers to one power, some thirty times as fast as [Pow].
// It is read-only, and safe to share.
type Power struct {
	byExponent [256]float64
	byMantissa [1<<stepBits + 1]float32
}

// NewPower returns the tables for x^y, for y from 0 to 8.
func NewPower(y float64) *Power {
	p := new(Power)
	for e := range p.byExponent {
		p.byExponent[e] = Exp2(float64(y * float64(e-127)))
	}
	for step := range p.byMantissa {
		p.byMantissa[step] = float32(Pow(1+float64(float64(step)/(1<<stepBits)), y))
	}
	return p
}

// Append appends the power of each of x, which are positive and normal.
func (p *Power) Append(dst, x []float32) []float32 {
	dst = slices.Grow(dst, len(x))
	room := dst[len(dst):][:len(x)]
	for n, value := range x {
		bits := math.Float32bits(value)
		step := bits >> restBits % (1 << stepBits)
		low, high, along := p.byMantissa[step], p.byMantissa[step+1], float32(bits%(1<<restBits))/(1<<restBits)
		room[n] = float32(p.byExponent[uint8(bits>>mantissaBits)] * float64(low+float32(along*(high-low))))
	}
	return dst[:len(dst)+len(x)]
}
