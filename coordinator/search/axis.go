package search

import (
	"math"
	"slices"
	"strconv"

	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/science/param"
)

// axis is a parameter that a search varies. Each of its values has a position
// from 0 to 1, except the 0 that turns it off.
type axis struct {
	name  string
	whole bool // its numbers are
	param.Range
}

const off = "0"

func (a axis) isOff(text string) bool { return a.Zero && text == off }

func (a axis) has(text string) bool {
	x, _ := strconv.ParseFloat(text, 64)
	return slices.Contains(a.Choices, text) || a.isOff(text) || a.Choices == nil && a.Min <= x && x <= a.Max
}

// at returns the value at a position, with few digits.
func (a axis) at(position float64) string {
	position = max(0, min(position, 1))
	if a.Choices != nil {
		return a.Choices[int(math.Round(position*float64(len(a.Choices)-1)))]
	}
	x, precision := a.Min+float64(position*(a.Max-a.Min)), (a.Max-a.Min)/20
	if a.Log {
		x = a.Min * portable.Pow(a.Max/a.Min, position)
		precision = min(precision, x/10)
	}
	// The last digit is the first that precision has.
	exponent := int(math.Floor(portable.Log(precision) / math.Ln10))
	if a.whole {
		exponent = max(0, exponent)
	}
	digits := math.Round(x / math.Pow10(exponent))
	x, _ = strconv.ParseFloat(strconv.FormatFloat(digits, 'f', 0, 64)+"e"+strconv.Itoa(exponent), 64)
	return param.Decimal(max(a.Min, min(x, a.Max)))
}

// position is the inverse of at. A value that has none is in the middle.
func (a axis) position(text string) float64 {
	x, err := strconv.ParseFloat(text, 64)
	switch at := slices.Index(a.Choices, text); {
	case at >= 0:
		return float64(at) / float64(len(a.Choices)-1)
	case a.Choices != nil, a.isOff(text), err != nil:
		return 0.5
	case a.Log:
		return portable.Log(max(a.Min, min(x, a.Max))/a.Min) / portable.Log(a.Max/a.Min)
	}
	return (max(a.Min, min(x, a.Max)) - a.Min) / (a.Max - a.Min)
}

// coordinates places a value in a plane, where off lies beside the others.
func (a axis) coordinates(text string) [2]float64 {
	if a.isOff(text) {
		return [2]float64{0.5, 0.5}
	}
	return [2]float64{a.position(text), 0}
}

// step returns a value well above another or, near the top, well below it.
func (a axis) step(text string) string {
	size, from := 0.2, a.position(text)
	if a.Choices != nil {
		size = max(size, 1/float64(len(a.Choices)-1))
	}
	if from+float64(size/2) > 1 {
		size = -size
	}
	return a.at(from + size)
}

// near returns a random value at about that distance from another.
func (a axis) near(text string, distance float64, random *rng.Stream) string {
	if a.Zero && random.Float64() < distance/3 {
		return off
	}
	if a.Choices != nil {
		distance = max(distance, 0.7/float64(len(a.Choices)-1))
	}
	if a.isOff(text) || distance >= anywhere {
		return a.at(random.Float64())
	}
	return a.at(a.position(text) + float64(distance*random.Normal()))
}

// anywhere is the distance at which a draw is uniform.
const anywhere = 0.75
