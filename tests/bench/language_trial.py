"""Measures the language models' rows.

A contender prints a line once it has started. It then answers each of these lines with the seconds
that the command took:

    text FILE                             reads the numbers of a text's tokens
    load FILE                             loads a GGUF file
    open SEQUENCES PAST COUNT last|each   makes caches, and says after which tokens logits are due
    run RUNS                              so often, reads the COUNT tokens that follow PAST
    logits FILE                           saves the last run's, in f32
    save FILE, restore FILE               the caches, which may be restored into longer ones
    profile RUNS                          Tenon alone: runs, and prints its kernels' times
"""

import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import numpy as np
from contenders import HERE, PROGRAMS, TENON, Contender
from language_files import Files, kept
from language_page import Figure
from language_rows import PROMPT, SPEEDS, Row, Work
from timing import Timing, in_turns, summarise

FLASH, PLAIN = PEERS = "flash", "plain"
COMMANDS = {
    TENON: [PROGRAMS / "bench-language"],
    **{name: [sys.executable, HERE / "language_peer.py", name] for name in PEERS},
}
PROMPT_ROUNDS, DECODING_ROUNDS, SAMPLE_SECONDS = 3, 7, 0.04
FIRST_TOKEN_ROUNDS = 3
SHORT_PROMPT = 32
# Both round activations to 8 bits, each in its own way. A wrong model is off by about 1.
TOLERANCE = 0.1
BANDWIDTH_SHARE, MOST_MEMORY, MOST_DIVERGENCE = 0.9, 1.15, 1.05


def log_softmax(logits: np.ndarray) -> np.ndarray:
    logits = logits.reshape(PROMPT, -1)
    shifted = logits - logits.max(1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(1, keepdims=True, dtype=np.float64))


def show_rate(tokens: int, timing: Timing) -> str:
    rate = tokens / timing.median
    return f"{rate:.{1 if rate < 100 else 0}f} ±{timing.spread:.0%}"


def seconds_to_read(path: Path) -> float:
    """As `cat` reads it."""
    start, buffer = time.perf_counter(), bytearray(1 << 20)
    with open(path, "rb", buffering=0) as file:
        while file.readinto(buffer):
            pass
    return time.perf_counter() - start


class Trial:
    """One model's rows. With no peers, Tenon runs alone."""

    def __init__(self, model: str, peers: tuple, threads: int, folder: Path, running: ExitStack):
        self.files, self.threads, self.scratch = Files(model), threads, folder / "logits"
        self.names = (TENON, *peers)
        self.lasting = cache(lambda name: running.enter_context(self.start(name)))
        self.exact = cache(lambda: log_softmax(self.files.exact_logits()))
        self.loaded: dict[Contender, Path] = {}
        self.prompt_names = self.names

    def start(self, name: str) -> Contender:
        text = self.files.text()
        contender = Contender(name, self.threads, command=COMMANDS[name])
        with contender.turn():
            contender.ask("text", text)
        return contender

    def load(self, contender: Contender, format: str) -> None:
        if self.loaded.get(contender) != (path := self.files.gguf(format)):
            contender.ask("load", path)
            self.loaded[contender] = path

    def history(self, contender: Contender, work: Work) -> Path:
        """The cache that the F16 file leaves serves every format, which saves minutes."""

        def make(path: Path) -> None:
            self.load(contender, "F16")
            contender.ask("open", work.sequences, 0, work.past, "last")
            contender.ask("run", 1)
            contender.ask("save", path)

        return kept(f"{self.files.model}-{contender.name}-{work.sequences}x{work.past}.cache", make)

    def open(self, contender: Contender, format: str, work: Work) -> None:
        history = work.past and self.history(contender, work)
        self.load(contender, format)
        contender.ask("open", work.sequences, work.past, work.count, "last")
        if history:
            contender.ask("restore", history)

    def logits(self, contender: Contender) -> np.ndarray:
        contender.ask("logits", self.scratch)
        return np.fromfile(self.scratch, np.float32)

    def profile(self, row: Row) -> None:
        tenon = self.lasting(TENON)
        with tenon.turn():
            self.open(tenon, row.format, SPEEDS[row.measure])
            tenon.ask("run", 2)
            tenon.ask("profile", 1 if row.measure == "prompt" else 20)

    def prepare(self, row: Row, names: tuple) -> dict[Contender, float]:
        """Exits if a peer disagrees with Tenon. Returns about how long a run takes each."""
        estimates, logits = {}, {}
        for contender in map(self.lasting, names):
            with contender.turn():
                self.open(contender, row.format, SPEEDS[row.measure])
                # Tenon may pack weights in its second run, and llama.cpp does so as it loads.
                runs = 3 if row.measure != "prompt" else 2 if contender.name == TENON else 1
                estimates[contender] = min(contender.ask("run", 1) for _ in range(runs))
                logits[contender.name] = self.logits(contender)
        ours = logits.pop(TENON)
        for theirs in logits.values():
            if not (error := np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)) <= TOLERANCE:
                sys.exit(f"bench: the logits of {row.name} are {error:.1e} off llama.cpp's")
        return estimates

    def speed(self, row: Row, has_vnni: bool) -> Figure:
        work = SPEEDS[row.measure]
        estimates = self.prepare(row, self.prompt_names if work.count > 1 else self.names)

        def sample(contender: Contender, _turn: int) -> float:
            if work.count == 1:
                contender.ask("run", 1)  # This wakes its workers and refills the caches.
            runs = max(1, round(SAMPLE_SECONDS / estimates[contender]))
            return contender.ask("run", runs) / runs

        contenders, rounds = list(estimates), DECODING_ROUNDS
        if work.count > 1:
            # Prompts are slow, and attention costs the same in any format: the first one chooses.
            contenders[1:] = sorted(contenders[1:], key=estimates.get)[:1]
            self.prompt_names = tuple(contender.name for contender in contenders)
            rounds = PROMPT_ROUNDS
        timings = {n: summarise(t) for n, t in in_turns(contenders, rounds, sample).items()}
        ours = timings.pop(TENON)
        theirs = min(timings.values(), key=lambda timing: timing.median, default=None)
        tokens = work.sequences * work.count
        shown = [timing and show_rate(tokens, timing) for timing in (ours, theirs)]
        results, met = [], not theirs
        if theirs:
            results.append(f"{theirs.median / ours.median:.2f}x")
            met = theirs.median / ours.median >= row.target(has_vnni)
        if tokens == 1:
            share = self.least_seconds(row, work) / ours.median
            results.append(f"{share:.0%}")
            met |= share >= BANDWIDTH_SHARE
        return Figure(*shown, ", ".join(results), met)

    def least_seconds(self, row: Row, work: Work) -> float:
        """What it takes only to read as many bytes as the weights and the cache have."""
        size = self.files.weight_bytes(row.format) + work.past * self.files.cache_bytes_a_token
        command = [PROGRAMS / "bench-bandwidth", str(self.threads), str(size)]
        return size / float(subprocess.check_output(command))

    def memory(self, row: Row) -> Figure:
        path = self.files.gguf(row.format)

        def peaks(name: str, *prompts: int) -> list[float]:
            with self.start(name) as contender, contender.turn():
                started, found = contender.memory("VmRSS"), []
                contender.ask("load", path)
                for count in (1, *prompts):
                    contender.ask("open", 1, 0, count, "last")
                    contender.ask("run", 1 if count == PROMPT else 2)  # A second may pack weights.
                    # llama.cpp's cache has at least 256 places.
                    places = count if name == TENON else max(count, 256)
                    cached = places * self.files.cache_bytes_a_token
                    found.append(contender.memory("VmHWM") - started - cached)
            return [peak / path.stat().st_size for peak in found[1:]]

        ours, with_prompt = peaks(TENON, SHORT_PROMPT, PROMPT)
        theirs = FLASH in self.names and f"{peaks(FLASH, SHORT_PROMPT)[0]:.2f}x"
        return Figure(
            f"{ours:.2f}x", theirs, f"{with_prompt:.2f}x with a prompt", ours <= MOST_MEMORY
        )

    def first(self, row: Row) -> Figure:
        path = self.files.gguf(row.format)
        reading = min(seconds_to_read(path) for _ in range(3))

        def seconds(name: str) -> float:
            with self.start(name) as contender, contender.turn():
                commands = [("load", path), ("open", 1, 0, 1, "last"), ("run", 1)]
                return sum(contender.ask(*command) for command in commands)

        def median(name: str) -> float:
            return statistics.median(seconds(name) for _ in range(FIRST_TOKEN_ROUNDS))

        ours, most = median(TENON), 2 * reading + 0.05
        theirs = FLASH in self.names and f"{median(FLASH) * 1e3:.0f} ms"
        return Figure(f"{ours * 1e3:.0f} ms", theirs, f"target {most * 1e3:.0f} ms", ours <= most)

    def kl(self, row: Row) -> Figure:
        def divergence(name: str) -> float:
            contender = self.lasting(name)
            with contender.turn():
                self.load(contender, row.format)
                contender.ask("open", 1, 0, PROMPT, "each")
                contender.ask("run", 1)
                found = log_softmax(self.logits(contender))
            return np.vdot(np.exp(self.exact()), self.exact() - found) / PROMPT

        ours = divergence(TENON)
        if PLAIN not in self.names:
            return Figure(f"{ours:.3g}", None, "", True)
        theirs = divergence(PLAIN)
        met = ours <= MOST_DIVERGENCE * theirs
        return Figure(f"{ours:.3g}", f"{theirs:.3g}", f"{ours / theirs:.2f}x", met)
