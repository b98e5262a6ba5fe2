// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// LossReduction is how a loss combines its elements.
type LossReduction int32

const (
	// Keeps them all.
	ReductionNone LossReduction = C.TN_REDUCTION_NONE
	ReductionMean LossReduction = C.TN_REDUCTION_MEAN
	ReductionSum  LossReduction = C.TN_REDUCTION_SUM
)

var lossReductionNames = []string{
	"none",
	"mean",
	"sum",
}

func (l LossReduction) String() string {
	return constantName("LossReduction", int(l), lossReductionNames)
}

// CrossEntropyOptions holds the arguments of CrossEntropy that have defaults.
type CrossEntropyOptions struct {
	// IgnoreIndex is -100 by default.
	IgnoreIndex int
	// Reduction is ReductionMean by default.
	Reduction LossReduction
	// LabelSmoothing is 0 by default.
	LabelSmoothing float64
}

// CrossEntropy returns the negative log_softmax of t at the target's class. Classes lie along axis
// 1, or along the only axis, and weight has an element for each. An integer target lacks that axis;
// positions where it is ignoreIndex count for nothing, and any other class out of range fails the
// evaluation. A float target holds probabilities. labelSmoothing spreads that share of the target
// over all classes. Pass nil for no weight.
func (t *Tensor) CrossEntropy(target, weight Operand,
	changes ...func(*CrossEntropyOptions)) *Tensor {
	options := CrossEntropyOptions{IgnoreIndex: -100, Reduction: ReductionMean, LabelSmoothing: 0}
	change(&options, changes)
	c := begin(t, target, weight)
	defer c.end()
	return c.tensor(C.tn_cross_entropy(c.owner(), c.pass(t), c.pass(target), c.pass(weight),
		C.int64_t(options.IgnoreIndex), C.tn_loss_reduction(options.Reduction),
		C.double(options.LabelSmoothing)))
}

// LinearCrossEntropyOptions holds the arguments of LinearCrossEntropy that have defaults.
type LinearCrossEntropyOptions struct {
	// IgnoreIndex is -100 by default.
	IgnoreIndex int
	// Reduction is ReductionMean by default.
	Reduction LossReduction
	// LabelSmoothing is 0 by default.
	LabelSmoothing float64
}

// LinearCrossEntropy returns the cross_entropy of linear(t, weight, bias), whose last axis has the
// classes. It and its gradient hold the logits of only one block of rows at a time. target holds a
// class for each row. Pass nil for no bias or classWeight.
func (t *Tensor) LinearCrossEntropy(weight, bias, target, classWeight Operand,
	changes ...func(*LinearCrossEntropyOptions)) *Tensor {
	options := LinearCrossEntropyOptions{IgnoreIndex: -100, Reduction: ReductionMean, LabelSmoothing: 0}
	change(&options, changes)
	c := begin(t, weight, bias, target, classWeight)
	defer c.end()
	return c.tensor(C.tn_linear_cross_entropy(c.owner(), c.pass(t), c.pass(weight), c.pass(bias),
		c.pass(target), c.pass(classWeight), C.int64_t(options.IgnoreIndex),
		C.tn_loss_reduction(options.Reduction), C.double(options.LabelSmoothing)))
}

// NLLLoss returns cross_entropy with integer classes, of an t that has been through log_softmax.
// Pass nil for no weight.
//
// NLLLossWith overrides ignoreIndex = -100 and reduction = ReductionMean.
func (t *Tensor) NLLLoss(target, weight Operand) *Tensor {
	return t.NLLLossWith(target, weight, -100, ReductionMean)
}

// NLLLossWith is NLLLoss without its defaults.
func (t *Tensor) NLLLossWith(target, weight Operand, ignoreIndex int,
	reduction LossReduction) *Tensor {
	c := begin(t, target, weight)
	defer c.end()
	return c.tensor(C.tn_nll_loss(c.owner(), c.pass(t), c.pass(target), c.pass(weight),
		C.int64_t(ignoreIndex), C.tn_loss_reduction(reduction)))
}

// MSELoss returns the squared difference from target, which has the shape of t.
//
// MSELossWith overrides reduction = ReductionMean.
func (t *Tensor) MSELoss(target Operand) *Tensor {
	return t.MSELossWith(target, ReductionMean)
}

// MSELossWith is MSELoss without its defaults.
func (t *Tensor) MSELossWith(target Operand, reduction LossReduction) *Tensor {
	c := begin(t, target)
	defer c.end()
	return c.tensor(C.tn_mse_loss(c.owner(), c.pass(t), c.pass(target),
		C.tn_loss_reduction(reduction)))
}

// L1Loss returns the absolute difference from target, which has the shape of t.
//
// L1LossWith overrides reduction = ReductionMean.
func (t *Tensor) L1Loss(target Operand) *Tensor {
	return t.L1LossWith(target, ReductionMean)
}

// L1LossWith is L1Loss without its defaults.
func (t *Tensor) L1LossWith(target Operand, reduction LossReduction) *Tensor {
	c := begin(t, target)
	defer c.end()
	return c.tensor(C.tn_l1_loss(c.owner(), c.pass(t), c.pass(target),
		C.tn_loss_reduction(reduction)))
}

// SmoothL1Loss returns huber_loss with beta as its delta, divided by beta. At 0 it is l1_loss.
//
// SmoothL1LossWith overrides reduction = ReductionMean and beta = 1.
func (t *Tensor) SmoothL1Loss(target Operand) *Tensor {
	return t.SmoothL1LossWith(target, ReductionMean, 1)
}

// SmoothL1LossWith is SmoothL1Loss without its defaults.
func (t *Tensor) SmoothL1LossWith(target Operand, reduction LossReduction, beta float64) *Tensor {
	c := begin(t, target)
	defer c.end()
	return c.tensor(C.tn_smooth_l1_loss(c.owner(), c.pass(t), c.pass(target),
		C.tn_loss_reduction(reduction), C.double(beta)))
}

// HuberLoss: Half the squared difference while that is within delta, and a straight line beyond.
//
// HuberLossWith overrides reduction = ReductionMean and delta = 1.
func (t *Tensor) HuberLoss(target Operand) *Tensor {
	return t.HuberLossWith(target, ReductionMean, 1)
}

// HuberLossWith is HuberLoss without its defaults.
func (t *Tensor) HuberLossWith(target Operand, reduction LossReduction, delta float64) *Tensor {
	c := begin(t, target)
	defer c.end()
	return c.tensor(C.tn_huber_loss(c.owner(), c.pass(t), c.pass(target),
		C.tn_loss_reduction(reduction), C.double(delta)))
}

// BinaryCrossEntropy returns the cross-entropy of the probabilities in t against those in target,
// times any weight. Each logarithm is at least -100. Pass nil for no weight.
//
// BinaryCrossEntropyWith overrides reduction = ReductionMean.
func (t *Tensor) BinaryCrossEntropy(target, weight Operand) *Tensor {
	return t.BinaryCrossEntropyWith(target, weight, ReductionMean)
}

// BinaryCrossEntropyWith is BinaryCrossEntropy without its defaults.
func (t *Tensor) BinaryCrossEntropyWith(target, weight Operand, reduction LossReduction) *Tensor {
	c := begin(t, target, weight)
	defer c.end()
	return c.tensor(C.tn_binary_cross_entropy(c.owner(), c.pass(t), c.pass(target), c.pass(weight),
		C.tn_loss_reduction(reduction)))
}

// BinaryCrossEntropyWithLogits returns binary_cross_entropy of sigmoid(t), computed without
// overflow. positiveWeight scales the term of the positive class. Pass nil for no weight or
// positiveWeight.
//
// BinaryCrossEntropyWithLogitsWith overrides reduction = ReductionMean.
func (t *Tensor) BinaryCrossEntropyWithLogits(target, weight, positiveWeight Operand) *Tensor {
	return t.BinaryCrossEntropyWithLogitsWith(target, weight, positiveWeight, ReductionMean)
}

// BinaryCrossEntropyWithLogitsWith is BinaryCrossEntropyWithLogits without its defaults.
func (t *Tensor) BinaryCrossEntropyWithLogitsWith(target, weight, positiveWeight Operand,
	reduction LossReduction) *Tensor {
	c := begin(t, target, weight, positiveWeight)
	defer c.end()
	return c.tensor(C.tn_binary_cross_entropy_with_logits(c.owner(), c.pass(t), c.pass(target),
		c.pass(weight), c.pass(positiveWeight), C.tn_loss_reduction(reduction)))
}

// KLDiv returns target * (log(target) - t), where t holds log probabilities. With logTarget, so
// does target.
//
// KLDivWith overrides reduction = ReductionMean and logTarget = false.
func (t *Tensor) KLDiv(target Operand) *Tensor {
	return t.KLDivWith(target, ReductionMean, false)
}

// KLDivWith is KLDiv without its defaults.
func (t *Tensor) KLDivWith(target Operand, reduction LossReduction, logTarget bool) *Tensor {
	c := begin(t, target)
	defer c.end()
	return c.tensor(C.tn_kl_div(c.owner(), c.pass(t), c.pass(target),
		C.tn_loss_reduction(reduction), flag(logTarget)))
}
