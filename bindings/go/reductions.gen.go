// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Sum returns the sum along axes. Bool and integers give i64, but u64 stays.
//
// SumWith overrides keepdims = false.
func (t *Tensor) Sum(axis int, more ...int) *Tensor {
	return t.SumWith(append([]int{axis}, more...), false)
}

// SumWith is Sum without its defaults.
func (t *Tensor) SumWith(axes []int, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_sum(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)), C.size_t(len(axes)),
		flag(keepdims)))
}

// SumAll returns the sum of all the elements.
func (t *Tensor) SumAll() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_sum_all(c.owner(), c.pass(t)))
}

// Prod returns the product along axes. Bool and integers give i64, but u64 stays.
//
// ProdWith overrides keepdims = false.
func (t *Tensor) Prod(axis int, more ...int) *Tensor {
	return t.ProdWith(append([]int{axis}, more...), false)
}

// ProdWith is Prod without its defaults.
func (t *Tensor) ProdWith(axes []int, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_prod(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes)), flag(keepdims)))
}

// ProdAll returns the prod of all the elements.
func (t *Tensor) ProdAll() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_prod_all(c.owner(), c.pass(t)))
}

// Mean returns the mean along axes. Bool and integers give f32.
//
// MeanWith overrides keepdims = false.
func (t *Tensor) Mean(axis int, more ...int) *Tensor {
	return t.MeanWith(append([]int{axis}, more...), false)
}

// MeanWith is Mean without its defaults.
func (t *Tensor) MeanWith(axes []int, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_mean(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes)), flag(keepdims)))
}

// MeanAll returns the mean of all the elements.
func (t *Tensor) MeanAll() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_mean_all(c.owner(), c.pass(t)))
}

// Amax returns the largest element along axes, or NaN if there is one. Ties share the gradient.
//
// AmaxWith overrides keepdims = false.
func (t *Tensor) Amax(axis int, more ...int) *Tensor {
	return t.AmaxWith(append([]int{axis}, more...), false)
}

// AmaxWith is Amax without its defaults.
func (t *Tensor) AmaxWith(axes []int, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_amax(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes)), flag(keepdims)))
}

// AmaxAll returns the amax of all the elements.
func (t *Tensor) AmaxAll() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_amax_all(c.owner(), c.pass(t)))
}

// Amin returns the smallest element along axes, or NaN if there is one. Ties share the gradient.
//
// AminWith overrides keepdims = false.
func (t *Tensor) Amin(axis int, more ...int) *Tensor {
	return t.AminWith(append([]int{axis}, more...), false)
}

// AminWith is Amin without its defaults.
func (t *Tensor) AminWith(axes []int, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_amin(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes)), flag(keepdims)))
}

// AminAll returns the amin of all the elements.
func (t *Tensor) AminAll() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_amin_all(c.owner(), c.pass(t)))
}

// Any reports whether any element along axes is true.
//
// AnyWith overrides keepdims = false.
func (t *Tensor) Any(axis int, more ...int) *Tensor {
	return t.AnyWith(append([]int{axis}, more...), false)
}

// AnyWith is Any without its defaults.
func (t *Tensor) AnyWith(axes []int, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_any(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)), C.size_t(len(axes)),
		flag(keepdims)))
}

// AnyAll reports whether any element at all is true.
func (t *Tensor) AnyAll() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_any_all(c.owner(), c.pass(t)))
}

// All reports whether every element along axes is true.
//
// AllWith overrides keepdims = false.
func (t *Tensor) All(axis int, more ...int) *Tensor {
	return t.AllWith(append([]int{axis}, more...), false)
}

// AllWith is All without its defaults.
func (t *Tensor) AllWith(axes []int, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_all(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)), C.size_t(len(axes)),
		flag(keepdims)))
}

// AllAll reports whether every element of the tensor is true.
func (t *Tensor) AllAll() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_all_all(c.owner(), c.pass(t)))
}

// LogSumExp returns log(sum(exp(t))) along axes, computed without overflow.
//
// LogSumExpWith overrides keepdims = false.
func (t *Tensor) LogSumExp(axis int, more ...int) *Tensor {
	return t.LogSumExpWith(append([]int{axis}, more...), false)
}

// LogSumExpWith is LogSumExp without its defaults.
func (t *Tensor) LogSumExpWith(axes []int, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_logsumexp(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes)), flag(keepdims)))
}

// Var returns the sum of squared distances from the mean along axes, divided by their count less
// correction.
//
// VarWith overrides correction = 1 and keepdims = false.
func (t *Tensor) Var(axis int, more ...int) *Tensor {
	return t.VarWith(append([]int{axis}, more...), 1, false)
}

// VarWith is Var without its defaults.
func (t *Tensor) VarWith(axes []int, correction float64, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_var(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)), C.size_t(len(axes)),
		C.double(correction), flag(keepdims)))
}

// Std returns the square root of var.
//
// StdWith overrides correction = 1 and keepdims = false.
func (t *Tensor) Std(axis int, more ...int) *Tensor {
	return t.StdWith(append([]int{axis}, more...), 1, false)
}

// StdWith is Std without its defaults.
func (t *Tensor) StdWith(axes []int, correction float64, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_std(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)), C.size_t(len(axes)),
		C.double(correction), flag(keepdims)))
}

// VectorNorm returns sum(abs(t) ^ order) ^ (1 / order) along axes. An infinite order gives an
// extreme magnitude, and 0 counts the elements that are not 0.
//
// VectorNormWith overrides order = 2 and keepdims = false.
func (t *Tensor) VectorNorm(axis int, more ...int) *Tensor {
	return t.VectorNormWith(append([]int{axis}, more...), 2, false)
}

// VectorNormWith is VectorNorm without its defaults.
func (t *Tensor) VectorNormWith(axes []int, order float64, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_vector_norm(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes)), C.double(order), flag(keepdims)))
}

// Argmax returns the i64 index of the first largest element along axis, or of the first NaN.
//
// ArgmaxWith overrides axis = -1 and keepdims = false.
func (t *Tensor) Argmax() *Tensor {
	return t.ArgmaxWith(-1, false)
}

// ArgmaxWith is Argmax without its defaults.
func (t *Tensor) ArgmaxWith(axis int, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_argmax(c.owner(), c.pass(t), C.int64_t(axis), flag(keepdims)))
}

// Argmin returns the i64 index of the first smallest element along axis, or of the first NaN.
//
// ArgminWith overrides axis = -1 and keepdims = false.
func (t *Tensor) Argmin() *Tensor {
	return t.ArgminWith(-1, false)
}

// ArgminWith is Argmin without its defaults.
func (t *Tensor) ArgminWith(axis int, keepdims bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_argmin(c.owner(), c.pass(t), C.int64_t(axis), flag(keepdims)))
}
