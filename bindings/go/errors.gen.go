// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Code is the kind of an error.
type Code int32

const (
	// Not an error.
	OK Code = C.TN_OK
	// An argument has a value that makes no sense.
	ErrInvalidArgument Code = C.TN_INVALID_ARGUMENT
	// Shapes do not fit together.
	ErrShapeMismatch Code = C.TN_SHAPE_MISMATCH
	// An element type is not accepted here.
	ErrTypeMismatch Code = C.TN_TYPE_MISMATCH
	// An index lies outside its tensor.
	ErrIndexOutOfRange Code = C.TN_INDEX_OUT_OF_RANGE
	// The handle has been released.
	ErrStaleHandle Code = C.TN_STALE_HANDLE
	// The number never was a handle.
	ErrInvalidHandle Code = C.TN_INVALID_HANDLE
	// The handle refers to another kind of object.
	ErrWrongKind Code = C.TN_WRONG_KIND
	// The handles do not belong to one device.
	ErrWrongDevice Code = C.TN_WRONG_DEVICE
	// Memory ran out. The device still works.
	ErrOutOfMemory Code = C.TN_OUT_OF_MEMORY
	// A hard limit was passed.
	ErrLimitExceeded Code = C.TN_LIMIT_EXCEEDED
	// The request is sound, but cannot be done here.
	ErrUnsupported Code = C.TN_UNSUPPORTED
	// The device cannot be opened.
	ErrDeviceUnavailable Code = C.TN_DEVICE_UNAVAILABLE
	// A callback reported a failure.
	ErrCallbackFailed Code = C.TN_CALLBACK_FAILED
	// A file cannot be read or written, or is damaged.
	ErrFileError Code = C.TN_FILE_ERROR
	// A fault in the library.
	ErrInternal Code = C.TN_INTERNAL
	// The scope that the work was for was cancelled.
	ErrCancelled Code = C.TN_CANCELLED
	// A device, or MPI, had a fault and works no more.
	ErrDeviceLost Code = C.TN_DEVICE_LOST
	// The device cannot run the pinned kernel.
	ErrPinDevice Code = C.TN_PIN_DEVICE
	// The pinned kernel does not take such weights.
	ErrPinWeights Code = C.TN_PIN_WEIGHTS
	// The pinned kernel does not take such a layer.
	ErrPinGeometry Code = C.TN_PIN_GEOMETRY
)

var codeNames = []string{
	"ok",
	"invalid_argument",
	"shape_mismatch",
	"type_mismatch",
	"index_out_of_range",
	"stale_handle",
	"invalid_handle",
	"wrong_kind",
	"wrong_device",
	"out_of_memory",
	"limit_exceeded",
	"unsupported",
	"device_unavailable",
	"callback_failed",
	"file_error",
	"internal",
	"cancelled",
	"device_lost",
	"pin_device",
	"pin_weights",
	"pin_geometry",
}

func (c Code) String() string {
	return constantName("Code", int(c), codeNames)
}
