"""The hub's quantised MiniLM, beside ONNX Runtime.

The oracle runs the file with its weights made unsigned, since without VNNI its sums over signed
ones saturate. The model rounds its activations to 8 bits in 24 places. Once a last bit tips one of
those roundings, the later ones follow, so the whole model has a loose bound and its pieces a tight
one.
"""

import numpy as np
import onnx
from onnx.helper import make_tensor_value_info

from .agreement import assert_agree
from .cases import MINILM
from .files import published
from .inputs import draw_inputs
from .runners import OnnxRuntime, Tenon

# ONNX Runtime differs from itself by 0.1 when its optimiser is on.
RELATIVE_DISTANCE = 0.2


def test_the_whole_model_is_near_the_oracle(tn):
    path = published("quantised_minilm")
    ours, oracle = Tenon(tn, path), OnnxRuntime(path)
    for sizes in MINILM.sizes:
        inputs = draw_inputs(MINILM.inputs, sizes, oracle.inputs)
        [got], [want] = ours(inputs).values(), oracle(inputs).values()
        assert (got.dtype, got.shape) == (want.dtype, want.shape)
        assert np.linalg.norm(got - want) < RELATIVE_DISTANCE * np.linalg.norm(want), sizes


def cut_at_roundings(path, folder):
    """Writes the model that also gives its rounded activations, and the one that takes them as
    inputs and gives what it would have rounded."""
    whole, pieces = onnx.load(path), onnx.load(path)
    types = onnx.TensorProto
    for node in [each for each in pieces.graph.node if each.op_type == "DynamicQuantizeLinear"]:
        shape = "batch_size", "sequence_length", None
        rounded = [
            make_tensor_value_info(node.output[0], types.UINT8, shape),
            make_tensor_value_info(node.output[1], types.FLOAT, []),
            make_tensor_value_info(node.output[2], types.UINT8, []),
        ]
        whole.graph.output.extend(rounded)
        pieces.graph.input.extend(rounded)
        pieces.graph.output.append(make_tensor_value_info(node.input[0], types.FLOAT, shape))
        pieces.graph.node.remove(node)
    paths = folder / "whole.onnx", folder / "pieces.onnx"
    for model, where in zip((whole, pieces), paths):
        onnx.save(model, where)
    return paths


def test_the_pieces_between_roundings_agree(tn, tmp_path):
    whole, pieces = cut_at_roundings(published("quantised_minilm"), tmp_path)
    rounder, ours, oracle = OnnxRuntime(whole), Tenon(tn, pieces), OnnxRuntime(pieces)
    for sizes in MINILM.sizes:
        inputs = draw_inputs(MINILM.inputs, sizes)
        inputs |= rounder(inputs)
        assert_agree(ours(inputs), oracle(inputs), MINILM.tolerance, sizes)
