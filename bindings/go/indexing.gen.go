// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// ScatterMode is what a scatter does with an element and its update.
type ScatterMode int32

const (
	// Replaces the element. Only the last update gets a gradient.
	ScatterSet ScatterMode = C.TN_SCATTER_SET
	ScatterAdd ScatterMode = C.TN_SCATTER_ADD
	// Keeps the larger, or NaN. Ties share the gradient evenly.
	ScatterMax ScatterMode = C.TN_SCATTER_MAX
	// Keeps the smaller, or NaN. Ties share the gradient evenly.
	ScatterMin ScatterMode = C.TN_SCATTER_MIN
)

var scatterModeNames = []string{
	"set",
	"add",
	"max",
	"min",
}

func (s ScatterMode) String() string {
	return constantName("ScatterMode", int(s), scatterModeNames)
}

// IndexSelect returns the slices of t at indices along axis, which is replaced by all the axes of
// indices.
//
// IndexSelectWith overrides axis = 0.
func (t *Tensor) IndexSelect(indices Operand) *Tensor {
	return t.IndexSelectWith(indices, 0)
}

// IndexSelectWith is IndexSelect without its defaults.
func (t *Tensor) IndexSelectWith(indices Operand, axis int) *Tensor {
	c := begin(t, indices)
	defer c.end()
	return c.tensor(C.tn_index_select(c.owner(), c.pass(t), c.pass(indices), C.int64_t(axis)))
}

// IndexAdd returns t with source added to the slices that index_select would choose. source
// broadcasts to their shape.
//
// IndexAddWith overrides axis = 0.
func (t *Tensor) IndexAdd(indices, source Operand) *Tensor {
	return t.IndexAddWith(indices, source, 0)
}

// IndexAddWith is IndexAdd without its defaults.
func (t *Tensor) IndexAddWith(indices, source Operand, axis int) *Tensor {
	c := begin(t, indices, source)
	defer c.end()
	return c.tensor(C.tn_index_add(c.owner(), c.pass(t), c.pass(indices), c.pass(source),
		C.int64_t(axis)))
}

// Embedding returns the rows of t at indices. The row paddingIndex gets no gradient; -1 means none.
//
// EmbeddingWith overrides paddingIndex = -1.
func (t *Tensor) Embedding(indices Operand) *Tensor {
	return t.EmbeddingWith(indices, -1)
}

// EmbeddingWith is Embedding without its defaults.
func (t *Tensor) EmbeddingWith(indices Operand, paddingIndex int) *Tensor {
	c := begin(t, indices)
	defer c.end()
	return c.tensor(C.tn_embedding(c.owner(), c.pass(t), c.pass(indices), C.int64_t(paddingIndex)))
}

// TakeAlongAxis returns one element along axis for each index. indices has the rank of t, and the
// two broadcast on the other axes.
func (t *Tensor) TakeAlongAxis(indices Operand, axis int) *Tensor {
	c := begin(t, indices)
	defer c.end()
	return c.tensor(C.tn_take_along_axis(c.owner(), c.pass(t), c.pass(indices), C.int64_t(axis)))
}

// PutAlongAxis returns t with values written where take_along_axis would read. values broadcasts to
// the indices.
//
// PutAlongAxisWith overrides mode = ScatterSet.
func (t *Tensor) PutAlongAxis(indices, values Operand, axis int) *Tensor {
	return t.PutAlongAxisWith(indices, values, axis, ScatterSet)
}

// PutAlongAxisWith is PutAlongAxis without its defaults.
func (t *Tensor) PutAlongAxisWith(indices, values Operand, axis int, mode ScatterMode) *Tensor {
	c := begin(t, indices, values)
	defer c.end()
	return c.tensor(C.tn_put_along_axis(c.owner(), c.pass(t), c.pass(indices), c.pass(values),
		C.int64_t(axis), C.tn_scatter_mode(mode)))
}

// OneHot adds a last axis of classes elements, which are 1 at each index and 0 elsewhere.
//
// OneHotWith overrides dtype = I64.
func (t *Tensor) OneHot(classes int) *Tensor {
	return t.OneHotWith(classes, I64)
}

// OneHotWith is OneHot without its defaults.
func (t *Tensor) OneHotWith(classes int, dtype DType) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_one_hot(c.owner(), c.pass(t), C.int64_t(classes), C.tn_dtype(dtype)))
}

// DynamicSlice returns the block of the given sizes that begins at starts, a vector with an entry
// for each axis. Other starts use the same plan.
func (t *Tensor) DynamicSlice(starts Operand, sizes ...int) *Tensor {
	c := begin(t, starts)
	defer c.end()
	return c.tensor(C.tn_dynamic_slice(c.owner(), c.pass(t), c.pass(starts),
		(*C.int64_t)(pointer(sizes)), C.size_t(len(sizes))))
}

// DynamicUpdateSlice returns t with update written into the block that begins at starts.
func (t *Tensor) DynamicUpdateSlice(update, starts Operand) *Tensor {
	c := begin(t, update, starts)
	defer c.end()
	return c.tensor(C.tn_dynamic_update_slice(c.owner(), c.pass(t), c.pass(update), c.pass(starts)))
}

// Gather: StableHLO's gather: a window of sliceSizes at each index vector. The lists are its
// offset_dims, collapsed_slice_dims, operand_batching_dims, start_indices_batching_dims and
// start_index_map.
func (t *Tensor) Gather(indices Operand, offsetAxes, collapsedAxes, operandBatchAxes,
	indexBatchAxes, indexMap []int, indexVectorAxis int, sliceSizes []int) *Tensor {
	c := begin(t, indices)
	defer c.end()
	return c.tensor(C.tn_gather(c.owner(), c.pass(t), c.pass(indices),
		(*C.int64_t)(pointer(offsetAxes)), C.size_t(len(offsetAxes)),
		(*C.int64_t)(pointer(collapsedAxes)), C.size_t(len(collapsedAxes)),
		(*C.int64_t)(pointer(operandBatchAxes)), C.size_t(len(operandBatchAxes)),
		(*C.int64_t)(pointer(indexBatchAxes)), C.size_t(len(indexBatchAxes)),
		(*C.int64_t)(pointer(indexMap)), C.size_t(len(indexMap)), C.int64_t(indexVectorAxis),
		(*C.int64_t)(pointer(sliceSizes)), C.size_t(len(sliceSizes))))
}

// Scatter: StableHLO's scatter: t with a window of updates written at each index vector. The lists
// are its update_window_dims, inserted_window_dims, input_batching_dims,
// scatter_indices_batching_dims and scatter_dims_to_operand_dims.
//
// ScatterWith overrides mode = ScatterSet.
func (t *Tensor) Scatter(indices, updates Operand, windowAxes, insertedAxes, operandBatchAxes,
	indexBatchAxes, indexMap []int, indexVectorAxis int) *Tensor {
	return t.ScatterWith(indices, updates, windowAxes, insertedAxes, operandBatchAxes,
		indexBatchAxes, indexMap, indexVectorAxis, ScatterSet)
}

// ScatterWith is Scatter without its defaults.
func (t *Tensor) ScatterWith(indices, updates Operand, windowAxes, insertedAxes, operandBatchAxes,
	indexBatchAxes, indexMap []int, indexVectorAxis int, mode ScatterMode) *Tensor {
	c := begin(t, indices, updates)
	defer c.end()
	return c.tensor(C.tn_scatter(c.owner(), c.pass(t), c.pass(indices), c.pass(updates),
		(*C.int64_t)(pointer(windowAxes)), C.size_t(len(windowAxes)),
		(*C.int64_t)(pointer(insertedAxes)), C.size_t(len(insertedAxes)),
		(*C.int64_t)(pointer(operandBatchAxes)), C.size_t(len(operandBatchAxes)),
		(*C.int64_t)(pointer(indexBatchAxes)), C.size_t(len(indexBatchAxes)),
		(*C.int64_t)(pointer(indexMap)), C.size_t(len(indexMap)), C.int64_t(indexVectorAxis),
		C.tn_scatter_mode(mode)))
}
