package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/param"
)

// flagsFirst rewrites a command line as PROGRAM COMMAND FLAGS -- ARGUMENTS. The
// library stops reading flags at the first argument, and people put them anywhere.
func flagsFirst(line []string) []string {
	if line[len(line)-1] == "--generate-bash-completion" {
		return line
	}
	var flags, words []string
	for rest := line[1:]; len(rest) > 0; {
		n := 1
		switch word := rest[0]; {
		case word == "--":
			words, n = append(words, rest[1:]...), len(rest)
		case word == "-" || !strings.HasPrefix(word, "-"):
			words = append(words, word)
		case !takesValue(strings.TrimLeft(word, "-")):
			flags = append(flags, word)
		case len(rest) == 1: // left last, so that the library misses its value
			return slices.Concat(line[:1], words[:min(1, len(words))], flags, rest)
		default:
			flags, n = append(flags, rest[:2]...), 2
		}
		rest = rest[n:]
	}
	if len(words) == 0 || slices.Contains(flags, "--version") {
		return slices.Concat(line[:1], flags)
	}
	if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		return []string{line[0], "help", words[0]}
	}
	return slices.Concat(line[:1], words[:1], flags, []string{"--"}, words[1:])
}

// takesValue reports whether the flag of that name is followed by a value. All
// commands that have the flag must agree.
func takesValue(name string) bool {
	for _, command := range commands {
		for _, flag := range command.Flags {
			if slices.Contains(flag.Names(), name) {
				described, ok := flag.(cli.DocGenerationFlag)
				return ok && described.TakesValue()
			}
		}
	}
	return false
}

// checkArguments checks the number of arguments against the command's ArgsUsage.
func checkArguments(c *cli.Context) error {
	usage := c.Command.ArgsUsage
	most := len(strings.Fields(usage))
	switch n := c.NArg(); {
	case n < most-strings.Count(usage, "["):
		return usageError(c, fault.Inputf("%s needs %s", c.Command.Name, usage), true)
	case n > most:
		return usageError(c, fault.Inputf("%q is one argument too many", c.Args().Get(most)), true)
	}
	return nil
}

func usageError(c *cli.Context, err error, _ bool) error {
	if flag, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		var names []string
		for _, known := range c.Command.Flags {
			names = append(names, "--"+known.Names()[0])
		}
		return fault.Inputf("there is no flag --%s%s", flag, param.Hint("--"+flag, names))
	}
	return fault.Inputf("%w; see %s --help", err, c.Command.HelpName)
}

// need refuses a command line that lacks one of the flags. The library's own
// Required would exit with the status of a temporary failure.
func need(c *cli.Context, flags ...string) error {
	for _, name := range flags {
		if !c.IsSet(name) {
			return usageError(c, fault.Inputf("%s needs --%s", c.Command.Name, name), true)
		}
	}
	return nil
}
