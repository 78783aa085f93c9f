package vec

//go:generate go run ./gen

var drain = drainGo

// Drain returns the positions of the values of x that are not zero, ascending,
// and those values, and clears x. It uses the memory of places and values, which
// must be as long as x.
func Drain(places []uint32, values, x []float32) ([]uint32, []float32) {
	n := len(x) &^ (LaneCount - 1)
	found := drain(places[:n], values[:n], x[:n], 0)
	found += drainGo(places[found:], values[found:], x[n:], uint32(n))
	return places[:found], values[:found]
}

func drainGo(places []uint32, values, x []float32, first uint32) (found int) {
	for i, value := range x {
		if value != 0 {
			places[found], values[found] = first+uint32(i), value
			found++
		}
	}
	clear(x)
	return found
}
