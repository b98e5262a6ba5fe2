package main

import (
	"fmt"
	"path/filepath"

	"example.com/tenon"
)

// findOnnx gives the path of a folder's ONNX file.
func findOnnx(path string) (string, error) {
	for _, name := range []string{"onnx/model.onnx", "model.onnx"} {
		if (&folder{path: path}).has(name) {
			return filepath.Join(path, name), nil
		}
	}
	return "", fmt.Errorf("%s has neither onnx/model.onnx nor model.onnx", path)
}

// onnxEncoder calls a model as a function, with any replacements in place of its weights. The model
// takes the inputs that Transformers names, and its first output has a vector for each token.
func onnxEncoder(device *tenon.Device, file *tenon.Program, replacements *tenon.Store) encoder {
	function, ports := must(file.Function(replacements)), must(file.Inputs())
	return func(ids, counts *tenon.Tensor) *tenon.Tensor {
		known := map[string]*tenon.Tensor{
			"input_ids":      ids,
			"attention_mask": device.Arange(0, must(ids.Dims())[1]).Lt(counts.Unsqueeze(1)),
			"token_type_ids": ids.ZerosLike(),
		}
		var inputs []*tenon.Tensor
		for _, port := range ports {
			if known[port.Name] == nil {
				check(fmt.Errorf("the model takes %q, which this example cannot give", port.Name))
			}
			inputs = append(inputs, known[port.Name].Cast(port.DType))
		}
		x := must(function.Call(inputs, nil))[0]
		if rank := must(x.Rank()); rank != 3 {
			check(fmt.Errorf("the model's first output has rank %d, and not a vector for each token", rank))
		}
		return x.Cast(tenon.F32)
	}
}
