package synthetic

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// The number of days that an event log covers. Each is a file that is open while it is written.
const (
	DefaultDays = 120
	MaxDays     = 730
)

const (
	firstShopTime = 1_704_067_200 // 2024-01-01
	returning     = 0.4           // the share of a customer's events that are on an item of an earlier one
	soldOutOneIn  = 5
)

// shop is a log of views, carts and purchases in which customers come back to items.
func (w *World) shop(days int) layout {
	appendID := func(line []byte, kind byte, n uint32) []byte {
		return strconv.AppendUint(append(line, kind), uint64(n)+1, 10)
	}
	return layout{
		eventFile: "events", eventHeader: "customer,sku,at,type,quantity\n", days: days,
		itemFile: "catalog.csv", itemHeader: "item,title,genres\n",
		appendItemID: func(line []byte, item uint32) []byte { return appendID(line, 's', item) },
		appendItem: func(line []byte, item uint32) []byte {
			return fmt.Appendf(line, "s%d,Synthetic Product %[1]d,%s\n", item+1, strings.Join(w.labels(item, categories), "|"))
		},
		appendEvent: func(line []byte, e event) []byte {
			line = append(appendID(line, 'c', e.user), ',')
			line = append(appendID(line, 's', e.item), ',')
			line = time.Unix(e.time, 0).UTC().AppendFormat(line, time.RFC3339)
			return append(append(append(line, ','), e.kind...), ',', byte('0'+e.quantity), '\n')
		},
	}
}

// paths returns the files of the events, given where eventFile is.
func (l layout) paths(path string) []string {
	if l.days == 0 {
		return []string{path}
	}
	paths := make([]string, l.days)
	for n := range paths {
		date := time.Unix(int64(firstShopTime+n*day), 0).UTC().Format(time.DateOnly)
		paths[n] = filepath.Join(path, "day="+date, "part-0.csv")
	}
	return paths
}

// draw emits a user's events in order of time.
func (l layout) draw(d *drawer, user int, emit func(event)) {
	if l.days == 0 {
		d.draw(user, emit)
		return
	}
	random := d.random.For(uint64(user)).For(1)
	degree, span := int(d.start[user+1]-d.start[user]), l.days*day
	earlier := make([]uint32, 0, degree)
	d.draw(user, func(e event) {
		chance := 0.1 // of a purchase, and also of a cart
		if len(earlier) > 0 && random.Float64() < returning {
			e.item, chance = earlier[random.Below(len(earlier))], 0.3
		}
		e.kind, e.quantity = "view", 1
		if x := random.Float64(); x < chance {
			e.kind, e.quantity = "purchase", 1+random.Below(1+random.Below(5))
		} else if x < 2*chance {
			e.kind = "cart"
		}
		second := (len(earlier)*span + random.Below(span)) / degree
		e.time, e.file = int64(firstShopTime+second), second/day
		earlier = append(earlier, e.item)
		emit(e)
	})
}

// outOfStock lists some of the items, for a deny list.
func (w *World) outOfStock(form layout) func([]byte, uint32) []byte {
	return func(line []byte, item uint32) []byte {
		if item%soldOutOneIn != 0 {
			return line
		}
		return append(form.appendItemID(line, item), '\n')
	}
}
