package vec

//go:generate go run ./gen

// These work element by element, and dst may be any of their arguments.

var (
	affine     = affineGo
	addScaled  = addScaledGo
	multiply   = multiplyGo
	reciprocal = reciprocalGo
	distance   = distanceGo
	raise      = raiseGo
	jaccard    = jaccardGo
	cosine     = cosineGo
)

// Affine sets dst to x·factor + offset.
func Affine(dst, x []float32, factor, offset float32) { affine(dst, x[:len(dst)], factor, offset) }

func affineGo(dst, x []float32, factor, offset float32) {
	for i := range dst {
		dst[i] = float32(x[i]*factor) + offset
	}
}

// AddScaled adds x·factor to dst.
func AddScaled(dst, x []float32, factor float32) { addScaled(dst, x[:len(dst)], factor) }

func addScaledGo(dst, x []float32, factor float32) {
	for i := range dst {
		dst[i] += float32(x[i] * factor)
	}
}

// Multiply sets dst to x·y.
func Multiply(dst, x, y []float32) { multiply(dst, x[:len(dst)], y[:len(dst)]) }

func multiplyGo(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

// Reciprocal sets dst to 1/x.
func Reciprocal(dst, x []float32) { reciprocal(dst, x[:len(dst)]) }

func reciprocalGo(dst, x []float32) {
	for i := range dst {
		dst[i] = 1 / x[i]
	}
}

// Distance sets dst to |x − from|.
func Distance(dst, x []float32, from float32) { distance(dst, x[:len(dst)], from) }

func distanceGo(dst, x []float32, from float32) {
	for i := range dst {
		dst[i] = max(x[i]-from, from-x[i])
	}
}

// Raise sets dst to x, or to floor where x is not above it.
func Raise(dst, x []float32, floor float32) { raise(dst, x[:len(dst)], floor) }

func raiseGo(dst, x []float32, floor float32) {
	for i, value := range x {
		if value > floor {
			dst[i] = value
		} else {
			dst[i] = floor
		}
	}
}

// Jaccard sets dst to the similarities of a set of size elements with sets of
// sizes, of which they have shared in common.
func Jaccard(dst, sizes, shared []float32, size float32) {
	jaccard(dst, sizes[:len(dst)], shared[:len(dst)], size)
}

func jaccardGo(dst, sizes, shared []float32, size float32) {
	for i := range dst {
		dst[i] = shared[i] / (sizes[i] + size - shared[i])
	}
}

// Cosine sets dst to shared / (root·roots + shrink): cosine similarities, where root
// and roots are the square roots of the sets' sizes.
func Cosine(dst, roots, shared []float32, root, shrink float32) {
	cosine(dst, roots[:len(dst)], shared[:len(dst)], root, shrink)
}

func cosineGo(dst, roots, shared []float32, root, shrink float32) {
	for i := range dst {
		dst[i] = shared[i] / (float32(roots[i]*root) + shrink)
	}
}
