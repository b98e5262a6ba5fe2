package tenon

// #include <tenon.h>
import "C"

import (
	"fmt"
	"runtime"
	"strings"
	"unsafe"
)

// call is one call into the library. It keeps the arguments from being finalized until it ends,
// and finds the scope that owns the results.
type call struct {
	arguments []holder
	scope     *Scope
	scalars   []C.tn_tensor // Made for this call alone.
	computes  bool
}

func begin(arguments ...holder) call {
	c := call{arguments: arguments}
	for _, argument := range arguments {
		switch argument := argument.(type) {
		case nil:
		case Owner:
			if argument.held() != nil {
				c.scope = deeper(c.scope, argument.self())
			}
		case *objects:
			c.scope = deeper(c.scope, argument.scope)
		default:
			if o := argument.held(); o != nil {
				c.scope = deeper(c.scope, o.scope)
			}
		}
	}
	return c
}

func (c *call) end() {
	for _, scalar := range c.scalars {
		C.tn_release(scalar)
	}
	if c.scope != nil {
		c.scope.heap.afterCall(c.computes)
	}
	runtime.KeepAlive(c.arguments)
}

func (c *call) owner() C.tn_scope {
	if c.scope == nil {
		return 0
	}
	return c.scope.handle
}

func (c *call) pass(argument holder) C.tn_handle {
	var scalar C.tn_tensor
	switch argument := argument.(type) {
	case Float:
		scalar = C.tn_scalar(0, C.double(argument))
	case Int:
		scalar = C.tn_scalar_int(0, C.int64_t(argument))
	case Dim:
		scalar = C.tn_dim_value(0, C.int64_t(argument.number))
	default:
		return handleOf(argument)
	}
	c.scalars = append(c.scalars, scalar)
	return scalar
}

func handleOf(argument holder) C.tn_handle {
	if argument == nil {
		return 0
	}
	return argument.held().raw()
}

// objects is a slice of arguments, as [begin] takes it.
type objects struct {
	first unsafe.Pointer // Keeps them all alive.
	scope *Scope
}

func (*objects) held() *object { return nil }

func list[T holder](items []T) *objects {
	return &objects{pointer(items), deepest(items)}
}

func deepest[T holder](items []T) (scope *Scope) {
	for _, item := range items {
		if o := item.held(); o != nil {
			scope = deeper(scope, o.scope)
		}
	}
	return scope
}

func handles[T holder](items []T) *C.tn_handle {
	raw := make([]C.tn_handle, len(items))
	for i, item := range items {
		raw[i] = handleOf(item)
	}
	return (*C.tn_handle)(pointer(raw))
}

// pointer is for the length of one call, since C may keep no Go pointer.
func pointer[T any](items []T) unsafe.Pointer {
	if len(items) == 0 {
		return nil
	}
	return unsafe.Pointer(&items[0])
}

func flag(value bool) C.int32_t {
	if value {
		return 1
	}
	return 0
}

func cString(name, text string) (*C.char, error) {
	if at := strings.IndexByte(text, 0); at >= 0 {
		return nil, failure(ErrInvalidArgument, "%s has a zero byte at position %d", name, at)
	}
	return (*C.char)(pointer(append([]byte(text), 0))), nil
}

func change[T any](options *T, changes []func(*T)) {
	for _, change := range changes {
		change(options)
	}
}

func constantName(kind string, value int, names []string) string {
	if value < 0 || value >= len(names) {
		return fmt.Sprintf("%s(%d)", kind, value)
	}
	return names[value]
}
