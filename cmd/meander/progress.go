package main

import (
	"fmt"
	"log"
	"log/slog"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"github.com/meander/meander/coordinator"
)

// progressEvery is the time between lines of progress, where there is no terminal.
const progressEvery = 10 * time.Second

// progress shows a coordinator's progress on standard error: as a bar on a
// terminal, and as lines of the log elsewhere.
type progress struct {
	terminal bool
	bar      *progressbar.ProgressBar // nil between rounds
	logged   time.Time
}

func newProgress(c *cli.Command) *progress {
	return &progress{terminal: !logsJSON(c) && isTerminal(os.Stderr)}
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (p *progress) show(now coordinator.Progress) {
	over := now.Done+now.Failed == now.Total
	switch {
	case p.terminal && over:
		p.end()
	case p.terminal:
		p.draw(now)
	case over || time.Since(p.logged) >= progressEvery:
		p.logged = time.Now()
		counts := []any{"tasks", now.Total, "done", now.Done, "failed", now.Failed, "workers", now.Workers}
		if now.Fitting != "" {
			counts = append(counts, "fitting", now.Fitting)
		}
		slog.Info("progress", counts...)
	}
}

func (p *progress) draw(now coordinator.Progress) {
	if p.bar == nil {
		p.bar = progressbar.NewOptions(now.Total,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("tasks"),
			progressbar.OptionSetWidth(20), progressbar.OptionUseANSICodes(true))
		log.SetOutput(overBar{})
	}
	label := fmt.Sprintf("workers: %d", now.Workers)
	if now.Failed > 0 {
		label += fmt.Sprintf(", failed: %d", now.Failed)
	}
	if now.Fitting != "" {
		label += ", fitting " + now.Fitting
	}
	p.bar.Describe(label)
	_ = p.bar.Set(now.Done + now.Failed) // a terminal that is gone must not end the run
}

// end takes the bar off the screen.
func (p *progress) end() {
	if p.bar != nil {
		p.bar = nil
		log.SetOutput(os.Stderr)
		_, _ = overBar{}.Write(nil)
	}
}

// overBar writes to standard error in the bar's place. The bar comes back below.
type overBar struct{}

func (overBar) Write(line []byte) (int, error) {
	_, err := fmt.Fprintf(os.Stderr, "\r\x1b[2K%s", line)
	return len(line), err
}
