package main

import (
	"fmt"
	"slices"
	"strings"
)

const layout = "%-52s %13s  %-24s %7s  %-15s %s"

func line(cells ...any) { fmt.Println(strings.TrimRight(fmt.Sprintf(layout, cells...), " ")) }

func (b *bench) heading(section string) {
	fmt.Println()
	line(strings.ToUpper(section), "meander", "yardstick", "ratio", "target", "")
}

// figure is a measurement.
type figure struct {
	value float64
	unit  string
}

func (f figure) String() string {
	if f.value >= 100 {
		return fmt.Sprintf("%.0f %s", f.value, f.unit)
	}
	return fmt.Sprintf("%.3g %s", f.value, f.unit)
}

// show prints a figure that has no target.
func (b *bench) show(what string, ours figure) { line(what, ours, "", "", "", "") }

// skip prints a row that could not be measured.
func (b *bench) skip(what, lacking string) { line(what, "-", "lacks "+lacking, "", "", "") }

// faster holds ours to at most 1/target of a yardstick's figure, in the same unit.
func (b *bench) faster(what string, ours figure, yardstick string, theirs, target float64) {
	b.ratio(what, ours, yardstick, theirs, theirs/ours.value, fmt.Sprintf(">= %gx", target), theirs/ours.value >= target)
}

// within holds ours to at most target times a yardstick's figure.
func (b *bench) within(what string, ours figure, yardstick string, theirs, target float64) {
	b.ratio(what, ours, yardstick, theirs, ours.value/theirs, fmt.Sprintf("<= %gx", target), ours.value/theirs <= target)
}

func (b *bench) ratio(what string, ours figure, yardstick string, theirs, ratio float64, target string, met bool) {
	line(what, ours, fmt.Sprint(figure{theirs, ours.unit}, " ", yardstick), fmt.Sprintf("%.2fx", ratio), target, b.verdict(met))
}

func (b *bench) atMost(what string, ours figure, limit float64) {
	line(what, ours, "", "", fmt.Sprint("<= ", figure{limit, ours.unit}), b.verdict(ours.value <= limit))
}

func (b *bench) atLeast(what string, ours figure, limit float64) {
	line(what, ours, "", "", fmt.Sprint(">= ", figure{limit, ours.unit}), b.verdict(ours.value >= limit))
}

func (b *bench) verdict(met bool) string {
	if met {
		return "ok"
	}
	b.missed++
	return "MISSED"
}

// medians takes the measurements in turn, round after round, so that a noisy
// spell hits them alike, and returns the median of each.
func (b *bench) medians(measures ...func() float64) []float64 {
	samples := make([][]float64, len(measures))
	for range b.rounds {
		for n, measure := range measures {
			samples[n] = append(samples[n], measure())
		}
	}
	medians := make([]float64, len(measures))
	for n := range medians {
		medians[n] = median(samples[n])
	}
	return medians
}

func median(samples []float64) float64 {
	slices.Sort(samples)
	return (samples[(len(samples)-1)/2] + samples[len(samples)/2]) / 2
}
