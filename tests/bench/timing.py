"""Times one row at one size: compares the contenders' outputs, then lets them take turns."""

import statistics
import sys
import time
from dataclasses import dataclass

import models
import numpy as np
import rows
from contenders import TENON, TRIES_BOTH_LAYOUTS

ROUNDS = 9
SAMPLE_SECONDS = 0.02
PAUSE_SECONDS = 0.005
# Four losses in a row depend on every gradient and on the optimizer's formula.
COMPARED_STEPS = 4


@dataclass
class Timing:
    median: float
    spread: float  # Half the distance between the quartiles, over the median.


def write_arrays(path, model, input_sets):
    """In the form that worker.cpp reads."""
    with open(path, "wb") as file:
        for group, arrays in enumerate([model.weights, *input_sets]):
            for array in arrays:
                header = [group, array.dtype.name, array.nbytes, *array.shape]
                file.write(" ".join(map(str, header)).encode() + b"\n" + array.tobytes())


def read_results(path):
    values, outputs = np.fromfile(path), []
    while values.size:
        output, values = np.split(values[1:], [int(values[0])])
        outputs.append(output)
    return outputs


def relative_error(outputs, expected):
    if [output.size for output in outputs] != [output.size for output in expected]:
        return np.inf
    return np.max([np.abs(a - b).max() / np.abs(b).max() for a, b in zip(outputs, expected)])


class Trial:
    """A row at one size, with its data in `folder`."""

    def __init__(self, row, sizes, folder):
        self.row, self.sizes, self.folder = row, sizes, folder
        model, input_sets = models.build(row.model, sizes)
        self.has_matrices = any(weight.ndim >= 2 for weight in model.weights)
        write_arrays(folder / "arrays", model, input_sets)

    def open(self, contender, other_layout=False):
        mode = "infer" if contender.name == rows.OUR_F32 else self.row.mode
        arrays = self.folder / "arrays"
        contender.ask("open", self.row.model, mode, int(other_layout), arrays, *self.sizes)

    def outputs(self, contender):
        runs = COMPARED_STEPS if self.row.mode.startswith("train") else 1
        contender.ask("results", runs, self.folder / "results")
        return read_results(self.folder / "results")

    def seconds_a_run(self, contender, runs):
        if self.row.fresh:
            contender.ask("inputs", runs)
        return contender.ask("run", runs) / runs

    def estimate(self, contender):
        contender.ask("run", 2)
        runs = 1
        while (seconds := self.seconds_a_run(contender, runs)) * runs < SAMPLE_SECONDS / 4:
            runs *= 4
        return seconds

    def open_in_best_layout(self, contender):
        def estimate_in(other_layout):
            self.open(contender, other_layout)
            return min(self.estimate(contender) for _ in range(5))

        has_choice = self.has_matrices and contender.name in TRIES_BOTH_LAYOUTS
        self.open(contender, has_choice and estimate_in(True) < estimate_in(False))

    def prepare(self, contenders):
        """Returns how many runs make a sample for each. Exits if a peer disagrees with Tenon."""
        runs = {}
        for contender in contenders:
            with contender.turn():
                self.open_in_best_layout(contender)
                outputs = self.outputs(contender) if len(contenders) > 1 else None
                runs[contender] = max(2, round(SAMPLE_SECONDS / self.estimate(contender)))
            if contender.name == TENON:
                ours = outputs
            elif not (error := relative_error(ours, outputs)) <= self.row.tolerance:
                sys.exit(
                    f"bench: {self.row.name} at {self.sizes} is {error:.1e} off {contender.name}"
                )
        return runs

    def measure(self, runs):
        samples = {contender.name: [] for contender in runs}
        for _ in range(ROUNDS):
            for contender, count in runs.items():
                time.sleep(PAUSE_SECONDS)
                with contender.turn():
                    # This wakes its workers and refills the processor's caches.
                    self.seconds_a_run(contender, count)
                    samples[contender.name].append(self.seconds_a_run(contender, count))
        return {name: summarise(times) for name, times in samples.items()}


def summarise(times):
    low, median, high = statistics.quantiles(times, n=4)
    return Timing(median, (high - low) / 2 / median)
