// Package external takes its scores from a file that another system made.
//
// The coordinator reads the file, and stores what [Match] makes of it as the
// model's fit.
package external

import (
	"strings"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// Model is the model external.
var Model = &model.Definition{
	Name: "external",
	Doc:  "Scores or ranked lists that another system made from a run's training data.",
	Params: []param.Spec{{
		Name: "path", Kind: param.Path,
		Doc: "A file of user, item, and score or rank. {dataset}, {fold} and {split} in it name a file for each graph.",
	}},
	Fits: func(s model.Spec) []model.Fit { return []model.Fit{{Key: fitKey(s)}} },
	Cost: func(model.Spec, *graph.Graph) func(uint32) float64 {
		return func(uint32) float64 { return 100 }
	},
	Open: func(pass model.Pass) func() model.Scorer {
		fitted := pass.Fitted[fitKey(pass.Cells[0].Spec)]
		lists, scores := sparse.GetCSR(fitted, "lists"), array.Get[float32](fitted, "scores")
		return model.EachUser(pass, func() model.UserFunc {
			return func(h graph.History) ([]uint32, []float32) {
				// The row is never nil, as Match has found some item.
				return lists.Row(h.User), scores[lists.Start[h.User]:lists.Start[h.User+1]]
			}
		})
	},
}

const keyPrefix = "external "

func fitKey(s model.Spec) string { return keyPrefix + s.Values["path"] }

// Path returns the path, placeholders and all, that a fit's arrays come from.
func Path(fit model.Fit) string { return strings.TrimPrefix(fit.Key, keyPrefix) }
