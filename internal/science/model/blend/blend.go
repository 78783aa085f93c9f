// Package blend holds the model that adds up other models' scores, and the fit
// of its weights.
//
// It scores only a shortlist of each user's candidates:
//
//	sum over parts of weight · asinh(2·score / mean |score| over the shortlist) + popularity · ln pop(i)
//
// The division puts every part on one scale, and asinh keeps one very high score
// from deciding alone.
package blend

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// The names of the model and its keys.
const (
	Name       = "blend"
	Popularity = "popularity"
	Candidates = "candidates"

	partsKey     = "parts"
	weightKey    = "weight"
	shortlistKey = "shortlist"
)

// MaxWeight bounds the weights and the popularity, either way from 0.
const MaxWeight = 1e6

// Model is the blend.
var Model = &model.Definition{
	Name: Name,
	Doc:  "A weighted sum of other models' scores, over a shortlist of their best items.",
	Params: []param.Spec{
		{Name: Popularity, Kind: param.Float, Default: "0", Min: -MaxWeight, Max: MaxWeight,
			Doc: "The weight of the logarithm of an item's popularity; below 0 it favours less known items."},
		{Name: Candidates, Kind: param.Int, Default: "200", Min: 1, Max: 10_000,
			Doc: "The length of each user's shortlist, which must be at least evaluate.k."},
	},
	Parts: []model.Part{{Name: partsKey, Doc: "The models to add up.", Each: []param.Spec{
		{Name: weightKey, Kind: param.Float, Default: "1", Min: -MaxWeight, Max: MaxWeight,
			Doc: "How much this part counts; it can be negative."},
		{Name: shortlistKey, Kind: param.Bool, Default: "true",
			Doc: "Whether this part's best items go on the shortlist."},
	}}},
	Baskets: true,
	Check:   check,
	// Blends with one shortlist share a pass, in which each distinct part is scored once.
	Share: func(s model.Spec) string {
		words := []string{Name, s.Values[Candidates]}
		for _, part := range nominators(s) {
			words = append(words, "("+part.Key()+")")
		}
		return strings.Join(words, " ")
	},
	Cost: cost,
	Open: open,
}

// Part is one of a blend's models.
type Part struct {
	Setting param.Setting
	Weight  float64
	// Shortlist says that its best items go on the shortlist.
	Shortlist bool
}

// Setting returns the blend of these parts.
func Setting(parts []Part, popularity float64, candidates int) param.Setting {
	blend := param.Setting{
		Name:   Name,
		Values: param.Values{Popularity: param.Decimal(popularity), Candidates: strconv.Itoa(candidates)},
		Parts:  map[string]param.Setting{},
	}
	for n, part := range parts {
		blend.Parts[param.Entry(partsKey, n)] = part.Setting.
			With(weightKey, param.Decimal(part.Weight)).With(shortlistKey, strconv.FormatBool(part.Shortlist))
	}
	return blend
}

// Parts is the inverse of [Setting].
func Parts(blend param.Setting) (parts []Part) {
	for _, entry := range param.Entries(blend.Parts, partsKey) {
		parts = append(parts, Part{
			Setting: entry.With(weightKey, "").With(shortlistKey, ""),
			Weight:  entry.Values.Float(weightKey), Shortlist: entry.Values.Bool(shortlistKey),
		})
	}
	return parts
}

// ForLists returns a blend with a shortlist that can fill lists of k, and any other model as it is.
func ForLists(setting param.Setting, k int) param.Setting {
	if setting.Name != Name || setting.Values.Int(Candidates) >= k {
		return setting
	}
	return setting.With(Candidates, strconv.Itoa(k))
}

// nominators returns the parts that make the shortlist.
func nominators(s model.Spec) []model.Spec {
	return slices.DeleteFunc(s.Inner(), func(part model.Spec) bool { return !part.Values.Bool(shortlistKey) })
}

func check(s model.Spec) error {
	if len(nominators(s)) == 0 {
		return fmt.Errorf("every part has %s: false, so there would be no items to score", shortlistKey)
	}
	if holdsBlend(s) {
		return errors.New("a blend cannot be a part of a blend; list its parts instead")
	}
	return nil
}

func holdsBlend(s model.Spec) bool {
	return slices.ContainsFunc(s.Inner(), func(part model.Spec) bool { return part.Name == Name || holdsBlend(part) })
}

// EntryCost is the nanoseconds that one part's score of one shortlisted item takes to scale and add.
const EntryCost = 25

func cost(s model.Spec, g *graph.Graph) func(user uint32) float64 {
	var costs []func(uint32) float64
	passes := map[string]bool{}
	for _, part := range s.Inner() {
		if key := part.PassKey(); !passes[key] {
			passes[key], costs = true, append(costs, part.UserCost(g))
		}
	}
	own := float64(len(nominators(s))*g.Items.Len() + EntryCost*len(s.Nested)*s.Values.Int(Candidates))
	return func(user uint32) float64 {
		sum := own
		for _, cost := range costs {
			sum += cost(user)
		}
		return sum
	}
}
