package tenon

import (
	"strings"
	"testing"
)

func runningTotal(total, x *Tensor) (*Tensor, *Tensor) { return total.Add(x), total }

func TestVmapTakesAndGivesSlices(t *testing.T) {
	cpu := open(t)
	rows := FromSlice(cpu, []float32{1, 2, 3, 4}, 2, 2)
	results := Vmap(func(x []*Tensor) []*Tensor {
		return []*Tensor{x[0].Mul(x[1]).SumAll(), cpu.Scalar(7)}
	}, []*Tensor{rows, rows.Add(Int(1))})
	holds[float32](t, results[0], 8, 32)
	holds[float32](t, results[1], 7, 7)
}

func TestScanCarriesAWeakScalarInEitherDirection(t *testing.T) {
	cpu := open(t)
	xs := FromSlice(cpu, []float32{1, 2, 3})
	total, before := Scan(runningTotal, cpu.Scalar(0), xs)
	equal(t, must(total.DType()), F32)
	holds[float32](t, total, 6)
	holds[float32](t, before, 0, 1, 3)
	_, after := ScanWith(runningTotal, cpu.Scalar(0), xs, -1, true)
	holds[float32](t, after, 5, 3, 0)

	input := cpu.Placeholder(F32, must(Symbol("length")))
	total, _ = Scan(runningTotal, cpu.Zeros(), input)
	program := must(Compile([]*Tensor{input}, []*Tensor{total}, nil))
	holds[float32](t, must(program.Run(xs))[0], 6)
}

func TestCapturesGetGradients(t *testing.T) {
	cpu := open(t)
	one, two := cpu.Ones(), cpu.Full(Int(2))
	cube := func(w *Tensor) *Tensor {
		step := func(x *Tensor, _ []*Tensor) (*Tensor, []*Tensor) { return x.Mul(w), nil }
		power, _ := ScanWith(step, one, nil, 3, false)
		return power
	}
	mapped := func(w *Tensor) *Tensor {
		return Vmap(func(x *Tensor) *Tensor { return x.Mul(w) }, cpu.Ones(3)).SumAll()
	}
	recomputed := func(w *Tensor) *Tensor {
		return Recompute(func(x *Tensor) *Tensor { return x.Mul(w).Mul(w) }, one)
	}
	chosen := func(w *Tensor) *Tensor {
		return Cond(w.Gt(Int(0)), func([]*Tensor) *Tensor { return w.Square() },
			func([]*Tensor) *Tensor { return cpu.Scalar(0) }, nil)
	}
	holds[float32](t, Stack(Grad(cube)(two), Grad(Grad(cube))(two), Grad(mapped)(two),
		Grad(recomputed)(two), Grad(chosen)(two)), 12, 12, 3, 4, 4)
}

func TestABranchNestsInALoopAndThatInVmap(t *testing.T) {
	cpu := open(t)
	odd := func(n *Tensor) *Tensor { return n.Mul(Int(3)).Add(Int(1)) }
	even := func(n *Tensor) *Tensor { return n.FloorDivide(Int(2)) }
	steps := func(n *Tensor) *Tensor {
		return WhileLoop(func(s []*Tensor) *Tensor { return s[0].Gt(Int(1)) },
			func(s []*Tensor) []*Tensor {
				s[0], s[1] = Cond(s[0].BitwiseAnd(Int(1)), odd, even, s[0]), s[1].Add(Int(1))
				return s
			}, []*Tensor{n, cpu.ScalarInt(0)})[1]
	}
	holds[int64](t, Vmap(steps, FromSlice(cpu, []int64{1, 6, 7})), 0, 8, 16)
}

func TestEveryResultOfAClosureCarriesAMistake(t *testing.T) {
	cpu := open(t)
	x := cpu.Ones(2, 3)
	refused := func(result *Tensor, code Code, text string) {
		t.Helper()
		err := result.Err()
		if fails(t, err, code); err != nil && !strings.Contains(err.Error(), text) {
			t.Errorf("%q lacks %q", err, text)
		}
	}
	state, output := Scan(func(s, x *Tensor) (*Tensor, *Tensor) { return s.Cast(F64), x }, x, x)
	refused(state, ErrTypeMismatch, "must keep its type")
	refused(output, ErrTypeMismatch, "f64[2,3]")
	refused(WhileLoop((*Tensor).SumAll, (*Tensor).SumAll, x), ErrShapeMismatch, "must keep")
	fewer := func(s []*Tensor, x *Tensor) ([]*Tensor, *Tensor) { return s[:1], x }
	_, output = Scan(fewer, []*Tensor{x, x}, x)
	refused(output, ErrInvalidArgument, "has 2 tensors, but body gives 1")
	refused(Vmap((*Tensor).Relu, x.Matmul(x)), ErrShapeMismatch, "matmul")
	refused(Vmap((*Tensor).Relu, x.SumAll()), ErrShapeMismatch, "no axis 0")
	refused(Recompute(func([]*Tensor) *Tensor { return x }, nil), ErrInvalidArgument, "no argument")
	if Vmap((*Tensor).Relu, nil).Err() == nil {
		t.Error("a nil tensor was mapped")
	}
}

func TestAScopeAppliesInsideAClosureAndOwnsTheResults(t *testing.T) {
	cpu := open(t)
	weight := must(NewVariable(cpu.Ones()))
	inference := cpu.NoGrad()
	var lent *Tensor
	y := Recompute(func(x *Tensor) *Tensor { lent = x; return x.Mul(weight) }, inference.Ones())
	fails(t, lent.Err(), ErrStaleHandle)
	holds[float32](t, y, 1)
	fails(t, y.Backward(), ErrInvalidArgument)
	inference.Close()
	fails(t, y.Err(), ErrStaleHandle)
}

func TestARecomputedBatchNormMovesItsStatisticsOnce(t *testing.T) {
	cpu := open(t)
	mean := must(NewVariableWith(cpu.Zeros(1), false))
	x := FromSlice(cpu, []float32{10, 30}, 2, 1).Watch()
	updates := must(NewUpdates(cpu))
	norm := func(x *Tensor, u *Updates) *Tensor { return x.BatchNormTrain(mean, nil, nil, nil, u) }
	gradients := must(RecomputeWith(norm, x, updates).Square().SumAll().Gradients(x))
	succeeds(t, updates.ApplyWith(gradients))
	holds[float32](t, mean, 2)

	wrong := func(x *Tensor, u *Updates) *Tensor { return norm(x, u).Matmul(x) }
	fails(t, RecomputeWith(wrong, x, updates).Err(), ErrShapeMismatch)
	if updates.Apply() == nil {
		t.Error("the updates were applied after a failure")
	}
}

func TestJacobianAndHessianTakeClosures(t *testing.T) {
	v := FromSlice(open(t), []float32{1, 2})
	holds[float32](t, Jacobian(func(x *Tensor) *Tensor { return x.Mul(x.SumAll()) })(v), 4, 1, 2, 5)
	quartic := func(x *Tensor) *Tensor { return x.Square().SumAll().Square() }
	holds[float32](t, Hessian(quartic)(v), 28, 16, 16, 52)
}
