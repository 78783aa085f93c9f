// Command bench measures meander beside its yardsticks, and prints each ratio
// with its target. It exits with 1 if a target is missed.
//
//	go run ./bench [-rounds N] [-only PATTERN] [SECTION ...]
//
// MEANDER_SHARED [../shared] names the folder with MovieLens 1M and the
// yardsticks, and MEANDER_PYTHON [python3] the Python that has the peers. A row
// whose yardstick or data is missing says so.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
)

// threads is what the targets for whole jobs are set for.
const threads = 2

type section struct {
	name string
	run  func(*bench)
}

var sections = []section{
	{"kernel", (*bench).kernel},
	{"jobs", (*bench).jobs},
	{"search", (*bench).search},
	{"features", (*bench).features},
	{"reading", (*bench).reading},
	{"cluster", (*bench).cluster},
	{"growth", (*bench).growth},
	{"events", (*bench).events},
	{"estimates", (*bench).estimates},
}

// bench is one invocation. Its methods panic with a [failure] where they cannot go on.
type bench struct {
	ctx             context.Context
	rounds          int
	only            *regexp.Regexp
	shared, scratch string
	binary          string
	missed          int
}

func (b *bench) wanted(row string) bool { return b.only.MatchString(row) }

type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 3, "how many measurements each median is of")
	only := flag.String("only", "", "in jobs, search and estimates, only the rows that match this pattern")
	flag.Parse()
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(sections, func(s section) bool { return s.name == name }) {
			log.Fatalf("there is no section %q", name)
		}
	}
	if err := run(max(1, *rounds), *only, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(rounds int, only string, names []string) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause
		default:
			panic(cause)
		}
	}()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b := &bench{
		ctx: ctx, rounds: rounds, only: must(regexp.Compile(only)),
		shared:  must(filepath.Abs(cmp.Or(os.Getenv("MEANDER_SHARED"), "../shared"))),
		scratch: must(os.MkdirTemp("", "meander-bench")),
	}
	defer os.RemoveAll(b.scratch)
	b.binary = b.path("meander")
	b.exec("go", "build", "-o", b.binary, "./cmd/meander")

	for _, s := range sections {
		if len(names) == 0 || slices.Contains(names, s.name) {
			b.heading(s.name)
			s.run(b)
		}
	}
	if b.missed > 0 {
		return fmt.Errorf("%d targets missed", b.missed)
	}
	return nil
}
