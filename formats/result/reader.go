package result

import (
	"github.com/parquet-go/parquet-go"

	"github.com/meander/meander/formats/seal"
	"github.com/meander/meander/internal/base/fault"
)

// Reader reads a shard's file. It is safe for concurrent use.
type Reader struct {
	file    *parquet.File
	columns map[string]int
}

// Verify returns a fault.ErrDamaged unless data is a whole file with that label.
// It refuses a version that it does not know with a fault.ErrInput.
func Verify(data []byte, label string) error {
	_, err := Open(data, label)
	return err
}

// Open verifies data like [Verify], and returns a Reader that lives as long as data.
func Open(data []byte, label string) (*Reader, error) {
	return OpenMapped(data, label, func([]byte) {})
}

// OpenMapped is [Open] for a mapped file of any size. It passes data to evict
// each time that reading has moved on by a few megabytes.
func OpenMapped(data []byte, label string, evict func([]byte)) (*Reader, error) {
	source := &window{data: data, evict: evict}
	if _, err := seal.VerifyInPieces(data, source.moveTo); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(source, int64(len(data)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, fault.Damagedf("it is not a shard's file: %w", err)
	}
	if own, _ := file.Lookup(labelKey); own != label {
		return nil, fault.Damagedf("it belongs to another run or shard (%q, not %q)", own, label)
	}
	if version, _ := file.Lookup(versionKey); version != Version {
		return nil, fault.Inputf("the shard's format is version %q, and this meander reads version %s: use a newer one",
			version, Version)
	}
	r := &Reader{file: file, columns: map[string]int{}}
	for n, column := range file.Root().Columns() {
		r.columns[column.Name()] = n
	}
	return r, nil
}

// HasLists reports whether the file keeps the lists.
func (r *Reader) HasLists() bool {
	_, ok := r.columns[itemsColumn]
	return ok
}

// RowGroups returns the number of row groups. They are in user order.
func (r *Reader) RowGroups() int { return len(r.file.RowGroups()) }

// RowGroup reads the layout of row group n.
func (r *Reader) RowGroup(n int) (*RowGroup, error) {
	g := &RowGroup{reader: r, stored: r.file.RowGroups()[n]}
	err := g.readBinaries(layoutColumn, 1, func(values [][]byte) error {
		in := varints{rest: values[0]}
		g.Keys = make([]Key, in.count())
		for n := range g.Keys {
			g.Keys[n] = Key{Cell: int(in.next()), K: int(in.next())}
		}
		g.Users = in.list()
		for n := 1; n < len(g.Users); n++ {
			g.Users[n] += g.Users[n-1]
		}
		g.dictionaryAt = len(values[0]) - len(in.rest)
		if int64(g.Rows()) != g.stored.NumRows() {
			return errVarints
		}
		return in.err
	})
	return g, err
}

// Blocks reads row group n: the blocks of the cells that want accepts, or all
// if it is nil. They have lists if the file does, and else tallies, so that a
// [Writer] can write them again.
func (r *Reader) Blocks(n int, want func(cell int) bool) ([]Block, error) {
	g, err := r.RowGroup(n)
	if err != nil {
		return nil, err
	}
	return g.blocks(want)
}
