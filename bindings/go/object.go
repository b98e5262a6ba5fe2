package tenon

// #include <tenon.h>
import "C"

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// holder is anything that the library holds: a tensor, a program, a scope and so on.
type holder interface {
	// held returns nil for a nil pointer, and for what is not yet a handle.
	held() *object
}

// object owns one handle.
type object struct {
	handle C.tn_handle
	scope  *Scope // Its owner, which it keeps from being finalized. Nil if it has no device.
	guard  atomic.Pointer[guard]
}

// guard releases a handle once its object is unreachable. Setting and running a finalizer costs
// more than a small program's run, so a closed object hands its guard on with the finalizer set.
type guard struct {
	handle atomic.Uint64
	// Small allocations share a block, and with it their fate. And the runtime searches a list of
	// all the finalizers in a page to set one.
	_ [56]byte
}

var guards = sync.Pool{New: func() any {
	g := new(guard)
	runtime.SetFinalizer(g, func(g *guard) { releaseLater(g.handle.Load()) })
	return g
}}

// releaseLater is all that a finalizer does. Tests wrap it, to see finalizers run.
var releaseLater = func(handle uint64) { C.tn_release_later(C.tn_handle(handle)) }

func (o *object) own(handle C.tn_handle, scope *Scope) {
	o.handle, o.scope = handle, scope
	g := guards.Get().(*guard)
	g.handle.Store(uint64(handle))
	o.guard.Store(g)
}

func (o *object) raw() C.tn_handle {
	if o == nil {
		return 0
	}
	return o.handle
}

// Close releases the object now. Using it afterwards gives [ErrStaleHandle], and closing it again
// does nothing.
func (o *object) Close() {
	C.tn_release(o.handle)
	if g := o.guard.Swap(nil); g != nil {
		guards.Put(g)
	}
}

// Owner is a [*Scope] or a [*Device].
type Owner interface {
	holder
	self() *Scope
}

// Scope owns what is made in it, and the results of ops on that. Closing it releases them all.
type Scope struct {
	object
	rank
	heap  *heap
	ctx   context.Context // The one that cancels it, if it was opened with one.
	watch *watch
}

func (s *Scope) self() *Scope { return s }

func (s *Scope) held() *object {
	if s == nil {
		return nil
	}
	return &s.object
}

// NewScope opens a scope inside s, with the options that s has now. If it cannot, whatever is made
// in the result carries the error.
func (s *Scope) NewScope() *Scope {
	inner := &Scope{rank: s.rank.inner(), heap: s.heap}
	inner.own(C.tn_scope_open(s.handle), s)
	return inner
}

// NoGrad opens a scope in which results keep no history, as suits inference.
func (s *Scope) NoGrad() *Scope {
	inner := s.NewScope()
	// This fails only for an unusable scope, whose tensors then carry the error.
	_ = inner.SetOption(OptionGrad, 0)
	return inner
}

// SetMath sets how the products and convolutions that are recorded in s from now on may round.
func (s *Scope) SetMath(math Math) error { return s.SetOption(OptionMath, int(math)) }

// SetConvKernel pins the convolutions that are recorded in s from now on to a kernel.
func (s *Scope) SetConvKernel(kernel ConvKernel) error {
	return s.SetOption(OptionConvKernel, int(kernel))
}

// Device is a processor with its own memory, caches and settings. It is also the outermost scope.
type Device struct{ *Scope }

func (d *Device) held() *object {
	if d == nil {
		return nil
	}
	return &d.object
}

// Open opens an independent device: "cpu", "cuda", "cuda:1", or "auto" for the best there is.
func Open(name string) (*Device, error) {
	cName, err := cString("name", name)
	if err != nil {
		return nil, err
	}
	handle := C.tn_device_open(cName)
	if err := releaseIfError(handle); err != nil {
		return nil, err
	}
	top := &Scope{heap: &heap{device: handle}}
	top.own(handle, nil)
	return &Device{top}, nil
}
