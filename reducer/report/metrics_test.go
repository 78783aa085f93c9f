package report

import (
	"bytes"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// It changes the registry, so it is not parallel.
func TestAParameterOfTwoTypesWidensItsColumn(t *testing.T) {
	models := registry.Models
	t.Cleanup(func() { registry.Models = models })
	registry.Models = []*model.Definition{
		{Name: "a", Params: []param.Spec{{Name: "size", Kind: param.Int}, {Name: "mode", Kind: param.Bool}}},
		{Name: "b", Params: []param.Spec{{Name: "size", Kind: param.Float}, {Name: "mode", Kind: param.Choice}}},
	}
	run := &shard.Run{Manifest: &shard.Manifest{Cells: []sweep.Cell{
		{Model: param.Setting{Name: "a", Values: param.Values{"size": "3", "mode": "true"}}},
		{Model: param.Setting{Name: "b", Values: param.Values{"size": "0.5", "mode": "fast"}}},
	}}}
	figures := make([]float64, len(metric.All))
	var file bytes.Buffer
	if err := newView(run, &reducer.Tables{Rows: []reducer.Row{{Cell: 0, Values: figures}, {Cell: 1, Values: figures}}}).writeParquet(&file); err != nil {
		t.Fatal(err)
	}
	type row struct {
		Size float64 `parquet:"size,optional"`
		Mode string  `parquet:"mode,optional"`
	}
	got, err := parquet.Read[row](bytes.NewReader(file.Bytes()), int64(file.Len()))
	if diff := cmp.Diff([]row{{3, "true"}, {0.5, "fast"}}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestSeedsAreKnownByTheirName(t *testing.T) {
	specs := slices.Concat(segment.Params, diversify.Params)
	for _, def := range registry.Models {
		specs = append(specs, def.Params...)
	}
	for _, spec := range specs {
		if (spec.Kind == param.Seed) != (spec.Name == param.SeedName) {
			t.Errorf("parameter %s has kind %d", spec.Name, spec.Kind)
		}
	}
}
