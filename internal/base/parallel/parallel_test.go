package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestEveryNumberIsDoneOnce(t *testing.T) {
	for _, n := range []int{0, 1, 7, 1000} {
		done, byThread := make([]int, n), Scratch(3, func() *int { return new(int) })
		err := Ranges(t.Context(), 3, n, 7, func(thread, from, to int) error {
			for i := from; i < to; i++ {
				done[i]++
				*byThread(thread)++
			}
			return nil
		})
		if err != nil || !slices.Equal(done, slices.Repeat([]int{1}, n)) || *byThread(0)+*byThread(1)+*byThread(2) != n {
			t.Errorf("%d numbers: %v, %v", n, done, err)
		}
	}
}

func TestAPanicIsAnError(t *testing.T) {
	err := Ranges(t.Context(), 2, 10, 1, func(int, int, int) error { panic("boom") })
	if err == nil || !strings.HasPrefix(err.Error(), "panic: boom") {
		t.Errorf("got %v", err)
	}
}

func TestItStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	err := Ranges(ctx, 1, 10, 1, func(int, int, int) error {
		calls++
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}
