// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// QuantileMethod is what a quantile is when it falls between two elements.
type QuantileMethod int32

const (
	QuantileMethodLinear QuantileMethod = C.TN_QUANTILE_METHOD_LINEAR
	QuantileMethodLower  QuantileMethod = C.TN_QUANTILE_METHOD_LOWER
	QuantileMethodHigher QuantileMethod = C.TN_QUANTILE_METHOD_HIGHER
	// A tie goes to the even place.
	QuantileMethodNearest  QuantileMethod = C.TN_QUANTILE_METHOD_NEAREST
	QuantileMethodMidpoint QuantileMethod = C.TN_QUANTILE_METHOD_MIDPOINT
)

var quantileMethodNames = []string{
	"linear",
	"lower",
	"higher",
	"nearest",
	"midpoint",
}

func (q QuantileMethod) String() string {
	return constantName("QuantileMethod", int(q), quantileMethodNames)
}

// Cumsum returns the running sum along axis.
func (t *Tensor) Cumsum(axis int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_cumsum(c.owner(), c.pass(t), C.int64_t(axis)))
}

// Cumprod returns the running product along axis.
func (t *Tensor) Cumprod(axis int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_cumprod(c.owner(), c.pass(t), C.int64_t(axis)))
}

// Cummax returns the running maximum along axis, and the i64 index at which it last stood. NaN
// wins.
func (t *Tensor) Cummax(axis int) (*Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	var values C.tn_tensor
	var indices C.tn_tensor
	outcome := C.tn_cummax(c.owner(), c.pass(t), C.int64_t(axis), &values, &indices)
	if err := status(outcome, values, indices); err != nil {
		return nil, nil, err
	}
	return c.tensor(values), c.tensor(indices), nil
}

// Cummin returns the same for the running minimum. NaN wins here too.
func (t *Tensor) Cummin(axis int) (*Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	var values C.tn_tensor
	var indices C.tn_tensor
	outcome := C.tn_cummin(c.owner(), c.pass(t), C.int64_t(axis), &values, &indices)
	if err := status(outcome, values, indices); err != nil {
		return nil, nil, err
	}
	return c.tensor(values), c.tensor(indices), nil
}

// LogCumSumExp returns log(cumsum(exp(t))) along axis, computed without overflow. Bool and integers
// give f32.
func (t *Tensor) LogCumSumExp(axis int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_logcumsumexp(c.owner(), c.pass(t), C.int64_t(axis)))
}

// LinearRecurrence returns y[i] = factors[i] * y[i - 1] + t[i] along axis, from y[0] = t[0]. The
// operands broadcast.
func (t *Tensor) LinearRecurrence(factors Operand, axis int) *Tensor {
	c := begin(t, factors)
	defer c.end()
	return c.tensor(C.tn_linear_recurrence(c.owner(), c.pass(t), c.pass(factors), C.int64_t(axis)))
}

// Sort returns the elements along axis, in order.
//
// SortWith overrides axis = -1 and descending = false.
func (t *Tensor) Sort() *Tensor {
	return t.SortWith(-1, false)
}

// SortWith is Sort without its defaults.
func (t *Tensor) SortWith(axis int, descending bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_sort(c.owner(), c.pass(t), C.int64_t(axis), flag(descending)))
}

// Argsort returns the i64 indices that would sort t along axis.
//
// ArgsortWith overrides axis = -1 and descending = false.
func (t *Tensor) Argsort() *Tensor {
	return t.ArgsortWith(-1, false)
}

// ArgsortWith is Argsort without its defaults.
func (t *Tensor) ArgsortWith(axis int, descending bool) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_argsort(c.owner(), c.pass(t), C.int64_t(axis), flag(descending)))
}

// TopK returns the k largest or smallest elements along axis, in order, and their i64 indices.
//
// TopKWith overrides axis = -1 and largest = true.
func (t *Tensor) TopK(k int) (*Tensor, *Tensor, error) {
	return t.TopKWith(k, -1, true)
}

// TopKWith is TopK without its defaults.
func (t *Tensor) TopKWith(k, axis int, largest bool) (*Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	var values C.tn_tensor
	var indices C.tn_tensor
	outcome := C.tn_top_k(c.owner(), c.pass(t), C.int64_t(k), C.int64_t(axis), flag(largest),
		&values, &indices)
	if err := status(outcome, values, indices); err != nil {
		return nil, nil, err
	}
	return c.tensor(values), c.tensor(indices), nil
}

// Median returns the middle element along axis, or the lower of two, and its i64 index. A line that
// holds NaN gives its first.
//
// MedianWith overrides axis = -1 and keepdims = false.
func (t *Tensor) Median() (*Tensor, *Tensor, error) {
	return t.MedianWith(-1, false)
}

// MedianWith is Median without its defaults.
func (t *Tensor) MedianWith(axis int, keepdims bool) (*Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	var values C.tn_tensor
	var indices C.tn_tensor
	outcome := C.tn_median(c.owner(), c.pass(t), C.int64_t(axis), flag(keepdims), &values, &indices)
	if err := status(outcome, values, indices); err != nil {
		return nil, nil, err
	}
	return c.tensor(values), c.tensor(indices), nil
}

// QuantileOptions holds the arguments of Quantile that have defaults.
type QuantileOptions struct {
	// Axis is -1 by default.
	Axis int
	// Keepdims is false by default.
	Keepdims bool
	// Method is QuantileMethodLinear by default.
	Method QuantileMethod
}

// Quantile returns the value that lies each fraction of the way through the sorted elements along
// axis. The result has the axes of fraction, and then those of t that remain. A line that holds NaN
// gives NaN, and bool and integers give f32.
func (t *Tensor) Quantile(fraction Operand, changes ...func(*QuantileOptions)) *Tensor {
	options := QuantileOptions{Axis: -1, Keepdims: false, Method: QuantileMethodLinear}
	change(&options, changes)
	c := begin(t, fraction)
	defer c.end()
	return c.tensor(C.tn_quantile(c.owner(), c.pass(t), c.pass(fraction), C.int64_t(options.Axis),
		flag(options.Keepdims), C.tn_quantile_method(options.Method)))
}

// Searchsorted: For each of values, the i64 index at which it would be inserted into the ascending
// last axis of t: before its equals, or with right after them. A vector serves values of any shape.
// Otherwise the two differ only in their last axis.
//
// SearchsortedWith overrides right = false.
func (t *Tensor) Searchsorted(values Operand) *Tensor {
	return t.SearchsortedWith(values, false)
}

// SearchsortedWith is Searchsorted without its defaults.
func (t *Tensor) SearchsortedWith(values Operand, right bool) *Tensor {
	c := begin(t, values)
	defer c.end()
	return c.tensor(C.tn_searchsorted(c.owner(), c.pass(t), c.pass(values), flag(right)))
}
