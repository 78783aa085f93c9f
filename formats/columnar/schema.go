// Package columnar writes Parquet files a column at a time.
//
// It exists because our texts are already numbered: a graph's nodes are keys
// into its ids. A general Parquet writer would box each value and hash each id
// again to build its dictionaries; here a key indexes an array. The encodings
// and the Thrift structures are parquet-go's.
//
//	PAR1  row group …  footer, sealed  footer's length  PAR1
//	row group:  for each column, [dictionary page]  data page
//	data page:  header  [repetition levels]  [definition levels]  values
//
// Only what every reader knows is used: version 1 pages, plain and dictionary
// encodings, Snappy, and three-level lists.
package columnar

import (
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// Kind is the type of a column's values.
type Kind int

// The kinds of value.
const (
	Text Kind = iota // UTF-8
	Binary
	Bool
	Int32
	Int64
	Float32
	Float64
	Time // microseconds since 1970, UTC
)

var physical = [...]format.Type{
	Text: format.ByteArray, Binary: format.ByteArray, Bool: format.Boolean,
	Int32: format.Int32, Int64: format.Int64, Float32: format.Float, Float64: format.Double, Time: format.Int64,
}

// Shape says how many values a row has in a column.
type Shape int

// The shapes of column.
const (
	Required Shape = iota // one
	Optional              // one, or null
	List                  // any number
)

// Field describes a column.
type Field struct {
	Name  string
	Kind  Kind
	Shape Shape
	// Lookup, if set, makes a Text column that is filled with keys. Keys should
	// be dense: the column keeps four bytes for each up to the greatest.
	Lookup func(key uint32) []byte
	// Compress is for columns that repeat themselves, and is wasted on others.
	Compress bool
}

// path returns the names from the schema's root down to the field's values.
func (f Field) path() []string {
	if f.Shape == List {
		return []string{f.Name, "list", "element"}
	}
	return []string{f.Name}
}

// schema returns the fields' nodes, depth first.
func schema(fields []Field) []format.SchemaElement {
	one := thrift.New[int32](1)
	nodes := []format.SchemaElement{{Name: "meander", NumChildren: thrift.New(int32(len(fields)))}}
	for _, f := range fields {
		leaf := format.SchemaElement{
			Name: f.Name, Type: thrift.New(physical[f.Kind]), RepetitionType: thrift.New(format.Required),
		}
		if f.Kind == Text {
			leaf.ConvertedType = thrift.New(deprecated.UTF8)
			leaf.LogicalType = format.LogicalType{Value: &format.StringType{}}
		}
		if f.Kind == Time {
			leaf.ConvertedType = thrift.New(deprecated.TimestampMicros)
			leaf.LogicalType = format.LogicalType{Value: &format.TimestampType{IsAdjustedToUTC: true, Unit: format.TimeUnit{Value: &format.MicroSeconds{}}}}
		}
		switch f.Shape {
		case Required:
		case Optional:
			leaf.RepetitionType = thrift.New(format.Optional)
		case List:
			path := f.path()
			leaf.Name = path[2]
			nodes = append(nodes, format.SchemaElement{
				Name: path[0], RepetitionType: thrift.New(format.Required), NumChildren: one,
				ConvertedType: thrift.New(deprecated.List), LogicalType: format.LogicalType{Value: &format.ListType{}},
			}, format.SchemaElement{Name: path[1], RepetitionType: thrift.New(format.Repeated), NumChildren: one})
		}
		nodes = append(nodes, leaf)
	}
	return nodes
}
