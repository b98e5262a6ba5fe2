package tenon

import "testing"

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
