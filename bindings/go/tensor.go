package tenon

// #include <tenon.h>
import "C"

// Tensor is an immutable array, or the error that prevented one.
type Tensor struct{ object }

// Variable is a tensor whose value can be replaced. An op reads the value that it has when the op
// is recorded.
type Variable struct{ *Tensor }

// Operand is what an op takes for a tensor: a [*Tensor], a [*Variable], a [Float], an [Int] or a
// [Dim].
type Operand interface {
	holder
	operand()
}

// Float is a weak scalar, which takes the other operand's type if that is a float too.
type Float float64

// Int is a weak scalar, which takes the other operand's type unless that is bool.
type Int int64

func (*Tensor) operand() {}
func (Float) operand()   {}
func (Int) operand()     {}

func (Float) held() *object { return nil }
func (Int) held() *object   { return nil }

func (t *Tensor) held() *object {
	if t == nil {
		return nil
	}
	return &t.object
}

func (v *Variable) held() *object {
	if v == nil {
		return nil
	}
	return v.Tensor.held()
}

// Tensors returns the variables as tensors, for functions that take a slice of those.
func Tensors(variables []*Variable) []*Tensor {
	tensors := make([]*Tensor, len(variables))
	for i, variable := range variables {
		tensors[i] = variable.Tensor
	}
	return tensors
}

// Err returns the error that t carries, if any. Nothing is computed.
func (t *Tensor) Err() error {
	_, err := t.Dims()
	return err
}

// In returns the same tensor in another scope of its device, which its results then follow.
func (t *Tensor) In(owner Owner) *Tensor {
	c := beginIn(owner, t)
	defer c.end()
	return c.tensor(C.tn_keep(c.owner(), c.pass(t)))
}

// In returns the same variable in another scope of its device.
func (v *Variable) In(owner Owner) *Variable { return &Variable{v.Tensor.In(owner)} }

// CopyTo computes t and copies it to another device, where it has no history.
func (t *Tensor) CopyTo(owner Owner) *Tensor {
	c := beginIn(owner, t)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_copy_to(c.owner(), c.pass(t)))
}

// beginIn begins a call whose result is the owner's, however deep t is.
func beginIn(owner Owner, t *Tensor) call {
	c := begin(owner, t)
	if handleOf(owner) != 0 {
		c.scope = owner.self()
	}
	return c
}

// DType returns the type of the elements.
func (t *Tensor) DType() (DType, error) {
	c := begin(t)
	defer c.end()
	return answer(&c, "dtype_of", DType(C.tn_dtype_of(c.pass(t))))
}

// Rank returns the number of axes.
func (t *Tensor) Rank() (int, error) {
	c := begin(t)
	defer c.end()
	return answer(&c, "rank", int(C.tn_rank(c.pass(t))))
}

// ElementCount returns the number of elements. It fails if a size is symbolic.
func (t *Tensor) ElementCount() (int, error) { return elementCount(t) }

// Shape returns the size of each axis. It fails if one is symbolic.
func (t *Tensor) Shape() ([]int, error) { return t.sizes(false) }

// Dims returns the number of each axis's dimension, which may be symbolic: see [Dim].
func (t *Tensor) Dims() ([]int, error) { return t.sizes(true) }

func (t *Tensor) sizes(symbolic bool) ([]int, error) {
	c := begin(t)
	defer c.end()
	var sizes []int
	if rank := C.tn_rank(c.pass(t)); rank >= 0 {
		sizes = make([]int, rank)
	}
	first, capacity := (*C.int64_t)(pointer(sizes)), C.size_t(len(sizes))
	var outcome C.tn_error
	if symbolic {
		outcome = C.tn_dims(c.pass(t), first, capacity)
	} else {
		outcome = C.tn_shape(c.pass(t), first, capacity)
	}
	if err := c.status(outcome); err != nil {
		return nil, err
	}
	return sizes, nil
}

// String computes t, and shows its type and elements.
func (t *Tensor) String() string {
	text, err := t.ToText()
	if err != nil {
		return "error: " + err.Error()
	}
	return text
}
