package split_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/split"
)

func TestTiesHoldOutNoIDsMoreThanOthers(t *testing.T) {
	const users, items = 400, 10
	rows := grid(users, items)
	rows = append(rows, row{user: "late", item: "0"}, row{user: "late", item: "1", time: 1})
	data, err := split.Prepare(t.Context(), split.Source{Logs: logsOf(rows, true)}, split.Protocol{Split: split.Rule{Test: "0.3"}}, 2)
	if err != nil {
		t.Fatal(err)
	}
	fold, _ := data.Fold(t.Context(), 1, 0, 2)
	built, err := fold.Build(t.Context(), split.Request{Held: split.Test}, 2)
	if err != nil || data.Rule.By != split.ByTime || built.Tied != users {
		t.Fatalf("split by %s, with %d cuts in a tie: %v", data.Rule.By, built.Tied, err)
	}
	for item := range uint32(items) {
		if trained := built.Graph.Items.Degree(item); trained < 240 || trained > 320 {
			t.Errorf("item %d stays in train for %d of %d users", item, trained, users)
		}
	}
}

func TestTimesThatOrderNothing(t *testing.T) {
	rows := grid(3, 4)
	for n := range rows {
		rows[n].time, _ = strconv.ParseInt(rows[n].user, 10, 64)
	}
	data, err := split.Prepare(t.Context(), split.Source{Logs: logsOf(rows, true)}, split.Protocol{}, 1)
	if err != nil || data.Rule.By != split.ByRandom {
		t.Errorf("the default split is %+v: %v", data, err)
	}
	_, err = split.Prepare(t.Context(), split.Source{Logs: logsOf(rows, true)}, split.Protocol{Split: split.Rule{By: split.ByTime}}, 1)
	if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), "no user has two different times") {
		t.Errorf("by time: %v", err)
	}
}

func TestTheNewestTimeIsNotInTheFuture(t *testing.T) {
	now := time.Date(2024, 5, 1, 0, 0, 0, 0, time.UTC)
	rows := grid(3, 4)
	rows[2].time, rows[7].time = now.Add(time.Hour).UnixMicro(), now.AddDate(9, 0, 0).UnixMicro()
	data, err := split.Prepare(t.Context(), split.Source{Logs: logsOf(rows, true), Now: now}, split.Protocol{}, 2)
	if err != nil || !data.Newest.Equal(now.Add(time.Hour)) {
		t.Errorf("got %v: %v", data.Newest, err)
	}
}
