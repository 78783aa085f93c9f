package vec

import "golang.org/x/sys/cpu"

// Path is an instruction set that the loops can run on.
type Path int

// The paths, from the slowest.
const (
	Plain Path = iota
	AVX2
	AVX512
)

func (p Path) String() string { return [...]string{"plain", "AVX2", "AVX-512"}[p] }

// Paths returns the paths that this processor has, from the slowest.
// GODEBUG=cpu.avx512f=off or cpu.avx2=off hides the faster ones.
func Paths() []Path {
	x := &cpu.X86
	switch {
	case !x.HasAVX2 || !x.HasFMA || !x.HasBMI2:
		return []Path{Plain}
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512BW || !x.HasAVX512VL:
		return []Path{Plain, AVX2}
	}
	return []Path{Plain, AVX2, AVX512}
}

var (
	current  = Path(len(Paths()) - 1)
	switches []func(Path) // one for each loop
)

// offer makes a loop's twins known, in the order of the paths after Plain. The
// last one also serves any later path.
func offer[F any](loop *F, twins ...F) {
	forms := append([]F{*loop}, twins...)
	choose := func(p Path) { *loop = forms[min(int(p), len(twins))] }
	switches = append(switches, choose)
	choose(current)
}

// OnEachPath is for tests. It calls do once for each of [Paths], with every loop
// forced onto that path. No other goroutine may run a loop while the path changes.
func OnEachPath(do func(Path)) {
	defer use(current)
	for _, p := range Paths() {
		use(p)
		do(p)
	}
}

func use(p Path) {
	current = p
	for _, choose := range switches {
		choose(p)
	}
}
