package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/meander/meander/formats/columnar"
	"github.com/meander/meander/formats/lists"
	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/reducer"
)

const (
	// MetricsVersionKey holds [MetricsVersion] in metrics.parquet's footer.
	MetricsVersionKey = "meander.metrics.version"
	// MetricsVersion is the version of the table's layout. A new column does not change it.
	MetricsVersion = "1"
	// PartialColumn is the first column of a partial run's table, and is absent from others.
	PartialColumn = "partial"

	segmentPrefix   = "segment_"
	diversifyPrefix = "diversify_"
)

// keyColumn is a column of the metrics table that stands before the metrics.
type keyColumn struct {
	name string
	kind columnar.Kind
	// text returns a value in canonical text, or "" for null.
	text func(*sweep.Cell, *reducer.Row) string
}

var kinds = map[param.Kind]columnar.Kind{
	param.Int: columnar.Int64, param.Seed: columnar.Int64, param.Float: columnar.Float64, param.Bool: columnar.Bool,
	param.Choice: columnar.Text, param.Path: columnar.Text, param.Text: columnar.Text,
}

// columnKinds returns, for each name among specs, the narrowest kind of column
// that holds the values of every parameter of that name.
func columnKinds(specs []param.Spec) map[string]columnar.Kind {
	numeric := func(kind columnar.Kind) bool { return kind == columnar.Int64 || kind == columnar.Float64 }
	byName := map[string]columnar.Kind{}
	for _, spec := range specs {
		kind := kinds[spec.Kind]
		switch other, seen := byName[spec.Name]; {
		case !seen || other == kind:
		case numeric(other) && numeric(kind):
			kind = columnar.Float64
		default:
			kind = columnar.Text
		}
		byName[spec.Name] = kind
	}
	return byName
}

// keyColumns follows from the registries and not from the grid, so that a cell's
// row is the same in any sweep.
func (v *view) keyColumns() (columns []keyColumn) {
	type (
		cell = *sweep.Cell
		row  = *reducer.Row
	)
	add := func(name string, kind columnar.Kind, text func(cell, row) string) {
		columns = append(columns, keyColumn{name, kind, text})
	}
	if v.Partial != nil {
		add(PartialColumn, columnar.Bool, func(cell, row) string { return "true" })
	}
	add("cell", columnar.Text, func(c cell, _ row) string { return c.ID })
	add("dataset", columnar.Text, func(c cell, _ row) string { return c.Dataset })
	add("fold", columnar.Int64, func(c cell, _ row) string { return strconv.Itoa(c.Fold) })
	add("split", columnar.Text, func(_ cell, r row) string { return r.Split })
	add("model", columnar.Text, func(c cell, _ row) string { return c.Model.Name })
	add("group", columnar.Text, func(_ cell, r row) string { return r.Group })
	add("k", columnar.Int64, func(_ cell, r row) string { return strconv.Itoa(r.K) })
	columns = append(columns, modelColumns()...)
	add(segmentPrefix+"method", columnar.Text, func(c cell, _ row) string { return c.Segment.Name })
	columns = append(columns, paramColumns(segmentPrefix, segment.Params, func(c cell) param.Values { return c.Segment.Values })...)
	add(diversifyPrefix+"method", columnar.Text, func(c cell, _ row) string { return c.Diversify.Name })
	columns = append(columns, paramColumns(diversifyPrefix, diversify.Params, func(c cell) param.Values { return c.Diversify.Values })...)
	add("users", columnar.Int64, func(_ cell, r row) string { return strconv.Itoa(r.Users) })
	return columns
}

// modelColumns has a column for each parameter and part of any model.
func modelColumns() []keyColumn {
	var specs []param.Spec
	for _, def := range registry.Models {
		specs = append(specs, def.Params...)
	}
	columns := paramColumns("", specs, func(c *sweep.Cell) param.Values { return c.Model.Values })
	for _, part := range partNames() {
		columns = append(columns, keyColumn{part, columnar.Text, func(c *sweep.Cell, _ *reducer.Row) string { return spellPart(c.Model, part) }})
	}
	return columns
}

func paramColumns(prefix string, specs []param.Spec, of func(*sweep.Cell) param.Values) (columns []keyColumn) {
	left := columnKinds(specs)
	for _, spec := range specs {
		if kind, first := left[spec.Name]; first {
			columns = append(columns, keyColumn{prefix + spec.Name, kind, func(c *sweep.Cell, _ *reducer.Row) string { return of(c)[spec.Name] }})
			delete(left, spec.Name)
		}
	}
	return columns
}

// partNames returns every key under which a model can nest another.
func partNames() (names []string) {
	for _, def := range registry.Models {
		for _, part := range def.Parts {
			if !slices.Contains(names, part.Name) {
				names = append(names, part.Name)
			}
		}
	}
	return names
}

// spellPart writes out the model, or the list of models, under a key.
func spellPart(setting param.Setting, key string) string {
	var list []string
	setting = sweep.Identity(setting)
	for _, entry := range param.Entries(setting.Parts, key) {
		list = append(list, entry.String())
	}
	return cmp.Or(strings.Join(list, "; "), setting.Parts[key].String())
}

func (v *view) writeCSV(to io.Writer) error {
	columns, out := v.keyColumns(), csv.NewWriter(to)
	var record []string
	for _, column := range columns {
		record = append(record, column.name)
	}
	for _, def := range metric.All {
		record = append(record, def.Name)
	}
	_ = out.Write(record) // out keeps its first error
	for n := range v.Rows {
		row := &v.Rows[n]
		record = record[:0]
		for _, column := range columns {
			text := column.text(&v.run.Cells[row.Cell], row)
			if column.kind == columnar.Text {
				text = spreadsheetText(text)
			}
			record = append(record, text)
		}
		for _, value := range row.Values {
			record = append(record, exactText(value))
		}
		_ = out.Write(record)
	}
	out.Flush()
	return out.Error()
}

// exactText returns the shortest decimal that reads back as x, or "" for null.
func exactText(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// spreadsheetText puts an apostrophe before what a spreadsheet would run as a formula.
func spreadsheetText(text string) string {
	if lists.IsFormula(text) {
		return "'" + text
	}
	return text
}

func (v *view) writeParquet(to io.Writer) error {
	return writeFigures(to, v.keyColumns(), v.run.Cells, v.Rows)
}

// writeFigures writes a Parquet table of some key columns and every metric.
func writeFigures(to io.Writer, columns []keyColumn, cells []sweep.Cell, rows []reducer.Row) error {
	var fields []columnar.Field
	for _, column := range columns {
		fields = append(fields, columnar.Field{Name: column.name, Kind: column.kind, Shape: columnar.Optional, Compress: true})
	}
	for _, def := range metric.All {
		fields = append(fields, columnar.Field{Name: def.Name, Kind: columnar.Float64, Shape: columnar.Optional})
	}
	group := columnar.NewRowGroup(fields)
	for n := range rows {
		row := &rows[n]
		for c, column := range columns {
			if err := addText(group[c], column.text(&cells[row.Cell], row)); err != nil {
				return err
			}
		}
		for m, value := range row.Values {
			group[len(columns)+m].AddFloat64s(value)
		}
	}
	file := columnar.NewWriter(to, fields, map[string]string{MetricsVersionKey: MetricsVersion})
	if err := file.Write(group, len(rows)); err != nil {
		return err
	}
	return file.Close()
}

// addText adds a value that is given in canonical text.
func addText(column *columnar.Column, text string) error {
	switch {
	case text == "":
		column.AddNulls(1)
	case column.Kind == columnar.Bool:
		column.AddBool(text == "true")
	case column.Kind == columnar.Int64:
		value, err := strconv.Atoi(text)
		column.AddInt(value)
		return err
	case column.Kind == columnar.Float64:
		value, err := strconv.ParseFloat(text, 64)
		column.AddFloat64s(value)
		return err
	default:
		column.AddBytes([]byte(text))
	}
	return nil
}
