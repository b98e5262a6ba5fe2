// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Relu returns t where it is positive, and 0 elsewhere. NaN stays.
func (t *Tensor) Relu() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_relu(c.owner(), c.pass(t)))
}

// Relu6 returns hardtanh between 0 and 6.
func (t *Tensor) Relu6() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_relu6(c.owner(), c.pass(t)))
}

// LeakyRelu returns t where it is positive, and t * negative_slope elsewhere.
//
// LeakyReluWith overrides negativeSlope = 0.01.
func (t *Tensor) LeakyRelu() *Tensor {
	return t.LeakyReluWith(0.01)
}

// LeakyReluWith is LeakyRelu without its defaults.
func (t *Tensor) LeakyReluWith(negativeSlope float64) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_leaky_relu(c.owner(), c.pass(t), C.double(negativeSlope)))
}

// Elu returns t where it is positive, and alpha * expm1(t) elsewhere.
//
// EluWith overrides alpha = 1.
func (t *Tensor) Elu() *Tensor {
	return t.EluWith(1)
}

// EluWith is Elu without its defaults.
func (t *Tensor) EluWith(alpha float64) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_elu(c.owner(), c.pass(t), C.double(alpha)))
}

// Selu returns elu, with the alpha and the scale that make a network normalize itself.
func (t *Tensor) Selu() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_selu(c.owner(), c.pass(t)))
}

// Celu returns t where it is positive, and alpha * expm1(t / alpha) elsewhere.
//
// CeluWith overrides alpha = 1.
func (t *Tensor) Celu() *Tensor {
	return t.CeluWith(1)
}

// CeluWith is Celu without its defaults.
func (t *Tensor) CeluWith(alpha float64) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_celu(c.owner(), c.pass(t), C.double(alpha)))
}

// Gelu returns t times the standard normal distribution function of t.
func (t *Tensor) Gelu() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_gelu(c.owner(), c.pass(t)))
}

// GeluTanh returns the approximation of gelu by tanh, which GPT-2 uses.
func (t *Tensor) GeluTanh() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_gelu_tanh(c.owner(), c.pass(t)))
}

// Sigmoid returns 1 / (1 + exp(-t)).
func (t *Tensor) Sigmoid() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_sigmoid(c.owner(), c.pass(t)))
}

// LogSigmoid returns the logarithm of sigmoid, computed without overflow.
func (t *Tensor) LogSigmoid() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_log_sigmoid(c.owner(), c.pass(t)))
}

// Silu returns t * sigmoid(t).
func (t *Tensor) Silu() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_silu(c.owner(), c.pass(t)))
}

// Mish returns t * tanh(softplus(t)).
func (t *Tensor) Mish() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_mish(c.owner(), c.pass(t)))
}

// Softplus returns log(1 + exp(beta * t)) / beta, or t where beta * t is above threshold.
//
// SoftplusWith overrides beta = 1 and threshold = 20.
func (t *Tensor) Softplus() *Tensor {
	return t.SoftplusWith(1, 20)
}

// SoftplusWith is Softplus without its defaults.
func (t *Tensor) SoftplusWith(beta, threshold float64) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_softplus(c.owner(), c.pass(t), C.double(beta), C.double(threshold)))
}

// Softsign returns t / (1 + abs(t)).
func (t *Tensor) Softsign() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_softsign(c.owner(), c.pass(t)))
}

// Hardtanh returns t clamped to the bounds, with a gradient of 0 at them.
//
// HardtanhWith overrides min = -1 and max = 1.
func (t *Tensor) Hardtanh() *Tensor {
	return t.HardtanhWith(-1, 1)
}

// HardtanhWith is Hardtanh without its defaults.
func (t *Tensor) HardtanhWith(min, max float64) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_hardtanh(c.owner(), c.pass(t), C.double(min), C.double(max)))
}

// Hardsigmoid returns relu6(t + 3) / 6.
func (t *Tensor) Hardsigmoid() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_hardsigmoid(c.owner(), c.pass(t)))
}

// Hardswish returns t * hardsigmoid(t).
func (t *Tensor) Hardswish() *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_hardswish(c.owner(), c.pass(t)))
}

// Softmax returns exp(t), scaled to sum to 1 along axis, computed without overflow.
//
// SoftmaxWith overrides axis = -1.
func (t *Tensor) Softmax() *Tensor {
	return t.SoftmaxWith(-1)
}

// SoftmaxWith is Softmax without its defaults.
func (t *Tensor) SoftmaxWith(axis int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_softmax(c.owner(), c.pass(t), C.int64_t(axis)))
}

// LogSoftmax returns the logarithm of softmax, computed without overflow.
//
// LogSoftmaxWith overrides axis = -1.
func (t *Tensor) LogSoftmax() *Tensor {
	return t.LogSoftmaxWith(-1)
}

// LogSoftmaxWith is LogSoftmax without its defaults.
func (t *Tensor) LogSoftmaxWith(axis int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_log_softmax(c.owner(), c.pass(t), C.int64_t(axis)))
}
