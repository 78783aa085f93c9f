package compute

import (
	"context"
	"io"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// batchBytes bounds the rows held before they are written, and with them a
// worker's memory, however large the grid and the shard.
const batchBytes = 16 << 20

// pass is what the shards of one pass have in common.
type pass struct {
	index  int // in Run.Passes
	stage  *stage.Stage
	facts  *stageFacts
	header result.Header
	// scorings has, for each set of scores that the model gives a user, the
	// positions of the cells that use it. They differ only in diversifier.
	scorings  [][]int
	newScorer func() model.Scorer
	release   func()

	threads []*thread // each is made on first use
	// blocks has the rows of the current batch: for each cell, one for each k.
	blocks []result.Block
}

func (e *Engine) openPass(ctx context.Context, index int) (p *pass, err error) {
	if e.facts == nil {
		if e.facts, err = newStageFacts(ctx, e.stage); err != nil {
			return nil, err
		}
	}
	p = &pass{index: index, stage: e.stage, facts: e.facts, threads: make([]*thread, e.threads)}
	if p.header, err = e.stage.Header(ctx, index); err != nil {
		return nil, err
	}
	p.header.Threads = e.threads
	run := e.stage.Run
	var scored []int
	scoringOf := map[[2]string]int{}
	for at, cell := range run.Passes[index].Cells {
		spec, err := e.stage.Spec(cell)
		if err != nil {
			return nil, err
		}
		key := [2]string{spec.Key(), run.Cells[cell].Segmentation}
		if _, ok := scoringOf[key]; !ok {
			scoringOf[key] = len(scored)
			scored, p.scorings = append(scored, cell), append(p.scorings, nil)
		}
		p.scorings[scoringOf[key]] = append(p.scorings[scoringOf[key]], at)
	}
	if p.newScorer, p.release, err = e.stage.Scorers(ctx, scored); err != nil {
		return nil, err
	}
	return p, nil
}

// write scores a shard's users, a batch at a time, and writes its file.
func (p *pass) write(ctx context.Context, w io.Writer, s shard.Shard) error {
	p.header.Label = p.stage.Run.Label(s.ID)
	file := result.NewWriter(w, p.header)
	users := p.stage.Holdout.Users[s.From:s.To]
	for size := p.batchSize(); len(users) > 0; {
		batch := users[:min(size, len(users))]
		users = users[len(batch):]
		if err := p.score(ctx, batch); err != nil {
			return err
		}
		if err := file.Write(ctx, p.blocks); err != nil {
			return err
		}
	}
	return file.Close()
}

// batchSize returns how many users' rows fit in batchBytes.
func (p *pass) batchSize() int {
	perCell := 0
	for _, k := range p.stage.Run.Sweep.Evaluate.K {
		perCell += 8*p.stride(k) + 8*len(metric.PerUser) + 4
	}
	size := batchBytes / (perCell * len(p.header.Cells))
	if size > model.Block {
		size -= size % model.Block
	}
	return max(size, 1)
}

// stride is the longest that a list of cutoff k can be.
func (p *pass) stride(k int) int { return min(k, p.stage.Graph.Items.Len()) }

// score fills blocks with the rows of users.
func (p *pass) score(ctx context.Context, users []uint32) error {
	p.prepareBlocks(users)
	return parallel.Ranges(ctx, len(p.threads), len(users), p.grain(len(users)), func(n, from, to int) error {
		p.thread(n).score(users, from, to)
		return nil
	})
}

func (p *pass) thread(n int) *thread {
	if p.threads[n] == nil {
		p.threads[n] = newThread(p)
	}
	return p.threads[n]
}

// grain returns how many of a batch's users a thread takes at once.
func (p *pass) grain(users int) int {
	threads, grain := len(p.threads), model.BlockOf(p.thread(0).scorer)
	if grain > model.Block {
		// Every thread gets as many blocks, all of one size.
		blocks := threads * ((users-1)/(threads*grain) + 1)
		return (users-1)/blocks + 1
	}
	// Large blocks suit the scorers, but each thread needs several, so that all
	// end together. Only very few users are worth leaving lanes empty for.
	for grain > vec.LaneCount && 16*grain*threads > users || grain > 1 && grain*threads > users {
		grain /= 2
	}
	return grain
}

func (p *pass) prepareBlocks(users []uint32) {
	cutoffs := p.stage.Run.Sweep.Evaluate.K
	p.blocks = array.Resize(p.blocks, len(p.header.Cells)*len(cutoffs))
	for at := range p.blocks {
		b := &p.blocks[at]
		b.Cell, b.K, b.Users = at/len(cutoffs), cutoffs[at%len(cutoffs)], users
		b.Stride = p.stride(b.K)
		b.Lengths = array.Resize(b.Lengths, len(users))
		b.Items = array.Resize(b.Items, len(users)*b.Stride)
		b.Scores = array.Resize(b.Scores, len(users)*b.Stride)
		b.Metrics = array.Resize(b.Metrics, len(metric.PerUser))
		for m := range b.Metrics {
			b.Metrics[m] = array.Resize(b.Metrics[m], len(users))
		}
	}
}

// cellBlocks returns one cell's blocks, by ascending k.
func (p *pass) cellBlocks(cell int) []result.Block {
	cutoffs := len(p.blocks) / len(p.header.Cells)
	return p.blocks[cell*cutoffs:][:cutoffs]
}
