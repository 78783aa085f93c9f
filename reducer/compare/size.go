package compare

import (
	"time"

	"github.com/meander/meander/shard"
)

// The measures of a data set's size, which a [Rule] can name like a metric.
const (
	Users        = "users"
	Items        = "items"
	Interactions = "interactions"
	perUser      = "interactions_per_user"
)

var measures = []string{Users, Items, Interactions, perUser}

// Dataset is how one of the second run's data sets differs from its namesake in the first.
type Dataset struct {
	Name string `json:"name"`
	// Sizes are as read, before any filter. They are NaN where the first run lacks the data set.
	Sizes map[string]Change `json:"sizes"`
	// The newest times are nil where a run recorded none.
	NewestBefore *time.Time `json:"newest_before"`
	NewestAfter  *time.Time `json:"newest_after"`
}

func compareData(before, after *shard.Run) (all []Dataset) {
	old := map[string]shard.Dataset{}
	for _, set := range before.Datasets {
		old[set.Name] = set
	}
	for _, set := range after.Datasets {
		all = append(all, Dataset{set.Name, changes(sizes(old[set.Name]), sizes(set)), newest(old[set.Name]), newest(set)})
	}
	return all
}

func sizes(set shard.Dataset) map[string]float64 {
	if len(set.Steps) == 0 {
		return nil
	}
	read := set.Steps[0]
	return map[string]float64{
		Users: float64(read.Users), Items: float64(read.Items), Interactions: float64(read.Interactions),
		perUser: float64(read.Interactions) / float64(read.Users),
	}
}

func newest(set shard.Dataset) *time.Time {
	if set.Newest.IsZero() {
		return nil
	}
	return &set.Newest
}
