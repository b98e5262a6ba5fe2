package tenon

// #include <tenon.h>
import "C"

// Dim is a size, or an expression over symbols that a program binds each time it runs. As an
// [Operand] it is a weak integer, so x.Div(length) divides by the size that length has in each run.
//
// Like an integer's, its arithmetic panics on division by 0. It also panics on overflow.
type Dim struct{ number int }

// Size is what arithmetic on dimensions takes: a [Dim] or an [Int].
type Size interface{ dim() Dim }

func (d Dim) dim() Dim { return d }
func (i Int) dim() Dim { return Dim{int(i)} }

func (Dim) operand()      {}
func (Dim) held() *object { return nil }

// DimOf returns the dimension that a number stands for: a size, or what [Symbol] or [Tensor.Dims]
// gave.
func DimOf(number int) Dim { return Dim{number} }

// Dim returns the dimension of one axis. A negative axis counts from the end.
func (t *Tensor) Dim(axis int) (Dim, error) {
	dims, err := t.Dims()
	rank := len(dims)
	switch {
	case err != nil:
		return Dim{}, err
	case axis < -rank || axis >= rank:
		return Dim{}, failure(ErrInvalidArgument, "dim: axis %d is out of range for rank %d", axis, rank)
	}
	return Dim{dims[(axis+rank)%rank]}, nil
}

// Int returns the number that stands for d in a shape, a bound or a width. If d is symbolic, that
// number is only a name, and ops refuse what Go's operators make of it.
func (d Dim) Int() int { return d.number }

// Add returns d + other.
func (d Dim) Add(other Size) Dim { return d.combine(DimAdd, other) }

// Sub returns d - other.
func (d Dim) Sub(other Size) Dim { return d.combine(DimSub, other) }

// Mul returns d * other.
func (d Dim) Mul(other Size) Dim { return d.combine(DimMul, other) }

// Div returns d / other, rounded down.
func (d Dim) Div(other Size) Dim { return d.combine(DimFloorDivide, other) }

// Min returns the smaller of d and other.
func (d Dim) Min(other Size) Dim { return d.combine(DimMin, other) }

// Max returns the larger of d and other.
func (d Dim) Max(other Size) Dim { return d.combine(DimMax, other) }

func (d Dim) combine(op func(a, b int) (int, error), other Size) Dim {
	number, err := op(d.number, other.dim().number)
	if err != nil {
		panic(err)
	}
	return Dim{number}
}

// String spells d, as in "(length + 1)".
func (d Dim) String() string {
	text, err := new(call).checkedText(C.tn_dim_to_text(0, C.int64_t(d.number)))
	if err != nil {
		return "error: " + err.Error()
	}
	return text
}
