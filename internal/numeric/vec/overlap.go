package vec

//go:generate go run ./gen

// [Overlap] compares a row with up to SetCount sets, in groups of GroupSets.
const (
	GroupSets = 32
	SetCount  = 16 * GroupSets
)

// Members has a bit for each of [SetCount] sets, which says whether an element is in it.
type Members [GroupSets]uint16

// Add puts the element in a set.
func (m *Members) Add(set int) { m[set%GroupSets] |= 1 << (set / GroupSets) }

// Counts has a count for each set of a group.
type Counts [GroupSets]uint16

var overlap = overlapGo

// OverlapAhead is how many elements past its row [Overlap] reads, to ask for their memberships early.
const OverlapAhead = 16

// Overlap counts how many elements of a row, which is not empty, are in each set
// of the first groups. Element e's memberships are members[e]. The counts of
// group n go to dst[n·step], and wrap round at 2^16.
func Overlap(dst []Counts, step, groups int, members []Members, row []uint32) {
	// The loops count in eight bits, and the twins take elements eight at a time.
	const most = 248
	dst, _ = dst[:(groups-1)*step+1], row[:len(row)+OverlapAhead]
	for from, kept := 0, uint32(0); from < len(row); from, kept = from+most, ^uint32(0) {
		overlap(dst, step, groups, members, row[from:min(from+most, len(row))], kept)
	}
}

// overlapGo adds the counts to the bits of dst that are in kept: all or none.
func overlapGo(dst []Counts, step, groups int, members []Members, row []uint32, kept uint32) {
	const ones = 0x0101010101010101
	for first := 0; first < GroupSets; first += 4 {
		var counts [8]uint64 // a byte for each bit of four words
		for _, element := range row {
			m := members[element][first:][:4]
			bits := uint64(m[0]) | uint64(m[1])<<16 | uint64(m[2])<<32 | uint64(m[3])<<48
			for k := range counts {
				counts[k] += bits >> k & ones
			}
		}
		for group := range groups {
			sums, bytes := dst[group*step][first:][:4], counts[group%8]>>(group&8)
			for n := range sums {
				sums[n] = sums[n]&uint16(kept) + uint16(uint8(bytes>>(16*n)))
			}
		}
	}
}
