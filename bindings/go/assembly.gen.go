// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Concatenate joins parts along an axis that they have, promoting them to one type.
//
// ConcatenateWith overrides axis = 0.
func Concatenate(parts ...*Tensor) *Tensor {
	return ConcatenateWith(parts, 0)
}

// ConcatenateWith is Concatenate without its defaults.
func ConcatenateWith(parts []*Tensor, axis int) *Tensor {
	c := begin(list(parts))
	defer c.end()
	return c.tensor(C.tn_concatenate(c.owner(), handles(parts), C.size_t(len(parts)),
		C.int64_t(axis)))
}

// Stack joins parts, which have one shape, along a new axis.
//
// StackWith overrides axis = 0.
func Stack(parts ...*Tensor) *Tensor {
	return StackWith(parts, 0)
}

// StackWith is Stack without its defaults.
func StackWith(parts []*Tensor, axis int) *Tensor {
	c := begin(list(parts))
	defer c.end()
	return c.tensor(C.tn_stack(c.owner(), handles(parts), C.size_t(len(parts)), C.int64_t(axis)))
}

// Tile repeats the whole of t along each axis. The shorter of repeats and the shape gains leading
// ones.
func (t *Tensor) Tile(repeats ...int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_tile(c.owner(), c.pass(t), (*C.int64_t)(pointer(repeats)),
		C.size_t(len(repeats))))
}

// RepeatInterleave repeats each element along axis where it stands.
func (t *Tensor) RepeatInterleave(repeats, axis int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_repeat_interleave(c.owner(), c.pass(t), C.int64_t(repeats),
		C.int64_t(axis)))
}

// Roll rotates each of axes by its shift, towards higher indices.
func (t *Tensor) Roll(shifts, axes []int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_roll(c.owner(), c.pass(t), (*C.int64_t)(pointer(shifts)),
		C.size_t(len(shifts)), (*C.int64_t)(pointer(axes)), C.size_t(len(axes))))
}

// Pad puts value, of rank 0, before, after and between the elements along each axis, as StableHLO's
// pad does. Without a value it puts zeros. Each list has a width for every axis, or is empty for
// none, and a negative low or high crops. Pass nil for no value.
//
// PadWith overrides interior = nil.
func (t *Tensor) Pad(value Operand, low, high []int) *Tensor {
	return t.PadWith(value, low, high, nil)
}

// PadWith is Pad without its defaults.
func (t *Tensor) PadWith(value Operand, low, high, interior []int) *Tensor {
	c := begin(t, value)
	defer c.end()
	return c.tensor(C.tn_pad(c.owner(), c.pass(t), c.pass(value), (*C.int64_t)(pointer(low)),
		C.size_t(len(low)), (*C.int64_t)(pointer(high)), C.size_t(len(high)),
		(*C.int64_t)(pointer(interior)), C.size_t(len(interior))))
}

// PadReflect pads each axis with its mirror image about the edge element, which is not repeated. A
// width must be less than the axis's size.
func (t *Tensor) PadReflect(low, high []int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_pad_reflect(c.owner(), c.pass(t), (*C.int64_t)(pointer(low)),
		C.size_t(len(low)), (*C.int64_t)(pointer(high)), C.size_t(len(high))))
}

// PadEdge pads each axis with copies of its edge elements.
func (t *Tensor) PadEdge(low, high []int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_pad_edge(c.owner(), c.pass(t), (*C.int64_t)(pointer(low)),
		C.size_t(len(low)), (*C.int64_t)(pointer(high)), C.size_t(len(high))))
}

// PadToMatch appends zeros along axis until it is as long as that of reference. It never shrinks.
//
// PadToMatchWith overrides axis = 0.
func (t *Tensor) PadToMatch(reference Operand) *Tensor {
	return t.PadToMatchWith(reference, 0)
}

// PadToMatchWith is PadToMatch without its defaults.
func (t *Tensor) PadToMatchWith(reference Operand, axis int) *Tensor {
	c := begin(t, reference)
	defer c.end()
	return c.tensor(C.tn_pad_to_match(c.owner(), c.pass(t), c.pass(reference), C.int64_t(axis)))
}

// Tril zeroes what lies above a diagonal of the last two axes. A positive offset is above the main
// one.
//
// TrilWith overrides offset = 0.
func (t *Tensor) Tril() *Tensor {
	return t.TrilWith(0)
}

// TrilWith is Tril without its defaults.
func (t *Tensor) TrilWith(offset int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_tril(c.owner(), c.pass(t), C.int64_t(offset)))
}

// Triu zeroes what lies below a diagonal of the last two axes. A positive offset is above the main
// one.
//
// TriuWith overrides offset = 0.
func (t *Tensor) Triu() *Tensor {
	return t.TriuWith(0)
}

// TriuWith is Triu without its defaults.
func (t *Tensor) TriuWith(offset int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_triu(c.owner(), c.pass(t), C.int64_t(offset)))
}

// EmbedDiag returns the adjoint of extract_diag: inserts a new axis at axisB, and lays t along the
// diagonal of axisA and axisB, with zeros elsewhere. Both count the result's axes.
//
// EmbedDiagWith overrides axisA = -2 and axisB = -1.
func (t *Tensor) EmbedDiag() *Tensor {
	return t.EmbedDiagWith(-2, -1)
}

// EmbedDiagWith is EmbedDiag without its defaults.
func (t *Tensor) EmbedDiagWith(axisA, axisB int) *Tensor {
	c := begin(t)
	defer c.end()
	return c.tensor(C.tn_embed_diag(c.owner(), c.pass(t), C.int64_t(axisA), C.int64_t(axisB)))
}
