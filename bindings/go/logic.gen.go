// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Eq reports whether t equals b.
func (t *Tensor) Eq(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_eq(c.owner(), c.pass(t), c.pass(b)))
}

// Ne reports whether t differs from b.
func (t *Tensor) Ne(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_ne(c.owner(), c.pass(t), c.pass(b)))
}

// Lt reports whether t is less than b.
func (t *Tensor) Lt(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_lt(c.owner(), c.pass(t), c.pass(b)))
}

// Le reports whether t is at most b.
func (t *Tensor) Le(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_le(c.owner(), c.pass(t), c.pass(b)))
}

// Gt reports whether t is greater than b.
func (t *Tensor) Gt(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_gt(c.owner(), c.pass(t), c.pass(b)))
}

// Ge reports whether t is at least b.
func (t *Tensor) Ge(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_ge(c.owner(), c.pass(t), c.pass(b)))
}

// Where: a where t is true, and b elsewhere.
func (t *Tensor) Where(a, b Operand) *Tensor {
	c := begin(t, a, b)
	defer c.end()
	return c.tensor(C.tn_where(c.owner(), c.pass(t), c.pass(a), c.pass(b)))
}

// IsNaN reports whether t, or either of its parts, is NaN.
func (t *Tensor) IsNaN() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_isnan(c.owner(), c.pass(t)))
}

// IsInf reports whether t, or either of its parts, is infinite.
func (t *Tensor) IsInf() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_isinf(c.owner(), c.pass(t)))
}

// IsFinite reports whether t is neither infinite nor NaN.
func (t *Tensor) IsFinite() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_isfinite(c.owner(), c.pass(t)))
}

// Signbit reports whether t has its sign bit set, as -0.0 does.
func (t *Tensor) Signbit() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_signbit(c.owner(), c.pass(t)))
}

// LogicalNot reports whether t is false.
func (t *Tensor) LogicalNot() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_logical_not(c.owner(), c.pass(t)))
}

// LogicalAnd reports whether both are true.
func (t *Tensor) LogicalAnd(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_logical_and(c.owner(), c.pass(t), c.pass(b)))
}

// LogicalOr reports whether either is true.
func (t *Tensor) LogicalOr(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_logical_or(c.owner(), c.pass(t), c.pass(b)))
}

// LogicalXor reports whether exactly one is true.
func (t *Tensor) LogicalXor(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_logical_xor(c.owner(), c.pass(t), c.pass(b)))
}

// BitwiseNot returns t with every bit flipped.
func (t *Tensor) BitwiseNot() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_bitwise_not(c.owner(), c.pass(t)))
}

// BitwiseAnd returns the bits that both have.
func (t *Tensor) BitwiseAnd(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_bitwise_and(c.owner(), c.pass(t), c.pass(b)))
}

// BitwiseOr returns the bits that either has.
func (t *Tensor) BitwiseOr(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_bitwise_or(c.owner(), c.pass(t), c.pass(b)))
}

// BitwiseXor returns the bits that exactly one has.
func (t *Tensor) BitwiseXor(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_bitwise_xor(c.owner(), c.pass(t), c.pass(b)))
}

// BitwiseLeftShift returns t shifted left by b bits. A count that is negative or past the width
// shifts every bit out.
func (t *Tensor) BitwiseLeftShift(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_bitwise_left_shift(c.owner(), c.pass(t), c.pass(b)))
}

// BitwiseRightShift returns t shifted right by b bits, keeping its sign. A count that is negative
// or past the width shifts every bit out.
func (t *Tensor) BitwiseRightShift(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_bitwise_right_shift(c.owner(), c.pass(t), c.pass(b)))
}
