"""A library's linear algebra as a contender: linalg_contender.py NAME THREADS

It prints a line once it has started, and answers each of these with the seconds that it took:

    open OP FILE   reads the operands from an .npz file, and prepares the op
    results FILE   runs it, and saves the outputs there
    run COUNT      runs it so often
"""

import ctypes
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

# What runs the op once, and what also gives its outputs.
Prepared = tuple[Callable[[], Any], Callable[[], list[np.ndarray]]]


def listed(results: Any) -> list[Any]:
    return list(results) if isinstance(results, list | tuple) else [results]


def in_tenon(op: str, operands: list[np.ndarray], threads: int) -> Prepared:
    from tests.oracle.arrays import array
    from tests.oracle.session import Session, library

    tn = Session(library().device_open("cpu"))
    tn.set("threads", threads)
    tensors = [tn.upload(array(x)) for x in operands]
    slots = [tn.placeholder(tn.dtype_of(x), tn.sizes(x)) for x in tensors]
    results = listed(getattr(tn, op)(*slots))
    program = tn.compile(slots, results)
    c, device = library().c, tn.device
    inputs, outputs = ((ctypes.c_uint64 * len(each))(*each) for each in (tensors, results))

    def run() -> None:
        scope = c.tn_scope_open(device)
        c.tn_run(scope, program, inputs, len(inputs), outputs, len(outputs))
        c.tn_release(scope)

    return run, lambda: [x.values for x in tn.download_all(tn.run(program, tensors))]


def in_pytorch(op: str, operands: list[np.ndarray], threads: int) -> Prepared:
    import torch

    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    run = partial(getattr(torch.linalg, op), *map(torch.tensor, operands))
    return run, lambda: [x.numpy() for x in listed(run())]


def in_jax(op: str, operands: list[np.ndarray], _threads: int) -> Prepared:
    import jax

    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    function = jax.scipy.linalg.lu if op == "lu" else getattr(jax.numpy.linalg, op)
    if op in ("cholesky", "eigh"):
        function = partial(function, symmetrize_input=False)
    if op == "lu" and operands[0].ndim > 2:
        function = jax.vmap(function)
    compiled = partial(jax.jit(function), *map(jax.device_put, operands))
    return (
        lambda: listed(compiled())[-1].block_until_ready(),
        lambda: [np.asarray(x) for x in listed(compiled())],
    )


def main() -> None:
    name, threads = sys.argv[1:]
    prepare = {"Tenon": in_tenon, "PyTorch": in_pytorch, "JAX": in_jax}[name]
    print(0, flush=True)
    for line in sys.stdin:
        command, *words = line.split()
        start = time.perf_counter()
        if command == "open":
            run, results = prepare(words[0], list(np.load(words[1]).values()), int(threads))
        elif command == "results":
            np.savez(words[0], *results())
        else:
            for _ in range(int(words[0])):
                run()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
