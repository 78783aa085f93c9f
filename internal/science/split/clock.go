package split

import (
	"context"
	"math"
	"slices"
	"time"
)

// futureSlack is how far ahead of the clock a time may be and still count as
// past. Local times that are read as UTC run up to 14 hours ahead.
const futureSlack = 24 * time.Hour

// newest returns the latest time that is not in the future of now, or the zero
// time where there is none. A zero now has no future.
func (r *rows) newest(ctx context.Context, now time.Time) (time.Time, error) {
	limit := int64(never)
	if !now.IsZero() {
		limit = now.Add(futureSlack).UnixMicro()
	}
	latest := slices.Repeat([]int64{math.MinInt64}, r.lanes)
	err := r.each(ctx, func(lane int, b *block) {
		most := latest[lane]
		for _, micros := range b.Time {
			if micros > most && micros <= limit {
				most = micros
			}
		}
		latest[lane] = most
	})
	if most := slices.Max(latest); most > math.MinInt64 {
		return time.UnixMicro(most).UTC(), err
	}
	return time.Time{}, err
}
