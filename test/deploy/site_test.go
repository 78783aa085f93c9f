// Package deploy tests k8s/ and deploy/. No container runs: the commands,
// arguments, variables and files that the manifests give are run as local
// processes, with only their addresses and mount points moved.
package deploy

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/meander/meander/test/testenv"
)

// site stands in for a deployment's network.
type site struct {
	// hosts are the names that the deployment makes resolvable.
	hosts     []string
	addresses map[string]string // by the port that the manifests use
}

func newSite(hosts ...string) *site {
	return &site{append(hosts, "", "0.0.0.0", "127.0.0.1"), map[string]string{}}
}

// address returns the place on loopback of one of the manifests' ports.
func (s *site) address(t *testing.T, port string) string {
	if s.addresses[port] == "" {
		s.addresses[port] = testenv.Address(t)
	}
	return s.addresses[port]
}

// task is a program as a manifest describes it.
type task struct {
	args, env []string
	dir       string
	// mounts holds pairs: a path that the task sees, and the local one.
	mounts []string
}

var hostAndPort = regexp.MustCompile(`([\w.-]*):(4222|8222|9000|9090)\b`)

// localize moves the addresses and mount points in text.
func (s *site) localize(t *testing.T, text string, mounts []string) string {
	text = hostAndPort.ReplaceAllStringFunc(text, func(address string) string {
		host, port, _ := strings.Cut(address, ":")
		if !slices.Contains(s.hosts, host) {
			t.Fatalf("nothing in the deployment is called %q", host)
		}
		return s.address(t, port)
	})
	return strings.NewReplacer(mounts...).Replace(text)
}

// start starts a task, which sees none of the test's own variables but PATH.
func (s *site) start(t *testing.T, task task) *testenv.Process {
	cmd := exec.Command(program(t, task.args[0]))
	cmd.Dir = cmp.Or(s.localize(t, task.dir, task.mounts), t.TempDir())
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	for _, arg := range task.args[1:] {
		cmd.Args = append(cmd.Args, s.localize(t, arg, task.mounts))
	}
	for _, variable := range task.env {
		cmd.Env = append(cmd.Env, s.localize(t, variable, task.mounts))
	}
	return testenv.Start(t, cmd)
}

// program returns the local stand-in for an image's entry point or a host's program.
func program(t *testing.T, name string) string {
	switch name, _, _ = strings.Cut(path.Base(name), ":"); name {
	case "meander":
		return testenv.Binary(t)
	case "nats", "nats-server":
		return testenv.Build(t, "github.com/nats-io/nats-server/v2", "nats-server")
	default:
		return testenv.Tool(t, name)
	}
}

// await waits until a task answers on one of its ports.
func (s *site) await(t *testing.T, process *testenv.Process, port, path string) {
	t.Helper()
	testenv.Eventually(t, process.String()+" answers "+path, func() bool {
		if process.Ended() {
			t.Fatalf("%s ended", process)
		}
		return testenv.Answers("http://" + s.address(t, port) + path)
	})
}

// wantClosed checks that NATS lets nobody in without the token.
func (s *site) wantClosed(t *testing.T) {
	t.Helper()
	conn, err := nats.Connect(s.address(t, "4222"))
	if err == nil {
		conn.Close()
	}
	if !errors.Is(err, nats.ErrAuthorization) {
		t.Errorf("connecting to NATS without the token gave %v", err)
	}
}

func newToken() string { return "t" + rand.Text() }

func meander(t *testing.T, args ...string) {
	t.Helper()
	testenv.Run(t, "", nil, testenv.Binary(t), args...)
}

func generate(t *testing.T, dir string) {
	t.Helper()
	testenv.WriteFile(t, filepath.Join(dir, "ratings.csv"), strings.Join(eventLog(t, 300, 200), ""))
}
