// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Cast returns t as another type. Integers wrap, a float saturates to an integer with NaN giving 0,
// and a complex number gives its real part.
func (t *Tensor) Cast(dtype DType) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_cast(c.owner(), c.pass(t), C.tn_dtype(dtype)))
}

// Add returns t + b.
func (t *Tensor) Add(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_add(c.owner(), c.pass(t), c.pass(b)))
}

// Sub returns t - b.
func (t *Tensor) Sub(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_sub(c.owner(), c.pass(t), c.pass(b)))
}

// Mul returns t * b.
func (t *Tensor) Mul(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_mul(c.owner(), c.pass(t), c.pass(b)))
}

// Div returns t / b. Integers give f32.
func (t *Tensor) Div(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_div(c.owner(), c.pass(t), c.pass(b)))
}

// FloorDivide returns t / b, rounded down. An integer divided by 0 gives 0.
func (t *Tensor) FloorDivide(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_floor_divide(c.owner(), c.pass(t), c.pass(b)))
}

// Remainder returns what floor_divide leaves over, which has the sign of b.
func (t *Tensor) Remainder(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_remainder(c.owner(), c.pass(t), c.pass(b)))
}

// Fmod returns what a division that rounds toward 0 leaves over, which has the sign of t.
func (t *Tensor) Fmod(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_fmod(c.owner(), c.pass(t), c.pass(b)))
}

// Pow returns t to the power exponent. With integers, a negative exponent gives 0 unless the base
// is 1 or -1.
func (t *Tensor) Pow(exponent Operand) *Tensor {
	c := begin(t, exponent)
	defer c.end()
	return c.tensor(C.tn_pow(c.owner(), c.pass(t), c.pass(exponent)))
}

// Neg returns -t.
func (t *Tensor) Neg() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_neg(c.owner(), c.pass(t)))
}

// Abs returns the magnitude of t, which is real.
func (t *Tensor) Abs() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_abs(c.owner(), c.pass(t)))
}

// Sign: -1, 0 or 1, and NaN for NaN. A complex number is divided by its magnitude.
func (t *Tensor) Sign() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_sign(c.owner(), c.pass(t)))
}

// Copysign returns the magnitude of one operand with the sign bit of the other.
func (t *Tensor) Copysign(sign Operand) *Tensor {
	c := begin(t, sign)
	defer c.end()
	return c.tensor(C.tn_copysign(c.owner(), c.pass(t), c.pass(sign)))
}

// Square returns t * t.
func (t *Tensor) Square() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_square(c.owner(), c.pass(t)))
}

// Reciprocal returns 1 / t.
func (t *Tensor) Reciprocal() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_reciprocal(c.owner(), c.pass(t)))
}

// Maximum returns the larger of t and b, or NaN if either is. A tie shares the gradient.
func (t *Tensor) Maximum(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_maximum(c.owner(), c.pass(t), c.pass(b)))
}

// Minimum returns the smaller of t and b, or NaN if either is. A tie shares the gradient.
func (t *Tensor) Minimum(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_minimum(c.owner(), c.pass(t), c.pass(b)))
}

// Clamp returns t, raised to min and then lowered to max. One of the bounds may be absent. Pass nil
// for no min or max.
func (t *Tensor) Clamp(min, max Operand) *Tensor {
	c := begin(t, min, max)
	defer c.end()
	return c.tensor(C.tn_clamp(c.owner(), c.pass(t), c.pass(min), c.pass(max)))
}

// Lerp returns t + weight * (end - t), exact at both ends.
func (t *Tensor) Lerp(end, weight Operand) *Tensor {
	c := begin(t, end, weight)
	defer c.end()
	return c.tensor(C.tn_lerp(c.owner(), c.pass(t), c.pass(end), c.pass(weight)))
}

// Floor returns the nearest whole number that is not above t.
func (t *Tensor) Floor() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_floor(c.owner(), c.pass(t)))
}

// Ceil returns the nearest whole number that is not below t.
func (t *Tensor) Ceil() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_ceil(c.owner(), c.pass(t)))
}

// Round returns the nearest whole number, with ties going to the even one.
func (t *Tensor) Round() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_round(c.owner(), c.pass(t)))
}

// Trunc returns t without its fraction.
func (t *Tensor) Trunc() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_trunc(c.owner(), c.pass(t)))
}

// Complex returns the complex number with these parts.
func (t *Tensor) Complex(imag Operand) *Tensor {
	c := begin(t, imag)
	defer c.end()
	return c.tensor(C.tn_complex(c.owner(), c.pass(t), c.pass(imag)))
}

// Real returns the real part of t.
func (t *Tensor) Real() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_real(c.owner(), c.pass(t)))
}

// Imag returns the imaginary part of t, which is 0 if t is real.
func (t *Tensor) Imag() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_imag(c.owner(), c.pass(t)))
}

// Conj returns the complex conjugate of t.
func (t *Tensor) Conj() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_conj(c.owner(), c.pass(t)))
}

// Angle returns the argument of t, in radians from -pi to pi.
func (t *Tensor) Angle() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_angle(c.owner(), c.pass(t)))
}
