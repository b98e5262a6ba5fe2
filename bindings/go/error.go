package tenon

// #include <tenon.h>
import "C"

import (
	"fmt"
	"strings"
)

// Error is the first mistake in a chain of calls. It wraps its code, so that
// errors.Is(err, ErrShapeMismatch) works.
type Error struct {
	Code Code
	// Message names the function, the argument and the values.
	Message string
	late    bool // It is a cancellation by a deadline.
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error {
	if e.late {
		return deadlinePassed{}
	}
	return e.Code
}

func (c Code) Error() string { return strings.ReplaceAll(c.String(), "_", " ") }

func failure(code Code, format string, values ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, values...)}
}

// carrying returns a tensor that carries a failure of the package's own, as one from the library
// would.
func carrying(err error) *Tensor { return new(call).tensor(errorHandle(err)) }

func errorHandle(err error) C.tn_error {
	cause := err.(*Error)
	message, _ := cString("message", cause.Message)
	return C.tn_error_new(C.tn_code(cause.Code), message)
}

// errorIn returns nil unless the handle is an error, or is stale.
func errorIn(handle C.tn_handle) error {
	if code := Code(C.tn_error_code(handle)); code != OK {
		return &Error{Code: code, Message: copyText(handle)}
	}
	return nil
}

func releaseIfError(handle C.tn_handle) error {
	err := errorIn(handle)
	if err != nil {
		C.tn_release(handle)
	}
	return err
}

// status takes over a call's outcome. If the call failed, its outputs are errors, which go too.
func status(outcome C.tn_error, outputs ...C.tn_handle) error {
	if outcome == 0 {
		return nil
	}
	defer C.tn_release(outcome)
	for _, output := range outputs {
		C.tn_release(output)
	}
	return errorIn(outcome)
}

// copyText serves for messages too: tn_error_message would dangle if the scope were closed meanwhile.
func copyText(handle C.tn_handle) string {
	var text []byte
	for {
		length := int(C.tn_text_copy(handle, (*C.char)(pointer(text)), C.size_t(len(text))))
		if length < len(text) {
			return string(text[:length])
		}
		text = make([]byte, length+1)
	}
}
