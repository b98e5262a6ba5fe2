// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Zeros returns a tensor of zeros.
//
// ZerosWith overrides dtype = F32.
func (s *Scope) Zeros(shape ...int) *Tensor {
	return s.ZerosWith(shape, F32)
}

// ZerosWith is Zeros without its defaults.
func (s *Scope) ZerosWith(shape []int, dtype DType) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_zeros(c.owner(), (*C.int64_t)(pointer(shape)), C.size_t(len(shape)),
		C.tn_dtype(dtype)))
}

// Ones returns a tensor of ones.
//
// OnesWith overrides dtype = F32.
func (s *Scope) Ones(shape ...int) *Tensor {
	return s.OnesWith(shape, F32)
}

// OnesWith is Ones without its defaults.
func (s *Scope) OnesWith(shape []int, dtype DType) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_ones(c.owner(), (*C.int64_t)(pointer(shape)), C.size_t(len(shape)),
		C.tn_dtype(dtype)))
}

// Full: value, cast to dtype and broadcast to shape. One of rank 0 must be in an integer type's
// range.
//
// FullWith overrides dtype = F32.
func (s *Scope) Full(value Operand, shape ...int) *Tensor {
	return s.FullWith(value, shape, F32)
}

// FullWith is Full without its defaults.
func (s *Scope) FullWith(value Operand, shape []int, dtype DType) *Tensor {
	c := begin(s, value)
	defer c.end()
	return c.tensor(C.tn_full(c.owner(), c.pass(value), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), C.tn_dtype(dtype)))
}

// ZerosLike zeros with the shape and type of t.
func (t *Tensor) ZerosLike() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_zeros_like(c.owner(), c.pass(t)))
}

// OnesLike ones with the shape and type of t.
func (t *Tensor) OnesLike() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_ones_like(c.owner(), c.pass(t)))
}

// FullLike: value, with the shape and type of t.
func (t *Tensor) FullLike(value Operand) *Tensor {
	c := begin(t, value)
	defer c.end()
	return c.tensor(C.tn_full_like(c.owner(), c.pass(t), c.pass(value)))
}

// Arange returns the integers start, start + step and so on, short of stop. The bounds may be
// symbolic.
//
// ArangeWith overrides step = 1 and dtype = I64.
func (s *Scope) Arange(start, stop int) *Tensor {
	return s.ArangeWith(start, stop, 1, I64)
}

// ArangeWith is Arange without its defaults.
func (s *Scope) ArangeWith(start, stop, step int, dtype DType) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_arange(c.owner(), C.int64_t(start), C.int64_t(stop), C.int64_t(step),
		C.tn_dtype(dtype)))
}

// ArangeFloat returns the numbers start, start + step and so on, short of stop, computed in f64.
//
// ArangeFloatWith overrides step = 1 and dtype = F32.
func (s *Scope) ArangeFloat(start, stop float64) *Tensor {
	return s.ArangeFloatWith(start, stop, 1, F32)
}

// ArangeFloatWith is ArangeFloat without its defaults.
func (s *Scope) ArangeFloatWith(start, stop, step float64, dtype DType) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_arange_float(c.owner(), C.double(start), C.double(stop), C.double(step),
		C.tn_dtype(dtype)))
}

// Linspace: count evenly spaced numbers from start to stop, both included.
//
// LinspaceWith overrides dtype = F32.
func (s *Scope) Linspace(start, stop float64, count int) *Tensor {
	return s.LinspaceWith(start, stop, count, F32)
}

// LinspaceWith is Linspace without its defaults.
func (s *Scope) LinspaceWith(start, stop float64, count int, dtype DType) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_linspace(c.owner(), C.double(start), C.double(stop), C.int64_t(count),
		C.tn_dtype(dtype)))
}

// Eye returns a matrix with ones on its diagonal and zeros elsewhere.
//
// EyeWith overrides dtype = F32.
func (s *Scope) Eye(rows, columns int) *Tensor {
	return s.EyeWith(rows, columns, F32)
}

// EyeWith is Eye without its defaults.
func (s *Scope) EyeWith(rows, columns int, dtype DType) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_eye(c.owner(), C.int64_t(rows), C.int64_t(columns), C.tn_dtype(dtype)))
}
