package tenon

import (
	"context"
	"errors"
	"runtime"
	"testing"
)

func TestAContextThatEndsDuringAnUpdateStopsIt(t *testing.T) {
	cpu := open(t)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	request := cpu.WithContext(ctx)
	defer request.Close()

	op := scaleOp
	op.Kernel = func(call *Call) error {
		cancel()
		for errorOf(Item[float32](request.Ones().Neg())) == nil {
			runtime.Gosched() // Until the scope has heard of it.
		}
		return scaleOp.Kernel(call)
	}
	w := must(NewVariable(FromSlice(cpu, []float64{1, 2})))
	scaled := must(must(cpu.Register(op)).Apply([]*Tensor{w.Tensor.In(request)}, []byte{2}, 1))[0]
	err := w.Assign(scaled.Neg())
	fails(t, err, ErrCancelled)
	equal(t, errors.Is(err, context.Canceled), true)
	holds[float64](t, w, 1, 2)
	holds[float64](t, w.Neg(), -1, -2)
}

func TestAContextThatIsAlreadyDoneCancelsAtOnce(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	fails(t, errorOf(Item[float32](open(t).WithContext(ctx).Ones().Neg())), ErrCancelled)
}

func TestClosingOrDroppingAScopeEndsItsWatch(t *testing.T) {
	cpu := open(t)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	before := runtime.NumGoroutine()
	var closed []*Scope
	for i := 0; i < 100; i++ {
		cpu.WithContext(ctx)
		closed = append(closed, cpu.WithContext(ctx))
		closed[i].Close()
		closed[i].Close()
	}
	collectUntil(t, func() bool { return runtime.NumGoroutine() <= before })
	runtime.KeepAlive(closed)
}
