package dataset

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/array"
)

// While a file is read, an id goes by a code. A small whole number in its usual
// spelling is its own code, and costs one bit. Any other id is hashed to a shard,
// and its code is smallIDs plus its place there and the shard's number:
//
//	smallIDs + (place<<shardBits | shard)
const (
	smallIDs  = 1 << 24
	shardBits = 6
	shards    = 1 << shardBits
	// hashed stands for the code of an id that has yet to be looked up.
	hashed = smallIDs
)

var seed = maphash.MakeSeed()

// interner numbers the distinct ids of one kind, for several threads at once.
type interner struct {
	small  *[smallIDs / 64]atomic.Uint64 // a bit for each small number that is an id
	bound  atomic.Uint32                 // has every bit that one of those numbers has, so that none is larger
	shards [shards]shard

	// finish lists the ids: the small numbers in ascending order, then the others.
	ids       array.Strings
	positions []uint32       // of each small number
	starts    [shards]uint32 // the position of each shard's first id
	merged    []uint32       // if set, where each of those positions has moved
}

func newInterner() *interner { return &interner{small: new([smallIDs / 64]atomic.Uint64)} }

// shard is a hash table with linear probing, at most half full.
type shard struct {
	sync.Mutex
	ids   array.Strings
	slots []slot
}

type slot struct {
	hash  uint32
	place uint32 // from 1; 0 is empty
}

// queue is one thread's scratch space: a batch's rows to look up, by shard, so
// that each shard is locked once a batch.
type queue [shards][]lookup

type lookup struct {
	row, hash uint32
	loaded    uint64 // by warm
}

// intern notes the ids of a batch's column, and fills in the codes that are hashed.
// It passes over the rejected rows that also does not mark.
func (in *interner) intern(b *table.Batch, column int, codes []uint32, also *rowMarks, q *queue) {
	small := in.small
	for row, code := range codes {
		switch {
		case b.Rejected[row] && (also == nil || !also[row]):
		case code == hashed:
			hash := maphash.Bytes(seed, b.Text(column, row))
			q[hash%shards] = append(q[hash%shards], lookup{row: uint32(row), hash: uint32(hash >> 32)})
		case small[code/64].Load()>>(code%64)&1 == 0:
			small[code/64].Or(1 << (code % 64))
			in.bound.Or(code)
		}
	}
	for n, lookups := range q {
		if len(lookups) == 0 {
			continue
		}
		s := &in.shards[n]
		s.Lock()
		s.warm(lookups)
		for _, l := range lookups {
			codes[l.row] = smallIDs + (s.place(b.Text(column, int(l.row)), l.hash)<<shardBits | uint32(n))
		}
		s.Unlock()
		q[n] = lookups[:0]
	}
}

// warm brings into the cache what lookups will need. Each takes three loads that
// wait for one another. Made a step at a time, those of different lookups overlap.
func (s *shard) warm(lookups []lookup) {
	if len(s.slots) == 0 {
		return
	}
	for i := range lookups {
		lookups[i].loaded = uint64(s.slots[lookups[i].hash&uint32(len(s.slots)-1)].place)
	}
	for i := range lookups {
		lookups[i].loaded = s.ids.End[max(1, lookups[i].loaded)-1]
	}
	for i, l := range lookups {
		const usualLength = 24 // an id often lies across two cache lines
		lookups[i].loaded = uint64(s.ids.Bytes[l.loaded-1] + s.ids.Bytes[l.loaded-min(l.loaded, usualLength)])
	}
}

// place returns where an id is among the shard's, and adds it if it is new.
func (s *shard) place(id []byte, hash uint32) uint32 {
	if 2*s.ids.Len() >= len(s.slots) {
		s.grow()
	}
	for mask, at := uint32(len(s.slots)-1), hash; ; at++ {
		switch found := &s.slots[at&mask]; {
		case found.place == 0:
			s.ids.Append(id)
			*found = slot{hash, uint32(s.ids.Len())}
			return found.place - 1
		case found.hash == hash && bytes.Equal(s.ids.At(found.place-1), id):
			return found.place - 1
		}
	}
}

// number places several ids.
func (s *shard) number(ids array.Strings) []uint32 {
	places := count(ids.Len())
	for _, i := range places {
		places[i] = s.place(ids.At(i), uint32(maphash.Bytes(seed, ids.At(i))))
	}
	return places
}

func (s *shard) grow() {
	old := s.slots
	s.slots = make([]slot, max(16, 2*len(old)))
	mask := uint32(len(s.slots) - 1)
	for _, moved := range old {
		if moved.place == 0 {
			continue
		}
		at := moved.hash
		for s.slots[at&mask].place != 0 {
			at++
		}
		s.slots[at&mask] = moved
	}
}

// finish lists the ids. No thread may intern any more.
func (in *interner) finish() {
	words := int(in.bound.Load())/64 + 1
	in.positions = make([]uint32, 64*words)
	var spelled []byte
	for i := range words {
		for word := in.small[i].Load(); word != 0; word &= word - 1 {
			number := 64*i + bits.TrailingZeros64(word)
			spelled = strconv.AppendInt(spelled[:0], int64(number), 10)
			in.positions[number] = uint32(in.ids.Len())
			in.ids.Append(spelled)
		}
	}
	for i := range in.shards {
		s := &in.shards[i]
		in.starts[i] = uint32(in.ids.Len())
		for place := range uint32(s.ids.Len()) {
			in.ids.Append(s.ids.At(place))
		}
		s.ids, s.slots = array.Strings{}, nil
	}
}

// tidy makes one id of those that [tidy] spells alike, and returns its notices.
func (in *interner) tidy(name string) []string {
	tidied, notices := tidy(in.ids, name)
	if !bytes.Equal(tidied.Bytes, in.ids.Bytes) {
		var distinct shard
		in.merged = distinct.number(tidied)
		in.ids = distinct.ids
	}
	return notices
}

// renumber replaces codes by positions.
func (in *interner) renumber(codes []uint32) {
	positions := in.positions
	for i, code := range codes {
		if int(code) < len(positions) {
			codes[i] = positions[code]
		} else {
			codes[i] = in.starts[code%shards] + (code-smallIDs)>>shardBits
		}
	}
	for i := 0; in.merged != nil && i < len(codes); i++ {
		codes[i] = in.merged[codes[i]]
	}
}
