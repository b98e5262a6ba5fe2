// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Sqrt returns the square root.
func (t *Tensor) Sqrt() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_sqrt(c.owner(), c.pass(t)))
}

// Rsqrt returns 1 / sqrt(t).
func (t *Tensor) Rsqrt() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_rsqrt(c.owner(), c.pass(t)))
}

// Hypot returns sqrt(t * t + b * b), computed without overflow.
func (t *Tensor) Hypot(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_hypot(c.owner(), c.pass(t), c.pass(b)))
}

// Exp: e to the power t.
func (t *Tensor) Exp() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_exp(c.owner(), c.pass(t)))
}

// Exp2: 2 to the power t.
func (t *Tensor) Exp2() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_exp2(c.owner(), c.pass(t)))
}

// Expm1 returns exp(t) - 1, accurate near 0.
func (t *Tensor) Expm1() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_expm1(c.owner(), c.pass(t)))
}

// Log returns the natural logarithm.
func (t *Tensor) Log() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_log(c.owner(), c.pass(t)))
}

// Log2 returns the logarithm to base 2.
func (t *Tensor) Log2() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_log2(c.owner(), c.pass(t)))
}

// Log10 returns the logarithm to base 10.
func (t *Tensor) Log10() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_log10(c.owner(), c.pass(t)))
}

// Log1p returns log(1 + t), accurate near 0.
func (t *Tensor) Log1p() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_log1p(c.owner(), c.pass(t)))
}

// LogAddExp returns log(exp(t) + exp(b)), computed without overflow.
func (t *Tensor) LogAddExp(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_logaddexp(c.owner(), c.pass(t), c.pass(b)))
}

// Sin returns the sine.
func (t *Tensor) Sin() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_sin(c.owner(), c.pass(t)))
}

// Cos returns the cosine.
func (t *Tensor) Cos() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_cos(c.owner(), c.pass(t)))
}

// Tan returns the tangent.
func (t *Tensor) Tan() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_tan(c.owner(), c.pass(t)))
}

// Asin returns the inverse sine.
func (t *Tensor) Asin() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_asin(c.owner(), c.pass(t)))
}

// Acos returns the inverse cosine.
func (t *Tensor) Acos() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_acos(c.owner(), c.pass(t)))
}

// Atan returns the inverse tangent.
func (t *Tensor) Atan() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_atan(c.owner(), c.pass(t)))
}

// Sinh returns the hyperbolic sine.
func (t *Tensor) Sinh() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_sinh(c.owner(), c.pass(t)))
}

// Cosh returns the hyperbolic cosine.
func (t *Tensor) Cosh() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_cosh(c.owner(), c.pass(t)))
}

// Tanh returns the hyperbolic tangent.
func (t *Tensor) Tanh() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_tanh(c.owner(), c.pass(t)))
}

// Asinh returns the inverse hyperbolic sine.
func (t *Tensor) Asinh() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_asinh(c.owner(), c.pass(t)))
}

// Acosh returns the inverse hyperbolic cosine.
func (t *Tensor) Acosh() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_acosh(c.owner(), c.pass(t)))
}

// Atanh returns the inverse hyperbolic tangent.
func (t *Tensor) Atanh() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_atanh(c.owner(), c.pass(t)))
}

// Atan2 returns the angle of the point (b, t), from -pi to pi.
func (t *Tensor) Atan2(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_atan2(c.owner(), c.pass(t), c.pass(b)))
}

// Erf returns the error function.
func (t *Tensor) Erf() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_erf(c.owner(), c.pass(t)))
}
