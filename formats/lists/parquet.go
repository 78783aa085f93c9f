package lists

import (
	"io"

	"github.com/meander/meander/formats/columnar"
	"github.com/meander/meander/internal/base/array"
)

// groupRows bounds a row group, and with it the writer's memory.
const groupRows = 1 << 19

type parquetWriter struct {
	file    *columnar.Writer
	columns columnar.RowGroup
	rows    int
}

func newParquet(to io.Writer, userIDs, itemIDs array.Strings) Writer {
	fields := []columnar.Field{
		{Name: "user", Lookup: userIDs.At, Compress: true},
		{Name: "rank", Kind: columnar.Int32, Compress: true},
		{Name: "item", Lookup: itemIDs.At},
		{Name: "score", Kind: columnar.Float32},
	}
	return &parquetWriter{file: columnar.NewWriter(to, fields, nil), columns: columnar.NewRowGroup(fields)}
}

func (w *parquetWriter) Add(user uint32, items []uint32, scores []float32) error {
	w.columns[0].RepeatKey(user, len(items))
	for n := range items {
		w.columns[1].AddInt(n + 1)
	}
	w.columns[2].AddKeys(items)
	w.columns[3].AddFloat32s(scores)
	if w.rows += len(items); w.rows < groupRows {
		return nil
	}
	return w.flush()
}

func (w *parquetWriter) flush() error {
	rows := w.rows
	w.rows = 0
	return w.file.Write(w.columns, rows)
}

func (w *parquetWriter) Close() error {
	if err := w.flush(); err != nil {
		return err
	}
	return w.file.Close()
}
