package tenon

import (
	"math"
	"testing"
)

func TestNumbersAreWeakOperands(t *testing.T) {
	y := FromSlice(open(t), []float32{1, 2}).Mul(Int(3)).Add(Float(0.5))
	equal(t, must(y.DType()), F32)
	holds[float32](t, y, 3.5, 6.5)
}

func TestDefaultsApplyUntilTheyAreOverridden(t *testing.T) {
	cpu := open(t)
	x := FromSlice(cpu, []float32{1, 5, 3, 4, 2, 6}, 2, 3)
	holds(t, x.Argmax(), 1, 2)
	equal(t, must(x.ArgmaxWith(0, true).Shape()), []int{1, 3})

	logits, labels := cpu.Zeros(3, 2), FromSlice(cpu, []int{0, 1, 0})
	mean := logits.CrossEntropy(labels, nil)
	sum := logits.CrossEntropy(labels, nil, func(o *CrossEntropyOptions) { o.Reduction = ReductionSum })
	equal(t, math.Abs(must(Item[float64](mean))-math.Ln2) < 1e-6, true)
	equal(t, math.Abs(must(Item[float64](sum))-3*math.Ln2) < 1e-6, true)
}

func TestAnOptionalOperandMayBeNil(t *testing.T) {
	holds(t, FromSlice(open(t), []int{1, 5, 9}).Clamp(Int(2), nil), 2, 5, 9)
}

func TestSeveralResultsComeAsValuesOrASlice(t *testing.T) {
	x := FromSlice(open(t), []float32{3, 9, 6})
	values, indices, err := x.TopK(2)
	succeeds(t, err)
	holds[float32](t, values, 9, 6)
	holds(t, indices, 1, 2)
	holds[float32](t, must(x.Split(1, 2))[1], 9, 6)
	holds[float32](t, Einsum([]*Tensor{x, x}, "i,i->"), 126)
}

func TestAnOpCarriesTheRefusalOfItsString(t *testing.T) {
	err := Einsum([]*Tensor{open(t).Ones(2)}, "i\x00").Relu().Err()
	fails(t, err, ErrInvalidArgument)
	equal(t, err.Error(), "equation has a zero byte at position 1")
}

func TestAReductionTakesOneAxisOrMore(t *testing.T) {
	x := open(t).Ones(2, 3, 4)
	holds[float32](t, x.Sum(0, 2), 8, 8, 8)
	equal(t, must(x.Sum(-1).Shape()), []int{2, 3})
}

func TestBackwardAddsUpAndAnOptimizerSteps(t *testing.T) {
	w := must(NewVariable(FromSlice(open(t), []float32{1, 2})))
	loss := w.Square().SumAll()
	succeeds(t, loss.Backward())
	succeeds(t, loss.Backward())
	holds[float32](t, w.Grad(), 4, 8)
	sgd := must(SGD([]*Variable{w}, Float(0.125), func(o *SGDOptions) { o.WeightDecay = 1 }))
	succeeds(t, sgd.Step(nil))
	holds[float32](t, w, 0.375, 0.75)
}

func TestAProgramAppliesItsUpdatesAtEachRunForAnySymbolicSize(t *testing.T) {
	cpu := open(t)
	total := must(NewVariableWith(cpu.Zeros(), false))
	x := cpu.Placeholder(F32, must(Symbol("length")))
	updates := must(NewUpdates(cpu))
	succeeds(t, updates.Add(total, total.Add(x.SumAll())))
	program := must(Compile([]*Tensor{x}, []*Tensor{x.Mul(Int(2))}, updates))

	holds[float32](t, must(program.Run(cpu.Ones(3)))[0], 2, 2, 2)
	equal(t, len(must(program.Run(cpu.Ones(4)))), 1)
	holds[float32](t, total, 7)
}
