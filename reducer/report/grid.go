package report

import (
	"fmt"
	"slices"

	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/reducer"
)

// gridEnds names each axis of a grid on whose end the best setting lies, unless the parameter can go no further.
func (v *view) gridEnds(board reducer.Leaderboard) (sentences []string) {
	if len(board.Picks) == 0 {
		return nil
	}
	best := board.Picks[0]
	if def := registry.Lookup(best.Model.Name); def != nil {
		sentences = gridEndsOf(board, def.Params, func(s *reducer.Setting) param.Setting { return s.Model })
	}
	return append(sentences, gridEndsOf(board, diversify.Params, func(s *reducer.Setting) param.Setting { return s.Diversify })...)
}

func gridEndsOf(board reducer.Leaderboard, specs []param.Spec, of func(*reducer.Setting) param.Setting) (sentences []string) {
	best := of(board.Picks[0].Setting)
	for _, spec := range specs {
		if _, has := best.Values[spec.Name]; !has || spec.Kind != param.Int && spec.Kind != param.Float {
			continue
		}
		var tried []float64
		for _, setting := range board.Settings {
			if other := of(setting); other.Name == best.Name && other.Values[spec.Name] != "" {
				tried = append(tried, other.Values.Float(spec.Name))
			}
		}
		own, least, most := best.Values.Float(spec.Name), slices.Min(tried), slices.Max(tried)
		const text = "The best setting is on the edge of the grid: %s is %s, the %s that was tried. A %s value may be better."
		switch {
		case least == most:
		case own == most && own < spec.Max:
			sentences = append(sentences, fmt.Sprintf(text, spec.Name, best.Values[spec.Name], "highest", "higher"))
		case own == least && own > spec.Min:
			sentences = append(sentences, fmt.Sprintf(text, spec.Name, best.Values[spec.Name], "lowest", "lower"))
		}
	}
	return sentences
}
