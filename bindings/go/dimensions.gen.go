// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Symbol returns the dimension that stands for name. One name is one symbol, on every device.
func Symbol(name string) (int, error) {
	cName, err := cString("name", name)
	if err != nil {
		return 0, err
	}
	var dim C.int64_t
	outcome := C.tn_symbol(cName, &dim)
	if err := status(outcome); err != nil {
		return 0, err
	}
	return int(dim), nil
}

// DimAdd returns the dimension a + b.
func DimAdd(a, b int) (int, error) {
	var dim C.int64_t
	outcome := C.tn_dim_add(C.int64_t(a), C.int64_t(b), &dim)
	if err := status(outcome); err != nil {
		return 0, err
	}
	return int(dim), nil
}

// DimSub returns the dimension a - b.
func DimSub(a, b int) (int, error) {
	var dim C.int64_t
	outcome := C.tn_dim_sub(C.int64_t(a), C.int64_t(b), &dim)
	if err := status(outcome); err != nil {
		return 0, err
	}
	return int(dim), nil
}

// DimMul returns the dimension a * b.
func DimMul(a, b int) (int, error) {
	var dim C.int64_t
	outcome := C.tn_dim_mul(C.int64_t(a), C.int64_t(b), &dim)
	if err := status(outcome); err != nil {
		return 0, err
	}
	return int(dim), nil
}

// DimFloorDivide returns the dimension a / b, rounded down.
func DimFloorDivide(a, b int) (int, error) {
	var dim C.int64_t
	outcome := C.tn_dim_floor_divide(C.int64_t(a), C.int64_t(b), &dim)
	if err := status(outcome); err != nil {
		return 0, err
	}
	return int(dim), nil
}

// DimMin returns the smaller of two dimensions.
func DimMin(a, b int) (int, error) {
	var dim C.int64_t
	outcome := C.tn_dim_min(C.int64_t(a), C.int64_t(b), &dim)
	if err := status(outcome); err != nil {
		return 0, err
	}
	return int(dim), nil
}

// DimMax returns the larger of two dimensions.
func DimMax(a, b int) (int, error) {
	var dim C.int64_t
	outcome := C.tn_dim_max(C.int64_t(a), C.int64_t(b), &dim)
	if err := status(outcome); err != nil {
		return 0, err
	}
	return int(dim), nil
}

// DimValue returns a dimension as a weak integer scalar. With no owner it belongs to no device, and
// works on any.
func (s *Scope) DimValue(dim int) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_dim_value(c.owner(), C.int64_t(dim)))
}

// DynamicTruncate returns the prefix of t along axis whose length is the scalar size, rounded and
// clamped. NaN is an error. The size is computed now or, if only a program can know it, first at
// each run, and is then symbolic. pad_to_match is its adjoint.
//
// DynamicTruncateWith overrides axis = 0.
func (t *Tensor) DynamicTruncate(size Operand) *Tensor {
	return t.DynamicTruncateWith(size, 0)
}

// DynamicTruncateWith is DynamicTruncate without its defaults.
func (t *Tensor) DynamicTruncateWith(size Operand, axis int) *Tensor {
	c := begin(t, size)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_dynamic_truncate(c.owner(), c.pass(t), c.pass(size), C.int64_t(axis)))
}
