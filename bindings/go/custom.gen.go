// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Role is what a callback does for a family.
type Role int32

const (
	// Gives each output's type and shape. Required.
	RoleInfer Role = C.TN_ROLE_INFER
	// Fills the outputs' memory. Required.
	RoleKernel Role = C.TN_ROLE_KERNEL
	// Records the inputs' gradients.
	RoleReverse Role = C.TN_ROLE_REVERSE
	// Makes the kernel's state for a payload and a set of types.
	RolePrepare Role = C.TN_ROLE_PREPARE
)

var roleNames = []string{
	"infer",
	"kernel",
	"reverse",
	"prepare",
}

func (r Role) String() string {
	return constantName("Role", int(r), roleNames)
}
