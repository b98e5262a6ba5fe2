package tenon

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
)

// scaleOp multiplies by each byte of the payload, into an output for each.
var scaleOp = CustomOp{
	Name: "scale",
	Infer: func(call *Call) ([]Type, error) {
		like, err := call.Input(0).Type()
		return []Type{like, like}[:call.OutputCount()], err
	},
	Kernel: func(call *Call) error {
		x, err := InputData[float64](call, 0)
		if err != nil {
			return err
		}
		for output, factor := range call.Payload() {
			y := must(OutputData[float64](call, output))
			for i := range y {
				y[i] = x[i] * float64(factor)
			}
		}
		return nil
	},
	Reverse: func(call *Call) ([]*Tensor, error) {
		sum := call.Input(0).ZerosLike()
		for output, factor := range call.Payload() {
			sum = sum.Add(call.Upstream(output).Mul(Int(factor)))
		}
		return []*Tensor{sum}, nil
	},
}

func TestACustomOpHasAPayloadSeveralOutputsAndAGradient(t *testing.T) {
	cpu := open(t)
	scale := must(cpu.Register(scaleOp))
	f := func(x *Tensor) *Tensor {
		outputs := must(scale.Apply([]*Tensor{x}, []byte{2, 3}, 2))
		return outputs[0].Add(outputs[1].Mul(Int(10))).SumAll()
	}
	x := FromSlice(cpu, []float64{1, 2})
	holds[float64](t, f(x), 96)
	holds[float64](t, Grad(f)(x), 32, 32)
}

func TestAPanicOrAnErrorInACallbackIsAnErrorAndTheDeviceWorksAfterwards(t *testing.T) {
	cpu := open(t)
	x := FromSlice(cpu, []float64{1, 2})
	for message, spoil := range map[string]func(*CustomOp){
		"panic: in infer":   func(op *CustomOp) { op.Infer = func(*Call) ([]Type, error) { panic("in infer") } },
		"panic: in kernel":  func(op *CustomOp) { op.Kernel = func(*Call) error { panic("in kernel") } },
		"panic: in reverse": func(op *CustomOp) { op.Reverse = func(*Call) ([]*Tensor, error) { panic("in reverse") } },
		"no luck":           func(op *CustomOp) { op.Kernel = func(*Call) error { return errors.New("no luck") } },
		"panic: ":           func(op *CustomOp) { op.Kernel = func(*Call) error { panic(nil) } },
		"are f64, not u8":   func(op *CustomOp) { op.Kernel = func(k *Call) error { return errorOf(InputData[uint8](k, 0)) } },
	} {
		op := scaleOp
		spoil(&op)
		custom := must(cpu.Register(op))
		value, _, err := ValueAndGrad(func(x []*Tensor) *Tensor { return custom.Call(x...).SumAll() }, x)
		if err == nil {
			err = Eval(value)
		}
		fails(t, err, ErrCallbackFailed)
		if !strings.Contains(fmt.Sprint(err), message) {
			t.Errorf("got the error %v, want %q in it", err, message)
		}
	}
	holds[float64](t, x.SumAll(), 3)
}

func TestStateIsPreparedOnceAndForgottenWithTheDevice(t *testing.T) {
	cpu := open(t)
	var preparations int
	var forgotten atomic.Bool
	op := scaleOp
	op.Prepare = func(*Call) (any, int, error) {
		preparations++
		state := &[4]float64{42}
		runtime.SetFinalizer(state, func(any) { forgotten.Store(true) })
		return state, 32, nil
	}
	op.Kernel = func(call *Call) error {
		must(OutputData[float64](call, 0))[0] = call.State().(*[4]float64)[0]
		return nil
	}
	custom := must(cpu.Register(op))
	for i := 0; i < 3; i++ {
		holds[float64](t, custom.Call(FromSlice(cpu, []float64{0})), 42)
	}
	equal(t, preparations, 1)
	cpu.Close()
	collectUntil(t, forgotten.Load)
}

func TestAnOrderedOpRunsAlthoughNothingReadsIt(t *testing.T) {
	cpu := open(t)
	runs, op := 0, scaleOp
	op.Ordered = true
	op.Kernel = func(*Call) error { runs++; return nil }
	must(cpu.Register(op)).Call(cpu.Ones(2)).Close()
	succeeds(t, Eval(cpu.Ones(2).Exp()))
	equal(t, runs, 1)
}

func TestGoexitInAKernelFailsOnlyThatRun(t *testing.T) {
	cpu := open(t)
	exits, op := true, scaleOp
	op.Ordered = true
	op.Kernel = func(call *Call) error {
		if exits {
			runtime.Goexit()
		}
		return scaleOp.Kernel(call)
	}
	w := must(NewVariable(FromSlice(cpu, []float64{1, 2})))
	updates := must(NewUpdates(cpu))
	doubled := must(must(cpu.Register(op)).Apply([]*Tensor{w.Tensor}, []byte{2}, 1))[0]
	succeeds(t, updates.Add(w, doubled))
	step := must(Compile(nil, nil, updates))

	outcome := make(chan error, 1)
	go func() {
		defer close(outcome)
		outcome <- errorOf(step.Run())
	}()
	err := <-outcome
	if !errors.Is(err, ErrCallbackFailed) || !strings.Contains(err.Error(), "Goexit") {
		t.Fatalf("got the error %v, want one that names Goexit", err)
	}
	exits = false
	succeeds(t, errorOf(step.Run()))
	holds[float64](t, w, 2, 4)
}

func TestAKernelMayComputeButNeverWaitsForItsOwnCall(t *testing.T) {
	cpu := open(t)
	w := must(NewVariable(FromSlice(cpu, []float64{1, 2})))
	op := scaleOp
	op.Ordered = true
	op.Kernel = func(call *Call) error {
		holds[float64](t, w.Neg(), -1, -2)
		fails(t, w.Assign(w.Neg()), ErrInvalidArgument)
		return scaleOp.Kernel(call)
	}
	updates := must(NewUpdates(cpu))
	doubled := must(must(cpu.Register(op)).Apply([]*Tensor{w.Tensor}, []byte{2}, 1))[0]
	succeeds(t, updates.Add(w, doubled))
	succeeds(t, errorOf(must(Compile(nil, nil, updates)).Run()))
	holds[float64](t, w, 2, 4)

	op.Kernel = func(*Call) error { return Eval(w.Neg()) }
	must(cpu.Register(op)).Call(w.Tensor)
	succeeds(t, cpu.Synchronize())
}
