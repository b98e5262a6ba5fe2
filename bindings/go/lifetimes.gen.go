// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Cancel cancels a scope and those inside it, for good. A call that works for one of them stops
// before its next kernel, stores nothing, and fails as cancelled. A call works for the scope that
// it is given, or else for those that own its arguments. This does not wait for such calls to stop.
func (s *Scope) Cancel() error {
	c := begin(s)
	defer c.end()
	return status(C.tn_scope_cancel(c.pass(s)))
}

// Collect finishes deferred releases, and runs the release callbacks that are due.
func (d *Device) Collect() error {
	c := begin(d)
	defer c.end()
	c.computes = true
	return c.status(C.tn_collect(c.pass(d)))
}
