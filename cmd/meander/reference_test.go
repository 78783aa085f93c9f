package main

import (
	"cmp"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/test/testenv"
)

var update = flag.Bool("update", false, "write docs/commands.md again")

const referenceHead = `# Commands

<!-- Generated from the code: go test ./cmd/meander -run TestReference -update -->

Flags work before or after the arguments; ` + "`--`" + ` ends them. Results go to standard output, and progress and logs to standard
error. RUN is a run's name, or [` + "`NAME@latest` or `NAME@previous`" + `](nightly.md#which-run-is-the-latest) for a run of the sweep called NAME.
A flag that is listed with a ` + "`$VARIABLE`" + ` can also be set in the environment.

| exit status | meaning |
| --- | --- |
| 0 | Done. |
| %d | A temporary failure, or the run is incomplete. Try again. |
| 2 | meander crashed. |
| %d | A [gate](nightly.md#the-gate) failed, or export refused the lists. |
| %d | The command, the sweep or the data is wrong, and the message says how. Trying again will not help. |

| command | does |
| --- | --- |
`

const flagsHead = "\n| flag | meaning | default |\n| --- | --- | --- |\n"

// sharedFrom is how many commands must take a flag for it to be described once, at the end of the page.
const sharedFrom = 3

func TestReference(t *testing.T) {
	const page = "../../docs/commands.md"
	want := referencePage(newApp().Commands)
	if *update {
		testenv.WriteFile(t, page, want)
	}
	if testenv.ReadFile(t, page) != want {
		t.Error("docs/commands.md is out of date; run go test ./cmd/meander -run TestReference -update")
	}
}

func referencePage(commands []*cli.Command) string {
	var page strings.Builder
	fmt.Fprintf(&page, referenceHead, exitIncomplete, exitGate, exitWrongInput)
	var rows []string
	uses := map[string]int{} // by a flag's row
	for _, command := range commands {
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s |\n", command.Name, markdown(command.Usage))
		for _, flag := range command.Flags {
			row := flagRow(flag)
			uses[row]++
			if uses[row] == sharedFrom {
				rows = append(rows, row)
			}
		}
	}
	for _, command := range commands {
		writeCommand(&page, command, rows)
	}
	slices.Sort(rows)
	return page.String() + "\n## Shared flags\n" + flagsHead + strings.Join(rows, "")
}

func writeCommand(page *strings.Builder, command *cli.Command, sharedRows []string) {
	about, example, _ := strings.Cut(command.Description, "Example:\n")
	fmt.Fprintf(page, "\n## %s\n\n`%s`\n\n%s```console\n%s\n```\n", command.Name,
		strings.TrimSpace("meander "+command.Name+" "+command.ArgsUsage), markdown(about),
		regexp.MustCompile(`(?m)^ +`).ReplaceAllLiteralString(example, "$ "))
	var rows, shared []string
	for _, flag := range command.Flags {
		if row := flagRow(flag); slices.Contains(sharedRows, row) {
			shared = append(shared, "`--"+flag.Names()[0]+"`")
		} else {
			rows = append(rows, row)
		}
	}
	if rows != nil {
		page.WriteString(flagsHead + strings.Join(rows, ""))
	}
	if shared != nil {
		fmt.Fprintf(page, "\n[Shared flags](#shared-flags): %s.\n", strings.Join(shared, ", "))
	}
}

func flagRow(f cli.Flag) string {
	flag := f.(cli.DocGenerationFlag)
	name, usage, preset := "--"+f.Names()[0], flag.GetUsage(), ""
	if parts := strings.SplitN(usage, "`", 3); len(parts) == 3 {
		name, usage = name+" "+parts[1], strings.Join(parts, "")
	}
	if variables := flag.GetEnvVars(); len(variables) > 0 {
		name += "`, `$" + variables[0]
	}
	if value := strings.Trim(flag.GetValue(), `"`); flag.TakesValue() {
		preset = cmp.Or(flag.GetDefaultText(), value)
	}
	return fmt.Sprintf("| `%s` | %s | %s |\n", name, markdown(usage), markdown(preset))
}

// markdown keeps help text as it is on a page.
func markdown(text string) string {
	return strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`).Replace(text)
}
