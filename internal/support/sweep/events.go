package sweep

import (
	"maps"
	"slices"

	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/split"
)

// maxEventWeight keeps sums of weights far from what a float32 can hold.
const maxEventWeight = 1e6

func eventKeys() (events, target key) {
	events = optional("events", param.Float, "The weight of each event type that is kept; other types are dropped. By default all are kept, with weight 1.")
	events.named, events.Min, events.Max = true, 0, maxEventWeight
	target = optional("target", param.Text, "The event types that count as hits when they are held out, one or a list; by default all.")
	target.axis = true
	return events, target
}

func seenKey() key {
	return choice("seen", split.ExcludeSeen,
		"Whether a user can be given items that they already have.",
		split.ExcludeSeen, split.TargetSeen, split.AllowSeen)
}

// events reads a data set's events, target and filter.since into its protocol.
func (d *decoder) events(f map[string]*value, p *split.Protocol) {
	p.Events = givenFields(f["events"], (*value).float)
	if target := f["target"]; target.given {
		p.Target = slices.Compact(slices.Sorted(slices.Values(target.texts)))
	}
	for _, name := range p.Target {
		if p.Events != nil && p.Events[name] == 0 {
			d.fail(f["target"].node, "target has %q, which is dropped because events gives it no weight%s",
				name, param.Hint(name, slices.Sorted(maps.Keys(p.Events))))
		}
	}
	if since := f["filter"].fields["since"]; since.given {
		p.Filter.Since = d.moment("filter.since", since, f["time_format"].text)
	}
}

// ListsSeen reports whether a user can be given items that they already have.
func (e Evaluate) ListsSeen() bool { return e.Seen != "" }

// checkSeen refuses an evaluate.seen that the splits or models do not go with.
func (d *decoder) checkSeen(s *Sweep, top map[string]*value) {
	for _, set := range s.Datasets {
		if err := split.CheckSeen(s.Evaluate.Seen, set.Split); err != nil {
			d.fail(top["evaluate"].fields["seen"].node, "%s: %w", set.Name, err)
		}
	}
	for _, p := range top["models"].settings {
		if spec, err := registry.Resolve(p.Setting, false); err == nil && spec.AllNeeds().Repeats && !s.Evaluate.ListsSeen() {
			d.fail(p.node, "%s lists items that the user already has, which are not candidates by default; add evaluate: {seen: allow}", p.Name)
		}
	}
}
