package tenon

// #include <tenon.h>
import "C"

// mostHandles is the library's limit on those that are live.
const mostHandles = 1 << 26

func (c *call) tensor(handle C.tn_tensor) *Tensor {
	t := new(Tensor)
	t.own(handle, c.scope)
	return t
}

func (c *call) tensors(handles []C.tn_tensor) []*Tensor {
	tensors := make([]*Tensor, len(handles))
	for i, handle := range handles {
		tensors[i] = c.tensor(handle)
	}
	return tensors
}

// room is for a call's outputs. A negative count gets none, and the call then says what is wrong.
func room(count int) ([]C.tn_tensor, error) {
	switch {
	case count < 0:
		return nil, nil
	case count > mostHandles:
		return nil, failure(ErrLimitExceeded, "%d results pass the limit of 2^26 handles", count)
	}
	return make([]C.tn_tensor, count), nil
}

// adopt makes the Go value for a result that does not carry errors.
func adopt[T any, P interface {
	*T
	holder
}](c *call, handle C.tn_handle) (*T, error) {
	if err := c.explain(releaseIfError(handle)); err != nil {
		return nil, err
	}
	result := new(T)
	P(result).held().own(handle, c.scope)
	return result, nil
}

func (c *call) checkedTensor(handle C.tn_tensor) (*Tensor, error) {
	return adopt[Tensor](c, handle)
}

func (c *call) checkedVariable(handle C.tn_tensor) (*Variable, error) {
	t, err := c.checkedTensor(handle)
	if err != nil {
		return nil, err
	}
	return &Variable{t}, nil
}

func (c *call) checkedText(handle C.tn_text) (string, error) {
	text := copyText(handle)
	if err := c.status(handle); err != nil {
		return "", err
	}
	return text, nil
}

// answer is for a query, which gives -1 and no cause. The cause is sought in its first argument.
func answer[T ~int | ~int32 | ~uint32 | ~uint64 | ~float64](c *call, query string, value T) (T, error) {
	if minusOne := -1; value != T(minusOne) {
		return value, nil
	}
	if len(c.arguments) > 0 {
		err := errorIn(c.pass(c.arguments[0]))
		if t, ok := c.arguments[0].(*Tensor); ok {
			_, err = t.Shape()
		}
		if err != nil {
			return 0, err
		}
	}
	return 0, failure(ErrInvalidArgument, "%s: there is no answer for these arguments", query)
}

func (c *call) truth(query string, value C.int32_t) (bool, error) {
	number, err := answer(c, query, int(value))
	return number != 0, err
}
