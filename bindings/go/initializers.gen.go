// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// KaimingUniformOptions holds the arguments of KaimingUniform that have defaults.
type KaimingUniformOptions struct {
	// Gain is 1.4142135623730951 by default.
	Gain float64
	// FanOut is false by default.
	FanOut bool
	// DType is F32 by default.
	DType DType
}

// KaimingUniform: Uniform values with a standard deviation of gain over the root of the fan-in, or
// of the fan-out. The default gain suits relu.
func (t *Tensor) KaimingUniform(shape []int, changes ...func(*KaimingUniformOptions)) *Tensor {
	options := KaimingUniformOptions{Gain: 1.4142135623730951, FanOut: false, DType: F32}
	change(&options, changes)
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_kaiming_uniform(c.owner(), c.pass(t), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), C.double(options.Gain), flag(options.FanOut),
		C.tn_dtype(options.DType)))
}

// KaimingNormalOptions holds the arguments of KaimingNormal that have defaults.
type KaimingNormalOptions struct {
	// Gain is 1.4142135623730951 by default.
	Gain float64
	// FanOut is false by default.
	FanOut bool
	// DType is F32 by default.
	DType DType
}

// KaimingNormal returns the same as kaiming_uniform, but normally distributed.
func (t *Tensor) KaimingNormal(shape []int, changes ...func(*KaimingNormalOptions)) *Tensor {
	options := KaimingNormalOptions{Gain: 1.4142135623730951, FanOut: false, DType: F32}
	change(&options, changes)
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_kaiming_normal(c.owner(), c.pass(t), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), C.double(options.Gain), flag(options.FanOut),
		C.tn_dtype(options.DType)))
}

// XavierUniform: Uniform values with a standard deviation of gain over the root of the mean of the
// two fans.
//
// XavierUniformWith overrides gain = 1 and dtype = F32.
func (t *Tensor) XavierUniform(shape ...int) *Tensor {
	return t.XavierUniformWith(shape, 1, F32)
}

// XavierUniformWith is XavierUniform without its defaults.
func (t *Tensor) XavierUniformWith(shape []int, gain float64, dtype DType) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_xavier_uniform(c.owner(), c.pass(t), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), C.double(gain), C.tn_dtype(dtype)))
}

// XavierNormal returns the same as xavier_uniform, but normally distributed.
//
// XavierNormalWith overrides gain = 1 and dtype = F32.
func (t *Tensor) XavierNormal(shape ...int) *Tensor {
	return t.XavierNormalWith(shape, 1, F32)
}

// XavierNormalWith is XavierNormal without its defaults.
func (t *Tensor) XavierNormalWith(shape []int, gain float64, dtype DType) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_xavier_normal(c.owner(), c.pass(t), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), C.double(gain), C.tn_dtype(dtype)))
}

// TruncatedNormalOptions holds the arguments of TruncatedNormal that have defaults.
type TruncatedNormalOptions struct {
	// Low is -2 by default.
	Low float64
	// High is 2 by default.
	High float64
	// DType is F32 by default.
	DType DType
}

// TruncatedNormal: Standard normal values, given that they lie between low and high.
func (t *Tensor) TruncatedNormal(shape []int, changes ...func(*TruncatedNormalOptions)) *Tensor {
	options := TruncatedNormalOptions{Low: -2, High: 2, DType: F32}
	change(&options, changes)
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_truncated_normal(c.owner(), c.pass(t), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), C.double(options.Low), C.double(options.High),
		C.tn_dtype(options.DType)))
}
