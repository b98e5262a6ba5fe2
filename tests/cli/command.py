"""Runs the built command, and writes the files that it reads."""

import json
import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import onnx
from onnx import helper

ROOT = Path(__file__).resolve().parents[2]
TENON = ROOT / "build/tools/cli/tenon"
AFFINE = ROOT / "tests/onnx_ops/affine.onnx"
ANY_RANK = ROOT / "tests/onnx_ops/any_rank.onnx"


def tenon(*words, stdout=subprocess.PIPE):
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    return subprocess.run(
        [TENON, *words], stdout=stdout, stderr=subprocess.PIPE, env=environment, encoding="utf-8"
    )


def printed(*words):
    done = tenon(*words)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def complaint(*words, status=1):
    done = tenon(*words)
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr.startswith("tenon: ")
    return done.stderr


def given(name, values, dtype=np.float32, file=None):
    """Saves an input in the present folder, and gives the operand for it."""
    file = file or f"{name}.npy"
    np.save(file, np.array(values, dtype))
    return f"{name}={file}"


def save_model(nodes, inputs, outputs):
    """The inputs and outputs are names with ONNX's element types, and all are vectors."""
    ports = [
        [helper.make_tensor_value_info(name, kind, ["n"]) for name, kind in each]
        for each in (inputs, outputs)
    ]
    graph = helper.make_graph(nodes, "test", *ports)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)]), "model.onnx")
    return "model.onnx"


def identity(dtype, name="x"):
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return save_model([helper.make_node("Identity", [name], ["y"])], [(name, kind)], [("y", kind)])


def save_safetensors(path, shapes, metadata=None):
    header, end = {"__metadata__": metadata} if metadata else {}, 0
    for name, shape in shapes.items():
        start, end = end, end + 4 * int(np.prod(shape))
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [start, end]}
    text = json.dumps(header).encode()
    Path(path).write_bytes(struct.pack("<Q", len(text)) + text + bytes(end))
