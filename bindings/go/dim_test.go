package tenon

import (
	"fmt"
	"testing"
)

func TestArithmeticOnADimGivesTheSizeOfEachRun(t *testing.T) {
	cpu := open(t)
	x := cpu.Placeholder(F32, 1, must(Symbol("length")))
	length := must(x.Dim(-1))
	half := length.Mul(Int(2)).Add(length).Min(Int(7)).Max(DimOf(1)).Div(Int(2))
	program := must(Compile([]*Tensor{x},
		[]*Tensor{x.Narrow(1, 1, length.Sub(Int(1)).Int()), x.Div(length), cpu.Ones(half.Int())}, nil))

	outputs := must(program.Run(FromSlice(cpu, []float32{4, 8, 12, 16}, 1, 4)))
	holds[float32](t, outputs[0], 8, 12, 16)
	holds[float32](t, outputs[1], 1, 2, 3, 4)
	holds[float32](t, outputs[2], 1, 1, 1)
	equal(t, fmt.Sprint(length.Sub(Int(1))), "(length - 1)")
	fails(t, errorOf(x.Dim(2)), ErrInvalidArgument)
}

func TestGosOperatorsOnASymbolAreRefused(t *testing.T) {
	cpu := open(t)
	batch, length := must(Symbol("batch")), must(Symbol("length"))
	x := cpu.Placeholder(F32, batch, length)
	fails(t, x.Narrow(1, 0, length-1).Err(), ErrInvalidArgument)
	fails(t, x.Div(Int(length)).Err(), ErrInvalidArgument)
	fails(t, x.Div(Float(length)).Err(), ErrInvalidArgument)
}
