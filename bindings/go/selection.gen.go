// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Nonzero returns the indices of the elements that are not 0, in row-major order, as i64[count,
// rank]. NaN is not 0.
func (t *Tensor) Nonzero() *Tensor {
	c := begin(t)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_nonzero(c.owner(), c.pass(t)))
}

// MaskedSelect returns a vector of the elements of t where the bool mask is true, in row-major
// order. The two broadcast.
func (t *Tensor) MaskedSelect(mask Operand) *Tensor {
	c := begin(t, mask)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_masked_select(c.owner(), c.pass(t), c.pass(mask)))
}

// Unique returns the distinct elements of t or, if axes holds an axis, its distinct slices along
// that one. They ascend, or without sorted come in order of first appearance. inverse has each
// element's or slice's index among values, and counts says how often each occurs. Both are i64.
// Each NaN is distinct. A value's gradient goes to its first appearance.
//
// UniqueWith overrides axes = nil and sorted = true.
func (t *Tensor) Unique() (*Tensor, *Tensor, *Tensor, error) {
	return t.UniqueWith(nil, true)
}

// UniqueWith is Unique without its defaults.
func (t *Tensor) UniqueWith(axes []int, sorted bool) (*Tensor, *Tensor, *Tensor, error) {
	c := begin(t)
	defer c.end()
	c.computes = true
	var values C.tn_tensor
	var inverse C.tn_tensor
	var counts C.tn_tensor
	outcome := C.tn_unique(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)), C.size_t(len(axes)),
		flag(sorted), &values, &inverse, &counts)
	if err := c.status(outcome, values, inverse, counts); err != nil {
		return nil, nil, nil, err
	}
	return c.tensor(values), c.tensor(inverse), c.tensor(counts), nil
}
