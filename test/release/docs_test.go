package release

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/meander/meander/test/testenv"
)

var (
	shellBlock = regexp.MustCompile("(?ms)^ *```sh\n(.*?)^ *```$")
	localLink  = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
)

// notFound is the shell's exit status for a program that is not installed.
const notFound = 127

func pages(t *testing.T) []string {
	docs, err := fs.Glob(os.DirFS(testenv.Root(t)), "docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(docs, "README.md")
}

// TestManualCommands runs each page's sh blocks as one script, in a folder of
// its own that holds only examples/. Blocks marked console are not run.
func TestManualCommands(t *testing.T) {
	bin, scripts := t.TempDir(), 0
	if err := os.Symlink(testenv.Binary(t), filepath.Join(bin, "meander")); err != nil {
		t.Fatal(err)
	}
	for _, page := range pages(t) {
		var script strings.Builder
		for _, block := range shellBlock.FindAllStringSubmatch(testenv.ReadFile(t, testenv.Root(t), page), -1) {
			script.WriteString(block[1])
		}
		if script.Len() > 0 {
			scripts++
			t.Run(path.Base(page), func(t *testing.T) { runScript(t, script.String(), bin) })
		}
	}
	if scripts == 0 {
		t.Error("no page has an sh block")
	}
}

func runScript(t *testing.T, script, bin string) {
	cmd := exec.Command(testenv.Tool(t, "bash"), "-eux", "-o", "pipefail", "-c", script)
	cmd.Dir = testenv.Copy(t, "examples")
	cmd.Env = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell := testenv.Start(t, cmd)
	defer func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }() // whatever it left in the background
	switch code := shell.ExitCode(t); code {
	case 0:
	case notFound:
		testenv.Missing(t, "the page needs a program that is not on PATH")
	default:
		t.Errorf("exit status %d", code)
	}
}

func TestManualLinks(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range localLink.FindAllStringSubmatch(testenv.ReadFile(t, testenv.Root(t), page), -1) {
			target := page
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			if _, err := os.Stat(filepath.Join(testenv.Root(t), target)); err != nil {
				t.Errorf("%s links to %s, which is not there", page, link[1])
			} else if link[2] != "" && !slices.Contains(anchors(testenv.ReadFile(t, testenv.Root(t), target)), link[2]) {
				t.Errorf("%s links to %s#%s, which is no heading there", page, link[1], link[2])
			}
		}
	}
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN_ -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(heading[1], "")), " ", "-"))
	}
	return names
}
