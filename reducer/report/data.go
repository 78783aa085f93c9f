package report

import (
	"context"
	"io"
	"slices"

	"github.com/meander/meander/formats/columnar"
	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// groupRows is about the most rows in a row group. It bounds the writer's memory.
const groupRows = 1 << 18

// dataFile is a file of the report that comes from a stage's snapshots alone.
type dataFile struct {
	key   string
	write func(context.Context, *stage.Stage, io.Writer) error
}

// WriteData stores each graph's training and held-out edges, and its users'
// groups. It needs no shard, and leaves alone the files that are there already.
func WriteData(ctx context.Context, run *shard.Run, threads int) error {
	entries, err := run.Store.List(ctx, run.Key("report"))
	if err != nil {
		return err
	}
	stored := map[string]bool{}
	for _, entry := range entries {
		stored[entry.Key] = true
	}
	for index := range run.Stages {
		files := slices.DeleteFunc(dataFiles(run, index), func(f dataFile) bool { return stored[f.key] })
		if len(files) > 0 {
			if err := writeStage(ctx, run, index, files, threads); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeStage(ctx context.Context, run *shard.Run, index int, files []dataFile, threads int) error {
	s, err := stage.Open(ctx, run, index)
	if err != nil {
		return err
	}
	defer s.Close()
	return parallel.Ranges(ctx, threads, len(files), 1, func(_, n, _ int) error {
		return run.Store.Put(ctx, files[n].key, func(to io.Writer) error { return files[n].write(ctx, s, to) })
	})
}

func dataFiles(run *shard.Run, index int) []dataFile {
	planned := run.Stages[index]
	key := func(folder, part string) string { return run.Key("report", folder, planned.ID+"."+part+".parquet") }
	files := []dataFile{{key("edges", "train"), func(ctx context.Context, s *stage.Stage, to io.Writer) error {
		return writeEdges(ctx, to, s, false)
	}}}
	if planned.Split != shard.Unsplit {
		files = append(files, dataFile{key("edges", planned.Split), func(ctx context.Context, s *stage.Stage, to io.Writer) error {
			return writeEdges(ctx, to, s, true)
		}})
	}
	firstCell := firstCells(run.Cells)
	for id := range planned.Segmentations {
		files = append(files, dataFile{key("groups", id), func(ctx context.Context, s *stage.Stage, to io.Writer) error {
			return writeGroups(ctx, to, s, firstCell[id])
		}})
	}
	return files
}

// writeGroups writes a row for each user under a cell's segmentation.
func writeGroups(ctx context.Context, to io.Writer, s *stage.Stage, cell int) error {
	assignment, err := s.Groups(ctx, cell)
	if err != nil {
		return err
	}
	planned := s.Run.Stages[s.Index]
	constant := func(name, text string) columnar.Field {
		return columnar.Field{Name: name, Lookup: func(uint32) []byte { return []byte(text) }}
	}
	fields := []columnar.Field{
		constant("dataset", s.Run.Datasets[planned.Dataset].Name),
		{Name: "fold", Kind: columnar.Int64, Compress: true},
		constant("split", planned.Split),
		constant("segment", s.Run.Cells[cell].Segment.String()),
		{Name: "user", Compress: true},
		{Name: "group", Lookup: func(n uint32) []byte { return []byte(result.Groups[n]) }},
		{Name: "tendency", Kind: columnar.Float64, Shape: columnar.Optional},
	}
	file, group := columnar.NewWriter(to, fields, nil), columnar.NewRowGroup(fields)
	dataset, fold, split, setting, users, groups, tendency := group[0], group[1], group[2], group[3], group[4], group[5], group[6]
	for from := 0; from < len(assignment.Tendency); from += groupRows {
		rows := min(groupRows, len(assignment.Tendency)-from)
		for _, column := range []*columnar.Column{dataset, split, setting} {
			column.RepeatKey(0, rows)
		}
		for user := uint32(from); user < uint32(from+rows); user++ {
			fold.AddInt(planned.Fold)
			users.AddBytes(s.UserID(user))
			groups.RepeatKey(uint32(slices.Index(result.Groups[:], assignment.Group(user))), 1)
		}
		tendency.AddFloat64s(assignment.Tendency[from:][:rows]...)
		if err := file.Write(group, rows); err != nil {
			return err
		}
	}
	return file.Close()
}
