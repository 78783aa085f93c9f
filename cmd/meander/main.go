// Command meander tunes, evaluates and exports recommenders.
//
// This package holds flags, wiring and printing, in a file for each command.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/plaintext"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/job"
	"github.com/meander/meander/shard"
)

// version is set by the linker: -X main.version=….
var version = "dev"

// The exit statuses. 2 is what Go exits with on a crash.
const (
	exitIncomplete = 1
	exitGate       = 3
	exitWrongInput = 64
)

// The headings of the list of commands, which sorts them.
const (
	getData    = "Get data"
	launch     = "Launch a sweep"
	operate    = "Operate"
	useResults = "Use the results"
)

var (
	commands []*cli.Command
	// parsed says that the flags and their variables have been read. Any error before that is a wrong one.
	parsed bool
)

// register adds a command to the program. Its ArgsUsage, such as "RUN RUN" or
// "[RUN]", decides how many arguments it takes. Its Description ends with an
// "Example:" line and indented commands.
func register(command *cli.Command) {
	command.Before = func(ctx context.Context, c *cli.Command) (context.Context, error) {
		parsed = true
		return ctx, errors.Join(checkArguments(c), setUpLog(c))
	}
	command.DisableSliceFlagSeparator = true // ids may hold commas
	command.HideHelpCommand = true
	commands = append(commands, command)
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	// Make the collector work harder, rather than be killed, near a container's limit.
	_, _ = memlimit.Set(memlimit.WithProvider(memlimit.FromCgroup)) // there may be no limit
	array.PadHeap()
	if err := newApp().Run(ctx, commandFirst(os.Args)); err != nil {
		fmt.Fprintln(os.Stderr, "meander:", plaintext.Clean(err.Error()))
		os.Exit(exitStatus(err))
	}
}

func newApp() *cli.Command {
	slices.SortFunc(commands, func(a, b *cli.Command) int { return strings.Compare(a.Name, b.Name) })
	return &cli.Command{
		Name:      "meander",
		Usage:     "find the best recommender for your data",
		UsageText: "meander COMMAND [ARGUMENTS] [FLAGS]",
		Description: `A sweep is a grid of models and settings, and a cell is one point of that grid.
A run evaluates a sweep, in small pieces called shards, and writes a report.

Example:
   meander generate --out data/demo
   meander tune data/demo
   meander export demo@latest --out lists.parquet`,
		Version:  fmt.Sprintf("%s (results version %d)", version, shard.ResultsVersion),
		Commands: commands,

		EnableShellCompletion: true,
		OnUsageError:          func(_ context.Context, c *cli.Command, err error, _ bool) error { return usageError(c, err) },
		ExitErrHandler:        func(context.Context, *cli.Command, error) {}, // main prints and exits
		Action: func(_ context.Context, c *cli.Command) error {
			if !c.Args().Present() {
				return cli.ShowRootCommandHelp(c)
			}
			var names []string
			for _, command := range commands {
				names = append(names, command.Name)
			}
			return fault.Inputf("there is no command %q%s", c.Args().First(), param.Hint(c.Args().First(), names))
		},
	}
}

func exitStatus(err error) int {
	switch {
	case errors.Is(err, job.ErrGate):
		return exitGate
	case errors.Is(err, fault.ErrInput), errors.Is(err, store.ErrSetup), !parsed:
		return exitWrongInput
	}
	return exitIncomplete
}
