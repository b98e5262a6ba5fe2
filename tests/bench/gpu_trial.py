"""Times one GPU row at one size.

An *entrant* is one way of filling a column: a layout, or a pinned kernel. Each column's fastest is
timed in turn with the others'. Tenon's entrants are processes, and gpu_peers.py has the rest.
"""

import os
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import models
import numpy as np
import timing
from contenders import TENON, Contender
from gpu_rows import COPY, OUR_CPU, PINNED

# Past this no cache holds a set of inputs, so a second would only take time to make.
LARGE_BYTES = 100_000_000
# Of a larger output about so many values are compared, evenly spread.
MOST_COMPARED = 1 << 22


@dataclass(frozen=True)
class Pace:
    rounds: int = timing.ROUNDS
    sample_seconds: float = timing.SAMPLE_SECONDS


class Workers:
    """Tenon's processes, which last from row to row because a GPU's context is slow to make."""

    def __init__(self, running, modules):
        self.running, self.modules, self.started = running, modules, {}

    def get(self, name, device):
        worker = self.started.get(name)
        if worker is None or worker.process.poll() is not None:
            threads = len(os.sched_getaffinity(0))
            worker = self.running.enter_context(Contender(name, threads, device, self.modules))
            self.started[name] = worker
        return worker


class Ours:
    def __init__(self, trial, column, other_layout, pin=None):
        self.trial, self.column, self.other_layout, self.pin = trial, column, other_layout, pin
        self.name = column
        self.variant = f"{column}-{pin}-{int(other_layout)}".replace(" ", "-")

    def outputs(self):
        trial, row = self.trial, self.trial.row
        self.worker = trial.workers.get(self.variant, "cpu" if self.column == OUR_CPU else "cuda")
        options = filter(None, [row.mode, row.tf32 and "tf32", row.queued and "queued", self.pin])
        results = trial.folder / self.variant
        with self.turn():
            request = row.model, "+".join(options), int(self.other_layout), trial.arrays
            self.worker.ask("open", *request, *trial.sizes)
            self.worker.ask("results", timing.COMPARED_STEPS if row.mode == "train" else 1, results)
        outputs = timing.read_results(results)
        results.unlink()
        return outputs

    def turn(self):
        return self.worker.turn()

    def seconds(self, count):
        return self.worker.ask("run", count)


def build_model(row, sizes):
    model, input_sets = models.build(row.model, sizes)
    if sum(array.nbytes for array in input_sets[0]) > LARGE_BYTES:
        input_sets = input_sets[:1]
    if row.half:
        model = replace(model, weights=[weight.astype(np.float16) for weight in model.weights])
        input_sets = [[array.astype(np.float16) for array in arrays] for arrays in input_sets]
    return model, input_sets


def thinned(outputs):
    return [output[:: output.size // MOST_COMPARED | 1].astype(np.float64) for output in outputs]


class GpuTrial:
    """An entrant that fails or disagrees is named in `failures`, and the others go on."""

    def __init__(self, row, sizes, folder, workers):
        self.row, self.sizes, self.folder, self.workers = row, sizes, folder, workers
        self.arrays = folder / "arrays"
        self.failures = []
        self.expected = None
        self.output_size = 0

    def our_entrants(self):
        layouts = (False, True) if PINNED in self.row.peers else (False,)
        entrants = [Ours(self, TENON, layout) for layout in layouts]
        if PINNED in self.row.peers:
            pins = ["tensor_core"] if self.row.tf32 else ["fp32", "fp32_small"]
            entrants += [Ours(self, PINNED, layout, pin) for pin in pins for layout in layouts]
        if OUR_CPU in self.row.peers:
            entrants.append(Ours(self, OUR_CPU, False))
        return entrants

    def runs(self, entrant):
        """Whether it does. It should also give what the first entrant gave."""
        try:
            outputs = entrant.outputs()
        except (Exception, SystemExit):
            traceback.print_exc(limit=-3)
            self.failures.append(f"{entrant.column} failed")
            return False
        if self.expected is None:
            self.expected, self.output_size = thinned(outputs), outputs[0].size
        error = timing.relative_error(thinned(outputs), self.expected)
        if entrant.column != COPY and not error <= self.row.tolerance:
            self.failures.append(f"{entrant.column} is {error:.1e} off Tenon")
        return True

    def prepare(self, peers):
        """Returns the entrants that run."""
        model, input_sets = build_model(self.row, self.sizes)
        timing.write_arrays(self.arrays, model, input_sets)
        first, *others = self.our_entrants()
        if not self.runs(first):
            return []
        # Ours tune nothing, so they may share the GPU while they start. The peers may not.
        with ThreadPoolExecutor() as pool:
            entrants = [first, *(e for e, ok in zip(others, pool.map(self.runs, others)) if ok)]
        if peers:
            folded = replace(model, weights=model.fold(model.weights))
            theirs = peers.entrants(self.row, folded, input_sets, 4 * self.output_size)
            entrants += filter(self.runs, theirs)
        for failure in self.failures:
            print("bench:", self.row.name, *self.sizes, failure, file=sys.stderr)
        return entrants


def estimate(entrant, pace):
    """About how long a run takes."""
    count = 1
    with entrant.turn():
        if pace.sample_seconds:
            entrant.seconds(4)  # Packing and recording come in the first few runs.
        while (seconds := entrant.seconds(count)) < pace.sample_seconds / 2:
            count *= 4
    return seconds / count


def measure(entrants, pace):
    """A timing for each column."""
    estimates = {entrant: estimate(entrant, pace) for entrant in entrants}
    slowest_first = sorted(entrants, key=estimates.get, reverse=True)
    fastest = {entrant.column: entrant for entrant in slowest_first}

    def sample(entrant, _round):
        count = max(1, round(pace.sample_seconds / estimates[entrant]))
        entrant.seconds(count // 8)  # This wakes it, and gives it the GPU's caches.
        return entrant.seconds(count) / count

    samples = timing.in_turns(fastest.values(), pace.rounds, sample)
    return {column: timing.summarise(times) for column, times in samples.items()}
