package tenon

import (
	"math"
	"os"
	"testing"
)

func TestACudaDeviceFitsALine(t *testing.T) {
	if must(CUDADeviceCount()) == 0 && os.Getenv("TENON_CUDA_DRIVER") == "" {
		t.Skip("there is no CUDA device")
	}
	cpu, gpu := open(t), must(Open("cuda"))
	defer gpu.Close()
	x := FromSlice(cpu, []float32{1, 2, 3}, 3, 1).CopyTo(gpu)
	slope := must(NewVariable(gpu.Zeros(1, 1)))
	sgd := must(SGD([]*Variable{slope}, Float(0.1)))
	for step := 0; step < 10; step++ {
		succeeds(t, sgd.Minimize(x.Matmul(slope).Sub(x.Mul(Float(3))).Square().MeanAll(), nil))
	}
	if found := must(Item[float64](slope.CopyTo(cpu))); !(math.Abs(found-3) < 1e-4) {
		t.Errorf("the slope is %v, and not 3", found)
	}
}
