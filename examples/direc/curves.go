package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// figures are the paper's Figure 2, as columns of metrics.csv.
var figures = []struct{ metric, title string }{
	{"score_kept", "Score kept"}, {"ild", "Mean distance"}, {"sequel_diversity", "Sequel diversity"},
}

// methods are drawn in Okabe and Ito's colours, with dashes for the paper's comparisons.
var methods = []struct{ name, colour, dashes string }{
	{"pct-r", "#0072b2", "none"}, {"pct-d", "#d55e00", "none"}, {"pct-c", "#009e73", "none"},
	{"ct", "#009e73", "5 3"}, {"swap", "#b5679a", "5 3"}, {"greedy", "#c98500", "5 3"},
	{"mmr", "#3d9bd1", "5 3"}, {"optd", "#222", "5 3"}, {"none", "#777", "1.5 3"},
}

// drawnSlack picks one of the sweep's settings of swap.
const drawnSlack = "0.25"

var candidateTicks = []float64{10, 20, 50, 100, 200, 500, 1000}

type point struct{ candidates, value float64 }

// writeCurves draws each of figures from the metrics.csv of examples/direc.yaml.
func writeCurves(folder string, metrics io.Reader) error {
	table, err := csv.NewReader(metrics).ReadAll()
	if err != nil {
		return err
	}
	for _, figure := range figures {
		curves, err := readCurves(table, figure.metric)
		if err != nil {
			return err
		}
		file := filepath.Join(folder, "direc-"+strings.ReplaceAll(figure.metric, "_", "-")+".svg")
		if err := os.WriteFile(file, []byte(draw(figure.title, curves)), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// readCurves returns each method's values of a metric. That of none is level.
func readCurves(table [][]string, metric string) (map[string][]point, error) {
	if len(table) < 2 {
		return nil, errors.New("the input has no rows; give metrics.csv")
	}
	curves := map[string][]point{}
	for _, row := range table[1:] {
		field := map[string]string{}
		for column, name := range table[0] {
			field[name] = row[column]
		}
		method, text, candidates := field["diversify_method"], field[metric], candidateTicks
		if cmp.Or(field["diversify_slack"], drawnSlack) != drawnSlack {
			continue
		}
		if n, err := strconv.ParseFloat(field["diversify_candidates"], 64); err == nil {
			candidates = []float64{n}
		} else if metric == "score_kept" {
			text = "1" // by definition
		}
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return nil, fmt.Errorf("the run has no %s; run examples/direc.yaml with its series line", metric)
		}
		for _, n := range candidates {
			curves[method] = append(curves[method], point{n, value})
		}
	}
	return curves, nil
}

// The plot's edges, in pixels.
const left, right, top, bottom = 48.0, 400.0, 34.0, 254.0

func draw(title string, curves map[string][]point) string {
	low, high := math.Inf(1), math.Inf(-1)
	for _, curve := range curves {
		for _, p := range curve {
			low, high = min(low, p.value), max(high, p.value)
		}
	}
	steps := []float64{0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2}
	step := steps[slices.IndexFunc(steps, func(step float64) bool { return high-low <= 6*step })]
	first, last := math.Floor(low/step), math.Ceil(high/step)
	x := func(candidates float64) float64 { return left + (right-left)*math.Log10(candidates/10)/2 }
	y := func(value float64) float64 { return bottom - (bottom-top)*(value/step-first)/max(last-first, 1) }

	var svg strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	line(`<svg xmlns="http://www.w3.org/2000/svg" width="500" height="300" viewBox="0 0 500 300" font-family="sans-serif" font-size="12" fill="#333">`)
	line(`<title>%s by number of candidates</title><rect width="500" height="300" rx="6" fill="#fff"/>`, title)
	line(`<text x="%g" y="20" font-size="14" font-weight="bold">%s</text>`, left, title)
	for tick := first; tick <= last; tick++ {
		line(`<path d="M%g %.1fH%g" stroke="#e3e3e3"/><text x="%g" y="%.1[2]f" dy="4" text-anchor="end">%.3[5]g</text>`,
			left, y(tick*step), right, left-6, tick*step)
	}
	for _, tick := range candidateTicks {
		line(`<text x="%.1f" y="%g" text-anchor="middle">%g</text>`, x(tick), bottom+18, tick)
	}
	line(`<text x="%g" y="%g" text-anchor="middle">candidates</text>`, (left+right)/2, bottom+36)
	for n, method := range methods {
		var path []string
		for _, p := range curves[method.name] {
			path = append(path, fmt.Sprintf("%.1f,%.1f", x(p.candidates), y(p.value)))
		}
		legend := top + 8 + 20*float64(n)
		if len(path) > 0 {
			line(`<path d="M%s M%g %gh24" fill="none" stroke="%s" stroke-width="2" stroke-dasharray="%s"/><text x="%g" y="%[3]g" dy="4">%[7]s</text>`,
				strings.Join(path, " "), right+16, legend, method.colour, method.dashes, right+46, method.name)
		}
	}
	line(`</svg>`)
	return svg.String()
}
