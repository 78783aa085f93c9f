package explore

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/serve"
)

// ParseBasket reads item ids from a line of CSV, so that an id with a comma can be quoted.
func ParseBasket(line string) ([]string, error) {
	fields := csv.NewReader(strings.NewReader(line))
	fields.TrimLeadingSpace, fields.LazyQuotes = true, true
	ids, _ := fields.Read() // with lazy quotes, only an empty line fails
	if ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" }); len(ids) == 0 {
		return nil, fault.Inputf("a basket needs at least one item id, as in 260,1196")
	}
	return ids, nil
}

// subject returns the stage and number of a query's user. A basket becomes the
// stage's only guest, and is described in l.
func (l *List) subject(stages []*openStage, cell int, q Query) (*openStage, uint32, error) {
	if len(q.Items) == 0 {
		return findUser(stages, q.User)
	}
	s := stages[len(stages)-1] // where each group has a graph, that of the others
	spec, err := s.Spec(cell)
	if err != nil {
		return nil, 0, err
	}
	if name := spec.WithoutBaskets(); name != "" {
		return nil, 0, fault.Inputf("a basket needs a model that can score new users, and %s scores only the users that it was fitted on; choose another cell", name)
	}
	s.Holdout.Guests, l.Unknown = serve.Basket(s.Graph, s.Holdout, s.ItemIDs, q.Items, s.Run.Sweep.Evaluate.Seen)
	guest := uint32(s.Graph.Users.Len())
	h := s.HistoryOf(guest)
	if len(h.Items) == 0 {
		return nil, 0, fault.Inputf("the model was trained on none of the basket's items, such as %q; one that it knows is %q", q.Items[0], s.ItemID(0))
	}
	l.Basket = make([]Item, len(h.Items))
	for at, item := range h.Items {
		l.Basket[h.Age[at]] = s.item(s.Holdout.ItemRef[item])
	}
	return s, guest, nil
}
