"""PyTorch and cuDNN on a GPU, as entrants that run in the benchmark's own process.

In a rehearsal they run on the CPU instead, through as much of the same code as can.
"""

from contextlib import nullcontext
from functools import partial
from itertools import cycle, islice
from time import perf_counter

import peer_torch
import torch
import torch._inductor.config
from gpu_rows import COPY, CUDNN, GRAPHS
from rows import EAGER
from timing import COMPARED_STEPS


class Gpu:
    device = "cuda"

    def __init__(self):
        # A graph cannot be captured on the default stream, and autograd remembers its stream.
        self.stream = torch.cuda.Stream()
        torch.cuda.set_stream(self.stream)
        self.synchronize = self.stream.synchronize
        self.compile = partial(torch.compile, dynamic=False, fullgraph=True)
        self.description = f"{torch.cuda.get_device_name()}, cuDNN {torch.backends.cudnn.version()}"

    def captured(self, run):
        """`run` as a CUDA graph on its own inputs, which costs neither Python nor a copy."""
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=self.stream):
            run()
        return graph.replay


class Rehearsal:
    device = "cpu"
    description = "the CPU"

    def __init__(self):
        self.synchronize = lambda: None
        self.captured = lambda run: run
        self.compile = partial(torch.compile, dynamic=False, fullgraph=True, backend="eager")
        self.library = torch.library.Library("aten", "IMPL")
        self.library.impl("cudnn_convolution_add_relu", self.convolution_add_relu, "CPU")

    @staticmethod
    def convolution_add_relu(x, weight, z, alpha, bias, *geometry):
        return torch.relu(torch.nn.functional.conv2d(x, weight, bias, *geometry) + alpha * z)


class Peer:
    """One way of running a row: `step(inputs)` gives its output."""

    turn = nullcontext

    def __init__(self, machine, row, column, step, input_sets):
        self.machine, self.row, self.column, self.name = machine, row, column, column
        self.runs = [partial(step, inputs) for inputs in input_sets]
        # A graph keeps no reference to the tensors that it uses.
        self.uncaptured = self.runs

    def outputs(self):
        """These first runs also compile and tune, so they come before any capture."""
        count = COMPARED_STEPS if self.row.mode == "train" else 1
        outputs = [run().detach().cpu().numpy().ravel() for run in islice(cycle(self.runs), count)]
        if self.column in (GRAPHS, CUDNN, COPY):
            self.seconds(3)
            self.runs = [self.machine.captured(run) for run in self.runs]
        return outputs

    def seconds(self, count):
        synchronize, waits = self.machine.synchronize, not self.row.queued
        start = perf_counter()
        for run in islice(cycle(self.runs), count):
            run()
            if waits:
                synchronize()
        synchronize()
        return perf_counter() - start


class Peers:
    def __init__(self, is_rehearsal):
        self.machine = Rehearsal() if is_rehearsal else Gpu()
        self.description = f"PyTorch {torch.__version__} on {self.machine.description}"
        torch.backends.cudnn.benchmark = True
        torch.backends.cudnn.benchmark_limit = 0  # It tries every engine.
        # Compiled code is cached while other processes share the GPU, but its tuning must not be.
        torch._inductor.config.autotune_local_cache = False

    def entrants(self, row, model, host_sets, output_bytes):
        torch.compiler.reset()
        torch.set_grad_enabled(row.mode == "train")
        torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = row.tf32
        peer = partial(Peer, self.machine, row)
        if row.mode == "upload":
            tensors = [torch.from_numpy(inputs[0]) for inputs in host_sets]
            return [peer(EAGER, lambda tensor: tensor.to(self.machine.device), tensors)]
        has_matrices = any(weight.ndim >= 2 for weight in model.weights)
        entrants = []
        for other_layout in (False, True) if has_matrices else (False,):
            with torch.device(self.machine.device):
                sets = list(map(peer_torch.uploader(other_layout), host_sets))
            for column in (column for column in (EAGER, GRAPHS, CUDNN) if column in row.peers):
                entrants.append(peer(column, self.step(row, column, model, other_layout), sets))
        if COPY in row.peers:
            # It reads and writes as many bytes in all as the row must.
            size = (sum(array.nbytes for array in host_sets[0]) + output_bytes) // 8
            pairs = [torch.ones(2, size, device=self.machine.device).unbind() for _ in host_sets]
            entrants.append(peer(COPY, lambda pair: pair[0].copy_(pair[1]), pairs))
        return entrants

    def step(self, row, column, model, other_layout):
        with torch.device(self.machine.device):
            module = peer_torch.Module(model, other_layout).eval()
        if column == CUDNN:
            weight, bias = module.weights
            stride = [2, 2] if row.model == "strided_conv" else [1, 1]
            return lambda inputs: torch.cudnn_convolution_add_relu(
                inputs[0], weight, inputs[1], 1.0, bias, stride, [1, 1], [1, 1], 1
            )
        forward = self.machine.compile(module) if column == GRAPHS else module.forward
        if row.mode == "train":
            return peer_torch.training(module, forward, other_layout, reads_loss=False).run
        return lambda inputs: forward(*inputs)
