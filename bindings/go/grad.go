package tenon

// #include <tenon.h>
import "C"

// Grad returns the gradient of a function whose result has one element. It nests: Grad(Grad(f)).
func Grad(f func(x *Tensor) *Tensor) func(x *Tensor) *Tensor {
	return func(x *Tensor) *Tensor {
		watched := x.Watch()
		defer unwatch(watched)
		loss := f(watched)

		c := begin(loss, watched)
		defer c.end()
		wrt, gradient := c.pass(watched), C.tn_tensor(0)
		// On failure the gradient carries the error.
		_ = status(C.tn_gradients(c.owner(), c.pass(loss), &wrt, 1, &gradient))
		return c.tensor(gradient)
	}
}

// Jacobian returns the derivative of each element of f's result by each of its argument's, with the
// result's axes and then the argument's.
func Jacobian(f func(x *Tensor) *Tensor) func(x *Tensor) *Tensor {
	return func(x *Tensor) *Tensor {
		watched := x.Watch()
		defer unwatch(watched)
		return f(watched).Jacobian(watched)
	}
}

// Hessian returns the second derivatives of a function whose result has one element.
func Hessian(f func(x *Tensor) *Tensor) func(x *Tensor) *Tensor { return Jacobian(Grad(f)) }

// ValueAndGrad returns what f gives at the inputs, which has one element, and its gradient by each
// of them.
func ValueAndGrad(f func(inputs []*Tensor) *Tensor, inputs ...*Tensor) (*Tensor, []*Tensor, error) {
	watched := make([]*Tensor, len(inputs))
	for i, input := range inputs {
		watched[i] = input.Watch()
		defer unwatch(watched[i])
	}
	value := f(append([]*Tensor(nil), watched...))
	gradients, err := value.Gradients(watched...)
	if err != nil {
		return nil, nil, err
	}
	return value, gradients, nil
}

// unwatch fails only for a tensor that carries an error, which its gradient carries too.
func unwatch(watched *Tensor) { _ = watched.Unwatch() }
