// Package walk holds the three-step walk models of Brenner 2015, chapter 4.
//
// A walk goes from user u to item a to user v to item i, and
//
//	score(u, i) = (sum of the weights of the walks that end at i) / walks / pop(i)^beta
//
// The [sampler] draws the walks, and the [exact] engine computes their expectation.
// The models differ only in their weights, so one set of walks serves them all.
package walk

import (
	"errors"
	"fmt"
	"slices"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

const (
	engineWalk  = "walk"
	engineExact = "exact"

	// maxWalks keeps a count exact in a float32.
	maxWalks = 10_000_000
	// maxBeta keeps pop^−beta far from a float32's least value.
	minBeta, maxBeta = -1, 4
	// maxForward keeps the chance of each length of step far above a float32's resolution.
	maxForward = 10_000
)

// The walk models.
var (
	TRW  = define("trw", "Plain random walks, all of equal weight. trw, p3 and anp3 are one model with different defaults.", engineWalk, "0", variants{similar: plain})
	P3   = define("p3", "The same model as trw, with engine: exact by default.", engineExact, "0", variants{similar: plain})
	ANP3 = define("anp3", "The same model as trw, with beta: 0.7 by default, which favours rare items.", engineWalk, "0.7", variants{similar: plain})
	NRRW = define("nrrw", "Random walks that count for more if they pass through a similar user.",
		engineWalk, "0", variants{nearby, remote})
	TfidfRW = define("tfidfrw", "Random walks that count for more if they start with a rare item, by its tf-idf.",
		engineWalk, "0", variants{tfidf, inverseTfidf})
)

// variants are a model's weightings. diverse is nil where it has only one.
type variants struct{ similar, diverse *weighting }

// variantsOf has every walk model's.
var variantsOf = map[*model.Definition]variants{}

func define(name, doc, engine, beta string, v variants) *model.Definition {
	sampled := func(v param.Values) bool { return v["engine"] == engineWalk }
	def := &model.Definition{
		Duplicate: v.similar == plain && engine == engineWalk, // of p3
		Name:      name, Doc: doc,
		Params: []param.Spec{
			{Name: "engine", Kind: param.Choice, Default: engine, Choices: []string{engineWalk, engineExact},
				Doc: "walk samples random walks; exact computes what infinitely many would give."},
			{Name: "walks", Kind: param.Int, Default: "15000", Min: 1, Max: maxWalks, Applies: sampled,
				Doc: "Walks for each user."},
			{Name: "beta", Kind: param.Float, Default: beta, Min: minBeta, Max: maxBeta, Search: param.Between(-0.3, 0.9),
				Doc: "Scores are divided by popularity to this power; below 0 it favours popular items."},
			model.Recency, model.Strength,
			{Name: "forward", Kind: param.Float, Default: "0", Max: maxForward, Search: param.LogBetween(1, 60).OrZero(),
				Doc: "Makes walks end at what other users chose next: an item's chance halves when it comes this many items later. 0 turns it off."},
			{Name: "seed", Kind: param.Seed, Applies: sampled, Doc: "Seeds the walks."},
		},
		Baskets: true,
		Needs: func(s model.Spec) model.Needs {
			needs := model.WeightingNeeds(s)
			needs.Times = needs.Times || goesForward(s)
			return needs
		},
		Share: func(s model.Spec) string {
			return fmt.Sprint("walk ", v.usesHubs(s), s.Weighting(), s.Values.Float("forward"), []string{s.Values["engine"], s.Values["walks"], s.Values["seed"]})
		},
		Fits: v.fits,
		Cost: cost,
		Room: room,
		Open: open,
	}
	if v.diverse != nil {
		def.Params = append(def.Params, param.Spec{
			Name: "variant", Kind: param.Choice, Default: "auto", Choices: []string{"auto", "similar", "diverse"},
			Doc: "diverse inverts the weights of the walks. auto does so only for the users whom a segmentation marks as seeking variety.",
		})
	}
	variantsOf[def] = v
	return def
}

// of returns the weightings that a setting gives to other and to seeking users.
func (v variants) of(s model.Spec) variants {
	switch variant := s.Values["variant"]; {
	case variant == "diverse":
		return variants{v.diverse, v.diverse}
	case variant == "auto" && s.Segmented:
		return v
	}
	return variants{v.similar, v.similar}
}

func (v variants) fits(s model.Spec) (fits []model.Fit) {
	if v.usesHubs(s) {
		fits = append(fits, hubsFit)
	}
	if v.of(s).diverse == remote {
		fits = append(fits, meanJaccardFit)
	}
	if goesForward(s) && s.Values["engine"] == engineWalk {
		fits = append(fits, timelinesFit)
	}
	return fits
}

func (v variants) usesHubs(s model.Spec) bool {
	return v.similar == plain && s.Values["engine"] == engineExact && !goesForward(s)
}

func goesForward(s model.Spec) bool { return s.Values.Float("forward") > 0 }

// Adaptive is the thesis's future work: a beta for each user.
var Adaptive = &model.Definition{
	Name:  "adaptive",
	Doc:   "A walk model with a higher beta for the users who like more variety.",
	Parts: []model.Part{{Name: "base", Doc: "The walk model, whose own beta is replaced."}},
	Params: []param.Spec{
		{Name: "beta_min", Kind: param.Float, Default: "0", Min: minBeta, Max: maxBeta, Doc: "Beta for the lowest tendency, and for unclassified users."},
		{Name: "beta_max", Kind: param.Float, Default: "0.7", Min: minBeta, Max: maxBeta, Doc: "Beta for the highest tendency."},
	},
	Baskets: true,
	Check:   checkAdaptive,
	Needs:   func(model.Spec) model.Needs { return model.Needs{Segments: true} },
	Share:   func(s model.Spec) string { return s.Nested["base"].PassKey() },
	Cost:    func(s model.Spec, g *graph.Graph) func(uint32) float64 { return cost(s.Nested["base"], g) },
	Open:    open,
}

func checkAdaptive(s model.Spec) error {
	base := s.Nested["base"]
	if _, ok := variantsOf[base.Definition]; !ok {
		return fmt.Errorf("base must be a walk model, such as trw or nrrw, and %s is not", base.Name)
	}
	beta := base.Params[slices.IndexFunc(base.Params, func(p param.Spec) bool { return p.Name == "beta" })]
	if base.Values["beta"] != beta.Default {
		return errors.New("adaptive replaces the beta of its base: set beta_min and beta_max instead")
	}
	if s.Values.Float("beta_min") > s.Values.Float("beta_max") {
		return errors.New("beta_min is above beta_max")
	}
	return nil
}
