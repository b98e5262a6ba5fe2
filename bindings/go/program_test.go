package tenon

import "testing"

// BenchmarkDenseProgram runs relu(x W), 256 to 128, as the row dense_b1 does from C.
func BenchmarkDenseProgram(b *testing.B) {
	cpu := open(b)
	x, weight := cpu.Ones(1, 256), cpu.Ones(256, 128)
	succeeds(b, Eval(x, weight))
	input := cpu.Placeholder(F32, 1, 256)
	program := must(Compile([]*Tensor{input}, []*Tensor{input.Matmul(weight).Relu()}, nil))
	b.ReportAllocs()
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		must(program.Run(x))[0].Close()
	}
}
