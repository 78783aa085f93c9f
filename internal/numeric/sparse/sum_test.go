package sparse

import "testing"

func TestTakeKeepsSignedSumsAndClears(t *testing.T) {
	for _, guess := range []int{0, 1000} { // noted, and scanned
		s := NewSum(100)
		s.Begin(guess)
		s.AddEach([]uint32{3, 40, 99, 3, 7}, []float32{1, -2, -1, -4, 5})
		s.Add([]uint32{7}, -5)
		places, sums := s.Take()
		if len(places) != 3 || [3]uint32(places) != [3]uint32{3, 40, 99} || [3]float32(sums) != [3]float32{-3, -2, -1} {
			t.Errorf("got %v at %v", sums, places)
		}
		s.Begin(1000)
		if places, _ := s.Take(); len(places) > 0 {
			t.Errorf("%v were left", places)
		}
	}
}
