package faults

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/queue"
	"github.com/meander/meander/worker"
	"github.com/meander/meander/worker/compute"
)

// TestMain lets the test binary stand in for a NATS server or a rigged worker.
func TestMain(m *testing.M) {
	roles := map[string]func(args []string) error{"nats": serveNATS, "worker": workRigged}
	if role := roles[append(os.Args, "")[1]]; role != nil {
		if err := role(os.Args[2:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	_ = flag.Set("test.parallel", "4") // the cases mostly wait for leases; the command line still wins
	m.Run()
}

func serveNATS(args []string) error {
	options, err := server.ProcessConfigFile(args[0])
	if err != nil {
		return err
	}
	s, err := server.NewServer(options)
	if err != nil {
		return err
	}
	s.ConfigureLogger()
	s.Start()
	s.WaitForShutdown()
	return nil
}

func workRigged(args []string) error {
	options := worker.Options{Name: shard.Process(), Engine: compute.New(1), Log: slog.Default()}
	var rigged riggedStore
	flags := flag.NewFlagSet("worker", flag.ExitOnError)
	flags.StringVar(&rigged.rules, "rules", "", "")
	flags.DurationVar(&rigged.dawdle, "dawdle", 0, "")
	flags.IntVar(&options.Results, "results", shard.ResultsVersion, "")
	flags.DurationVar(&options.Grace, "grace", 0, "")
	_ = flags.Parse(args) // it exits on an error

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	var err error
	if rigged.Store, err = store.Open(ctx, os.Getenv("MEANDER_STORE")); err != nil {
		return err
	}
	options.Store = rigged
	q, err := queue.Connect(ctx, queue.Config{URL: os.Getenv("MEANDER_NATS")}, options.Log)
	if err != nil {
		return err
	}
	defer q.Close()
	return worker.Run(ctx, q, options)
}

// What a rule does to a task whose bytes are written, but not yet committed.
const (
	holds  = "holds" // until the rule is lifted
	panics = "panics"
	kills  = "kills"
	fills  = "fills" // the disk
)

// riggedStore obeys the rules in a folder, where the file RUN.TASK.ACTION is one.
type riggedStore struct {
	store.Store
	rules  string
	dawdle time.Duration
}

func ruleFile(rules, run, task, action string) string {
	return filepath.Join(rules, run+"."+task+"."+action)
}

func (s riggedStore) Put(ctx context.Context, key string, write func(io.Writer) error) error {
	if path.Ext(key) == ".json" {
		return s.Store.Put(ctx, key, write)
	}
	run, _, _ := strings.Cut(key, "/")
	task := strings.TrimSuffix(path.Base(key), path.Ext(key))
	ruled := func(action string) bool {
		_, err := os.Stat(ruleFile(s.rules, run, task, action))
		return err == nil
	}
	return s.Store.Put(ctx, key, func(w io.Writer) error {
		if err := write(w); err != nil {
			return err
		}
		time.Sleep(s.dawdle)
		switch {
		case ruled(panics):
			panic("rigged to panic")
		case ruled(kills):
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		case ruled(fills):
			return syscall.ENOSPC
		case ruled(holds):
			fmt.Println("holding", run, task)
		}
		for ruled(holds) && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		return ctx.Err()
	})
}
