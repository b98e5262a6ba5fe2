// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Lgamma returns the logarithm of the gamma function's magnitude.
func (t *Tensor) Lgamma() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_lgamma(c.owner(), c.pass(t)))
}

// Digamma returns the derivative of lgamma.
func (t *Tensor) Digamma() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_digamma(c.owner(), c.pass(t)))
}

// Erfc returns 1 - erf(t), accurate where that is tiny.
func (t *Tensor) Erfc() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_erfc(c.owner(), c.pass(t)))
}

// Erfinv returns the inverse of erf.
func (t *Tensor) Erfinv() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_erfinv(c.owner(), c.pass(t)))
}

// I0 returns the modified Bessel function of the first kind, of order 0.
func (t *Tensor) I0() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_i0(c.owner(), c.pass(t)))
}
