// Package faults holds the fault suite and the soak, and nothing else.
//
// Its tests run real processes on loopback, and break them from outside. Where a
// fault must strike in the middle of a shard, the worker is this package's test
// binary, which wires the real worker to a rigged store. The shipped binary has no
// hook for any of it.
//
// Every case must end, after at most one more run or rerun, with the metrics.csv
// of an undisturbed run, and until then must not look complete.
package faults
