"""Writes the two models beside this file, which the wrappers' tests and guides load."""

from pathlib import Path

import onnx

GRAPHS = {
    "affine": """
        (float[batch, 2] x, float[2] shift) => (float[batch, 2] y, float total)
        <float[2, 2] W = {1, 2, 3, 4}>
        {
            p = MatMul(x, W)
            y = Add(p, shift)
            total = ReduceSum<keepdims = 0>(y)
        }""",
    "any_rank": "(float[] x) => (float[] y) { y = Neg(x) }",
}

if __name__ == "__main__":
    for name, graph in GRAPHS.items():
        model = onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["": 18]> {name} {graph}')
        onnx.save(model, Path(__file__).with_name(f"{name}.onnx"))
