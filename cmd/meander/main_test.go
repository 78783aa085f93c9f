package main

import (
	"errors"
	"net"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"meander": main}) }

// TestScript runs testdata/script. Beside the usual commands, a script has
//
//	exits STATUS meander ARGS…
//
// which is exec for a command that must end with that status, and released, which
// copies testdata/released into its folder.
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "released": released},
	})
}

var releasedFolder, _ = filepath.Abs("testdata/released")

func released(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("cp", "-R", releasedFolder+"/.", "."))
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS COMMAND ARGS…")
	}
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, command := range commands {
		_, example, _ := strings.Cut(command.Description, "Example:\n")
		if !strings.Contains(example, "meander "+command.Name) {
			t.Errorf("the help of %s has no example of it", command.Name)
		}
	}
}

// The shipped systemd unit does not restart a worker that ends with exitWrongInput.
func TestAWorkerWhosePortIsTakenCanBeTriedAgain(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	address := taken.Addr().String()
	worker := exec.CommandContext(t.Context(), "meander", "worker", "--nats", "nats://"+address, "--listen", address, "--store", t.TempDir())
	if said, _ := worker.CombinedOutput(); worker.ProcessState.ExitCode() != exitIncomplete || !strings.Contains(string(said), "--listen") {
		t.Errorf("exit status %d, want %d: %s", worker.ProcessState.ExitCode(), exitIncomplete, said)
	}
}
