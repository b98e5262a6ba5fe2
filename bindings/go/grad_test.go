package tenon

import (
	"math"
	"runtime"
	"testing"
)

func cube(x *Tensor) *Tensor { return x.Mul(x).Mul(x) }

func TestGradNests(t *testing.T) {
	x := open(t).Full(Int(2))
	holds[float32](t, Grad(cube)(x), 12)
	holds[float32](t, Grad(Grad(Grad(cube)))(x), 6)
}

func TestAnInnerDerivativeDoesNotSeeTheOuterVariable(t *testing.T) {
	// d/dx [x * d/dy (x + y)] is 1. Confusing the two watches gives 2.
	outer := Grad(func(x *Tensor) *Tensor {
		return x.Mul(Grad(func(y *Tensor) *Tensor { return x.Add(y) })(x))
	})
	holds[float32](t, outer(open(t).Ones()), 1)
}

func TestAGradientCarriesTheFunctionsMistake(t *testing.T) {
	wrong := Grad(func(x *Tensor) *Tensor { return x.Matmul(x).SumAll() })
	fails(t, wrong(open(t).Ones(2, 3)).Err(), ErrShapeMismatch)
}

func TestValueAndGradDifferentiatesByEachInput(t *testing.T) {
	cpu := open(t)
	f := func(x []*Tensor) *Tensor { return x[0].Square().Mul(x[1]) }
	value, gradients, err := ValueAndGrad(f, cpu.Full(Int(3)), cpu.Full(Int(5)))
	succeeds(t, err)
	holds[float32](t, value, 45)
	holds[float32](t, Stack(gradients...), 30, 9)
}

// graph is a loss, built once, and the variables beneath it.
type graph struct {
	cpu       *Device
	variables []*Variable
	loss      *Tensor
}

func ramp(first float64, count int) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = first + float64(i)/16
	}
	return values
}

// chainLoss is 128 ops that cycle through add w, multiply by w, tanh and times 0.25.
func chainLoss(x, w *Tensor) *Tensor {
	for i := 0; i < 32; i++ {
		x = x.Add(w).Mul(w).Tanh().Mul(Float(0.25))
	}
	return x.SumAll()
}

func newChain(cpu *Device) graph {
	x := must(NewVariable(FromSlice(cpu, ramp(0.1, 8))))
	w := must(NewVariable(FromSlice(cpu, ramp(0.5, 8))))
	return graph{cpu, []*Variable{x, w}, chainLoss(x.Tensor, w.Tensor)}
}

// newFan is the sum of x times each of 64 leaves.
func newFan(cpu *Device) graph {
	x := must(NewVariable(FromSlice(cpu, ramp(0, 16))))
	variables, sum := []*Variable{x}, cpu.ZerosWith(nil, F64)
	for i := 0; i < 64; i++ {
		leaf := must(NewVariable(FromSlice(cpu, ramp(float64(i), 16))))
		variables, sum = append(variables, leaf), sum.Add(x.Mul(leaf))
	}
	return graph{cpu, variables, sum.SumAll()}
}

func (g graph) sweep(t testing.TB, times int) {
	for i := 0; i < times; i++ {
		succeeds(t, ZeroGrad(g.variables...))
		succeeds(t, g.loss.Backward())
	}
}

func (g graph) gradientBits(t *testing.T) (bits []uint64) {
	g.sweep(t, 1)
	for _, variable := range g.variables {
		for _, value := range must(ToSlice[float64](variable.Grad())) {
			bits = append(bits, math.Float64bits(value))
		}
	}
	return bits
}

func TestTheChainsGradientAgreesWithTheChainRuleInGo(t *testing.T) {
	c := newChain(open(t))
	c.sweep(t, 2)
	for i, got := range must(ToSlice[float64](c.variables[1].Grad())) {
		x, w, byW := ramp(0.1, 8)[i], ramp(0.5, 8)[i], 0.0
		for round := 0; round < 32; round++ {
			y := math.Tanh((x + w) * w)
			x, byW = y/4, (1-y*y)*((byW+1)*w+x+w)/4
		}
		if !(math.Abs(got-byW) < 1e-12) {
			t.Errorf("element %d is %v, want %v", i, got, byW)
		}
	}
}

func TestTheFansGradientIsTheSumOfItsLeaves(t *testing.T) {
	fan := newFan(open(t))
	fan.sweep(t, 2)
	holds(t, fan.variables[0].Grad().Select(0, 1), 63*64/2+64/16.0)
	holds(t, fan.variables[64].Grad(), ramp(0, 16)...)
}

func TestRepeatedSweepsLeaveTheDeviceAndGosHeapFlat(t *testing.T) {
	c := newChain(open(t))
	measure := func() (stats []int, goBytes int) {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		for _, stat := range []Stat{StatLiveBytes, StatPoolBytes, StatAllocations, StatCacheBytes} {
			stats = append(stats, must(c.cpu.GetStat(stat)))
		}
		return stats, int(memory.HeapAlloc)
	}
	c.sweep(t, 500)
	statsBefore, goBefore := measure()
	c.sweep(t, 1000)
	stats, goBytes := measure()
	equal(t, stats, statsBefore)
	// A leak of one word a sweep would be 8,000.
	if goBytes-goBefore >= 8000 {
		t.Errorf("Go's heap grew by %d bytes", goBytes-goBefore)
	}
	runtime.KeepAlive(c)
}

func TestGradientsHaveTheSameBitsFromADirtyPool(t *testing.T) {
	cpu := open(t)
	c := newChain(cpu)
	clean := c.gradientBits(t)
	for size := 1; size <= 64; size++ {
		scope := cpu.NewScope()
		poison := must(NewVariable(scope.FullWith(Float(math.NaN()), []int{size * size}, F64)))
		succeeds(t, chainLoss(poison.Tensor, poison.Tensor).Backward())
		scope.Close()
	}
	equal(t, must(cpu.GetStat(StatPoolBytes)) > 0, true)
	equal(t, c.gradientBits(t), clean)
}

// read copies the first two variables' gradients out.
func (g graph) read(b *testing.B, scope *Scope, into []float64) {
	for _, variable := range g.variables[:2] {
		succeeds(b, CopyInto(into, variable.In(scope).Grad()))
	}
}

func benchmarkSweeps(b *testing.B, g graph, elements int, record func(*Scope) *Tensor) {
	gradient := make([]float64, elements)
	b.ReportAllocs()
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		scope := g.cpu.NewScope()
		if record != nil {
			g.loss = record(scope)
		}
		g.sweep(b, 1)
		g.read(b, scope, gradient)
		scope.Close()
	}
}

func BenchmarkBackwardSweep(b *testing.B) { benchmarkSweeps(b, newChain(open(b)), 8, nil) }

func BenchmarkRebuild(b *testing.B) {
	c := newChain(open(b))
	benchmarkSweeps(b, c, 8, func(scope *Scope) *Tensor {
		return chainLoss(c.variables[0].Tensor.In(scope), c.variables[1].Tensor)
	})
}

func BenchmarkFan64(b *testing.B) { benchmarkSweeps(b, newFan(open(b)), 16, nil) }
