package walk

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/internal/science/param"
)

// moments lists every possible walk, and returns the mean of each power of one
// walk's contribution to each score. It shares no code with the engines.
func moments(g *graph.Graph, cell model.Cell, power float64) modeltest.Table {
	walked := cell.Spec
	if cell.Name == "adaptive" {
		walked = cell.Nested["base"]
	}
	similarity, mean := similarities(g)
	table := modeltest.NewTable(g)
	for _, u := range modeltest.Everyone(g) {
		beta := walked.Values.Float("beta")
		if cell.Name == "adaptive" {
			low, high := cell.Values.Float("beta_min"), cell.Values.Float("beta_max")
			beta = low + (high-low)*cell.Groups.Percentile[u]
		}
		variant := walked.Values["variant"]
		diverse := variant == "diverse" || variant == "auto" && cell.Groups.Seeking(u)

		ends := make([]float64, g.Items.Len())
		for a, chance := range naiveFirstStep(g.History(u), walked.Values) {
			pop := float64(g.Items.Degree(a))
			for _, v := range g.Items.Row(a) {
				idf := max(math.Log(float64(g.Users.Len())/pop), 0.001)
				t := idf/float64(g.Users.Degree(u)) + idf/float64(g.Users.Degree(v))
				mass := chance / pop * math.Pow(naiveWeight(walked.Name, diverse, similarity[u][v], mean, t), power)
				naiveLastStep(ends, g.Recent[g.Users.Start[v]:g.Users.Start[v+1]], a, mass, walked.Values.Float("forward"))
			}
		}
		for i, mass := range ends {
			if mass > 0 {
				table.Add(u, uint32(i), mass/math.Pow(float64(g.Items.Degree(uint32(i))), beta*power))
			}
		}
	}
	return table
}

func naiveWeight(name string, diverse bool, j, mean, t float64) float64 {
	switch {
	case name == "nrrw" && diverse:
		return 1 / max(math.Abs(j-mean), 0.001)
	case name == "nrrw":
		return max(j, 0.01)
	case name == "tfidfrw" && diverse:
		return 1 / t
	case name == "tfidfrw":
		return t
	}
	return 1
}

func naiveLastStep(ends []float64, timeline []uint32, from uint32, mass, forward float64) {
	if forward == 0 {
		for _, i := range timeline {
			ends[i] += mass / float64(len(timeline))
		}
		return
	}
	q := math.Pow(0.5, 1/forward)
	mass *= 1 - q
	for _, i := range timeline[slices.Index(timeline, from)+1:] {
		ends[i], mass = ends[i]+mass, mass*q
	}
}

func naiveFirstStep(h graph.History, values param.Values) map[uint32]float64 {
	chances, total := map[uint32]float64{}, 0.0
	for n, a := range h.Items {
		chances[a] = 1
		if recency := values.Float("recency"); recency > 0 {
			chances[a] = math.Pow(0.5, float64(h.Age[n])/recency)
		}
		if len(h.Strength) > 0 {
			chances[a] *= math.Pow(float64(h.Strength[n]), values.Float("strength"))
		}
		total += chances[a]
	}
	for a := range chances {
		chances[a] /= total
	}
	return chances
}

func similarities(g *graph.Graph) (j [][]float64, mean float64) {
	users := modeltest.Everyone(g)
	for _, u := range users {
		j = append(j, make([]float64, len(users)))
		for _, v := range users {
			union := slices.Concat(g.Users.Row(u), g.Users.Row(v))
			slices.Sort(union)
			distinct := len(slices.Compact(union))
			j[u][v] = float64(len(union)-distinct) / float64(distinct)
			if u != v {
				mean += j[u][v] / float64(len(users)*(len(users)-1))
			}
		}
	}
	return j, mean
}
