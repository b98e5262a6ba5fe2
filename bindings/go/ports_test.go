package tenon

import (
	"context"
	"fmt"
	"testing"
)

func affine(t *testing.T) (model *Program, x, shift *Tensor) {
	cpu := open(t)
	model = must(LoadProgram(cpu, "../../tests/onnx_ops/affine.onnx"))
	return model, FromSlice(cpu, []float32{1, 1}, 1, 2), FromSlice(cpu, []float32{10, 20})
}

func TestAModelListsItsPorts(t *testing.T) {
	model, _, _ := affine(t)
	equal(t, fmt.Sprint(must(model.Inputs())), "[{x true f32 [batch 2]} {shift true f32 [2]}]")
	equal(t, fmt.Sprint(must(model.Outputs())), "[{y true f32 [batch 2]} {total true f32 []}]")
}

func TestAnOpenRankLeavesAPortWithoutAType(t *testing.T) {
	model := must(LoadProgram(open(t), "../../tests/onnx_ops/any_rank.onnx"))
	equal(t, must(model.Inputs()), []Port{{Name: "x"}})
}

func TestAModelRunsByPositionAndByName(t *testing.T) {
	model, x, shift := affine(t)
	holds[float32](t, must(model.Run(x, shift))[0], 14, 26)
	outputs := must(model.RunNamed(map[string]*Tensor{"shift": shift, "x": x}))
	holds[float32](t, outputs["y"], 14, 26)
	holds[float32](t, outputs["total"], 40)
}

func TestAWrongNameListsTheRightOnes(t *testing.T) {
	model, x, shift := affine(t)
	for complaint, inputs := range map[string]map[string]*Tensor{
		`"shift" is missing`: {"x": x},
		`"bias" is unknown`:  {"x": x, "bias": shift},
	} {
		err := errorOf(model.RunNamed(inputs))
		fails(t, err, ErrInvalidArgument)
		equal(t, err.Error(), "run: the input "+complaint+`; the model takes ["x" "shift"]`)
	}
	compiled := must(Compile(nil, []*Tensor{x}, nil))
	fails(t, errorOf(compiled.RunNamed(nil)), ErrInvalidArgument)
}

func TestAContextCancelsARunButNotEarlierOutputs(t *testing.T) {
	model, x, shift := affine(t)
	ctx, cancel := context.WithCancel(context.Background())
	outputs := must(model.RunContext(ctx, x, shift))
	cancel()
	holds[float32](t, outputs[1].Add(Int(1)), 41)
	fails(t, errorOf(model.RunContext(ctx, x, shift)), ErrCancelled)
	fails(t, errorOf(model.RunNamedContext(ctx, map[string]*Tensor{"x": x, "shift": shift})), ErrCancelled)
	holds[float32](t, must(model.Run(x, shift))[1], 40)
}
