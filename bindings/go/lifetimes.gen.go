// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Kind is what a handle refers to.
type Kind int32

const (
	// The handle is 0.
	KindNone   Kind = C.TN_KIND_NONE
	KindDevice Kind = C.TN_KIND_DEVICE
	KindScope  Kind = C.TN_KIND_SCOPE
	KindError  Kind = C.TN_KIND_ERROR
	KindText   Kind = C.TN_KIND_TEXT
	// A tensor that is not a variable.
	KindTensor    Kind = C.TN_KIND_TENSOR
	KindVariable  Kind = C.TN_KIND_VARIABLE
	KindUpdates   Kind = C.TN_KIND_UPDATES
	KindOptimizer Kind = C.TN_KIND_OPTIMIZER
	KindProgram   Kind = C.TN_KIND_PROGRAM
	KindMapping   Kind = C.TN_KIND_MAPPING
	KindCustom    Kind = C.TN_KIND_CUSTOM
	KindCall      Kind = C.TN_KIND_CALL
	KindStore     Kind = C.TN_KIND_STORE
)

var kindNames = []string{
	"none",
	"device",
	"scope",
	"error",
	"text",
	"tensor",
	"variable",
	"updates",
	"optimizer",
	"program",
	"mapping",
	"custom",
	"call",
	"store",
}

func (k Kind) String() string {
	return constantName("Kind", int(k), kindNames)
}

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
	return status(C.tn_collect(c.pass(d)))
}
