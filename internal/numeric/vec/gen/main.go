// Command gen writes package vec's assembly. Each file here has the twins of
// the file of the same name there, which says what they compute. Its line for
// go generate makes NAME_amd64.s and NAME_amd64.go.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	. "github.com/mmcloughlin/avo/build"
)

// These describe the twin that is being written.
var (
	wide   bool // AVX-512 (F, DQ, BW and VL), and not AVX2
	vector int  // bytes in a register
	lanes  int  // 32-bit values in a register
	name   string
)

// source writes one loop. It begins with [function].
type source struct {
	write func()
	wide  bool
}

var sources = map[string][]source{} // by file name

// twins declares loops that are written for AVX2, which AVX-512 then uses too.
func twins(loops ...func()) { declare(loops, false) }

// wideTwins declares loops that are written once for each width.
func wideTwins(loops ...func()) { declare(loops, true) }

func declare(loops []func(), wide bool) {
	_, path, _, _ := runtime.Caller(2)
	file := filepath.Base(path)
	for _, write := range loops {
		sources[file] = append(sources[file], source{write, wide})
	}
}

// function begins a twin of the loop that package vec keeps in the named variable.
func function(variable, signature string) {
	name = variable
	TEXT(twinName(), NOSPLIT, "func"+signature)
	Pragma("noescape")
}

func twinName() string {
	if wide {
		return name + "AVX512"
	}
	return name + "AVX2"
}

func main() {
	if err := writeTwins(os.Getenv("GOFILE")); err != nil {
		log.Fatal(err)
	}
}

func writeTwins(file string) error {
	if len(sources[file]) == 0 {
		return fmt.Errorf("no twins are declared for %q: run go generate", file)
	}
	stem := strings.TrimSuffix(file, ".go") + "_amd64"
	// As arm64 sees it, the package lacks the generated files, which may be stale.
	err := errors.Join(os.Setenv("GOARCH", "arm64"), flag.Set("out", stem+".s"), flag.Set("stubs", stem+".go"), flag.Set("pkg", "vec"))
	if err != nil {
		return err
	}
	Package("github.com/meander/meander/internal/numeric/vec")
	var offers strings.Builder
	for _, s := range sources[file] {
		forms := s.twin(32)
		if s.wide {
			forms += ", " + s.twin(64)
		}
		fmt.Fprintf(&offers, "\toffer(&%s, %s)\n", name, forms)
	}
	Generate()

	stubs, err := os.ReadFile(stem + ".go")
	if err != nil {
		return err
	}
	return errors.Join(checkRegisters(stem+".s"), os.WriteFile(stem+".go", fmt.Appendf(stubs, "\nfunc init() {\n%s}\n", &offers), 0o600))
}

// twin writes the loop for registers of that many bytes, and returns its name.
func (s source) twin(bytes int) string {
	wide, vector, lanes = bytes == 64, bytes, bytes/4
	s.write()
	VZEROUPPER()
	RET()
	return twinName()
}

// checkRegisters catches an AVX2 twin that was given one of AVX-512's registers,
// which no test on a processor with AVX-512 would.
func checkRegisters(file string) error {
	text, err := os.ReadFile(file)
	extra := regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|[ZK]\d+)\b`)
	for twin := range strings.SplitSeq(string(text), "TEXT ·") {
		if title, _, _ := strings.Cut(twin, "("); strings.HasSuffix(title, "AVX2") && extra.MatchString(twin) {
			return fmt.Errorf("%s uses %s, which AVX2 lacks", title, extra.FindString(twin))
		}
	}
	return err
}
