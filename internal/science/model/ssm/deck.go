package ssm

import (
	"slices"

	"github.com/meander/meander/internal/numeric/rng"
)

// deck deals numbers in a random order, in rounds that have each of them about once.
type deck struct {
	stream rng.Stream
	cards  []uint32
	dealt  int
}

func newDeck(n int, stream rng.Stream) *deck {
	d := &deck{stream: stream, cards: make([]uint32, n)}
	for i := range d.cards {
		d.cards[i] = uint32(i)
	}
	return d
}

// deal returns n distinct numbers, which are valid until the next call.
func (d *deck) deal(n int) []uint32 {
	first := d.dealt
	if first+n > len(d.cards) { // the last few lead the next round
		slices.Reverse(d.cards)
		first, d.dealt = 0, len(d.cards)-d.dealt
	}
	for ; d.dealt < first+n; d.dealt++ {
		other := d.dealt + d.stream.Below(len(d.cards)-d.dealt)
		d.cards[d.dealt], d.cards[other] = d.cards[other], d.cards[d.dealt]
	}
	return d.cards[first:d.dealt]
}
