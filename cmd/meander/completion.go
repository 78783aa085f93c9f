package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/fault"
)

// These scripts ask the program for commands and flags, each as NAME:USAGE, and fall back on file names.
const (
	bashCompletion = `_meander() {
  local word=${COMP_WORDS[COMP_CWORD]} ask=()
  if ((COMP_CWORD > 1)); then
    [[ $word == -* ]] || return
    ask=("${COMP_WORDS[1]}" -)
  fi
  COMPREPLY=($(compgen -W "$(meander "${ask[@]}" --generate-shell-completion 2>/dev/null | cut -d: -f1)" -- "$word"))
}
complete -o default -F _meander meander
`
	zshCompletion = `(( $+functions[compdef] )) || { autoload -U compinit && compinit }
autoload -U +X bashcompinit && bashcompinit
` + bashCompletion
	fishCompletion = `function __meander
  set -l words (commandline -opc)
  if test (count $words) -eq 1
    meander --generate-shell-completion
  else if string match -q -- '-*' (commandline -ct)
    meander $words[2] - --generate-shell-completion
  end 2>/dev/null | string replace : \t
end
complete -c meander -a '(__meander)'
complete -c meander -f -n 'test (count (commandline -opc)) -eq 1'
`
)

func init() {
	register(&cli.Command{
		Name:      "completion",
		Usage:     "print the script that completes commands and flags in bash, zsh or fish",
		ArgsUsage: "SHELL",
		Description: `Example:
   source <(meander completion bash)   # in ~/.bashrc
   source <(meander completion zsh)    # in ~/.zshrc
   meander completion fish | source    # in ~/.config/fish/config.fish`,
		Action: printCompletion,
	})
}

func printCompletion(_ context.Context, c *cli.Command) error {
	script, known := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[c.Args().First()]
	if !known {
		return fault.Inputf("there is no completion for %q; choose bash, zsh or fish", c.Args().First())
	}
	_, err := fmt.Fprint(c.Writer, script)
	return err
}
