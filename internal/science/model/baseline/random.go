package baseline

import (
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// Random gives each user and item a uniform score from 0 up to 1.
var Random = &model.Definition{
	Name:    "random",
	Doc:     "A uniform random score for every user and item.",
	Params:  []param.Spec{{Name: "seed", Kind: param.Seed, Doc: "Seeds the scores."}},
	Baskets: true,
	Open: func(pass model.Pass) func() model.Scorer {
		g, stream := pass.Graph, rng.New("random", pass.Cells[0].Values.Int("seed"))
		return model.EachUser(pass, func() model.UserFunc {
			var random vec.Random
			scores := make([]float32, g.Items.Len())
			bits := make([]uint32, len(scores), vec.PadLanes(len(scores)))
			return func(h graph.History) ([]uint32, []float32) {
				random.Seed(stream.For(h.Key))
				random.Fill(bits)
				for item, b := range bits {
					scores[item] = float32(b>>8) * 0x1p-24
				}
				return nil, scores
			}
		})
	},
}
