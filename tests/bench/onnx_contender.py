"""A runtime of ONNX files as a contender: onnx_contender.py NAME THREADS

It prints a line once it has started, and answers each of these with the seconds that it took:

    calls FILE        reads the pickled inputs of every call
    load FILE         loads a model, and makes the first call
    output FILE       saves that call's first output
    run FIRST COUNT   makes so many calls
    forget_plans      empties Tenon's cache of them
"""

import pickle
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

Call = dict[str, np.ndarray]


class Tenon:
    def __init__(self, threads: int) -> None:
        from tests.oracle.arrays import array
        from tests.oracle.session import Session, library

        self._array = array
        self._library = library()
        self._tn = Session(self._library.device_open("cpu"))
        self._tn.set("threads", threads)

    def upload(self, call: Call) -> dict[str, int]:
        return {name: self._tn.upload(self._array(values)) for name, values in call.items()}

    def load(self, path: str) -> None:
        tn = self._tn
        self._program = program = tn.program_load(path)
        count = tn.program_input_count(program)
        self._names = [tn.string(tn.program_input_name(program, i)) for i in range(count)]
        self._scope = 0

    def run(self, call: dict[str, int]) -> int:
        self._library.release(self._scope)
        self._scope = self._library.scope_open(self._tn.device)
        inputs = [call[name] for name in self._names]
        return self._library.run(self._scope, self._program, inputs)[0]

    def forget_plans(self) -> None:
        self._tn.clear_cache(self._tn.device, "plans")

    def download(self, output: int) -> np.ndarray:
        return self._tn.download(output).values


class OnnxRuntime:
    def __init__(self, threads: int) -> None:
        import onnxruntime

        self._open = onnxruntime.InferenceSession
        self._options = onnxruntime.SessionOptions()
        self._options.intra_op_num_threads = threads
        self._options.log_severity_level = 3

    upload = download = staticmethod(lambda values: values)

    def load(self, path: str) -> None:
        self._session = self._open(path, self._options, ["CPUExecutionProvider"])

    def run(self, call: Call) -> np.ndarray:
        return self._session.run(None, call)[0]


class OpenVino:
    def __init__(self, threads: int) -> None:
        # Importing its converters would send usage statistics.
        sys.modules["openvino.tools.ovc"] = None
        import openvino

        self._core = openvino.Core()
        self._settings = {
            "INFERENCE_PRECISION_HINT": "f32",
            "INFERENCE_NUM_THREADS": threads,
            "PERFORMANCE_HINT": "LATENCY",
        }

    upload = download = staticmethod(lambda values: values)

    def load(self, path: str) -> None:
        self._request = self._core.compile_model(path, "CPU", self._settings).create_infer_request()

    def run(self, call: Call) -> np.ndarray:
        return self._request.infer(call, share_inputs=True, share_outputs=True)[0]


class Commands:
    def __init__(self, runtime: Any) -> None:
        self._runtime = runtime

    def calls(self, path: str) -> None:
        self._calls = [self._runtime.upload(call) for call in pickle.loads(Path(path).read_bytes())]

    def load(self, path: str) -> None:
        self._runtime.load(path)
        self._output = self._runtime.run(self._calls[0])

    def output(self, path: str) -> None:
        np.save(path, self._runtime.download(self._output))

    def run(self, first: str, count: str) -> None:
        for call in self._calls[int(first) :][: int(count)]:
            self._runtime.run(call)

    def forget_plans(self) -> None:
        self._runtime.forget_plans()


def main() -> None:
    name, threads = sys.argv[1:]
    commands = Commands(
        {"Tenon": Tenon, "ORT": OnnxRuntime, "OpenVINO": OpenVino}[name](int(threads))
    )
    print(0, flush=True)
    for line in sys.stdin:
        command, *words = line.split()
        start = time.perf_counter()
        getattr(commands, command)(*words)
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
