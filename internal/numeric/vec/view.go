package vec

import "unsafe"

// Grouped views values as consecutive groups, without copying.
func Grouped[G Lanes](values []float32) []G {
	var group G
	return unsafe.Slice((*G)(unsafe.Pointer(unsafe.SliceData(values))), len(values)/len(group))
}
