// Package tenon has tensors, automatic differentiation and fused kernels.
//
// Ops are methods that only record, and a tensor carries the first mistake that led to it. Both
// the work and the error come out where values leave, as in [ToSlice] and [Optimizer.Minimize].
//
// A result belongs to the deepest [Scope] among its operands', and closing that scope releases it.
// Of scopes that lie side by side, one with a context comes first, then the deeper, then the newer.
// Whatever is not closed is released once it is unreachable.
//
// Every type may be used by several goroutines at once.
package tenon

// #cgo pkg-config: tenon
// #include <tenon.h>
import "C"

// Version returns that of the library in use.
func Version() (major, minor, patch int) {
	version := int(C.tn_version())
	return version >> 16, version >> 8 & 0xff, version & 0xff
}
