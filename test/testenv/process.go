package testenv

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// patience bounds every wait. It only turns a hang into a failure, so it is far
// above what a loaded machine needs.
const patience = 3 * time.Minute

// Eventually waits for a condition in another process, and fails the test if it
// never holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Address returns a loopback host:port that nothing listens on.
func Address(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// Answers reports whether a GET of url gives 200.
func Answers(url string) bool {
	client := http.Client{Timeout: 10 * time.Second}
	response, err := client.Get(url)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// Run runs a program in dir, with variables added to this process's, and returns
// its standard output. It fails the test unless the program succeeds.
func Run(t testing.TB, dir string, env []string, program string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &complaints)
	}
	return string(out)
}

// Process is a program that runs beside a test.
type Process struct {
	*exec.Cmd
	log   string
	ended chan struct{}
}

// Start starts cmd and keeps its output. When the test ends the process is
// killed, and if the test failed its output is shown.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{cmd, filepath.Join(t.TempDir(), "output"), make(chan struct{})}
	log, err := os.Create(p.log)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // ExitCode tells how it went
		close(p.ended)
	}()
	t.Cleanup(func() {
		p.Kill()
		if output := p.Output(); t.Failed() {
			t.Logf("%s said:\n%s", cmd, output[max(0, len(output)-4000):])
		}
	})
	return p
}

// Output returns what the process has printed so far.
func (p *Process) Output() string {
	output, _ := os.ReadFile(p.log)
	return string(output)
}

// Ended reports whether the process is over.
func (p *Process) Ended() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// ExitCode waits for the process to end. A signal gives -1.
func (p *Process) ExitCode(t testing.TB) int {
	t.Helper()
	Eventually(t, p.String()+" ends", p.Ended)
	return p.ProcessState.ExitCode()
}

// Kill ends the process without warning, and waits until it is gone.
func (p *Process) Kill() {
	_ = p.Process.Kill() // fails only if it is gone already
	<-p.ended
}
