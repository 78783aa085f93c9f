package sweep

import (
	"slices"

	"github.com/meander/meander/internal/science/distance"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/split"
)

// key describes one key of the sweep file. The decoder, the JSON Schema and the
// reference page all follow from the tree that [fileKeys] returns.
type key struct {
	param.Spec // its name and meaning and, for a single value, its type

	keys   []key   // makes it a mapping
	short  string  // the one of keys that a bare value stands for
	list   bool    // makes it a list of such mappings
	axis   bool    // lets it be a list or range of values
	named  bool    // makes it a mapping from any names to such values
	family *family // makes it a list of grids
}

const maxCount = 1e9

func section(name, doc string, keys ...key) key {
	return key{Name: name, Doc: doc, Optional: true, keys: keys}
}

func optional(name string, kind param.Kind, doc string) key {
	return key{Name: name, Kind: kind, Doc: doc, Optional: true, Min: -maxCount, Max: maxCount}
}

func count(name string, least, most float64, doc string) key {
	return key{Name: name, Kind: param.Int, Doc: doc, Optional: true, Min: least, Max: most}
}

func choice(name, fallback, doc string, choices ...string) key {
	return key{Name: name, Kind: param.Choice, Doc: doc, Default: fallback, Optional: true, Choices: choices}
}

func (k key) or(fallback string) key {
	k.Default = fallback
	return k
}

// homeOf returns the mapping below k that has a key of that name, or "".
func (k key) homeOf(name string) string {
	for _, field := range k.keys {
		if slices.ContainsFunc(field.keys, func(inner key) bool { return inner.Name == name }) {
			return field.Name
		}
		if home := field.homeOf(name); home != "" {
			return field.Name + "." + home
		}
	}
	return ""
}

func fileKeys() key {
	datasets := section("datasets", "The data sets, each with its filters and its split.", datasetKeys()...)
	datasets.list, datasets.short, datasets.Optional = true, "path", false
	return section("the sweep", "A meander sweep.",
		optional("name", param.Text, "The sweep's name, as in NAME@latest; by default the file's name."),
		optional("seed", param.Seed, "Seeds random splits, and every model that has no seed of its own.").or("1"),
		optional("base", param.Path, "The folder or URL that relative paths start from; by default the file's folder."),
		datasets,
		key{Name: "models", Doc: "The models to evaluate. A search can leave this out, and then tries every model that suits the data.", Optional: true, family: models()},
		searchKey(),
		key{Name: "segments", Doc: "Ways to find the users who like variety.", Optional: true, family: segmentations()},
		key{Name: "diversify", Doc: "Ways to make each list more varied.", Optional: true, family: diversifiers()},
		section("evaluate", "How lists are measured.", evaluateKeys()...),
		section("output", "What a run keeps.",
			optional("lists", param.Bool, "Keep each user's list. false saves most of a run's space, and still keeps the metrics.").or("true")),
	)
}

func datasetKeys() []key {
	column := func(name, what string) key {
		return optional(name, param.Text, "The column of "+what+".")
	}
	events, target := eventKeys()
	return []key{
		optional("name", param.Text, "Names the data set in reports; by default the last part of its path."),
		{Name: "path", Kind: param.Path, Doc: "The interactions: a file, folder, archive, glob or s3:// URL, or a list of them.", axis: true},
		optional("items", param.Path, "A table of item, title and genres."),
		optional("genome", param.Path, "A table of item, tag and relevance, such as MovieLens's tag genome."),
		optional("series", param.Path, "A file of item and series, for sequel_diversity."),
		section("columns", "Which column is which, by its name in the header or its position from 1. Needed only if meander cannot tell.",
			column("user", "user ids"), column("item", "item ids"),
			column("rating", "ratings, or none"), column("time", "timestamps, or none"),
			column("event", "event types"), column("weight", "event weights, such as quantities"),
			column("label", "yes/no labels; rows that say no are dropped. none keeps every row"),
			column("split", "train/validation/test labels, which gives the split. none pools the rows")),
		optional("header", param.Bool, "Whether the first row of a text file holds the columns' names."),
		optional("adjacency", param.Bool, "Read each line as a user and all of their items.").or("false"),
		optional("delimiter", param.Text, "What separates the columns of a text file."),
		optional("encoding", param.Text, "The character encoding of a text file."),
		optional("time_format", param.Text, "How timestamps are written."),
		optional("skip_bad_rows", param.Bool, "Skip and count the rows that cannot be read, instead of stopping.").or("false"),
		events, target,
		section("filter", "Which interactions count.",
			optional("since", param.Text, "Keep events from this moment on: a date or time, or a span before the newest row, such as -90d."),
			optional("category", param.Text, "Keep items with this genre or category, in any letter case."),
			optional("min_rating", param.Float, "Keep ratings at or above this."),
			count("min_user", 0, maxCount, "Drop users with fewer interactions than this."),
			count("min_item", 0, maxCount, "Drop items with fewer interactions than this.")),
		section("window", "Keeps only a stretch of each user's interactions, and drops the users who have too few.",
			count("skip", 0, maxCount, "Leave out this many of each user's earliest interactions."),
			count("take", 1, maxCount, "Keep this many of each user's interactions after the skipped ones; by default all.")),
		splitKey(),
	}
}

func splitKey() key {
	k := section("split", "Which interactions are held out.",
		choice("by", "", "How the test set is chosen; by default time if some user has two different times, else random.",
			split.ByTime, split.ByRandom, split.ByDate, split.ByGiven, split.ByNone),
		optional("test", param.Text, "The share (below 1) or number of each user's interactions to hold out; 0.3 by default. With by: given, it is a file."),
		optional("at", param.Text, "With by: date, the first moment that is held out: a date or time, Unix seconds, or a span before the newest row, such as -7d."),
		optional("validation", param.Text, "The set on which the best setting is picked: a share or number of each user's training interactions. With by: date it can be a moment, and with by: given a file."),
		choice("validation_by", "", "With by: given, whether the validation set is each user's last interactions or random ones. "+
			"The default is time, or like_test in a search.", split.ByTime, split.ByRandom, split.LikeTest),
		count("repeats", 1, maxRepeats, "With by: random, the number of folds.").or("1"))
	k.short = "by"
	return k
}

func evaluateKeys() []key {
	k := count("k", 1, MaxK, "The lengths of the lists.").or("20")
	k.axis = true
	var names []string
	var bounds []key
	for _, m := range metric.All {
		names, bounds = append(names, m.Name), append(bounds, optional(m.Name, param.Float, m.Doc))
	}
	best := section("select", "Which cell is the best.",
		choice("metric", "ndcg", "The metric by which the best setting is picked.", names...),
		count("k", 1, MaxK, "The list length at which cells are compared; by default the largest."),
		section("at_least", "Lower bounds that the best setting must meet, by metric. A higher gini is more even.", bounds...),
		section("at_most", "Upper bounds that the best setting must meet, by metric.", bounds...))
	best.short = "metric"
	return []key{
		k,
		choice("candidates", split.TrainItems, "Which items can be recommended.", split.TrainItems, split.OverlapItems, split.AllItems),
		seenKey(),
		choice("distance", "", "The distance between items, for diversifiers and ild; by default "+distance.Default+" if the sweep has a diversifier.",
			distance.Names()...),
		best,
	}
}
