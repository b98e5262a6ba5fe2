package mpi_test

import (
	"errors"
	"math"
	"testing"

	"example.com/tenon"
	"example.com/tenon/mpi"
)

func must[T any](value T, err error) T {
	succeed(err)
	return value
}

func succeed(err error) {
	if err != nil {
		panic(err)
	}
}

func recoversFromNil(pointer *int) (recovered bool) {
	defer func() { recovered = recover() != nil }()
	return *pointer < 0
}

// It is for mpirun to start, and is one function since a process joins MPI once.
func TestRanksThatEachHoldOnePointFitOneLine(t *testing.T) {
	if _, err := mpi.Rank(); !errors.Is(err, tenon.ErrInvalidArgument) {
		t.Errorf("Rank before Init gave %v", err)
	}
	succeed(mpi.Init())
	if !recoversFromNil(nil) {
		t.Error("a nil dereference did not panic")
	}
	rank, size := must(mpi.Rank()), must(mpi.Size())
	cpu := must(tenon.Open("cpu"))
	defer cpu.Close()

	slope := must(tenon.NewVariable(cpu.Zeros().Add(tenon.Int(rank))))
	state := must(tenon.NewStore(cpu))
	succeed(state.PutVariable("slope", slope))
	succeed(mpi.BroadcastStore(state))
	if start := must(tenon.Item[float32](slope)); start != 0 {
		t.Errorf("the slope starts at %v, and not at rank 0's", start)
	}

	// Each rank alone would find a slope equal to its own number.
	sgd := must(tenon.SGD([]*tenon.Variable{slope}, tenon.Float(0.25)))
	for i := 0; i < 40; i++ {
		gradients := must(slope.Sub(tenon.Int(rank)).Square().Gradients(slope.Tensor))
		succeed(sgd.StepWith(must(mpi.AverageGradients(gradients...)), nil))
	}
	slopes := must(tenon.ToSlice[float64](mpi.AllGather(slope.Reshape(1))))
	for _, each := range slopes {
		if len(slopes) != size || each != slopes[0] || math.Abs(each-float64(size-1)/2) > 1e-5 {
			t.Errorf("%d ranks found the slopes %v", size, slopes)
		}
	}
	if _, err := mpi.AverageGradients(nil); !errors.Is(err, tenon.ErrInvalidHandle) {
		t.Errorf("a nil gradient gave %v", err)
	}
	succeed(mpi.Finalize())
}
