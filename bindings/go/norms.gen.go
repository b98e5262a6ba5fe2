// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// LayerNorm returns (t - mean) / sqrt(variance + epsilon) * weight + bias, with the uncorrected
// variance. Pass nil for no weight or bias.
//
// LayerNormWith overrides firstAxis = -1 and epsilon = 1e-5.
func (t *Tensor) LayerNorm(weight, bias Operand) *Tensor {
	return t.LayerNormWith(weight, bias, -1, 1e-5)
}

// LayerNormWith is LayerNorm without its defaults.
func (t *Tensor) LayerNormWith(weight, bias Operand, firstAxis int, epsilon float64) *Tensor {
	c := begin(t, weight, bias)
	defer c.end()
	return c.tensor(C.tn_layer_norm(c.owner(), c.pass(t), c.pass(weight), c.pass(bias),
		C.int64_t(firstAxis), C.double(epsilon)))
}

// RMSNorm returns t / sqrt(mean(square(t)) + epsilon) * weight. The default epsilon is that of f32,
// 2^-23. Pass nil for no weight.
//
// RMSNormWith overrides firstAxis = -1 and epsilon = 1.1920928955078125e-7.
func (t *Tensor) RMSNorm(weight Operand) *Tensor {
	return t.RMSNormWith(weight, -1, 1.1920928955078125e-7)
}

// RMSNormWith is RMSNorm without its defaults.
func (t *Tensor) RMSNormWith(weight Operand, firstAxis int, epsilon float64) *Tensor {
	c := begin(t, weight)
	defer c.end()
	return c.tensor(C.tn_rms_norm(c.owner(), c.pass(t), c.pass(weight), C.int64_t(firstAxis),
		C.double(epsilon)))
}

// Normalize returns t divided by its vector_norm along axes, or by epsilon where that is larger.
//
// NormalizeWith overrides order = 2 and epsilon = 1e-12.
func (t *Tensor) Normalize(axis int, more ...int) *Tensor {
	return t.NormalizeWith(append([]int{axis}, more...), 2, 1e-12)
}

// NormalizeWith is Normalize without its defaults.
func (t *Tensor) NormalizeWith(axes []int, order, epsilon float64) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_normalize(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes)), C.double(order), C.double(epsilon)))
}
