package segment

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/test/testenv"
)

// inputOf makes users with these histories, over items with these dense genomes.
func inputOf(histories [][]uint32, genome [][]float64) *Input {
	f := catalog.Features{Tags: array.NewStrings(make([]string, len(genome[0]))), Rows: sparse.CSR{Start: []uint32{0}}}
	var refs []uint32
	for item, vector := range genome {
		for tag, x := range vector {
			if x != 0 {
				f.Rows.Edge, f.Value = append(f.Rows.Edge, uint32(tag)), append(f.Value, float32(x))
			}
		}
		f.Rows.Start, refs = append(f.Rows.Start, uint32(len(f.Value))), append(refs, uint32(item))
	}
	return &Input{
		Graph: graph.New(sparse.NewCSR(histories), len(genome), nil), ItemRef: refs, Items: len(genome),
		Catalog: &catalog.Catalog{Genome: f},
		Known:   func(items []uint32, user uint32) []uint32 { return append(items, histories[user]...) },
	}
}

func settingOf(method string, given param.Values) param.Setting {
	values := param.Values{}
	for _, spec := range lookup(method).Params {
		if value, ok := given[spec.Name]; ok {
			values[spec.Name] = value
		} else if spec.Default != "" {
			values[spec.Name] = spec.Default
		}
	}
	return Resolve(param.Setting{Name: method, Values: values}, true)
}

// plainTags returns each item's tags as a dense vector of 0 and 1.
func plainTags(vectors [][]float64, v param.Values) (tags [][]float64) {
	holders, featured := make([]float64, len(vectors[0])), 0.0
	for _, vector := range vectors {
		own := make([]float64, len(vector))
		for tag, x := range vector {
			if x > v.Float("threshold") {
				own[tag] = 1
			}
		}
		floats.Add(holders, own)
		tags, featured = append(tags, own), featured+floats.Max(own)
	}
	for item, own := range tags {
		weights := make([]float64, len(own))
		for tag := range own {
			if own[tag] == 1 && v.Bool("tfidf") {
				weights[tag] = vectors[item][tag] * math.Log(featured/holders[tag])
			}
		}
		mean := floats.Sum(weights) / floats.Sum(own)
		for tag := range own {
			if weights[tag] < mean-1e-12 {
				own[tag] = 0
			}
		}
	}
	return tags
}

// plainTendencies follows the definitions on dense vectors. It returns nil where they refuse.
func plainTendencies(setting param.Setting, histories [][]uint32, vectors [][]float64) []float64 {
	v := setting.Values
	tags := plainTags(vectors, v)
	tendency, own := make([]float64, len(histories)), map[int][]float64{}
	var pool []float64
	for user, history := range histories {
		picks := slices.DeleteFunc(slices.Clone(history), func(item uint32) bool { return floats.Sum(tags[item]) == 0 })
		if picks, tendency[user] = picks[:min(len(picks), v.Int("first"))], math.NaN(); len(picks) < 2 {
			continue
		}
		counts := make([]float64, len(tags[0]))
		for n, a := range picks {
			floats.Add(counts, tags[a])
			for _, b := range picks[:n] {
				shared, x, y := floats.Dot(tags[a], tags[b]), floats.Sum(tags[a]), floats.Sum(tags[b])
				own[user] = append(own[user], map[string]float64{
					euclidean: floats.Distance(vectors[a], vectors[b], 2), jaccard: 1 - shared/(x+y-shared), cosine: 1 - shared/math.Sqrt(x*y),
				}[v["distance"]])
			}
		}
		counts = slices.DeleteFunc(counts, func(n float64) bool { return n == 0 })
		floats.Scale(1/float64(len(counts)), counts)
		tendency[user], pool = stat.Entropy(counts)/math.Ln2, append(pool, own[user]...)
	}
	if 2*len(own) < len(histories) {
		return nil
	}
	if setting.Name != "shannon" {
		for user, distances := range own {
			tendency[user] = plainBucketed(setting, distances, pool)
		}
	}
	return tendency
}

func plainBucketed(setting param.Setting, own, pool []float64) float64 {
	n, top := setting.Values.Float("buckets"), setting.Values.Float("ends")
	least, width := floats.Min(pool), floats.Max(pool)-floats.Min(pool)
	mean := func(distances []float64, of func(bucket float64) float64) (sum float64) {
		for _, d := range distances {
			sum += of(min(n, 1+math.Floor(n*(d-least)/width+1e-9))) / float64(len(distances))
		}
		return sum
	}
	switch same := func(b float64) float64 { return b }; {
	case width == 0:
		return 0
	case setting.Name == "iwbuckets":
		return mean(own, same) / mean(pool, same)
	}
	center, deviation := stat.PopMeanStdDev(pool, nil)
	expected := math.Erfc((least+width*(n-top)/n-center)/deviation/math.Sqrt2) / 2
	return mean(own, func(b float64) float64 { return min(1, max(0, b-(n-top))) }) / expected
}

func TestTendenciesMatchAPlainReading(t *testing.T) {
	ctx := t.Context()
	testenv.Property(t, func(t *rapid.T) {
		const items = 12
		genome := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.125, 0.25, 0.5, 1}), 6, 6), items, items).Draw(t, "genome")
		genome[0][0] = 1
		histories := rapid.SliceOfN(rapid.SliceOfNDistinct(rapid.Uint32Range(0, items-1), 1, 8, rapid.ID), 3, 20).Draw(t, "histories")
		one := func(name string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, name) }
		in := inputOf(histories, genome)
		for range 4 { // each may use what the last one left
			setting := settingOf(one("method", "buckets", "iwbuckets", "shannon"), param.Values{
				"features": one("features", Genome, Ratings), "distance": one("distance", euclidean, jaccard, cosine),
				"tfidf": one("tfidf", "true", "false"), "threshold": one("threshold", "0", "0.25"), "first": one("first", "2", "5"),
				"buckets": one("buckets", "4", "20"), "ends": one("ends", "1", "3"),
			})
			vectors := genome
			if setting.Values["features"] == Ratings {
				vectors = make([][]float64, items)
				for item := range uint32(items) {
					for _, history := range histories {
						vectors[item] = append(vectors[item], float64(min(1, 1+slices.Index(history, item))))
					}
				}
			}
			want := plainTendencies(setting, histories, vectors)
			got, err := Assign(ctx, setting, in, rapid.IntRange(1, 3).Draw(t, "threads"))
			if want == nil && errors.Is(err, fault.ErrInput) {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got.Tendency, cmpopts.EquateNaNs(), cmpopts.EquateApprox(1e-9, 1e-12)); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}

func TestGroupsAndCounts(t *testing.T) {
	genome := [][]float64{{1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.05, 0, 0}}
	histories := [][]uint32{{0, 1}, {4, 0, 2, 3, 1}, {0, 4}, {2, 3}, {1, 0}}
	setting := settingOf("iwbuckets", param.Values{"distance": jaccard, "first": "3", "buckets": "2"})
	r, err := Assign(t.Context(), setting, inputOf(histories, genome), 1)
	if err != nil {
		t.Fatal(err)
	}
	// The pool has two pairs in bucket 1 and four in bucket 2, so its mean is 5/3.
	want := Assignment{
		Seeks: []uint8{0, 1, 0, 1, 0}, Tendency: []float64{0.6, 1.2, math.NaN(), 1.2, 0.6},
		Percentile: []float64{1. / 6, 5. / 6, 0, 5. / 6, 1. / 6},
	}
	if diff := cmp.Diff(want, r.Assignment, cmpopts.EquateNaNs(), cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Error(diff)
	}
	others, theirs := r.Members(Others)
	seeking, unclassified, few := theirs.Counts(setting)
	if !slices.Equal(others, []uint32{0, 2, 4}) || seeking != 0 || unclassified != 1 || few != 2 || theirs.Featured != 4 {
		t.Errorf("others are %v: %d seek, %d unclassified, %d with few picks, %d featured", others, seeking, unclassified, few, theirs.Featured)
	}
}

func TestNobodySeeksWhereAllAreAlike(t *testing.T) {
	genome := [][]float64{{1, 1, 0}, {0, 1, 1}}
	for users := 1; users < 40; users++ {
		for _, method := range Methods[1:] {
			setting := settingOf(method.Name, param.Values{"psi": "0", "gamma": "0"})
			r, err := Assign(t.Context(), setting, inputOf(slices.Repeat([][]uint32{{0, 1}}, users), genome), 1)
			if err != nil || slices.Contains(r.Seeks, 1) {
				t.Fatalf("%s on %d users: %v, %v", method.Name, users, r, err)
			}
		}
	}
}

func TestNormalTail(t *testing.T) {
	for z := -8.0; z < 30; z += 0.03125 {
		if got, want := normalTail(z), math.Erfc(z/math.Sqrt2)/2; math.Abs(got/want-1) > 1e-11 {
			t.Errorf("above %v: got %v, want %v", z, got, want)
		}
	}
}
