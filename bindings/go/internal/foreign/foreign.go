// Package foreign lets the package of a companion library, such as mpi, make calls as the package
// tenon does. That package fills these variables in, and so need export nothing for the purpose.
package foreign

// Call is one call into a C library that takes and gives Tenon's handles. It keeps the arguments
// from being finalized until it ends.
type Call interface {
	// Owner returns the scope that should own the results.
	Owner() uint64
	// Pass returns an argument's handle, which lasts until the call ends.
	Pass(argument any) uint64
	// Tensor takes over a result, and returns a *tenon.Tensor.
	Tensor(handle uint64) any
	// End is told whether the function may have computed, and so may have allocated.
	Explain(err error) error
	End(computed bool)
}

var (
	// Begin starts a call on some objects, numbers and slices of tensors.
	Begin func(arguments ...any) Call
	// Handle returns the handle of an object that a call keeps alive.
	Handle func(object any) uint64
	// Status takes over a tn_error, and returns nil if it is 0.
	Status func(outcome uint64) error
)
