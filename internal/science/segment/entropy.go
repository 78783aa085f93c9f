package segment

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/sparse"
)

// byEntropy compares the entropy of a user's tags with the mean over users.
//
// Under features: ratings a popular item has very many tags. So each user's picks
// go largest first, and users who start alike follow one another and share that work.
func byEntropy(ctx context.Context, e *evidence) ([]float64, float64, error) {
	tags := e.items.tags
	picks := sparse.CSR{Start: e.picks.Start, Edge: slices.Clone(e.picks.Edge)}
	users := make([]uint32, picks.Len())
	for user := range uint32(len(users)) {
		users[user] = user
		slices.SortFunc(picks.Row(user), func(a, b uint32) int { return cmp.Or(tags.Degree(b)-tags.Degree(a), cmp.Compare(a, b)) })
	}
	slices.SortFunc(users, func(a, b uint32) int { return slices.Compare(picks.Row(a), picks.Row(b)) })

	tendency := make([]float64, len(users))
	counters := parallel.Scratch(e.threads, func() *tagCounter {
		return &tagCounter{tags: tags, picksWith: make([]uint16, e.items.width)}
	})
	err := parallel.Ranges(ctx, e.threads, len(users), 1024, func(thread, from, to int) error {
		for _, user := range users[from:to] {
			counters(thread).moveTo(picks.Row(user))
			tendency[user] = counters(thread).entropy()
		}
		return nil
	})
	sum, least, classified := 0.0, math.Inf(1), 0.0
	for _, entropy := range tendency {
		if !math.IsNaN(entropy) {
			sum, least, classified = sum+entropy, min(least, entropy), classified+1
		}
	}
	// Rounding must not put the mean of equal entropies below them all.
	return tendency, max(sum/classified, least), err
}

// tagCounter counts the tags of a stack of picks.
type tagCounter struct {
	tags      sparse.CSR
	stack     []uint32
	picksWith []uint16 // by tag
	// onMore[depth][n] is how many tags are on more than n of the picks up to that depth.
	onMore [][]int
}

// moveTo makes the stack equal to picks.
func (c *tagCounter) moveTo(picks []uint32) {
	shared := 0
	for shared < min(len(picks), len(c.stack)) && picks[shared] == c.stack[shared] {
		shared++
	}
	for _, item := range c.stack[shared:] {
		for _, tag := range c.tags.Row(item) {
			c.picksWith[tag]--
		}
	}
	for depth := shared; depth < len(picks); depth++ {
		c.push(depth, c.tags.Row(picks[depth]))
	}
	c.stack = picks
}

func (c *tagCounter) push(depth int, tags []uint32) {
	if depth == len(c.onMore) {
		c.onMore = append(c.onMore, make([]int, depth+1))
	}
	onMore, picksWith, fresh := c.onMore[depth], c.picksWith, len(tags)
	if onMore[depth] = 0; depth > 0 {
		copy(onMore, c.onMore[depth-1])
	}
	for _, tag := range tags {
		if before := picksWith[tag]; before > 0 {
			onMore[before]++
			fresh--
		}
		picksWith[tag]++
	}
	onMore[0] += fresh
}

// entropy returns −Σ p·log2 p over the tags, where p is the picks with the tag
// over the number of tags. It is NaN for no picks.
func (c *tagCounter) entropy() (sum float64) {
	if len(c.stack) == 0 {
		return math.NaN()
	}
	onMore, above := c.onMore[len(c.stack)-1], 0
	for n, tags := range slices.Backward(onMore) {
		p := float64(n+1) / float64(onMore[0])
		sum -= float64(float64(tags-above) * p * portable.Log2(p))
		above = tags
	}
	return sum
}
