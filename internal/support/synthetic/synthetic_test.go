package synthetic

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/test/testenv"
)

func newWorld(t rapid.TB, shape Shape) *World {
	t.Helper()
	w, err := New(shape)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestEveryShapeIsMetExactly(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		shape := Shape{Users: rapid.IntRange(1, 40).Draw(t, "users"), Items: rapid.IntRange(2, 500).Draw(t, "items")}
		shape.Interactions = rapid.IntRange(shape.Users, shape.Users*(shape.Items/2)).Draw(t, "interactions")
		rows := newWorld(t, shape).Rows()
		if rows.Len() != shape.Users || len(rows.Edge) != shape.Interactions {
			t.Fatalf("got %d users and %d interactions", rows.Len(), len(rows.Edge))
		}
		for user := range uint32(shape.Users) {
			row := rows.Row(user)
			if len(row) == 0 || len(slices.Compact(slices.Clone(row))) != len(row) || int(slices.Max(row)) >= shape.Items {
				t.Fatalf("user %d has %v", user, row)
			}
		}
	})
}

func TestDegreesAndPopularityHaveLongTails(t *testing.T) {
	rows := newWorld(t, Shape{Users: 4000, Items: 20_000, Interactions: 600_000, Seed: 1}).Rows()
	columns, _ := rows.Transpose(20_000, nil)
	for name, start := range map[string][]uint32{"users": rows.Start, "items": columns.Start} {
		degrees := make([]uint32, len(start)-1)
		for i := range degrees {
			degrees[i] = start[i+1] - start[i]
		}
		slices.Sort(degrees)
		if median, top := degrees[len(degrees)/2], slices.Max(degrees); top < 20*median {
			t.Errorf("%s: the top degree is %d and the median %d", name, top, median)
		}
	}
}

func TestUsersLeanToTheirTastes(t *testing.T) {
	w := newWorld(t, Shape{Users: 500, Items: 2000, Interactions: 25_000, Seed: 1})
	rows, inFavourite := w.Rows(), 0
	for user := range uint32(w.Users) {
		counts := make([]int, w.tastes)
		for _, item := range rows.Row(user) {
			counts[w.taste[item]]++
		}
		inFavourite += slices.Max(counts)
	}
	if inFavourite < w.Interactions/3 {
		t.Errorf("%d of %d interactions are in the user's favourite of %d tastes", inFavourite, w.Interactions, w.tastes)
	}
}

func TestFilesDependOnTheSeedAndNotOnThreads(t *testing.T) {
	for _, layout := range []string{MovieLens, Yelp} {
		write := func(seed, threads int) map[string]string {
			dir, files := t.TempDir(), map[string]string{}
			w := newWorld(t, Shape{Users: 3000, Items: 60, Interactions: 70_000, Seed: seed})
			if err := w.Write(t.Context(), dir, Options{Layout: layout, Genome: true, Series: true, Threads: threads}); err != nil {
				t.Fatal(err)
			}
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
				files[entry.Name()] = string(text)
			}
			return files
		}
		files := write(1, 1)
		if len(files) != 5 || !cmp.Equal(files, write(1, 3)) {
			t.Errorf("%s: %d files, or threads change them", layout, len(files))
		}
		for name, other := range write(2, 1) {
			if other == files[name] {
				t.Errorf("%s: the seed does not change %s", layout, name)
			}
		}
	}
}

func TestAnInterruptedWriteLeavesNoFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	err := newWorld(t, Shape{Users: 5, Items: 10, Interactions: 9}).Write(ctx, dir, Options{})
	if left, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}

func TestImpossibleShapesAreRefused(t *testing.T) {
	for _, shape := range []Shape{{0, 10, 1, 1}, {5, 1, 5, 1}, {5, 10, 4, 1}, {5, 10, 26, 1}, {1e6, 1e6, 3e9, 1}} {
		if _, err := New(shape); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%+v: got %v", shape, err)
		}
	}
}

func TestAnEventLogHasAFileForEachDayAndRepeats(t *testing.T) {
	world, _ := New(Shape{Users: 50, Items: 100, Interactions: 2000, Seed: 1})
	dir := t.TempDir()
	if err := world.Write(t.Context(), dir, Options{Layout: Events, Days: 5, Threads: 2}); err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "events", "day=*", "*.csv"))
	rows, pairs := 0, map[[2]string]bool{}
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		for _, line := range strings.Fields(string(text))[1:] {
			fields := strings.Split(line, ",")
			if !strings.Contains(path, "day="+fields[2][:10]) {
				t.Fatalf("%s has %s", path, line)
			}
			rows, pairs[[2]string(fields)] = rows+1, true
		}
	}
	if len(paths) != 5 || rows != 2000 || len(pairs) > 1400 {
		t.Errorf("%d files, %d rows, %d pairs", len(paths), rows, len(pairs))
	}
}
