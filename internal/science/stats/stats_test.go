package stats

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// The expected values are from SciPy 1.18:
//
//	x = (numpy.arange(n) * 37 % 101) / 101 - 0.5 + shift
//	scipy.stats.ttest_1samp(x, 0), and its confidence_interval()
func TestAgainstSciPy(t *testing.T) {
	for _, test := range []struct {
		n                                 int
		shift, mean, deviation, margin, p float64
	}{
		{2, 0.3, -0.0168316831683, 0.25903911786, 2.32737413484, 0.941663636336},
		{3, 0.05, -0.0836633663366, 0.366336633663, 0.910030646879, 0.730633305636},
		{12, 0.1, 0.0315181518152, 0.317322367932, 0.201617013696, 0.737278728851},
		{400, 0.01, 0.00415841584158, 0.289436497801, 0.0284505555732, 0.773996850402},
		{400, 0.2, 0.194158415842, 0.289436497801, 0.0284505555732, 3.91426904751e-34},
		{1000000, 0.0005, -0.00445063366337, 0.288661240274, 0.000565766319453, 1.25291137576e-53},
	} {
		var s Sample
		for i := range test.n {
			s.Add(float64(i*37%101)/101-0.5+test.shift, math.NaN())
		}
		want := []float64{test.mean, test.deviation, test.margin, test.p}
		got := []float64{s.Mean(), s.Deviation(), Intervals{}.Margin(s), s.P()}
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-7, 0)); diff != "" {
			t.Errorf("n = %d: %s", test.n, diff)
		}
	}
}

func TestSamplesWithoutVariance(t *testing.T) {
	null := math.NaN()
	for name, test := range map[string]struct{ numbers, want []float64 }{
		"empty":    {nil, []float64{null, null, null}},
		"one":      {[]float64{2}, []float64{2, null, null}},
		"zeros":    {[]float64{0, 0, 0}, []float64{0, 0, 1}},
		"constant": {[]float64{1e9, 1e9, 1e9}, []float64{1e9, 0, 0}},
	} {
		var s Sample
		s.Add(test.numbers...)
		if diff := cmp.Diff(test.want, []float64{s.Mean(), Intervals{}.Margin(s), s.P()}, cmpopts.EquateNaNs()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestHolm(t *testing.T) {
	// Ascending, the factors are 5, 4, 3, 2 and 1; no value may fall below an earlier one, or pass 1.
	got, want := Holm([]float64{0.04, 0.01, 0.6, 0.011, 0.7}), []float64{0.12, 0.05, 1, 0.05, 1}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Error(diff)
	}
}
