package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSeriesJoinSequelsByTitle(t *testing.T) {
	movies := `1::Long Walk, The (1980)::Drama
2::Long Walk: Part II, The (1983)::Drama
3::Long Walk III: Home Again, The (1987)::Drama
4::Long Walker (1990)::Drama
5::Moth (Falter) (1991)::Horror
6::Moth 2 (1992)::Horror
7::Moth Returns (1993)::Horror
`
	var got strings.Builder
	if err := writeSeries(&got, strings.NewReader(movies)); err != nil {
		t.Fatal(err)
	}
	if want := "item,series\n1,1\n2,1\n3,1\n4,4\n5,5\n6,5\n7,5\n"; got.String() != want {
		t.Errorf("got\n%s", &got)
	}
}

func TestCurvesSpanThePlot(t *testing.T) {
	metrics := `diversify_method,diversify_candidates,diversify_slack,ild,score_kept,sequel_diversity
none,,,0.4,,0.9
swap,10,0.25,0.45,0.8,0.95
swap,1000,0.25,0.5,0.5,1
swap,1000,0.5,0.6,0.1,1
`
	folder := t.TempDir()
	if err := writeCurves(folder, strings.NewReader(metrics)); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(folder, "direc-score-kept.svg"))
	if err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(data, new(struct{})); err != nil || !strings.Contains(string(data), "M48.0,122.0 400.0,254.0 ") {
		t.Errorf("swap does not fall from 0.8 to the foot of the plot (%v):\n%s", err, data)
	}
	if writeCurves(folder, strings.NewReader(strings.ReplaceAll(metrics, ",0.9\n", ",\n"))) == nil {
		t.Error("drew sequel diversity without series")
	}
}
