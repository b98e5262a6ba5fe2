package tenon

/*
#include <tenon.h>

extern void tenonDispatch(uint64_t user, tn_call call);
extern void tenonForget(uint64_t user);
*/
import "C"

import (
	"fmt"
	"runtime"
	"runtime/cgo"
	"strings"
)

// CustomOp defines an op by Go functions, each of which runs on a goroutine of its own while the
// caller waits. An error, a panic or [runtime.Goexit] in one reaches the caller as
// [ErrCallbackFailed].
type CustomOp struct {
	Name string
	// Infer gives each output's type and shape.
	Infer func(call *Call) ([]Type, error)
	// Kernel fills the outputs: see [InputData] and [OutputData].
	Kernel func(call *Call) error
	// Reverse, if any, records a gradient for each input, in ordinary ops. Nil is zero.
	Reverse func(call *Call) ([]*Tensor, error)
	// Prepare, if any, makes what [Call.State] gives the kernel, and says how many bytes it keeps.
	// The library caches one for each payload and set of types.
	Prepare func(call *Call) (state any, bytes int, err error)
	// Ordered makes each use run exactly once, in recording order, as a collective must.
	Ordered bool
}

// Custom is a [CustomOp] on a device.
type Custom struct{ object }

func (op *Custom) held() *object {
	if op == nil {
		return nil
	}
	return &op.object
}

// registration is what the library's callbacks are given. It refers to no scope, which would keep
// the device from ever being finalized.
type registration struct {
	CustomOp
	heap *heap
}

// Register hands an op to the device, which keeps its functions until nothing can run them.
func (s *Scope) Register(op CustomOp) (*Custom, error) {
	name, err := cString("Name", op.Name)
	if err != nil {
		return nil, err
	}
	if op.Infer == nil || op.Kernel == nil {
		return nil, failure(ErrInvalidArgument, "%s needs both Infer and Kernel", op.Name)
	}
	c := begin(s)
	defer c.end()
	user := C.uint64_t(cgo.NewHandle(&registration{op, s.heap}))
	family := C.tn_custom_new(c.owner(), name, user, C.tn_destroy(C.tenonForget))
	roles := map[C.tn_role]bool{
		C.TN_ROLE_INFER:   true,
		C.TN_ROLE_KERNEL:  true,
		C.TN_ROLE_REVERSE: op.Reverse != nil,
		C.TN_ROLE_PREPARE: op.Prepare != nil,
	}
	err = status(C.tn_custom_set_ordered(family, flag(op.Ordered)))
	for role, given := range roles {
		if given && err == nil {
			err = status(C.tn_custom_set(family, role, C.tn_callback(C.tenonDispatch)))
		}
	}
	if err != nil {
		C.tn_release(family)
		return nil, err
	}
	return adopt[Custom](&c, family)
}

// Call records an op that has one output and no payload.
func (op *Custom) Call(inputs ...*Tensor) *Tensor {
	outputs, _ := op.record(inputs, nil, make([]C.tn_tensor, 1))
	return outputs[0]
}

// Apply records an op with any number of outputs. The payload is copied, and is part of the cache's
// key.
func (op *Custom) Apply(inputs []*Tensor, payload []byte, outputCount int) ([]*Tensor, error) {
	room, err := room(outputCount)
	if err != nil {
		return nil, err
	}
	outputs, err := op.record(inputs, payload, room)
	if err != nil {
		return nil, err
	}
	return outputs, nil
}

func (op *Custom) record(inputs []*Tensor, payload []byte, outputs []C.tn_tensor) ([]*Tensor, error) {
	c := begin(op, list(inputs))
	defer c.end()
	err := status(C.tn_custom_apply(c.owner(), c.pass(op), handles(inputs), C.size_t(len(inputs)),
		pointer(payload), C.size_t(len(payload)), (*C.tn_tensor)(pointer(outputs)),
		C.size_t(len(outputs))))
	return c.tensors(outputs), err
}

//export tenonForget
func tenonForget(user C.uint64_t) { cgo.Handle(user).Delete() }

// tenonDispatch leaves the work to another goroutine. Nothing can stop runtime.Goexit, which on
// this one would abandon the library's frames, with the locks that they hold.
//
//export tenonDispatch
func tenonDispatch(user C.uint64_t, handle C.tn_call) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		// The library knows its callers by their threads.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		cgo.Handle(user).Value().(*registration).serve(handle)
	}()
	<-done
}

// serve finishes the call however the user's function ends. Even an error's text is taken under
// its guard, for that is the user's code too.
func (op *registration) serve(handle C.tn_call) {
	device := &Scope{object: object{handle: op.heap.device}, heap: op.heap}
	call := &Call{handle, device.NewScope()}
	defer call.scope.Close()

	// Before Go 1.21, recover cannot tell panic(nil) from no panic.
	message := cMessage("runtime.Goexit, or panic: <nil>")
	defer func() {
		if cause := recover(); cause != nil {
			message = cMessage(fmt.Sprintf("panic: %v", cause))
		}
		C.tn_call_finish(handle, message)
	}()
	if err := op.run(call); err != nil {
		message = cMessage(err.Error())
	} else {
		message = nil
	}
}

func cMessage(text string) *C.char {
	message, _ := cString("message", strings.ReplaceAll(text, "\x00", " "))
	return message
}

func (op *registration) run(call *Call) error {
	err := status(C.tn_call_join(call.handle))
	if err != nil {
		return err
	}
	switch C.tn_call_role(call.handle) {
	case C.TN_ROLE_INFER:
		err = call.setTypes(op.Infer(call))
	case C.TN_ROLE_KERNEL:
		err = op.Kernel(call)
	case C.TN_ROLE_REVERSE:
		err = call.setGradients(op.Reverse(call))
	case C.TN_ROLE_PREPARE:
		err = call.setState(op.Prepare(call))
	}
	return err
}
