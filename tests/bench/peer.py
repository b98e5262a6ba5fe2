"""A Python peer as a contender, speaking the protocol that contenders.py describes.

    peer.py MODULE FUNCTION THREADS

The function takes (model, first inputs, mode, other layout, threads) and returns a `Work`.
"""

import ctypes
import importlib
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import cycle, islice

import clients
import models
import numpy as np


@dataclass
class Work:
    upload: Callable  # From a list of arrays to whatever `run` takes. It must copy them.
    run: Callable  # Returns once the outputs are computed.
    download: Callable  # From what `run` returned to a list of arrays.
    # From a mode to what `clients.serve` starts requests with, if the peer serves clients.
    configure: Callable | None = None


def open_model(open_work, words, threads):
    name, mode, other_layout, _path, *sizes = words
    model, host_sets = models.build(name, [int(size) for size in sizes])
    model = replace(model, weights=model.fold(model.weights))
    return open_work(model, host_sets[0], mode, other_layout == "1", threads), host_sets


def serve(open_work, threads, reply):
    for line in sys.stdin:
        command, *words = line.split()
        start = time.perf_counter()
        if command == "open":
            work = sets = None
            work, host_sets = open_model(open_work, words, threads)
            sets = cycle([work.upload(inputs) for inputs in host_sets])
            # Or the host's copy of the weights would count towards the contender's memory.
            ctypes.CDLL(None).malloc_trim(0)
        elif command == "inputs":
            sets = cycle([work.upload(x) for x in islice(cycle(host_sets), int(words[0]))])
        elif command == "results":
            with open(words[1], "wb") as file:
                for inputs in islice(sets, int(words[0])):
                    for output in work.download(work.run(inputs)):
                        reals = np.ravel(output).view(output.real.dtype)
                        np.append(np.float64(reals.size), reals).tofile(file)
        elif command == "configure":
            start_request = work.configure(words[0])
        elif command == "serve":
            clients.serve(start_request, host_sets, int(words[0]), words[1])
        elif command == "run":
            run = work.run
            for inputs in islice(sets, int(words[0])):
                run(inputs)
        print(time.perf_counter() - start, file=reply, flush=True)


def main():
    # Whatever a peer prints must not be taken for a reply.
    reply = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    module, function, threads = sys.argv[1:]
    open_work = getattr(importlib.import_module(module), function)
    print(0, file=reply, flush=True)
    serve(open_work, int(threads), reply)


if __name__ == "__main__":
    main()
