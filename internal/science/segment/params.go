package segment

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/meander/meander/internal/science/param"
)

// The values of the parameter features.
const (
	Genome  = "genome"
	Genres  = "genres"
	Ratings = "ratings"
)

const (
	euclidean = "euclidean"
	jaccard   = "jaccard"
	cosine    = "cosine"

	scopeGroup = "group"
)

// Method is one way to tell who seeks diversity.
type Method struct {
	Name   string
	Doc    string // one sentence
	Params []param.Spec
	// judge returns each user's tendency, and the bar above which they seek.
	judge judge
}

// Methods is every method, in the order of the reference pages.
var Methods = []Method{
	{Name: param.None, Doc: "Everyone is in one group."},
	{
		Name: "buckets", Doc: "A user seeks variety if unusually many pairs of their first items are far apart.",
		Params: []param.Spec{features, distance, threshold, tfidf, first, buckets, ends, psi, scope}, judge: byTopBuckets,
	},
	{
		Name: "iwbuckets", Doc: "A user seeks variety if their first items are farther apart, on average, than everyone's.",
		Params: []param.Spec{features, distance, threshold, tfidf, first, buckets, gamma, scope}, judge: byMeanBucket,
	},
	{
		Name: "shannon", Doc: "A user seeks variety if the tags of their first items have a higher entropy than the average user's.",
		Params: []param.Spec{features, threshold, first, scope}, judge: byEntropy,
	},
}

// Params is every parameter of any method, in the order of a report's columns.
var Params = []param.Spec{features, distance, threshold, tfidf, first, buckets, ends, psi, gamma, scope}

var (
	features = param.Spec{
		Name: "features", Kind: param.Choice, Choices: []string{Genome, Genres, Ratings}, Optional: true,
		Doc: "What describes an item; by default genome where the data set names one, else genres.",
	}
	distance = param.Spec{
		Name: "distance", Kind: param.Choice, Choices: []string{euclidean, jaccard, cosine}, Default: euclidean,
		Doc: "How far apart two picks are.",
	}
	threshold = param.Spec{
		Name: "threshold", Kind: param.Float, Max: 1, Default: "0.1",
		Applies: func(v param.Values) bool { return v["features"] == "" || v["features"] == Genome },
		Doc:     "A genome feature above this relevance is a tag.",
	}
	tfidf = param.Spec{
		Name: "tfidf", Kind: param.Bool, Optional: true, Applies: comparesTags,
		Doc: "Keep only an item's more telling tags, under jaccard and cosine; by default true for genome, else false.",
	}
	first = param.Spec{
		Name: "first", Kind: param.Int, Min: 2, Max: 1000, Default: "10",
		Doc: "How many of a user's earliest items with a tag are used. These are the user's picks.",
	}
	buckets = param.Spec{
		Name: "buckets", Kind: param.Int, Min: 2, Max: 10_000, Default: "20",
		Doc: "How many equal parts the range of all distances is cut into.",
	}
	ends = param.Spec{
		Name: "ends", Kind: param.Int, Min: 1, Max: 10_000, Default: "4",
		Doc: "How many of the top buckets count as very distant.",
	}
	psi = param.Spec{
		Name: "psi", Kind: param.Float, Max: 1e6, Default: "1",
		Doc: "Users whose tendency is above this are in the seeking group.",
	}
	gamma = param.Spec{
		Name: "gamma", Kind: param.Float, Max: 1e6, Default: "1",
		Doc: "Users whose tendency is above this are in the seeking group.",
	}
	scope = param.Spec{
		Name: "scope", Kind: param.Choice, Choices: []string{All, scopeGroup}, Default: All,
		Doc: "Train the models on all users together, or on each group alone.",
	}
)

func comparesTags(v param.Values) bool { return v["distance"] == jaccard || v["distance"] == cosine }

func lookup(name string) Method {
	return Methods[slices.IndexFunc(Methods, func(m Method) bool { return m.Name == name })]
}

// ByGroup reports whether a setting trains each group on a graph of its own.
func ByGroup(setting param.Setting) bool { return setting.Values[scope.Name] == scopeGroup }

// Resolve fills in the defaults that depend on whether a data set names a genome.
func Resolve(setting param.Setting, hasGenome bool) param.Setting {
	if setting.Name == param.None {
		return setting
	}
	v := maps.Clone(setting.Values)
	if v[features.Name] == "" {
		v[features.Name] = Genres
		if hasGenome {
			v[features.Name] = Genome
		}
	}
	if !threshold.Applies(v) {
		delete(v, threshold.Name)
	}
	if v[tfidf.Name] == "" && comparesTags(v) {
		v[tfidf.Name] = strconv.FormatBool(v[features.Name] == Genome)
	}
	return param.Setting{Name: setting.Name, Values: v}
}

// Check refuses an impossible combination of parameters.
func Check(setting param.Setting) error {
	if v := setting.Values; v[ends.Name] != "" && v.Int(ends.Name) >= v.Int(buckets.Name) {
		return fmt.Errorf("ends is %s, but must be less than buckets, which is %s", v[ends.Name], v[buckets.Name])
	}
	return nil
}
