"""ONNX Runtime as a contender, on the graph that PyTorch exports."""

import io
import warnings
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import onnxruntime
import peer_torch
import torch
from onnxruntime.capi.onnxruntime_pybind11_state import Fail
from peer import Work

ONLY_FATAL_ERRORS = 4  # It would log each request that is stopped.


# These two export as the operators that ONNX Runtime's own tools for transformers would put in.
# Their `forward` only tells the exporter the shapes.
class SelfAttention(torch.autograd.Function):
    @staticmethod
    def forward(_, x, _weight, _bias, _mask, _heads):
        return x.clone()

    @staticmethod
    def symbolic(graph, x, weight, bias, mask, heads):
        attended = graph.op("com.microsoft::Attention", x, weight, bias, mask, num_heads_i=heads)
        return attended.setType(x.type())


class CacheAttention(torch.autograd.Function):
    @staticmethod
    def forward(_, query, _key, _value, keys, values, _last, _length, _heads):
        return query.clone(), keys.clone(), values.clone()

    @staticmethod
    def symbolic(graph, *arguments):
        *inputs, heads = arguments
        name = "com.microsoft::GroupQueryAttention"
        outputs = graph.op(name, *inputs, num_heads_i=heads, kv_num_heads_i=heads, outputs=3)
        return [y.setType(x.type()) for y, x in zip(outputs, [inputs[0], *inputs[3:5]])]


def self_attention(x, weight, bias, heads, is_text):
    return SelfAttention.apply(x, weight.T, bias, is_text.int(), heads)


def attend_to_cache(projected, cache):
    _, heads, length, _ = map(int, cache[0].shape)
    lengths = (torch.tensor([n], dtype=torch.int32) for n in (length - 1, length))
    attended, *cache[:] = CacheAttention.apply(*projected.chunk(3, 2), *cache, *lengths, heads)
    return attended


FUSED = {"self_attention": self_attention, "attend_to_cache": attend_to_cache}
OPS = SimpleNamespace(**vars(peer_torch.OPS) | FUSED)


class Exported(peer_torch.Module):
    """Takes its state after its inputs, and gives the new state after its output."""

    def forward(self, inputs, state):
        output = self.formula(OPS, inputs, self.weights, *state)
        return output, *(part for pair in state for part in pair)


def export(model, inputs, names):
    module, file = Exported(model).eval(), io.BytesIO()
    axes = {name: {0: "batch", 1: "length"} for name in names} if model.requests else None
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.simplefilter("ignore", torch.jit.TracerWarning)
        arguments = (peer_torch.upload(inputs), module.state)
        torch.onnx.export(
            module, arguments, file, input_names=names, dynamic_axes=axes, dynamo=False
        )
    return file.getvalue()


def aligned_value(array):
    """PyTorch's copy starts on a cache line, which NumPy's need not."""
    return onnxruntime.OrtValue.ortvalue_from_numpy(torch.tensor(array).numpy())


def server(exported, names, threads, mode):
    """For clients.py. The mode's options are no_spinning, one_thread and queued."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1 if "one_thread" in mode else threads
    options.log_severity_level = ONLY_FATAL_ERRORS
    if "no_spinning" in mode:
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    runner = onnxruntime.InferenceSession(exported, options)
    queue = ThreadPoolExecutor(1) if "queued" in mode else None

    def start(inputs):
        request = onnxruntime.RunOptions()
        request.log_severity_level = ONLY_FATAL_ERRORS
        compute = partial(runner.run, None, dict(zip(names, inputs)), request)
        queued = queue.submit(compute) if queue else None

        def run():
            try:
                (queued.result if queued else compute)()
            except (CancelledError, Fail):
                if not request.terminate:
                    raise
                return False
            return True

        def stop():
            request.terminate = True
            if queued:
                queued.cancel()

        return run, stop

    return start


def session(model, inputs, _mode, _other_layout, threads):
    state = [aligned_value(part) for pair in model.state for part in pair]
    names = [f"input{i}" for i in range(len(inputs) + len(state))]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    exported = export(model, inputs, names)
    runner = onnxruntime.InferenceSession(exported, options)
    output_name, *state_names = (output.name for output in runner.get_outputs())
    feeds = dict(zip(names, [*inputs, *state]))
    output = None if model.requests else aligned_value(runner.run([output_name], feeds)[0])

    # Binding both ends beforehand is its quickest way to run. The state is updated in place.
    def upload(arrays):
        binding = runner.io_binding()
        values = [aligned_value(array) for array in arrays]
        for name, value in zip(names, values + state):
            binding.bind_ortvalue_input(name, value)
        if output is None:
            binding.bind_output(output_name)
        else:
            binding.bind_ortvalue_output(output_name, output)
        for name, value in zip(state_names, state):
            binding.bind_ortvalue_output(name, value)
        return binding, values

    def run(bound):
        runner.run_with_iobinding(bound[0])
        return bound[0]

    configure = partial(server, exported, names, threads) if model.requests else None
    return Work(upload, run, lambda binding: binding.copy_outputs_to_cpu()[:1], configure)
