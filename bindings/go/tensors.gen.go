// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// DType is the type of a tensor's elements.
type DType int32

const (
	// One byte, which is 0 or 1.
	Bool DType = C.TN_BOOL
	I8   DType = C.TN_I8
	I16  DType = C.TN_I16
	I32  DType = C.TN_I32
	I64  DType = C.TN_I64
	U8   DType = C.TN_U8
	U16  DType = C.TN_U16
	U32  DType = C.TN_U32
	U64  DType = C.TN_U64
	// IEEE half precision.
	F16 DType = C.TN_F16
	// The upper half of an f32.
	BF16 DType = C.TN_BF16
	F32  DType = C.TN_F32
	F64  DType = C.TN_F64
	// Two f32: the real part, then the imaginary.
	Complex64 DType = C.TN_COMPLEX64
	// Two f64: the real part, then the imaginary.
	Complex128 DType = C.TN_COMPLEX128
)

var dtypeNames = []string{
	"bool",
	"i8",
	"i16",
	"i32",
	"i64",
	"u8",
	"u16",
	"u32",
	"u64",
	"f16",
	"bf16",
	"f32",
	"f64",
	"complex64",
	"complex128",
}

func (d DType) String() string {
	return constantName("DType", int(d), dtypeNames)
}

// Scalar returns a weak float, which takes the other operand's type if that is a float too. With no
// owner it belongs to no device, and works on any.
func (s *Scope) Scalar(value float64) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_scalar(c.owner(), C.double(value)))
}

// ScalarInt returns a weak integer, which takes the other operand's type unless that is bool. With
// no owner it belongs to no device, and works on any.
func (s *Scope) ScalarInt(value int) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_scalar_int(c.owner(), C.int64_t(value)))
}

// DeviceBytes returns the bytes that the elements occupy once computed: 16 for a 2x2 f32. A
// quantised tensor gives its blocks'.
func (t *Tensor) DeviceBytes() (int, error) {
	c := begin(t)
	defer c.end()
	return answer(&c, "device_bytes", int(C.tn_device_bytes(c.pass(t))))
}

// IsWeak reports whether a tensor is a weak scalar, which takes its type from the other operand.
func (t *Tensor) IsWeak() (bool, error) {
	c := begin(t)
	defer c.end()
	return c.truth("is_weak", C.tn_is_weak(c.pass(t)))
}

// IsConstant reports whether a tensor is only a value: no gradient can pass through it, and it
// depends on no variable and no placeholder. A program's outputs are constant. Ending a watch can
// make a tensor so.
func (t *Tensor) IsConstant() (bool, error) {
	c := begin(t)
	defer c.end()
	return c.truth("is_constant", C.tn_is_constant(c.pass(t)))
}

// Eval computes tensors, in one plan.
func Eval(tensors ...*Tensor) error {
	c := begin(list(tensors))
	defer c.end()
	c.computes = true
	return c.status(C.tn_eval(handles(tensors), C.size_t(len(tensors))))
}

// ToText computes a tensor, and writes its type and elements for people to read. Floats get at most
// precision decimals, and a tensor of more than maxElements is shown by its edges. One that depends
// on a placeholder or a symbol gives its type alone.
//
// ToTextWith overrides precision = 4 and maxElements = 1000.
func (t *Tensor) ToText() (string, error) {
	return t.ToTextWith(4, 1000)
}

// ToTextWith is ToText without its defaults.
func (t *Tensor) ToTextWith(precision, maxElements int) (string, error) {
	c := begin(t)
	defer c.end()
	c.computes = true
	return c.checkedText(C.tn_to_text(c.owner(), c.pass(t), C.int64_t(precision),
		C.int64_t(maxElements)))
}
