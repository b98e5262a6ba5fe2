package tenon

/*
#include <stdlib.h>
#include <tenon.h>

static void free_wrapped(uint64_t data) { free((void*)(uintptr_t)data); }

static tn_tensor wrap_allocated(tn_scope scope, tn_dtype dtype, const int64_t* shape, size_t rank,
                                void* data, size_t bytes) {
  return tn_wrap(scope, dtype, shape, rank, data, bytes, (uintptr_t)data, free_wrapped);
}
*/
import "C"

import "unsafe"

// Fill returns a tensor whose elements write stores in place, with no copy. They start as zeros.
// write must not keep the slice, whose memory is not Go's: C may keep no Go pointer.
func Fill[T Element](owner Owner, shape []int, write func(elements []T) error) (*Tensor, error) {
	c := begin(owner)
	defer c.end()
	c.computes = true
	// Recording a tensor of this type has the library check the shape.
	like := c.scope.ZerosWith(shape, DTypeOf[T]())
	defer like.Close()
	count, err := elementCount(like)
	if err != nil {
		return nil, err
	}
	data, err := allocate[T](count)
	if err != nil {
		return nil, err
	}
	defer func() { C.free(data) }()
	if err := write(unsafe.Slice((*T)(data), count)); err != nil {
		return nil, err
	}
	handle := C.wrap_allocated(c.owner(), C.tn_dtype(DTypeOf[T]()), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape)), data, C.size_t(count*sizeOf[T]()))
	data = nil // The library frees it now.
	return c.checkedTensor(handle)
}

// View computes t and lends its elements to read, with no copy. T must be their own type. read must
// neither write the slice nor keep it.
func View[T Element](t Operand, read func(elements []T) error) error {
	c := begin(t)
	defer c.end()
	c.computes = true
	like := &Tensor{object{handle: c.pass(t)}}
	mapping := C.tn_map(like.handle)
	defer C.tn_release(mapping)
	if err := c.explain(errorIn(mapping)); err != nil {
		return err
	}
	elements, err := lend[T](C.tn_mapping_data(mapping), like)
	if err != nil {
		return err
	}
	return read(elements)
}

// ToDLPack computes t and exports it as a DLManagedTensorVersioned, marked as read-only. The memory
// stays valid until the receiver calls the deleter, even if the device closes.
func (t *Tensor) ToDLPack() (unsafe.Pointer, error) {
	c := begin(t)
	defer c.end()
	c.computes = true
	var managed *C.struct_DLManagedTensorVersioned
	if err := c.status(C.tn_to_dlpack(c.pass(t), &managed)); err != nil {
		return nil, err
	}
	return unsafe.Pointer(managed), nil
}

// FromDLPack imports a DLManagedTensorVersioned with any strides, from host memory or from the
// owner's GPU. Neither it nor its elements may be in Go's memory. The library calls its deleter
// exactly once, even if this fails. Only a struct whose major version is not 1 is refused
// untouched, and stays the caller's.
func FromDLPack(owner Owner, managed unsafe.Pointer) *Tensor {
	c := begin(owner)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_from_dlpack(c.owner(), (*C.struct_DLManagedTensorVersioned)(managed)))
}

// ToDLPackUnversioned is [Tensor.ToDLPack] for a receiver that takes DLPack's older struct,
// DLManagedTensor, as JAX does.
func (t *Tensor) ToDLPackUnversioned() (unsafe.Pointer, error) {
	c := begin(t)
	defer c.end()
	c.computes = true
	var managed *C.struct_DLManagedTensor
	if err := c.status(C.tn_to_dlpack_unversioned(c.pass(t), &managed)); err != nil {
		return nil, err
	}
	return unsafe.Pointer(managed), nil
}

// FromDLPackUnversioned is [FromDLPack] for DLPack's older struct, DLManagedTensor, which JAX gives.
func FromDLPackUnversioned(owner Owner, managed unsafe.Pointer) *Tensor {
	c := begin(owner)
	defer c.end()
	c.computes = true
	return c.tensor(C.tn_from_dlpack_unversioned(c.owner(), (*C.struct_DLManagedTensor)(managed)))
}
