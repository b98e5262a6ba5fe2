"""An ONNX file in Tenon and in ONNX Runtime. Each maps named inputs to named outputs."""

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper

from tests.oracle.arrays import array


class Tenon:
    def __init__(self, tn, path):
        self.tn = tn
        self.program = program = tn.program_load(str(path))
        inputs, outputs = tn.program_input_count(program), tn.program_output_count(program)
        self.inputs = [tn.string(tn.program_input_name(program, i)) for i in range(inputs)]
        self.outputs = [tn.string(tn.program_output_name(program, i)) for i in range(outputs)]

    def __call__(self, inputs):
        tensors = [self.tn.upload(array(inputs[name])) for name in self.inputs]
        results = self.tn.download_all(self.tn.run(self.program, tensors))
        return {name: each.values for name, each in zip(self.outputs, results, strict=True)}


class OnnxRuntime:
    """It runs the file as written, since its optimiser fuses ops into others that round otherwise.

    Without VNNI, its sums of unsigned bytes times signed ones saturate at 16 bits. So the oracle
    for a quantised file is the same file with unsigned weights, whose sums are exact everywhere."""

    def __init__(self, path):
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        model = with_unsigned_weights(path)
        self.session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self.inputs = [each.name for each in self.session.get_inputs()]
        self.outputs = [each.name for each in self.session.get_outputs()]

    def __call__(self, inputs):
        results = self.session.run(None, {name: inputs[name] for name in self.inputs})
        return dict(zip(self.outputs, results, strict=True))


# Where each integer product has its weights and their zero point among its inputs.
WEIGHTS = {"MatMulInteger": (1, 3), "QLinearConv": (3, 5), "QLinearMatMul": (3, 5), "QGemm": (3, 5)}


def with_unsigned_weights(path):
    """Adds 128 to signed weights and to their zero points, which leaves their differences alone.
    Gives the changed model, or the path of one that has no integer products."""
    model = onnx.load(path, load_external_data=False)
    names = {node.input[i] for node in model.graph.node for i in WEIGHTS.get(node.op_type, ())}
    if not names:
        return path
    onnx.load_external_data_for_model(model, str(path.parent))
    for tensor in model.graph.initializer:
        if tensor.name in names and tensor.data_type == onnx.TensorProto.INT8:
            shifted = numpy_helper.to_array(tensor).astype(np.int16) + 128
            tensor.CopyFrom(numpy_helper.from_array(shifted.astype(np.uint8), tensor.name))
    return model.SerializeToString()
