// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Nonlinearity is what a plain recurrent layer applies at each step.
type Nonlinearity int32

const (
	NonlinearityTanh Nonlinearity = C.TN_NONLINEARITY_TANH
	NonlinearityRelu Nonlinearity = C.TN_NONLINEARITY_RELU
)

var nonlinearityNames = []string{
	"tanh",
	"relu",
}

func (n Nonlinearity) String() string {
	return constantName("Nonlinearity", int(n), nonlinearityNames)
}

// Lstm returns a long short-term memory. The weights' rows are the input, forget, cell and output
// gates, in turn. Pass nil for no inputBias or hiddenBias or hidden or cell or lengths.
//
// LstmWith overrides reverse = false.
func (t *Tensor) Lstm(inputWeight, hiddenWeight, inputBias, hiddenBias, hidden, cell,
	lengths Operand) (*Tensor, *Tensor, *Tensor, error) {
	return t.LstmWith(inputWeight, hiddenWeight, inputBias, hiddenBias, hidden, cell, lengths,
		false)
}

// LstmWith is Lstm without its defaults.
func (t *Tensor) LstmWith(inputWeight, hiddenWeight, inputBias, hiddenBias, hidden, cell,
	lengths Operand, reverse bool) (*Tensor, *Tensor, *Tensor, error) {
	c := begin(t, inputWeight, hiddenWeight, inputBias, hiddenBias, hidden, cell, lengths)
	defer c.end()
	var output C.tn_tensor
	var lastHidden C.tn_tensor
	var lastCell C.tn_tensor
	outcome := C.tn_lstm(c.owner(), c.pass(t), c.pass(inputWeight), c.pass(hiddenWeight),
		c.pass(inputBias), c.pass(hiddenBias), c.pass(hidden), c.pass(cell), c.pass(lengths),
		flag(reverse), &output, &lastHidden, &lastCell)
	if err := status(outcome, output, lastHidden, lastCell); err != nil {
		return nil, nil, nil, err
	}
	return c.tensor(output), c.tensor(lastHidden), c.tensor(lastCell), nil
}

// Gru returns a gated recurrent unit. The weights' rows are the reset, update and new gates, in
// turn. Pass nil for no inputBias or hiddenBias or hidden or lengths.
//
// GruWith overrides reverse = false.
func (t *Tensor) Gru(inputWeight, hiddenWeight, inputBias, hiddenBias, hidden,
	lengths Operand) (*Tensor, *Tensor, error) {
	return t.GruWith(inputWeight, hiddenWeight, inputBias, hiddenBias, hidden, lengths, false)
}

// GruWith is Gru without its defaults.
func (t *Tensor) GruWith(inputWeight, hiddenWeight, inputBias, hiddenBias, hidden, lengths Operand,
	reverse bool) (*Tensor, *Tensor, error) {
	c := begin(t, inputWeight, hiddenWeight, inputBias, hiddenBias, hidden, lengths)
	defer c.end()
	var output C.tn_tensor
	var lastHidden C.tn_tensor
	outcome := C.tn_gru(c.owner(), c.pass(t), c.pass(inputWeight), c.pass(hiddenWeight),
		c.pass(inputBias), c.pass(hiddenBias), c.pass(hidden), c.pass(lengths), flag(reverse),
		&output, &lastHidden)
	if err := status(outcome, output, lastHidden); err != nil {
		return nil, nil, err
	}
	return c.tensor(output), c.tensor(lastHidden), nil
}

// Rnn returns a plain recurrent layer. Pass nil for no inputBias or hiddenBias or hidden or
// lengths.
//
// RnnWith overrides reverse = false and nonlinearity = NonlinearityTanh.
func (t *Tensor) Rnn(inputWeight, hiddenWeight, inputBias, hiddenBias, hidden,
	lengths Operand) (*Tensor, *Tensor, error) {
	return t.RnnWith(inputWeight, hiddenWeight, inputBias, hiddenBias, hidden, lengths, false,
		NonlinearityTanh)
}

// RnnWith is Rnn without its defaults.
func (t *Tensor) RnnWith(inputWeight, hiddenWeight, inputBias, hiddenBias, hidden, lengths Operand,
	reverse bool, nonlinearity Nonlinearity) (*Tensor, *Tensor, error) {
	c := begin(t, inputWeight, hiddenWeight, inputBias, hiddenBias, hidden, lengths)
	defer c.end()
	var output C.tn_tensor
	var lastHidden C.tn_tensor
	outcome := C.tn_rnn(c.owner(), c.pass(t), c.pass(inputWeight), c.pass(hiddenWeight),
		c.pass(inputBias), c.pass(hiddenBias), c.pass(hidden), c.pass(lengths), flag(reverse),
		C.tn_nonlinearity(nonlinearity), &output, &lastHidden)
	if err := status(outcome, output, lastHidden); err != nil {
		return nil, nil, err
	}
	return c.tensor(output), c.tensor(lastHidden), nil
}
