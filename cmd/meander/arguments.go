package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/param"
)

// commandFirst moves the command's name before any flags, so that those work anywhere.
func commandFirst(line []string) []string {
	for at := 2; at < len(line) && strings.HasPrefix(line[1], "-"); at++ {
		if slices.ContainsFunc(commands, func(c *cli.Command) bool { return c.Name == line[at] }) && !takesValue(line[at-1]) {
			return slices.Concat(line[:1], line[at:at+1], line[1:at], line[at+1:])
		}
	}
	return line
}

// takesValue reports whether word is a flag, of any command, whose value is the next word.
func takesValue(word string) bool {
	name := strings.TrimLeft(word, "-")
	is := func(flag cli.Flag) bool {
		documented, ok := flag.(cli.DocGenerationFlag)
		return ok && documented.TakesValue() && slices.Contains(flag.Names(), name)
	}
	return name != word && slices.ContainsFunc(commands, func(c *cli.Command) bool { return slices.ContainsFunc(c.Flags, is) })
}

// checkArguments checks the number of arguments against the command's ArgsUsage.
func checkArguments(c *cli.Command) error {
	usage := c.ArgsUsage
	most := len(strings.Fields(usage))
	switch n := c.NArg(); {
	case n < most-strings.Count(usage, "["):
		return usageError(c, fault.Inputf("%s needs %s", c.Name, usage))
	case n > most:
		return usageError(c, fault.Inputf("%q is one argument too many", c.Args().Get(most)))
	}
	return nil
}

func usageError(c *cli.Command, err error) error {
	if flag, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		var names []string
		for _, known := range c.Flags {
			names = append(names, "--"+known.Names()[0])
		}
		return fault.Inputf("there is no flag --%s%s", flag, param.Hint("--"+flag, names))
	}
	return fault.Inputf("%w; see %s --help", err, c.FullName())
}

// need refuses a command line that lacks one of the flags.
func need(c *cli.Command, flags ...string) error {
	for _, name := range flags {
		if !c.IsSet(name) {
			return usageError(c, fault.Inputf("%s needs --%s", c.Name, name))
		}
	}
	return nil
}
