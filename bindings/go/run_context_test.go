package tenon

import (
	"context"
	"errors"
	"testing"
	"time"
)

func negation(scope *Scope) *Program {
	x := scope.Placeholder(F32, 2)
	return must(Compile([]*Tensor{x}, []*Tensor{x.Neg()}, nil))
}

func expired(t *testing.T) context.Context {
	ctx, cancel := context.WithDeadline(context.Background(), time.Unix(0, 0))
	t.Cleanup(cancel)
	return ctx
}

func cancelled() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func endedBy(t *testing.T, err, cause error) {
	t.Helper()
	fails(t, err, ErrCancelled)
	var code Code
	equal(t, errors.As(err, &code) && code == ErrCancelled, true)
	for _, each := range []error{context.Canceled, context.DeadlineExceeded} {
		equal(t, errors.Is(err, each), each == cause)
	}
}

func TestRunContextGivesOutputsThatOutliveTheContext(t *testing.T) {
	cpu := open(t)
	model, request := negation(cpu.Scope), cpu.NewScope()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	outputs := must(model.RunContext(ctx, FromSlice(request, []float32{1, 2})))
	cancel()
	holds[float32](t, outputs[0].Neg(), 1, 2)
	request.Close()
	fails(t, outputs[0].Err(), ErrStaleHandle)
}

func TestAnErrorSaysWhyItsContextEnded(t *testing.T) {
	cpu := open(t)
	model, x := negation(cpu.Scope), FromSlice(cpu, []float32{1, 2})
	w := must(NewVariable(x))
	for _, ctx := range []context.Context{expired(t), cancelled()} {
		endedBy(t, errorOf(model.RunContext(ctx, x)), ctx.Err())
		inner := x.In(cpu.WithContext(ctx).NoGrad())
		endedBy(t, errorOf(model.Run(inner)), ctx.Err())
		endedBy(t, errorOf(ToSlice[float32](inner.Neg())), ctx.Err())
		endedBy(t, View(inner.Neg(), func([]float32) error { return nil }), ctx.Err())
		endedBy(t, errorOf(NewVariable(inner.Neg())), ctx.Err())
		endedBy(t, errorOf(inner.Neg().ToText()), ctx.Err())
		endedBy(t, w.Assign(inner.Neg()), ctx.Err())
	}
	fails(t, errorOf(model.RunContext(expired(t))), ErrInvalidArgument)
}

func TestADeadlineStopsAnEndlessRun(t *testing.T) {
	cpu := open(t)
	x := cpu.Placeholder(F32)
	forever := WhileLoop(func(state *Tensor) *Tensor { return state.Eq(state) }, (*Tensor).Neg, x)
	model := must(Compile([]*Tensor{x}, []*Tensor{forever}, nil))
	ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
	defer cancel()
	endedBy(t, errorOf(model.RunContext(ctx, cpu.Ones())), context.DeadlineExceeded)
}

func TestARequestOwnsAndCancelsWorkWithAModelInAnotherScope(t *testing.T) {
	cpu := open(t)
	early, earlyWithContext := cpu.NewScope(), cpu.WithContext(cancelled())
	homes := []*Scope{cpu.NewScope(), cpu.NewScope().NoGrad()}
	late := cpu.NewScope()
	for _, home := range homes {
		model, weight := negation(home), FromSlice(home, []float32{3, 4})
		x := FromSlice(earlyWithContext, []float32{1, 2})
		fails(t, errorOf(model.Run(x)), ErrCancelled)
		fails(t, errorOf(ToSlice[float32](weight.Mul(x))), ErrCancelled)
	}

	results := []*Tensor{homes[0].Ones().Mul(late.Ones())}
	for _, home := range homes {
		for _, request := range []*Scope{early, late} {
			results = append(results, must(negation(home).Run(request.Ones(2)))...)
		}
	}
	succeeds(t, early.Cancel())
	fails(t, errorOf(negation(homes[0]).Run(early.Ones(2))), ErrCancelled)
	early.Close()
	late.Close()
	for _, result := range results {
		fails(t, result.Err(), ErrStaleHandle)
	}
}
