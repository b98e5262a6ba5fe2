// Resume is a program of release 0.1, which every later release must build and run unchanged. It
// resumes training from the checkpoint that its argument names. The losses are PyTorch's, in f64.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"

	"example.com/tenon"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func same[T any](found, wanted T) {
	if !reflect.DeepEqual(found, wanted) {
		panic(fmt.Sprintf("found %v, wanted %v", found, wanted))
	}
}

func expect(x *tenon.Tensor, wanted float64) {
	if found := must(tenon.Item[float64](x)); !(math.Abs(found-wanted) < 1e-5) {
		same(found, wanted)
	}
}

func resume(cpu *tenon.Device, path string) {
	names := []string{"hidden.weight", "hidden.bias", "output.weight", "output.bias"}
	store, p := must(tenon.NewStore(cpu)), make([]*tenon.Variable, len(names))
	for i, shape := range [][]int{{8, 2}, {8}, {1, 8}, {1}} {
		p[i] = must(tenon.NewVariable(cpu.Zeros(shape...)))
		check(store.PutVariable(names[i], p[i]))
	}
	decay := func(o *tenon.AdamWOptions) { o.WeightDecay = 0.01 }
	adamw := must(tenon.AdamW(p, tenon.Float(0.05), decay))
	check(store.Merge(must(adamw.State()), "optimizer."))
	checkpoint := must(tenon.LoadStore(cpu, path))
	same(must(checkpoint.Metadata("release")), "0.1")
	check(store.Restore(checkpoint))

	inputs, targets := must(checkpoint.Get("inputs")), must(checkpoint.Get("targets"))
	loss := func(x *tenon.Tensor) *tenon.Tensor {
		return x.Linear(p[0], p[1]).Tanh().Linear(p[2], p[3]).MSELoss(targets)
	}
	expect(loss(inputs), 0.2995852)

	// Five steps op by op, then five as a program.
	for i := 0; i < 5; i++ {
		step := cpu.WithContext(context.Background())
		check(adamw.Minimize(loss(inputs.In(step)), nil))
		step.Close()
	}
	x, updates := cpu.Placeholder(tenon.F32, 4, 2), must(tenon.NewUpdates(cpu))
	before := loss(x)
	check(adamw.Minimize(before, updates))
	step := must(tenon.Compile([]*tenon.Tensor{x}, []*tenon.Tensor{before}, updates))
	for i := 0; i < 5; i++ {
		same(len(must(step.Run(inputs))), 1)
	}
	expect(loss(inputs.In(cpu.NoGrad())), 0.1407824)
}

var doubleOp = tenon.CustomOp{
	Name: "double",
	Infer: func(call *tenon.Call) ([]tenon.Type, error) {
		return []tenon.Type{must(call.Input(0).Type())}, nil
	},
	Kernel: func(call *tenon.Call) error {
		y := must(tenon.OutputData[float32](call, 0))
		for i, x := range must(tenon.InputData[float32](call, 0)) {
			y[i] = 2 * x
		}
		return nil
	},
	Reverse: func(call *tenon.Call) ([]*tenon.Tensor, error) {
		return []*tenon.Tensor{call.Upstream(0).Mul(tenon.Int(2))}, nil
	},
}

func useTheRest(cpu *tenon.Device) {
	x := tenon.FromSlice(cpu, []float32{1, 2, 3, 4, 5, 6}, 2, 3)
	same(must(x.Shape()), []int{2, 3})
	same(must(x.DType()), tenon.F32)
	same(must(tenon.ToSlice[int32](x.Mul(tenon.Float(2)).Sub(tenon.Int(1)).Sum(1))), []int32{9, 27})
	same(errors.Is(x.Matmul(x).Relu().Err(), tenon.ErrShapeMismatch), true)
	filled := must(tenon.Fill(cpu, []int{2}, func(elements []uint8) error {
		copy(elements, []uint8{7, 8})
		return nil
	}))
	check(tenon.View(filled, func(elements []uint8) error {
		same(elements, []uint8{7, 8})
		return nil
	}))
	cube := func(x *tenon.Tensor) *tenon.Tensor { return x.Mul(x).Mul(x) }
	expect(tenon.Grad(tenon.Grad(cube))(x.AmaxAll()), 36)

	double := must(cpu.Register(doubleOp))
	norm := func(x *tenon.Tensor) *tenon.Tensor { return double.Call(x).Square().SumAll() }
	expect(tenon.Grad(norm)(x).SumAll(), 8*21)
}

func main() {
	cpu := must(tenon.Open("cpu"))
	defer cpu.Close()
	resume(cpu, os.Args[1])
	useTheRest(cpu)
	fmt.Println("resumed")
}
