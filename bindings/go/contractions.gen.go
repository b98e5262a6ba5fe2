// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Matmul returns the matrix product. A vector is a row on the left and a column on the right, and
// leading axes broadcast.
func (t *Tensor) Matmul(b Operand) *Tensor {
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_matmul(c.owner(), c.pass(t), c.pass(b)))
}

// IntegerMatmul returns the matrix product of t - a_zero and b - b_zero, for operands of i8 or u8,
// summed exactly in i32. A zero point has its operand's type, and may differ from row to row of t,
// or from column to column of b. Pass nil for no aZero or bZero.
func (t *Tensor) IntegerMatmul(b, aZero, bZero Operand) *Tensor {
	c := begin(t, b, aZero, bZero)
	defer c.end()
	return c.tensor(C.tn_integer_matmul(c.owner(), c.pass(t), c.pass(b), c.pass(aZero),
		c.pass(bZero)))
}

// Linear returns t, of shape [..., in], times the transpose of weight, of shape [out, in], plus any
// bias, of shape [out]. Pass nil for no bias.
func (t *Tensor) Linear(weight, bias Operand) *Tensor {
	c := begin(t, weight, bias)
	defer c.end()
	return c.tensor(C.tn_linear(c.owner(), c.pass(t), c.pass(weight), c.pass(bias)))
}

// DotGeneralOptions holds the arguments of DotGeneral that have defaults.
type DotGeneralOptions struct {
	// ABatch is nil by default.
	ABatch []int
	// BBatch is nil by default.
	BBatch []int
	// ConjugateA is false by default.
	ConjugateA bool
	// ConjugateB is false by default.
	ConjugateB bool
}

// DotGeneral: StableHLO's general product. The result has the batch axes, then the other axes of t,
// then those of b. Either side can be conjugated, with no copy.
func (t *Tensor) DotGeneral(b Operand, aContracting, bContracting []int,
	changes ...func(*DotGeneralOptions)) *Tensor {
	options := DotGeneralOptions{ABatch: nil, BBatch: nil, ConjugateA: false, ConjugateB: false}
	change(&options, changes)
	c := begin(t, b)
	defer c.end()
	return c.tensor(C.tn_dot_general(c.owner(), c.pass(t), c.pass(b),
		(*C.int64_t)(pointer(aContracting)), C.size_t(len(aContracting)),
		(*C.int64_t)(pointer(bContracting)), C.size_t(len(bContracting)),
		(*C.int64_t)(pointer(options.ABatch)), C.size_t(len(options.ABatch)),
		(*C.int64_t)(pointer(options.BBatch)), C.size_t(len(options.BBatch)),
		flag(options.ConjugateA), flag(options.ConjugateB)))
}

// Einsum returns the sum of products that equation describes in NumPy's notation, such as
// bij,bjk->bik. Operands are contracted in pairs, in an order that keeps what lies between small.
func Einsum(operands []*Tensor, equation string) *Tensor {
	cEquation, err := cString("equation", equation)
	if err != nil {
		return carrying(err)
	}
	c := begin(list(operands))
	defer c.end()
	return c.tensor(C.tn_einsum(c.owner(), handles(operands), C.size_t(len(operands)), cEquation))
}
