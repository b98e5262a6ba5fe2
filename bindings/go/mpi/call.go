package mpi

// #cgo pkg-config: tenon-mpi
// #include <tenon_mpi.h>
import "C"

import (
	"fmt"
	"unsafe"

	"example.com/tenon"
	"example.com/tenon/internal/foreign"
)

// call gives the generated functions the helpers that they have in the package tenon.
type call struct {
	foreign  foreign.Call
	computes bool
}

func begin(arguments ...any) call { return call{foreign: foreign.Begin(arguments...)} }

func (c *call) end() { c.foreign.End(c.computes) }

func (c *call) owner() C.tn_scope { return C.tn_scope(c.foreign.Owner()) }

func (c *call) pass(argument any) C.tn_handle { return C.tn_handle(c.foreign.Pass(argument)) }

func (c *call) tensor(handle C.tn_tensor) *tenon.Tensor {
	return c.foreign.Tensor(uint64(handle)).(*tenon.Tensor)
}

func (c *call) tensors(handles []C.tn_tensor) []*tenon.Tensor { return each(handles, c.tensor) }

func each[T, U any](items []T, convert func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = convert(item)
	}
	return results
}

func list(items []*tenon.Tensor) []*tenon.Tensor { return items }

func handles(items []*tenon.Tensor) *C.tn_handle {
	raw := each(items, func(t *tenon.Tensor) C.tn_handle { return C.tn_handle(foreign.Handle(t)) })
	return (*C.tn_handle)(pointer(raw))
}

func room(count int) ([]C.tn_tensor, error) { return make([]C.tn_tensor, count), nil }

func pointer(items []C.tn_handle) unsafe.Pointer {
	if len(items) == 0 {
		return nil
	}
	return unsafe.Pointer(&items[0])
}

func status(outcome C.tn_error, outputs ...C.tn_handle) error {
	for i := 0; outcome != 0 && i < len(outputs); i++ {
		C.tn_release(outputs[i])
	}
	return foreign.Status(uint64(outcome))
}

func (c *call) status(outcome C.tn_error, outputs ...C.tn_handle) error {
	return c.foreign.Explain(status(outcome, outputs...))
}

func answer(_ *call, query string, value int) (int, error) {
	if value >= 0 {
		return value, nil
	}
	message := fmt.Sprintf("mpi_%s: this needs a call to Init first", query)
	return 0, &tenon.Error{Code: tenon.ErrInvalidArgument, Message: message}
}

func constantName(kind string, value int, names []string) string {
	if value < 0 || value >= len(names) {
		return fmt.Sprintf("%s(%d)", kind, value)
	}
	return names[value]
}
