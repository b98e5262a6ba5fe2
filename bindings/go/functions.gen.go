// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Function is a graph with inputs, which can be recorded again.
type Function struct{ object }

func (f *Function) held() *object {
	if f == nil {
		return nil
	}
	return &f.object
}

// NewFunction returns the function from the placeholders in inputs to the results, with any
// updates. Its own work is what was recorded after the first of those placeholders was made. Pass
// nil for no updates.
func NewFunction(inputs, results []*Tensor, updates *Updates) (*Function, error) {
	c := begin(list(inputs), list(results), updates)
	defer c.end()
	c.computes = true
	return adopt[Function](&c, C.tn_function_new(c.owner(), handles(inputs), C.size_t(len(inputs)),
		handles(results), C.size_t(len(results)), c.pass(updates)))
}

// InputCount returns how many inputs a call takes.
func (f *Function) InputCount() (int, error) {
	c := begin(f)
	defer c.end()
	return answer(&c, "function_input_count", int(C.tn_function_input_count(c.pass(f))))
}

// OutputCount returns how many outputs a call gives.
func (f *Function) OutputCount() (int, error) {
	c := begin(f)
	defer c.end()
	return answer(&c, "function_output_count", int(C.tn_function_output_count(c.pass(f))))
}

// Call records the function again over inputs, and adds its updates to updates. Pass nil for no
// updates.
func (f *Function) Call(inputs []*Tensor, updates *Updates) ([]*Tensor, error) {
	c := begin(f, list(inputs), updates)
	defer c.end()
	c.computes = true
	outputs, err := room(int(C.tn_function_output_count(c.pass(f))))
	if err != nil {
		return nil, err
	}
	outcome := C.tn_function_call(c.owner(), c.pass(f), handles(inputs), C.size_t(len(inputs)),
		c.pass(updates), (*C.tn_tensor)(pointer(outputs)), C.size_t(len(outputs)))
	if err := c.status(outcome, outputs...); err != nil {
		return nil, err
	}
	return c.tensors(outputs), nil
}

// Recompute calls the function so that differentiation keeps only the inputs and computes the rest
// again, with the same random draws. The updates are added once. Pass nil for no updates.
func (f *Function) Recompute(inputs []*Tensor, updates *Updates) ([]*Tensor, error) {
	c := begin(f, list(inputs), updates)
	defer c.end()
	c.computes = true
	outputs, err := room(int(C.tn_function_output_count(c.pass(f))))
	if err != nil {
		return nil, err
	}
	outcome := C.tn_recompute(c.owner(), c.pass(f), handles(inputs), C.size_t(len(inputs)),
		c.pass(updates), (*C.tn_tensor)(pointer(outputs)), C.size_t(len(outputs)))
	if err := c.status(outcome, outputs...); err != nil {
		return nil, err
	}
	return c.tensors(outputs), nil
}

// Vmap applies the function to each slice along axis 0 of all the inputs, as batched ops, and
// stacks each output. What it captures is the same for every example.
func (f *Function) Vmap(inputs ...*Tensor) ([]*Tensor, error) {
	c := begin(f, list(inputs))
	defer c.end()
	c.computes = true
	outputs, err := room(int(C.tn_function_output_count(c.pass(f))))
	if err != nil {
		return nil, err
	}
	outcome := C.tn_vmap(c.owner(), c.pass(f), handles(inputs), C.size_t(len(inputs)),
		(*C.tn_tensor)(pointer(outputs)), C.size_t(len(outputs)))
	if err := c.status(outcome, outputs...); err != nil {
		return nil, err
	}
	return c.tensors(outputs), nil
}

// Scan runs f length times. The first carried inputs and outputs are its state, which keeps its
// types. The other inputs are sliced along axis 0, and the other outputs are stacked. A length of
// -1 is that of the sliced inputs. With reverse, it goes from the last slice to the first.
//
// ScanWith overrides length = -1 and reverse = false.
func (f *Function) Scan(inputs []*Tensor, carried int) ([]*Tensor, error) {
	return f.ScanWith(inputs, carried, -1, false)
}

// ScanWith is Scan without its defaults.
func (f *Function) ScanWith(inputs []*Tensor, carried, length int,
	reverse bool) ([]*Tensor, error) {
	c := begin(f, list(inputs))
	defer c.end()
	c.computes = true
	outputs, err := room(int(C.tn_function_output_count(c.pass(f))))
	if err != nil {
		return nil, err
	}
	outcome := C.tn_scan(c.owner(), c.pass(f), handles(inputs), C.size_t(len(inputs)),
		C.int64_t(carried), C.int64_t(length), flag(reverse), (*C.tn_tensor)(pointer(outputs)),
		C.size_t(len(outputs)))
	if err := c.status(outcome, outputs...); err != nil {
		return nil, err
	}
	return c.tensors(outputs), nil
}

// WhileLoop replaces the state inputs by what f gives for it, for as long as condition gives one
// true element. It has no gradient.
func (f *Function) WhileLoop(condition *Function, inputs ...*Tensor) ([]*Tensor, error) {
	c := begin(f, condition, list(inputs))
	defer c.end()
	c.computes = true
	outputs, err := room(int(C.tn_function_output_count(c.pass(f))))
	if err != nil {
		return nil, err
	}
	outcome := C.tn_while_loop(c.owner(), c.pass(f), c.pass(condition), handles(inputs),
		C.size_t(len(inputs)), (*C.tn_tensor)(pointer(outputs)), C.size_t(len(outputs)))
	if err := c.status(outcome, outputs...); err != nil {
		return nil, err
	}
	return c.tensors(outputs), nil
}

// Cond runs f on the inputs if the one element of predicate is true, and otherwise ifFalse. Their
// outputs have the same types.
func (f *Function) Cond(ifFalse *Function, predicate Operand,
	inputs ...*Tensor) ([]*Tensor, error) {
	c := begin(f, ifFalse, predicate, list(inputs))
	defer c.end()
	c.computes = true
	outputs, err := room(int(C.tn_function_output_count(c.pass(f))))
	if err != nil {
		return nil, err
	}
	outcome := C.tn_cond(c.owner(), c.pass(f), c.pass(ifFalse), c.pass(predicate), handles(inputs),
		C.size_t(len(inputs)), (*C.tn_tensor)(pointer(outputs)), C.size_t(len(outputs)))
	if err := c.status(outcome, outputs...); err != nil {
		return nil, err
	}
	return c.tensors(outputs), nil
}
