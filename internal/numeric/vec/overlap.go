package vec

//go:generate go run ./gen

// SetCount is how many sets [Overlap] compares a row with.
const SetCount = 32 * LaneCount

// Members has a bit for each of [SetCount] sets, which says whether an element is in it.
type Members [LaneCount]uint32

// Add puts the element in a set.
func (m *Members) Add(set int) { m[set%LaneCount] |= 1 << (set / LaneCount) }

var overlap = overlapGo

// Overlap counts how many elements of a row, which is not empty, are in each of
// the first sets, whose number is a multiple of [LaneCount]. Element e's
// memberships are members[slot[e]]. The count for set n goes to lane n%LaneCount
// of dst[n/LaneCount·step].
func Overlap(dst []Lanes, step, sets int, members []Members, slot, row []uint32) {
	// The twins count in eight bits, and take elements eight at a time.
	const most = 248
	groups := sets / LaneCount
	dst = dst[:(groups-1)*step+1]
	for from := 0; from < len(row); from += most {
		overlap(dst, step, groups, members, slot, row[from:min(from+most, len(row))], float32(min(from, 1)))
	}
}

// overlapGo adds the counts to dst times kept, which is 0 or 1.
func overlapGo(dst []Lanes, step, groups int, members []Members, slot, row []uint32, kept float32) {
	const ones = 0x0101010101010101
	for lane := 0; lane < LaneCount; lane += 2 {
		var counts [8]uint64 // a byte for each bit of two lanes
		for _, element := range row {
			m := &members[slot[element]]
			bits := uint64(m[lane]) | uint64(m[lane+1])<<32
			for k := range counts {
				counts[k] += bits >> k & ones
			}
		}
		for group := range groups {
			sums, bytes := &dst[group*step], counts[group%8]>>(group&^7)
			sums[lane] = float32(sums[lane]*kept) + float32(uint8(bytes))
			sums[lane+1] = float32(sums[lane+1]*kept) + float32(uint8(bytes>>32))
		}
	}
}
