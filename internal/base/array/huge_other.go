//go:build !linux

package array

// AdviseHugePages does nothing here.
func AdviseHugePages([]byte) {}
