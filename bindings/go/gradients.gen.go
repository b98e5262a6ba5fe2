// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// NewVariable returns a variable that starts with the value of initial. A trainable one has a
// gradient.
//
// NewVariableWith overrides trainable = true.
func NewVariable(initial Operand) (*Variable, error) {
	return NewVariableWith(initial, true)
}

// NewVariableWith is NewVariable without its defaults.
func NewVariableWith(initial Operand, trainable bool) (*Variable, error) {
	c := begin(initial)
	defer c.end()
	c.computes = true
	return c.checkedVariable(C.tn_variable(c.owner(), c.pass(initial), flag(trainable)))
}

// IsTrainable reports whether a variable has a gradient.
func (v *Variable) IsTrainable() (bool, error) {
	c := begin(v)
	defer c.end()
	return c.truth("is_trainable", C.tn_is_trainable(c.pass(v)))
}

// Read returns a variable's present value, as any op would read it. Later assignments do not change
// it.
func (v *Variable) Read() *Tensor {
	c := begin(v)
	defer c.end()
	return c.tensor(C.tn_read(c.owner(), c.pass(v)))
}

// Assign computes value and stores it. It has the variable's shape and type, or is a weak scalar.
func (v *Variable) Assign(value Operand) error {
	c := begin(v, value)
	defer c.end()
	c.computes = true
	return c.status(C.tn_assign(c.pass(v), c.pass(value)))
}

// Backward computes t, and adds its gradient to that of each trainable variable beneath it.
func (t *Tensor) Backward() error {
	c := begin(t)
	defer c.end()
	c.computes = true
	return c.status(C.tn_backward(c.pass(t)))
}

// Grad returns what backward has added up for a trainable variable since zero_grad.
func (v *Variable) Grad() *Tensor {
	c := begin(v)
	defer c.end()
	return c.tensor(C.tn_grad(c.owner(), c.pass(v)))
}

// ZeroGrad sets the variables' gradients to zero.
func ZeroGrad(variables ...*Variable) error {
	c := begin(list(variables))
	defer c.end()
	c.computes = true
	return c.status(C.tn_zero_grad(handles(variables), C.size_t(len(variables))))
}

// Watch returns the same value under a new watch, so that results keep their history and can be
// differentiated by it.
func (t *Tensor) Watch() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_watch(c.owner(), c.pass(t)))
}

// Unwatch ends a watch. Results then keep history only for other watches and for trainable
// variables.
func (t *Tensor) Unwatch() error {
	c := begin(t)
	defer c.end()
	return status(C.tn_unwatch(c.pass(t)))
}

// Gradients returns the gradient of t, which has one element, by each of wrt: watched tensors,
// trainable variables or placeholders. It only records, and its results can be differentiated
// again.
func (t *Tensor) Gradients(wrt ...*Tensor) ([]*Tensor, error) {
	c := begin(t, list(wrt))
	defer c.end()
	c.computes = true
	gradients, err := room(len(wrt))
	if err != nil {
		return nil, err
	}
	outcome := C.tn_gradients(c.owner(), c.pass(t), handles(wrt), C.size_t(len(wrt)),
		(*C.tn_tensor)(pointer(gradients)))
	if err := c.status(outcome, gradients...); err != nil {
		return nil, err
	}
	return c.tensors(gradients), nil
}

// VJP: Reverse mode: for each of wrt, the gradient that it gets when each output has the matching
// cotangent.
func VJP(outputs, cotangents, wrt []*Tensor) ([]*Tensor, error) {
	c := begin(list(outputs), list(cotangents), list(wrt))
	defer c.end()
	c.computes = true
	gradients, err := room(len(wrt))
	if err != nil {
		return nil, err
	}
	outcome := C.tn_vjp(c.owner(), handles(outputs), C.size_t(len(outputs)), handles(cotangents),
		C.size_t(len(cotangents)), handles(wrt), C.size_t(len(wrt)),
		(*C.tn_tensor)(pointer(gradients)))
	if err := c.status(outcome, gradients...); err != nil {
		return nil, err
	}
	return c.tensors(gradients), nil
}

// JVP: Forward mode: how each output changes when each of wrt moves along the matching tangent.
func JVP(outputs, wrt, tangents []*Tensor) ([]*Tensor, error) {
	c := begin(list(outputs), list(wrt), list(tangents))
	defer c.end()
	c.computes = true
	derivatives, err := room(len(outputs))
	if err != nil {
		return nil, err
	}
	outcome := C.tn_jvp(c.owner(), handles(outputs), C.size_t(len(outputs)), handles(wrt),
		C.size_t(len(wrt)), handles(tangents), C.size_t(len(tangents)),
		(*C.tn_tensor)(pointer(derivatives)))
	if err := c.status(outcome, derivatives...); err != nil {
		return nil, err
	}
	return c.tensors(derivatives), nil
}

// Jacobian returns the derivative of each element of the real t by each of x, with y's axes and
// then x's. x is watched, a trainable variable or a placeholder.
func (t *Tensor) Jacobian(x Operand) *Tensor {
	c := begin(t, x)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_jacobian(c.owner(), c.pass(t), c.pass(x)))
}

// Hessian returns the second derivatives of a loss by the real x: the jacobian of its gradient.
func (t *Tensor) Hessian(x Operand) *Tensor {
	c := begin(t, x)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_hessian(c.owner(), c.pass(t), c.pass(x)))
}

// StopGradient returns the same value, through which no gradient passes.
func (t *Tensor) StopGradient() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_stop_gradient(c.owner(), c.pass(t)))
}

// Detach returns the same value, through which no gradient passes, and which programs treat as a
// constant.
func (t *Tensor) Detach() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_detach(c.owner(), c.pass(t)))
}
