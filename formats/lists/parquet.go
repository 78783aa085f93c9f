package lists

import (
	"io"

	"github.com/meander/meander/formats/columnar"
)

// groupItems bounds a row group, and with it the writer's memory.
const groupItems = 1 << 19

type parquetWriter struct {
	file    *columnar.Writer
	columns columnar.RowGroup
	// rank is nil in a nested file, and source in one without sources.
	owner, rank, item, score, source *columnar.Column

	current      []byte // the owner of the list that is being added
	lists, items int    // in the row group
}

func newParquet(to io.Writer, o Options) Writer {
	w, shape := &parquetWriter{}, columnar.Required
	var fields []columnar.Field
	declare := func(field columnar.Field) *columnar.Column {
		fields, w.columns = append(fields, field), append(w.columns, &columnar.Column{Field: field})
		return w.columns[len(fields)-1]
	}
	owner, item, score, source := o.names()
	w.owner = declare(columnar.Field{Name: owner, Lookup: func(uint32) []byte { return w.current }, Compress: true})
	if o.Nested {
		shape = columnar.List
	} else {
		w.rank = declare(columnar.Field{Name: "rank", Kind: columnar.Int32, Compress: true})
	}
	w.item = declare(columnar.Field{Name: item, Shape: shape, Lookup: o.ItemIDs.At})
	w.score = declare(columnar.Field{Name: score, Shape: shape, Kind: columnar.Float32})
	if o.Sources {
		w.source = declare(columnar.Field{Name: source, Shape: shape, Lookup: func(n uint32) []byte { return []byte(sources[n]) }, Compress: true})
	}
	w.file = columnar.NewWriter(to, fields, o.Metadata)
	return w
}

func (w *parquetWriter) Add(list List) error {
	n := len(list.Items)
	w.current = list.Owner
	if w.rank == nil {
		w.owner.RepeatKey(uint32(w.lists), 1)
		for _, column := range w.columns[1:] {
			column.StartList(n)
		}
	} else {
		w.owner.RepeatKey(uint32(w.lists), n)
		for at := range n {
			w.rank.AddInt(at + 1)
		}
	}
	w.item.AddKeys(list.Items)
	w.score.AddFloat32s(list.Scores)
	if w.source != nil {
		w.source.RepeatKey(0, n-list.Filled)
		w.source.RepeatKey(1, list.Filled)
	}
	w.lists, w.items = w.lists+1, w.items+n
	if w.items < groupItems {
		return nil
	}
	return w.flush()
}

func (w *parquetWriter) flush() error {
	rows := w.items
	if w.rank == nil {
		rows = w.lists
	}
	w.lists, w.items = 0, 0
	return w.file.Write(w.columns, rows)
}

func (w *parquetWriter) Close() error {
	if err := w.flush(); err != nil {
		return err
	}
	return w.file.Close()
}
