package tenon

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"testing"
)

func TestATensorMayOutliveItsDeviceAndThenBeFinalized(t *testing.T) {
	x := func() *Tensor {
		cpu := must(Open("cpu"))
		defer cpu.Close()
		return FromSlice(cpu, []float32{1, 2, 3, 4}, 2, 2)
	}()
	finalized := witness(x)
	runtime.GC()
	fails(t, errorOf(ToSlice[float32](x)), ErrStaleHandle)
	fails(t, x.Add(Int(1)).Err(), ErrStaleHandle)
	equal(t, finalized(), false)
	runtime.KeepAlive(x)

	collectUntil(t, finalized)
	holds[float32](t, open(t).Ones(2), 1, 1)
}

func TestATensorKeepsAnUnclosedDeviceAliveAndNoLonger(t *testing.T) {
	cpu := must(Open("cpu"))
	finalized, x := witness(cpu), cpu.NewScope().Ones(2)
	collectUntil(t, witness(x.Relu()))
	holds[float32](t, x, 1, 1)
	collectUntil(t, finalized)
}

func TestAResultBelongsToItsOperandsDeepestScope(t *testing.T) {
	cpu := open(t)
	outer := cpu.NewScope()
	inner := outer.NewScope()
	a, b, c := cpu.Ones(), inner.Ones(), outer.Ones()
	sum, stacked, shallow := a.Add(b).Add(c), Stack(a, b, c), a.Add(c)
	kept := sum.In(cpu)
	inner.Close()
	inner.Close()
	fails(t, sum.Err(), ErrStaleHandle)
	fails(t, stacked.Err(), ErrStaleHandle)
	holds[float32](t, shallow, 2)
	outer.Close()
	holds[float32](t, kept, 3)
}

func TestClosingLeavesNoHandlesAndNoBytesEvenAfterFailures(t *testing.T) {
	cpu := open(t)
	scope := cpu.NewScope()
	x := FromSlice(scope, []float32{1, 2, 3})
	holds[float32](t, x.Mul(Int(2)), 2, 4, 6)
	equal(t, errorOf(x.Split(2, 2)) != nil, true)
	scope.Close()
	equal(t, must(cpu.GetStat(StatLiveHandles)), 0)
	equal(t, must(cpu.GetStat(StatLiveBytes)), 0)
}

func TestANoGradScopeRecordsNoHistory(t *testing.T) {
	cpu := open(t)
	w, x := must(NewVariable(cpu.Ones())), cpu.Full(Int(5))
	loss := w.Mul(x).Add(w.Mul(x.In(cpu.NoGrad())).In(cpu))
	holds[float32](t, must(loss.Gradients(w.Tensor))[0], 5)
}

func TestAScopeHasItsOwnMathModeAndPin(t *testing.T) {
	cpu := open(t)
	pinned := cpu.NewScope()
	succeeds(t, pinned.SetMath(MathTF32))
	succeeds(t, pinned.SetConvKernel(ConvKernelCuDNN))
	equal(t, must(pinned.GetOption(OptionMath)), 1)
	x := cpu.Ones(1, 1, 1)
	holds[float32](t, x.Conv(x, nil), 1)
	fails(t, errorOf(Item[float32](x.In(pinned).Conv(x, nil))), ErrPinDevice)
}

func TestACopyLivesOnTheOtherDevice(t *testing.T) {
	first, second := open(t), open(t)
	x := first.NewScope().Ones()
	fails(t, x.Add(second.Ones()).Err(), ErrWrongDevice)
	moved := x.CopyTo(second)
	first.Close()
	holds[float32](t, moved, 1)
}

func residentBytes(t *testing.T) int {
	var total, resident int
	_, err := fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &total, &resident)
	succeeds(t, err)
	return resident * os.Getpagesize()
}

func TestALoopThatReleasesNothingStaysUnder500MB(t *testing.T) {
	if testing.Short() {
		t.Skip("it writes 80 GB")
	}
	cpu := open(t)
	x, most := FromSlice(cpu, make([]float32, 1<<20)), 0
	for step := 0; step < 20_000; step++ {
		x = x.Add(Int(1))
		succeeds(t, Eval(x))
		if resident := residentBytes(t); resident > most {
			most = resident
		}
		if most >= 500e6 {
			t.Fatalf("%d bytes are resident at step %d", most, step)
		}
	}
	t.Logf("at most %d MB resident", most/1e6)
	holds[float32](t, x.AminAll(), 20_000)
}

func TestALoopThatOnlyRecordsGivesItsHandlesBack(t *testing.T) {
	cpu := open(t)
	x := cpu.Ones()
	for i := 0; i < 10_000; i++ {
		x.Relu()
	}
	collectUntil(t, func() bool { return must(cpu.GetStat(StatLiveHandles)) < 100 })
}

func TestAClosedTensorNeitherKeepsNorReleasesALaterOne(t *testing.T) {
	cpu := open(t)
	var closed, kept []*Tensor
	for i := 0; i < 1000; i++ {
		x := cpu.Ones()
		x.Close()
		x.Close()
		closed, kept = append(closed, x), append(kept, cpu.Full(Int(i)))
		cpu.Zeros().Close()
		cpu.Zeros() // Left to the collector.
	}
	collectUntil(t, func() bool {
		succeeds(t, cpu.Collect())
		return must(cpu.GetStat(StatLiveHandles)) <= len(kept)
	})
	holds(t, Stack(kept...).SumAll(), 999*1000/2)
	runtime.KeepAlive(closed)
}

func Test64GoroutinesShareOneDevice(t *testing.T) {
	cpu := open(t)
	shared := cpu.ArangeWith(0, 100, 1, F64)
	input := cpu.Placeholder(F64, 100)
	sum := must(Compile([]*Tensor{input}, []*Tensor{input.SumAll()}, nil))
	double := must(cpu.Register(scaleOp))

	var group sync.WaitGroup
	for worker := 0; worker < 64; worker++ {
		group.Add(1)
		go func(factor float64) {
			defer group.Done()
			for round := 0; round < 20; round++ {
				scope := cpu.NewScope()
				x := shared.In(scope).Mul(Float(factor))
				holds(t, must(sum.Run(x))[0], 4950*factor)
				holds(t, Grad(func(x *Tensor) *Tensor { return x.Square().SumAll() })(x).SumAll(), 9900*factor)
				holds(t, must(double.Apply([]*Tensor{x}, []byte{2}, 1))[0].SumAll(), 9900*factor)
				// The other half are left to the collector.
				if round%2 == 0 {
					scope.Close()
				} else if round == 9 {
					runtime.GC()
				}
			}
		}(float64(worker))
	}
	group.Wait()
}
