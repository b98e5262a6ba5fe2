package tenon

/*
#include <tenon.h>

extern void tenonForget(uint64_t user);
*/
import "C"

import (
	"runtime"
	"runtime/cgo"
)

// Call is one run of a function of a [CustomOp]. It ends when the function returns, and so do the
// tensors and slices that it gave.
type Call struct {
	handle C.tn_call
	scope  *Scope
}

// Type is the element type and the shape of a tensor. The shape may be symbolic.
type Type struct {
	DType DType
	Shape []int
}

// Type returns both the element type and the dimensions.
func (t *Tensor) Type() (Type, error) {
	dtype, err := t.DType()
	if err != nil {
		return Type{}, err
	}
	dims, err := t.Dims()
	return Type{dtype, dims}, err
}

func (k *Call) tensor(handle C.tn_tensor) *Tensor {
	return &Tensor{object{handle: handle, scope: k.scope}}
}

// InputCount returns how many inputs the op has.
func (k *Call) InputCount() int { return int(C.tn_call_input_count(k.handle)) }

// OutputCount returns how many outputs the op has.
func (k *Call) OutputCount() int { return int(C.tn_call_output_count(k.handle)) }

// Input returns an input. To Kernel and Prepare it gives only a type and a shape.
func (k *Call) Input(index int) *Tensor {
	return k.tensor(C.tn_call_input(k.scope.handle, k.handle, C.int64_t(index)))
}

// Output returns an output. To all but Reverse it gives only a type and a shape.
func (k *Call) Output(index int) *Tensor {
	return k.tensor(C.tn_call_output(k.scope.handle, k.handle, C.int64_t(index)))
}

// Upstream gives Reverse the gradient of an output.
func (k *Call) Upstream(index int) *Tensor {
	return k.tensor(C.tn_call_upstream(k.scope.handle, k.handle, C.int64_t(index)))
}

// NeedsGradient tells Reverse whether anything will use an input's gradient.
func (k *Call) NeedsGradient(index int) bool {
	return C.tn_call_needs_gradient(k.handle, C.int64_t(index)) > 0
}

// Payload returns a copy of the bytes that the op was applied with.
func (k *Call) Payload() []byte {
	data := C.tn_call_payload(k.handle)
	if data == nil {
		return nil
	}
	return C.GoBytes(data, C.int(C.tn_call_payload_bytes(k.handle)))
}

// State gives Kernel what Prepare made, or nil.
func (k *Call) State() any {
	state := C.tn_call_state(k.handle)
	if state == 0 || int64(state) == -1 {
		return nil
	}
	return cgo.Handle(state).Value()
}

// InputData lends a kernel an input's elements, which it must not write. T must be their type.
func InputData[T Element](call *Call, index int) ([]T, error) {
	return lend[T](C.tn_call_input_data(call.handle, C.int64_t(index)), call.Input(index))
}

// OutputData lends a kernel the memory that it must fill with an output. T must be its type.
func OutputData[T Element](call *Call, index int) ([]T, error) {
	return lend[T](C.tn_call_output_data(call.handle, C.int64_t(index)), call.Output(index))
}

func (k *Call) setTypes(types []Type, err error) error {
	for i := 0; i < len(types) && err == nil; i++ {
		shape := types[i].Shape
		err = status(C.tn_call_set_output_type(k.handle, C.int64_t(i), C.tn_dtype(types[i].DType),
			(*C.int64_t)(pointer(shape)), C.size_t(len(shape))))
	}
	return err
}

func (k *Call) setGradients(gradients []*Tensor, err error) error {
	defer runtime.KeepAlive(gradients)
	for i, gradient := range gradients {
		if gradient != nil && err == nil {
			err = status(C.tn_call_set_gradient(k.handle, C.int64_t(i), gradient.handle))
		}
	}
	return err
}

func (k *Call) setState(state any, bytes int, err error) error {
	if err != nil {
		return err
	}
	return status(C.tn_call_set_state(k.handle, C.uint64_t(cgo.NewHandle(state)), C.int64_t(bytes),
		C.tn_destroy(C.tenonForget)))
}
