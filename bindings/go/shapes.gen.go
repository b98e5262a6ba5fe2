// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Reshape returns the elements of t, in row-major order, in another shape. One size may be -1, and
// is then worked out from the rest.
func (t *Tensor) Reshape(shape ...int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_reshape(c.owner(), c.pass(t), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape))))
}

// Flatten merges the axes from firstAxis to lastAxis, both included.
//
// FlattenWith overrides firstAxis = 0 and lastAxis = -1.
func (t *Tensor) Flatten() *Tensor {
	return t.FlattenWith(0, -1)
}

// FlattenWith is Flatten without its defaults.
func (t *Tensor) FlattenWith(firstAxis, lastAxis int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_flatten(c.owner(), c.pass(t), C.int64_t(firstAxis), C.int64_t(lastAxis)))
}

// Unflatten splits axis into axes of the given sizes, of which one may be -1.
func (t *Tensor) Unflatten(axis int, sizes ...int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_unflatten(c.owner(), c.pass(t), C.int64_t(axis),
		(*C.int64_t)(pointer(sizes)), C.size_t(len(sizes))))
}

// Squeeze drops axes, each of which must have size 1. No axes drop nothing, whatever the sizes.
func (t *Tensor) Squeeze(axes ...int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_squeeze(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes))))
}

// Unsqueeze inserts an axis of size 1, which is the result's axis.
func (t *Tensor) Unsqueeze(axis int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_unsqueeze(c.owner(), c.pass(t), C.int64_t(axis)))
}

// Permute reorders the axes: the result's axis i is axis axes[i] of t.
func (t *Tensor) Permute(axes ...int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_permute(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes))))
}

// Transpose swaps axisA and axisB.
//
// TransposeWith overrides axisA = -2 and axisB = -1.
func (t *Tensor) Transpose() *Tensor {
	return t.TransposeWith(-2, -1)
}

// TransposeWith is Transpose without its defaults.
func (t *Tensor) TransposeWith(axisA, axisB int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_transpose(c.owner(), c.pass(t), C.int64_t(axisA), C.int64_t(axisB)))
}

// MoveAxis moves one axis, and keeps the others in their order.
func (t *Tensor) MoveAxis(source, destination int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_move_axis(c.owner(), c.pass(t), C.int64_t(source), C.int64_t(destination)))
}

// BroadcastTo stretches t to shape, by NumPy's rules.
func (t *Tensor) BroadcastTo(shape ...int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_broadcast_to(c.owner(), c.pass(t), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape))))
}

// BroadcastInDim stretches t to shape. Its axis i becomes the result's axis axes[i], and has that
// size or size 1.
func (t *Tensor) BroadcastInDim(shape, axes []int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_broadcast_in_dim(c.owner(), c.pass(t), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), (*C.int64_t)(pointer(axes)), C.size_t(len(axes))))
}

// Slice python's start:stop:step on each leading axis. A negative bound counts from the end, bounds
// are clamped, and a step may be negative. No steps means steps of 1. A symbolic bound must not be
// negative.
//
// SliceWith overrides steps = nil.
func (t *Tensor) Slice(starts, stops []int) *Tensor {
	return t.SliceWith(starts, stops, nil)
}

// SliceWith is Slice without its defaults.
func (t *Tensor) SliceWith(starts, stops, steps []int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_slice(c.owner(), c.pass(t), (*C.int64_t)(pointer(starts)),
		C.size_t(len(starts)), (*C.int64_t)(pointer(stops)), C.size_t(len(stops)),
		(*C.int64_t)(pointer(steps)), C.size_t(len(steps))))
}

// SliceAxis returns the same as slice, along one axis.
//
// SliceAxisWith overrides step = 1.
func (t *Tensor) SliceAxis(axis, start, stop int) *Tensor {
	return t.SliceAxisWith(axis, start, stop, 1)
}

// SliceAxisWith is SliceAxis without its defaults.
func (t *Tensor) SliceAxisWith(axis, start, stop, step int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_slice_axis(c.owner(), c.pass(t), C.int64_t(axis), C.int64_t(start),
		C.int64_t(stop), C.int64_t(step)))
}

// Narrow: Exactly length elements along axis, from start, which counts from the end if it is
// negative. It is an error if they do not all exist.
func (t *Tensor) Narrow(axis, start, length int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_narrow(c.owner(), c.pass(t), C.int64_t(axis), C.int64_t(start),
		C.int64_t(length)))
}

// Select returns the elements at index along axis, which the result lacks. A negative index counts
// from the end.
func (t *Tensor) Select(axis, index int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_select(c.owner(), c.pass(t), C.int64_t(axis), C.int64_t(index)))
}

// Split cuts t along axis into consecutive parts of the given sizes. One size may be -1, for the
// rest.
//
// SplitWith overrides axis = 0.
func (t *Tensor) Split(sizes ...int) ([]*Tensor, error) {
	return t.SplitWith(sizes, 0)
}

// SplitWith is Split without its defaults.
func (t *Tensor) SplitWith(sizes []int, axis int) ([]*Tensor, error) {
	c := begin(t)
	defer c.end()
	parts, err := room(len(sizes))
	if err != nil {
		return nil, err
	}
	outcome := C.tn_split(c.owner(), c.pass(t), (*C.int64_t)(pointer(sizes)), C.size_t(len(sizes)),
		C.int64_t(axis), (*C.tn_tensor)(pointer(parts)))
	if err := status(outcome, parts...); err != nil {
		return nil, err
	}
	return c.tensors(parts), nil
}

// Reverse reverses the order of the elements along each of axes.
func (t *Tensor) Reverse(axes ...int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_reverse(c.owner(), c.pass(t), (*C.int64_t)(pointer(axes)),
		C.size_t(len(axes))))
}

// ExtractDiag returns the diagonal of axisA and axisB, which have one size. It stays at axisA, and
// axisB is dropped.
//
// ExtractDiagWith overrides axisA = -2 and axisB = -1.
func (t *Tensor) ExtractDiag() *Tensor {
	return t.ExtractDiagWith(-2, -1)
}

// ExtractDiagWith is ExtractDiag without its defaults.
func (t *Tensor) ExtractDiagWith(axisA, axisB int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_extract_diag(c.owner(), c.pass(t), C.int64_t(axisA), C.int64_t(axisB)))
}

// ShapeOf returns the size of axis, as a weak integer scalar.
func (t *Tensor) ShapeOf(axis int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_shape_of(c.owner(), c.pass(t), C.int64_t(axis)))
}
