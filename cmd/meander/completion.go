package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/internal/fault"
)

// These scripts ask the program for commands and flags, and fall back on file names.
const (
	bashCompletion = `_meander() {
  local word=${COMP_WORDS[COMP_CWORD]} ask=()
  if ((COMP_CWORD > 1)); then
    [[ $word == -* ]] || return
    ask=("${COMP_WORDS[1]}" -)
  fi
  COMPREPLY=($(compgen -W "$(SHELL=bash meander "${ask[@]}" --generate-bash-completion 2>/dev/null)" -- "$word"))
}
complete -o default -F _meander meander
`
	zshCompletion = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion
)

func init() {
	register(&cli.Command{
		Name:      "completion",
		Usage:     "print the script that completes commands and flags in bash, zsh or fish",
		ArgsUsage: "SHELL",
		Description: `Example:
   source <(meander completion bash)`,
		Action: printCompletion,
	})
}

func printCompletion(c *cli.Context) (err error) {
	var script string
	switch shell := c.Args().First(); shell {
	case "bash":
		script = bashCompletion
	case "zsh":
		script = zshCompletion
	case "fish":
		script, err = c.App.ToFishCompletion()
	default:
		err = fault.Inputf("there is no completion for %q; choose bash, zsh or fish", shell)
	}
	fmt.Fprint(c.App.Writer, script)
	return err
}
