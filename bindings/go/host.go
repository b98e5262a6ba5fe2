package tenon

// #include <stdlib.h>
// #include <tenon.h>
import "C"

import (
	"reflect"
	"unsafe"
)

// Element is a Go type that is the element of a tensor. An int is an [I64].
type Element interface {
	~bool | ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// The library is for 64-bit machines only, so a []int is passed as it is.
var _ [8]byte = [unsafe.Sizeof(int(0))]byte{}

// Beside copying this many, asking the system for their memory twice costs nothing.
const manyElements = 1 << 24

var dtypeOfKind = [...]DType{
	reflect.Bool: Bool, reflect.Int: I64,
	reflect.Int8: I8, reflect.Int16: I16, reflect.Int32: I32, reflect.Int64: I64,
	reflect.Uint8: U8, reflect.Uint16: U16, reflect.Uint32: U32, reflect.Uint64: U64,
	reflect.Float32: F32, reflect.Float64: F64,
	reflect.Complex64: Complex64, reflect.Complex128: Complex128,
}

// DTypeOf returns the library's name for T.
func DTypeOf[T Element]() DType { return dtypeOfKind[reflect.TypeOf(*new(T)).Kind()] }

func sizeOf[T Element]() int { return int(unsafe.Sizeof(*new(T))) }

// FromSlice returns a tensor with a copy of data, which must fill shape exactly. With no shape, it
// has one axis.
func FromSlice[T Element](owner Owner, data []T, shape ...int) *Tensor {
	if shape == nil {
		shape = []int{len(data)}
	}
	c := begin(owner)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_from_host(c.owner(), C.tn_dtype(DTypeOf[T]()), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), pointer(data), C.size_t(len(data)*sizeOf[T]())))
}

// ToSlice computes the elements, in row-major order, converting them as [Tensor.Cast] does. It
// fails if one is outside the range of T, or would lose an imaginary part.
func ToSlice[T Element](t Operand) ([]T, error) {
	count, err := elementCount(t)
	if err != nil {
		return nil, err
	}
	// A broadcast can be larger than any memory, and then make would end the program.
	if count > manyElements {
		probe, err := allocate[T](count)
		if err != nil {
			return nil, err
		}
		C.free(probe)
	}
	elements := make([]T, count)
	if err := CopyInto(elements, t); err != nil {
		return nil, err
	}
	return elements, nil
}

// Item computes a tensor's only element.
func Item[T Element](t Operand) (T, error) {
	var element [1]T
	err := CopyInto(element[:], t)
	if err != nil {
		if count, unknown := elementCount(t); unknown == nil && count != 1 {
			err = failure(ErrShapeMismatch, "item: x must have one element, and has %d", count)
		}
	}
	return element[0], err
}

// CopyInto is [ToSlice] into a slice of exactly the right length.
func CopyInto[T Element](elements []T, t Operand) error {
	c := begin(t)
	defer c.end()
	c.computes = true
	bytes := C.size_t(len(elements) * sizeOf[T]())
	return c.status(C.tn_to_host(c.pass(t), C.tn_dtype(DTypeOf[T]()), pointer(elements), bytes))
}

func elementCount(t Operand) (int, error) {
	c := begin(t)
	defer c.end()
	shape, err := (&Tensor{object{handle: c.pass(t)}}).Shape()
	if err != nil {
		return 0, err
	}
	count := 1
	for _, size := range shape {
		count *= size
	}
	return count, nil
}

// allocate returns zeroed memory that is not Go's.
func allocate[T Element](count int) (unsafe.Pointer, error) {
	// One more, so that nil always means failure.
	data := C.calloc(C.size_t(count+1), C.size_t(sizeOf[T]()))
	if data == nil {
		return nil, failure(ErrOutOfMemory, "no host memory for %d elements", count)
	}
	return data, nil
}

// lend returns memory that is not Go's as a slice. It cannot be converted, so T must be its type.
func lend[T Element](data unsafe.Pointer, like *Tensor) ([]T, error) {
	dtype, err := like.DType()
	if err != nil {
		return nil, err
	}
	if dtype != DTypeOf[T]() {
		return nil, failure(ErrTypeMismatch, "the elements are %v, not %v", dtype, DTypeOf[T]())
	}
	count, err := elementCount(like)
	if err != nil || count == 0 {
		return nil, err
	}
	if data == nil {
		return nil, failure(ErrInvalidArgument, "only a kernel is given elements")
	}
	return unsafe.Slice((*T)(data), count), nil
}
