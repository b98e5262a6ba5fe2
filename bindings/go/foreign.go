package tenon

// #include <tenon.h>
import "C"

import "example.com/tenon/internal/foreign"

func init() {
	foreign.Begin = func(arguments ...any) foreign.Call {
		holders := make([]holder, len(arguments))
		for i, argument := range arguments {
			holders[i] = holderOf(argument)
		}
		return &foreignCall{begin(holders...)}
	}
	foreign.Handle = func(object any) uint64 { return uint64(handleOf(holderOf(object))) }
	foreign.Status = func(outcome uint64) error { return status(C.tn_error(outcome)) }
}

func holderOf(argument any) holder {
	switch argument := argument.(type) {
	case nil:
		return nil
	case []*Tensor:
		return list(argument)
	default:
		return argument.(holder)
	}
}

type foreignCall struct{ call }

func (f *foreignCall) Owner() uint64 { return uint64(f.owner()) }

func (f *foreignCall) Pass(argument any) uint64 { return uint64(f.pass(holderOf(argument))) }

func (f *foreignCall) Tensor(handle uint64) any { return f.tensor(C.tn_tensor(handle)) }

func (f *foreignCall) Explain(err error) error { return f.explain(err) }

func (f *foreignCall) End(computed bool) {
	f.computes = computed
	f.end()
}
