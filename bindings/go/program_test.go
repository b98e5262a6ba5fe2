package tenon

import "testing"

func TestAProgramGivesAnyNumberOfOutputsAndRunsOnce(t *testing.T) {
	cpu := open(t)
	runs := must(NewVariableWith(cpu.Zeros(), false))
	input := cpu.Placeholder(F32)
	var outputs []*Tensor
	for count := 0; count <= 2*fewOutputs; count++ {
		updates := must(NewUpdates(cpu))
		succeeds(t, updates.Add(runs, runs.Add(Int(1))))
		program := must(Compile([]*Tensor{input}, outputs, updates))
		scope := cpu.NewScope()
		results := must(program.Run(scope.Full(Int(10))))
		equal(t, len(results), count)
		holds(t, runs, count+1)
		for i, result := range results {
			holds(t, result, 10+i)
		}
		scope.Close()
		for _, result := range results {
			fails(t, result.Err(), ErrStaleHandle)
		}
		outputs = append(outputs, input.Add(Int(count)))
	}
}

func TestAFailedRunNamesTheCauseAndLeavesNoHandle(t *testing.T) {
	cpu := open(t)
	input, wrong := cpu.Placeholder(F32, 2), cpu.Ones(3)
	defer input.Close()
	program := must(Compile([]*Tensor{input}, []*Tensor{input}, nil))
	before := must(cpu.GetStat(StatLiveHandles))
	fails(t, errorOf(program.Run(wrong)), ErrShapeMismatch)
	fails(t, errorOf(program.Run(nil)), ErrInvalidHandle)
	equal(t, must(cpu.GetStat(StatLiveHandles)), before)
	program.Close()
	fails(t, errorOf(program.Run(wrong)), ErrStaleHandle)
	fails(t, errorOf((*Program)(nil).Run()), ErrInvalidHandle)
}

func TestRunsThatReleaseNothingStayBounded(t *testing.T) {
	cpu := open(t)
	x, input := FromSlice(cpu, make([]float32, 1<<20)), cpu.Placeholder(F32, 1<<20)
	program := must(Compile([]*Tensor{input}, []*Tensor{input.Add(Int(1))}, nil))
	for step := 0; step < 250; step++ {
		x = must(program.Run(x))[0]
	}
	holds(t, x.AminAll(), 250)
	if peak := must(cpu.GetStat(StatPeakBytes)); peak >= 500e6 {
		t.Errorf("%d bytes were live", peak)
	}
}

// BenchmarkDenseProgram runs relu(x W), 8 to 8, which is so small that it shows the wrapper's cost.
func BenchmarkDenseProgram(b *testing.B) {
	cpu := open(b)
	x, weight := cpu.Ones(1, 8), cpu.Ones(8, 8)
	succeeds(b, Eval(x, weight))
	input := cpu.Placeholder(F32, 1, 8)
	program := must(Compile([]*Tensor{input}, []*Tensor{input.Matmul(weight).Relu()}, nil))
	b.ReportAllocs()
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		must(program.Run(x))[0].Close()
	}
}
