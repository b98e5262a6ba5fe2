"""llama.cpp as a contender, obeying the commands that language_trial.py describes.

language_peer.py flash|plain THREADS
"""

import sys
import time
from contextlib import ExitStack, closing

import llama
import numpy as np


class Peer:
    """Each public method is a command."""

    def __init__(self, attention: str, threads: str) -> None:
        self._settings = {"flash": attention == "flash", "threads": int(threads)}
        self._loaded, self._opened = ExitStack(), ExitStack()

    def text(self, path: str) -> None:
        self._text = np.loadtxt(path, int)

    def load(self, path: str) -> None:
        self._opened.close()
        self._loaded.close()
        self._model = self._loaded.enter_context(closing(llama.Model(path)))

    def open(self, sequences: str, past: str, count: str, logits: str) -> None:
        self._opened.close()
        tokens = self._text[int(past) :][: int(sequences) * int(count)].reshape(-1, int(count))
        settings = self._settings | {"after_each": logits == "each"}
        context = llama.Context(self._model, tokens, int(past), **settings)
        self._context = self._opened.enter_context(closing(context))

    def run(self, runs: str) -> None:
        for _ in range(int(runs)):
            self._context.run()

    def logits(self, path: str) -> None:
        self._context.logits().tofile(path)

    def save(self, path: str) -> None:
        self._context.save(path)

    def restore(self, path: str) -> None:
        self._context.restore(path)


def main() -> None:
    peer = Peer(*sys.argv[1:])
    print(0, flush=True)
    for line in sys.stdin:
        command, *words = line.split()
        start = time.perf_counter()
        getattr(peer, command)(*words)
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
