// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// SGDOptions holds the arguments of SGD that have defaults.
type SGDOptions struct {
	// Momentum is 0 by default.
	Momentum float64
	// Dampening is 0 by default.
	Dampening float64
	// WeightDecay is 0 by default.
	WeightDecay float64
	// Nesterov is false by default.
	Nesterov bool
}

// SGD: Stochastic gradient descent, with optional momentum.
func SGD(variables []*Variable, rate Operand, changes ...func(*SGDOptions)) (*Optimizer, error) {
	options := SGDOptions{Momentum: 0, Dampening: 0, WeightDecay: 0, Nesterov: false}
	change(&options, changes)
	c := begin(list(variables), rate)
	defer c.end()
	c.computes = true
	return adopt[Optimizer](&c, C.tn_sgd(c.owner(), handles(variables), C.size_t(len(variables)),
		c.pass(rate), C.double(options.Momentum), C.double(options.Dampening),
		C.double(options.WeightDecay), flag(options.Nesterov)))
}

// AdamOptions holds the arguments of Adam that have defaults.
type AdamOptions struct {
	// Beta1 is 0.9 by default.
	Beta1 float64
	// Beta2 is 0.999 by default.
	Beta2 float64
	// Epsilon is 1e-8 by default.
	Epsilon float64
	// WeightDecay is 0 by default.
	WeightDecay float64
	// Amsgrad is false by default.
	Amsgrad bool
	// DecoupledWeightDecay is false by default.
	DecoupledWeightDecay bool
}

// Adam. The weight decay joins the gradient, unless it is decoupled as in adamw.
func Adam(variables []*Variable, rate Operand, changes ...func(*AdamOptions)) (*Optimizer, error) {
	options := AdamOptions{Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8, WeightDecay: 0, Amsgrad: false, DecoupledWeightDecay: false}
	change(&options, changes)
	c := begin(list(variables), rate)
	defer c.end()
	c.computes = true
	return adopt[Optimizer](&c, C.tn_adam(c.owner(), handles(variables), C.size_t(len(variables)),
		c.pass(rate), C.double(options.Beta1), C.double(options.Beta2), C.double(options.Epsilon),
		C.double(options.WeightDecay), flag(options.Amsgrad), flag(options.DecoupledWeightDecay)))
}

// AdamWOptions holds the arguments of AdamW that have defaults.
type AdamWOptions struct {
	// Beta1 is 0.9 by default.
	Beta1 float64
	// Beta2 is 0.999 by default.
	Beta2 float64
	// Epsilon is 1e-8 by default.
	Epsilon float64
	// WeightDecay is 0.01 by default.
	WeightDecay float64
}

// AdamW: Adam, with weight decay that shrinks the variables directly.
func AdamW(variables []*Variable, rate Operand,
	changes ...func(*AdamWOptions)) (*Optimizer, error) {
	options := AdamWOptions{Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8, WeightDecay: 0.01}
	change(&options, changes)
	c := begin(list(variables), rate)
	defer c.end()
	c.computes = true
	return adopt[Optimizer](&c, C.tn_adamw(c.owner(), handles(variables), C.size_t(len(variables)),
		c.pass(rate), C.double(options.Beta1), C.double(options.Beta2), C.double(options.Epsilon),
		C.double(options.WeightDecay)))
}

// RMSPropOptions holds the arguments of RMSProp that have defaults.
type RMSPropOptions struct {
	// Alpha is 0.99 by default.
	Alpha float64
	// Epsilon is 1e-8 by default.
	Epsilon float64
	// WeightDecay is 0 by default.
	WeightDecay float64
	// Momentum is 0 by default.
	Momentum float64
	// Centered is false by default.
	Centered bool
}

// RMSProp: RMSprop, which divides the gradient by its recent root mean square.
func RMSProp(variables []*Variable, rate Operand,
	changes ...func(*RMSPropOptions)) (*Optimizer, error) {
	options := RMSPropOptions{Alpha: 0.99, Epsilon: 1e-8, WeightDecay: 0, Momentum: 0, Centered: false}
	change(&options, changes)
	c := begin(list(variables), rate)
	defer c.end()
	c.computes = true
	return adopt[Optimizer](&c, C.tn_rmsprop(c.owner(), handles(variables),
		C.size_t(len(variables)), c.pass(rate), C.double(options.Alpha), C.double(options.Epsilon),
		C.double(options.WeightDecay), C.double(options.Momentum), flag(options.Centered)))
}

// Step adds one step to updates, or with no updates takes it at once. There is a gradient for each
// variable; or there are none, and it takes those that backward has added up. Pass nil for no
// updates.
//
// StepWith overrides gradients = nil.
func (o *Optimizer) Step(updates *Updates) error {
	return o.StepWith(nil, updates)
}

// StepWith is Step without its defaults.
func (o *Optimizer) StepWith(gradients []*Tensor, updates *Updates) error {
	c := begin(o, list(gradients), updates)
	defer c.end()
	c.computes = true
	return c.status(C.tn_optimizer_step(c.pass(o), handles(gradients), C.size_t(len(gradients)),
		c.pass(updates)))
}

// Minimize does optimizer_step with the gradients of loss. It leaves alone those that backward has
// added up. A second step from one loss is refused. Pass nil for no updates.
func (o *Optimizer) Minimize(loss Operand, updates *Updates) error {
	c := begin(o, loss, updates)
	defer c.end()
	c.computes = true
	return c.status(C.tn_minimize(c.pass(o), c.pass(loss), c.pass(updates)))
}

// State returns an optimizer's own variables: "step", and names such as "0.exp_avg" for its first
// parameter. Saved and restored with the parameters, they let training resume exactly. In one store
// with them, each parameter's state is restored by the parameter's name.
func (o *Optimizer) State() (*Store, error) {
	c := begin(o)
	defer c.end()
	return adopt[Store](&c, C.tn_optimizer_state(c.owner(), c.pass(o)))
}

// GlobalNorm returns the vector_norm of all the tensors' elements together. Halves give f32.
//
// GlobalNormWith overrides order = 2.
func GlobalNorm(tensors ...*Tensor) *Tensor {
	return GlobalNormWith(tensors, 2)
}

// GlobalNormWith is GlobalNorm without its defaults.
func GlobalNormWith(tensors []*Tensor, order float64) *Tensor {
	c := begin(list(tensors))
	defer c.end()
	return c.tensor(C.tn_global_norm(c.owner(), handles(tensors), C.size_t(len(tensors)),
		C.double(order)))
}

// ClipByGlobalNorm returns the tensors, all scaled by one factor of at most 1 so that their
// global_norm is within maxNorm.
//
// ClipByGlobalNormWith overrides order = 2.
func ClipByGlobalNorm(tensors []*Tensor, maxNorm float64) ([]*Tensor, error) {
	return ClipByGlobalNormWith(tensors, maxNorm, 2)
}

// ClipByGlobalNormWith is ClipByGlobalNorm without its defaults.
func ClipByGlobalNormWith(tensors []*Tensor, maxNorm, order float64) ([]*Tensor, error) {
	c := begin(list(tensors))
	defer c.end()
	clipped, err := room(len(tensors))
	if err != nil {
		return nil, err
	}
	outcome := C.tn_clip_by_global_norm(c.owner(), handles(tensors), C.size_t(len(tensors)),
		C.double(maxNorm), C.double(order), (*C.tn_tensor)(pointer(clipped)))
	if err := status(outcome, clipped...); err != nil {
		return nil, err
	}
	return c.tensors(clipped), nil
}
