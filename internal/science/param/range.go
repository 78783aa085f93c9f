package param

// Range is where a search looks for a parameter's best value. It should hold the
// best value for any data set, and little else.
type Range struct {
	// Min and Max bound an Int or a Float, both included.
	Min float64 `json:"min,omitempty"`
	Max float64 `json:"max,omitempty"`
	// Log spreads the trials evenly over the value's logarithm. Min must be above 0.
	Log bool `json:"log,omitempty"`
	// Zero also tries 0, for a parameter that 0 turns off.
	Zero bool `json:"zero,omitempty"`
	// Choices, in canonical text, are tried in place of Min to Max. Numbers ascend.
	Choices []string `json:"choices,omitempty"`
}

// Between returns the range from least to most.
func Between(least, most float64) *Range { return &Range{Min: least, Max: most} }

// LogBetween returns the range from least to most, on a logarithmic scale.
func LogBetween(least, most float64) *Range { return &Range{Min: least, Max: most, Log: true} }

// OneOf returns the range of just these values.
func OneOf(choices ...string) *Range { return &Range{Choices: choices} }

// OrZero returns the range with 0 added.
func (r Range) OrZero() *Range {
	r.Zero = true
	return &r
}

// Space is a model to search, with the ranges that replace its parameters' own.
// A fixed value is a range of one choice.
type Space struct {
	Name   string           `json:"name"`
	Ranges map[string]Range `json:"ranges,omitempty"`
}
