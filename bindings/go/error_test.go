package tenon

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestAWrongShapeComesOutAtTheEndOfTheChainWithTheLibrarysMessage(t *testing.T) {
	const message = "matmul: inner dimensions differ: a is f32[32,256], b is f32[128,10]"
	cpu := open(t)
	wrong := cpu.Zeros(32, 256).Matmul(cpu.Zeros(128, 10))
	for _, err := range []error{
		errorOf(Item[float32](wrong.Relu().Add(Int(1)).SumAll())),
		errorOf(ToSlice[float32](wrong)),
		errorOf(wrong.DType()),
		errorOf(wrong.Split(1, 2)),
		errorOf(NewVariable(wrong)),
		wrong.Err(),
		wrong.Backward(),
	} {
		fails(t, fmt.Errorf("wrapped: %w", err), ErrShapeMismatch)
		equal(t, errors.Is(err, ErrTypeMismatch), false)
		equal(t, fmt.Sprint(err), message)
	}
	equal(t, wrong.String(), "error: "+message)
}

func TestAnUnknownDeviceIsNamed(t *testing.T) {
	equal(t, strings.Contains(fmt.Sprint(errorOf(Open("abacus"))), "abacus"), true)
}

func TestNilForARequiredArgumentIsAnError(t *testing.T) {
	x := open(t).Ones(2)
	fails(t, x.Add(nil).Err(), ErrInvalidHandle)
	fails(t, x.Add((*Variable)(nil)).Err(), ErrInvalidHandle)
	fails(t, (*Tensor)(nil).Relu().Err(), ErrInvalidHandle)
	fails(t, Stack(x, nil).Err(), ErrInvalidHandle)
	fails(t, errorOf((*Program)(nil).Run(x)), ErrInvalidHandle)
	fails(t, errorOf(NewUpdates(nil)), ErrInvalidArgument)
}

func TestAZeroByteInAStringIsRefused(t *testing.T) {
	equal(t, fmt.Sprint(errorOf(Symbol("a\x00b"))), "name has a zero byte at position 1")
}

func TestAQueryThatFailsNamesTheCause(t *testing.T) {
	batch := must(Symbol("batch"))
	x := open(t).Placeholder(F32, batch, 2)
	equal(t, must(x.Dims()), []int{batch, 2})
	equal(t, strings.Contains(fmt.Sprint(errorOf(x.DeviceBytes())), "symbolic"), true)
}
