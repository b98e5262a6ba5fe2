"""ONNX Runtime as a contender, on the graph that PyTorch exports."""

import io
import warnings

import onnxruntime
import peer_torch
import torch
from peer import Work


def export(model, inputs, names):
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        arguments = tuple(peer_torch.upload(inputs))
        torch.onnx.export(
            peer_torch.Module(model), arguments, file, input_names=names, dynamo=False
        )
    return file.getvalue()


def aligned_value(array):
    """PyTorch's copy starts on a cache line, which NumPy's need not."""
    return onnxruntime.OrtValue.ortvalue_from_numpy(torch.tensor(array).numpy())


def session(model, inputs, _mode, _other_layout, threads):
    names = [f"input{i}" for i in range(len(inputs))]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    runner = onnxruntime.InferenceSession(export(model, inputs, names), options)
    output = runner.run(None, dict(zip(names, inputs)))[0]
    bound_output = aligned_value(output)

    # Binding both ends beforehand is its quickest way to run.
    def upload(arrays):
        binding = runner.io_binding()
        values = [aligned_value(array) for array in arrays]
        for name, value in zip(names, values):
            binding.bind_ortvalue_input(name, value)
        binding.bind_ortvalue_output(runner.get_outputs()[0].name, bound_output)
        return binding, values

    return Work(
        upload, lambda bound: runner.run_with_iobinding(bound[0]), lambda _: [bound_output.numpy()]
    )
