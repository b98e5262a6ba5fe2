package tenon

/*
#include <tenon.h>

extern void tenonDispatch(uint64_t user, tn_call call);
extern void tenonForget(uint64_t user);
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime/cgo"
	"strings"
)

// CustomOp defines an op by Go functions, which run on whichever goroutines call into the library.
// An error or a panic in one reaches the caller as [ErrCallbackFailed].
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

//export tenonDispatch
func tenonDispatch(user C.uint64_t, handle C.tn_call) {
	op := cgo.Handle(user).Value().(*registration)
	device := &Scope{object: object{handle: op.heap.device}, heap: op.heap}
	call := &Call{handle, device.NewScope()}
	defer call.scope.Close()

	var message *C.char
	if err := op.run(call); err != nil {
		message, _ = cString("message", strings.ReplaceAll(err.Error(), "\x00", " "))
	}
	C.tn_call_finish(handle, message)
}

// run lets no panic out, since one would unwind through the library. Even an error's text is taken
// here, for that is the user's code too.
func (op *registration) run(call *Call) (err error) {
	// Before Go 1.21, recover cannot tell panic(nil) from no panic.
	returned := false
	defer func() {
		if cause := recover(); !returned {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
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
	if err != nil {
		err = errors.New(err.Error())
	}
	returned = true
	return err
}
