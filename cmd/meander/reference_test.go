package main

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/test/testenv"
)

var update = flag.Bool("update", false, "write docs/commands.md again")

const referenceHead = `# Commands

<!-- Generated from the code: go test ./cmd/meander -run TestReference -update -->

Flags work before or after the arguments; ` + "`--`" + ` ends them. Results go to standard output, and progress and logs to standard
error. RUN is a run's name, or [` + "`NAME@latest` or `NAME@previous`" + `](nightly.md#which-run-is-the-latest) for a run of the sweep called NAME.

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

func TestReference(t *testing.T) {
	const page = "../../docs/commands.md"
	var index, sections strings.Builder
	fmt.Fprintf(&index, referenceHead, exitIncomplete, exitGate, exitWrongInput)
	for _, command := range newApp().Commands {
		fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s |\n", command.Name, markdown(command.Usage))
		about, example, _ := strings.Cut(command.Description, "Example:\n")
		fmt.Fprintf(&sections, "\n## %s\n\n`%s`\n\n%s```console\n%s\n```\n", command.Name,
			strings.TrimSpace("meander "+command.Name+" "+command.ArgsUsage), markdown(about),
			regexp.MustCompile(`(?m)^ +`).ReplaceAllLiteralString(example, "$ "))
		if len(command.Flags) > 0 {
			sections.WriteString("\n| flag | environment | meaning | default |\n| --- | --- | --- | --- |\n")
		}
		for _, flag := range command.Flags {
			sections.WriteString(flagRow(flag.(cli.DocGenerationFlag)))
		}
	}
	want := index.String() + sections.String()
	if *update {
		testenv.WriteFile(t, page, want)
	}
	if testenv.ReadFile(t, page) != want {
		t.Error("docs/commands.md is out of date; run go test ./cmd/meander -run TestReference -update")
	}
}

func flagRow(flag cli.DocGenerationFlag) string {
	name, usage, variable, preset := "--"+flag.Names()[0], flag.GetUsage(), "", ""
	if parts := strings.SplitN(usage, "`", 3); len(parts) == 3 {
		name, usage = name+" "+parts[1], strings.Join(parts, "")
	}
	if variables := flag.GetEnvVars(); len(variables) > 0 {
		variable = "`" + variables[0] + "`"
	}
	if flag.TakesValue() {
		preset = strings.Trim(flag.GetDefaultText(), `"`)
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s |\n", name, variable, markdown(usage), markdown(preset))
}

// markdown keeps help text as it is on a page.
func markdown(text string) string {
	return strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`).Replace(text)
}
