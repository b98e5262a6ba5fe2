// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// BatchNorm normalises each channel with the statistics given, as in inference. Pass nil for no
// weight or bias.
//
// BatchNormWith overrides epsilon = 1e-5.
func (t *Tensor) BatchNorm(mean, variance, weight, bias Operand) *Tensor {
	return t.BatchNormWith(mean, variance, weight, bias, 1e-5)
}

// BatchNormWith is BatchNorm without its defaults.
func (t *Tensor) BatchNormWith(mean, variance, weight, bias Operand, epsilon float64) *Tensor {
	c := begin(t, mean, variance, weight, bias)
	defer c.end()
	return c.tensor(C.tn_batch_norm(c.owner(), c.pass(t), c.pass(mean), c.pass(variance),
		c.pass(weight), c.pass(bias), C.double(epsilon)))
}

// BatchNormTrain normalises each channel with the batch's own mean and variance. Each running
// statistic that is given moves towards the batch's by the fraction momentum, when updates is
// applied; the running variance is unbiased. An empty batch moves neither. Pass nil for no
// runningMean or runningVariance or weight or bias or updates.
//
// BatchNormTrainWith overrides momentum = 0.1 and epsilon = 1e-5.
func (t *Tensor) BatchNormTrain(runningMean, runningVariance *Variable, weight, bias Operand,
	updates *Updates) *Tensor {
	return t.BatchNormTrainWith(runningMean, runningVariance, weight, bias, updates, 0.1, 1e-5)
}

// BatchNormTrainWith is BatchNormTrain without its defaults.
func (t *Tensor) BatchNormTrainWith(runningMean, runningVariance *Variable, weight, bias Operand,
	updates *Updates, momentum, epsilon float64) *Tensor {
	c := begin(t, runningMean, runningVariance, weight, bias, updates)
	defer c.end()
	return c.tensor(C.tn_batch_norm_train(c.owner(), c.pass(t), c.pass(runningMean),
		c.pass(runningVariance), c.pass(weight), c.pass(bias), c.pass(updates), C.double(momentum),
		C.double(epsilon)))
}

// GroupNorm normalises each of groups groups of channels, in each item of the batch. Pass nil for
// no weight or bias.
//
// GroupNormWith overrides epsilon = 1e-5.
func (t *Tensor) GroupNorm(weight, bias Operand, groups int) *Tensor {
	return t.GroupNormWith(weight, bias, groups, 1e-5)
}

// GroupNormWith is GroupNorm without its defaults.
func (t *Tensor) GroupNormWith(weight, bias Operand, groups int, epsilon float64) *Tensor {
	c := begin(t, weight, bias)
	defer c.end()
	return c.tensor(C.tn_group_norm(c.owner(), c.pass(t), c.pass(weight), c.pass(bias),
		C.int64_t(groups), C.double(epsilon)))
}

// Dropout zeroes each element with probability, and scales the rest to keep the mean. Elements
// along sharedAxes are dropped together. In a program, take the key from random_next.
//
// DropoutWith overrides probability = 0.5 and sharedAxes = nil.
func (t *Tensor) Dropout(key Operand) *Tensor {
	return t.DropoutWith(key, 0.5, nil)
}

// DropoutWith is Dropout without its defaults.
func (t *Tensor) DropoutWith(key Operand, probability float64, sharedAxes []int) *Tensor {
	c := begin(t, key)
	defer c.end()
	return c.tensor(C.tn_dropout(c.owner(), c.pass(t), c.pass(key), C.double(probability),
		(*C.int64_t)(pointer(sharedAxes)), C.size_t(len(sharedAxes))))
}

// RotaryAngles returns the angles for rotary_embedding, along a new last axis of size / 2: entry i
// is the position times base to the power -2 * i / size.
//
// RotaryAnglesWith overrides base = 10000 and dtype = F32.
func (t *Tensor) RotaryAngles(size int) *Tensor {
	return t.RotaryAnglesWith(size, 10000, F32)
}

// RotaryAnglesWith is RotaryAngles without its defaults.
func (t *Tensor) RotaryAnglesWith(size int, base float64, dtype DType) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_rotary_angles(c.owner(), c.pass(t), C.int64_t(size), C.double(base),
		C.tn_dtype(dtype)))
}

// RotaryEmbedding turns pairs of elements of the last axis of t by angles, which broadcast to t
// with that axis halved. A pair is adjacent if interleaved, and otherwise half the axis apart.
//
// RotaryEmbeddingWith overrides interleaved = false.
func (t *Tensor) RotaryEmbedding(angles Operand) *Tensor {
	return t.RotaryEmbeddingWith(angles, false)
}

// RotaryEmbeddingWith is RotaryEmbedding without its defaults.
func (t *Tensor) RotaryEmbeddingWith(angles Operand, interleaved bool) *Tensor {
	c := begin(t, angles)
	defer c.end()
	return c.tensor(C.tn_rotary_embedding(c.owner(), c.pass(t), c.pass(angles), flag(interleaved)))
}
