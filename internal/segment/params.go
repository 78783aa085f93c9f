package segment

import (
	"fmt"
	"maps"
	"strconv"

	"github.com/meander/meander/internal/param"
)

// The values of the parameters that other packages act on.
const (
	Genome  = "genome"
	Genres  = "genres"
	Ratings = "ratings"
	// ScopeGroup is the scope that trains each group on its own users alone.
	ScopeGroup = "group"
)

const (
	buckets   = "buckets"
	iwbuckets = "iwbuckets"
	shannon   = "shannon"

	euclidean = "euclidean"
	jaccard   = "jaccard"
	cosine    = "cosine"
)

// Methods is every way to segment users.
var Methods = []param.Method{
	{Name: param.None, Doc: "Everyone is in one group."},
	{Name: buckets, Doc: "Seekers have more very distant pairs of picks than a normal distribution would give them."},
	{Name: iwbuckets, Doc: "Seekers' pairs of picks fall in a higher bucket of distance, on average, than everyone's."},
	{Name: shannon, Doc: "Seekers' picks have a higher entropy of tags than the average user's."},
}

// Params is every parameter beside the method, which Applies finds under "method".
var Params = []param.Spec{
	{
		Name: "features", Kind: param.Choice, Choices: []string{Genome, Genres, Ratings}, Optional: true, Applies: segments,
		Doc: "What describes an item: by default genome where the data set names one, else genres.",
	},
	{
		Name: "distance", Kind: param.Choice, Choices: []string{euclidean, jaccard, cosine}, Default: euclidean, Applies: bucketed,
		Doc: "How far apart two picks are.",
	},
	{
		Name: "threshold", Kind: param.Float, Max: 1, Default: "0.1", Applies: graded,
		Doc: "A genome feature above this relevance is a tag.",
	},
	{
		Name: "tfidf", Kind: param.Bool, Optional: true,
		Applies: func(v param.Values) bool { return bucketed(v) && v["distance"] != euclidean },
		Doc:     "Keep only an item's more telling tags: by default true for genome, else false.",
	},
	{
		Name: "first", Kind: param.Int, Min: 2, Max: 1000, Default: "10", Applies: segments,
		Doc: "How many of a user's earliest featured items are their picks.",
	},
	{
		Name: "buckets", Kind: param.Int, Min: 2, Max: 10_000, Default: "20", Applies: bucketed,
		Doc: "How many equal parts the range of all distances is cut into.",
	},
	{
		Name: "ends", Kind: param.Int, Min: 1, Max: 10_000, Default: "4", Applies: only(buckets),
		Doc: "How many of the top buckets count as very distant.",
	},
	{
		Name: "psi", Kind: param.Float, Max: 1e6, Default: "1", Applies: only(buckets),
		Doc: "The tendency above which a user seeks, under buckets.",
	},
	{
		Name: "gamma", Kind: param.Float, Max: 1e6, Default: "1", Applies: only(iwbuckets),
		Doc: "The tendency above which a user seeks, under iwbuckets.",
	},
	{
		Name: "scope", Kind: param.Choice, Choices: []string{All, ScopeGroup}, Default: All, Applies: segments,
		Doc: "Train on everyone, or build a graph for each group from its users alone.",
	},
}

func segments(v param.Values) bool { return v["method"] != param.None }
func bucketed(v param.Values) bool { return v["method"] == buckets || v["method"] == iwbuckets }

// graded reports whether the features may be other than 0 and 1.
func graded(v param.Values) bool {
	return segments(v) && (v["features"] == "" || v["features"] == Genome)
}

func only(method string) func(param.Values) bool {
	return func(v param.Values) bool { return v["method"] == method }
}

// Resolve fills in the defaults that depend on whether a data set names a genome.
func Resolve(setting param.Setting, hasGenome bool) param.Setting {
	if setting.Name == param.None {
		return setting
	}
	v := maps.Clone(setting.Values)
	if v["features"] == "" {
		v["features"] = Genres
		if hasGenome {
			v["features"] = Genome
		}
	}
	if v["features"] != Genome {
		delete(v, "threshold")
	}
	if v["tfidf"] == "" && v["distance"] != "" && v["distance"] != euclidean {
		v["tfidf"] = strconv.FormatBool(v["features"] == Genome)
	}
	return param.Setting{Name: setting.Name, Values: v}
}

// Check refuses an impossible combination of parameters.
func Check(setting param.Setting) error {
	if v := setting.Values; setting.Name == buckets && v.Int("ends") >= v.Int("buckets") {
		return fmt.Errorf("ends is %s, but must be less than buckets, which is %s", v["ends"], v["buckets"])
	}
	return nil
}
