package compare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/parquet-go/parquet-go"

	"github.com/meander/meander/formats/seal"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

// figures is a row of metrics.parquet, without its nulls.
type figures struct {
	Key
	dataset string
	values  map[string]float64
}

var errPartial = errors.New("it is partial")

// Results is what a comparison needs of a run. It needs none of the shards.
type Results struct {
	Run       *shard.Run
	rows      []figures
	selection *reducer.Selection
}

// Read reads a run's report.
func Read(ctx context.Context, run *shard.Run) (*Results, error) {
	rows, err := readMetrics(ctx, run)
	if err != nil {
		return nil, err
	}
	selection, err := reducer.ReadSelection(ctx, run)
	return &Results{run, rows, selection}, err
}

func readMetrics(ctx context.Context, run *shard.Run) ([]figures, error) {
	key := run.Key(report.MetricsParquet)
	data, err := run.Store.Get(ctx, key)
	var rows []figures
	if err == nil {
		rows, err = parseMetrics(data)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errPartial):
		return nil, fault.Damagedf("run %s has no complete report to compare; meander rerun finishes it", run.Name)
	case errors.Is(err, fault.ErrDamaged), errors.Is(err, fault.ErrInput):
		return nil, fmt.Errorf("%s: %w; meander report writes it again", run.Store.Where(key), err)
	}
	return rows, err
}

func parseMetrics(data []byte) ([]figures, error) {
	if _, err := seal.Verify(data); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fault.Damagedf("%w", err)
	}
	if version, _ := file.Lookup(report.MetricsVersionKey); version != report.MetricsVersion {
		return nil, fault.Inputf("its format is version %q, and this meander reads version %s", version, report.MetricsVersion)
	}
	if file.Root().Column(report.PartialColumn) != nil {
		return nil, errPartial
	}
	stored := make([]parquet.Row, file.NumRows())
	reader := parquet.NewGenericReader[any](file)
	defer reader.Close()
	var rows []figures
	for {
		n, err := reader.ReadRows(stored)
		rows = append(rows, convert(file.Root().Columns(), stored[:n])...)
		if errors.Is(err, io.EOF) || n == 0 && err == nil {
			return rows, nil
		} else if err != nil {
			return nil, fault.Damagedf("%w", err)
		}
	}
}

func convert(columns []*parquet.Column, stored []parquet.Row) []figures {
	rows := make([]figures, len(stored))
	for n := range rows {
		rows[n].values = map[string]float64{}
	}
	for c, column := range columns {
		name := column.Name()
		isMetric := metric.Index(name) >= 0
		for n := range rows {
			switch row, value := &rows[n], stored[n][c]; {
			case isMetric && !value.IsNull():
				row.values[name] = value.Double()
			case name == "cell":
				row.Cell = value.String()
			case name == "dataset":
				row.dataset = value.String()
			case name == "split":
				row.Split = value.String()
			case name == "group":
				row.Group = value.String()
			case name == "k":
				row.K = int(value.Int64())
			}
		}
	}
	return rows
}
