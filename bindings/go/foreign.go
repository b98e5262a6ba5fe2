package tenon

// #include <tenon.h>
import "C"

// Foreign is one call into another C library that takes and gives Tenon's handles, as the package
// mpi makes them. It keeps the arguments from being finalized until it ends.
type Foreign struct {
	call call
	// Blocking says that the function may have computed, and so may have allocated.
	Blocking bool
}

// BeginForeign starts a call. The caller must defer [Foreign.End].
func BeginForeign(arguments ...Object) *Foreign { return &Foreign{call: begin(arguments...)} }

// End ends the call.
func (f *Foreign) End() {
	f.call.computes = f.Blocking
	f.call.end()
}

// Owner returns the scope that should own the results.
func (f *Foreign) Owner() uint64 { return uint64(f.call.owner()) }

// Pass returns an argument's handle, which lasts until the call ends.
func (f *Foreign) Pass(argument Object) uint64 { return uint64(f.call.pass(argument)) }

// Tensor takes over a result.
func (f *Foreign) Tensor(handle uint64) *Tensor { return f.call.tensor(C.tn_tensor(handle)) }

// Handle returns an object's number in the C ABI. The caller must keep the object reachable.
func Handle(object Object) uint64 { return uint64(handleOf(object)) }

// Status takes over a tn_error, and returns nil if it is 0.
func Status(outcome uint64) error { return status(C.tn_error(outcome)) }
