"""Times one row at one size: compares the contenders' outputs, then lets them take turns."""

import statistics
import sys
import time
from dataclasses import dataclass

import models
import numpy as np
import rows
from contenders import TRIES_BOTH_LAYOUTS
from definition import INPUT_SETS

ROUNDS = 9
# Runs as long as this need no warming up. From a quarter of it they vary little, and take fewer
# rounds.
LONG_SECONDS, LONG_ROUNDS = 0.1, 5
SAMPLE_SECONDS = 0.02
PAUSE_SECONDS = 0.005
# Four losses in a row depend on every gradient and on the optimizer's formula.
COMPARED_STEPS = 4


@dataclass
class Timing:
    median: float
    spread: float | None = None  # Half the distance between the quartiles, over the median.


def write_arrays(path, model, input_sets):
    """In the form that worker.cpp reads."""
    with open(path, "wb") as file:
        state = [part for pair in model.state for part in pair]
        for group, arrays in enumerate([model.weights, state, *input_sets]):
            for array in arrays:
                header = [group, array.dtype.name, array.nbytes, *array.shape]
                file.write(" ".join(map(str, header)).encode() + b"\n")
                file.write(np.ascontiguousarray(array))


def read_results(path):
    values, outputs = np.fromfile(path), []
    while values.size:
        output, values = np.split(values[1:], [int(values[0])])
        outputs.append(output)
    return outputs


def relative_error(outputs, expected):
    if [output.size for output in outputs] != [output.size for output in expected]:
        return np.inf
    differing = [(a, b) for a, b in zip(outputs, expected) if not np.array_equal(a, b)]
    errors = [np.abs(a - b).max() / np.abs(b).max() for a, b in differing]
    return np.max(errors, initial=0)


class Trial:
    """A row at one size, with its data in `folder`."""

    def __init__(self, row, sizes, folder):
        self.row, self.sizes, self.folder = row, sizes, folder
        model, input_sets = models.build(row.model, sizes)
        self.has_matrices = any(weight.ndim >= 2 for weight in model.weights)
        self.requests = model.requests
        self.ours = None  # Tenon's outputs.
        write_arrays(folder / "arrays", model, input_sets)

    def open(self, contender, other_layout=False):
        mode = "infer" if contender.name == rows.OUR_F32 else self.row.mode
        arrays = self.folder / "arrays"
        contender.ask("open", self.row.model, mode, int(other_layout), arrays, *self.sizes)

    def outputs(self, contender):
        runs = COMPARED_STEPS if self.row.mode.startswith("train") else INPUT_SETS
        contender.ask("results", runs, self.folder / "results")
        return read_results(self.folder / "results")

    def seconds_a_run(self, contender, runs):
        if self.row.fresh:
            contender.ask("inputs", runs)
        return contender.ask("run", runs) / runs

    def estimate(self, contender):
        """The least of five short timings, or of as many as a long run leaves time for."""
        runs = 1
        while (seconds := self.seconds_a_run(contender, runs)) * runs < SAMPLE_SECONDS / 4:
            runs *= 4
        more = min(4, int(LONG_SECONDS / seconds))
        return min([seconds, *(self.seconds_a_run(contender, runs) for _ in range(more))])

    def layouts(self, contender):
        has_choice = self.has_matrices and contender.name in TRIES_BOTH_LAYOUTS
        return [False, True] if has_choice else [False]

    def open_and_compare(self, contender, other_layout):
        """Exits if a peer disagrees with Tenon, which comes first."""
        self.open(contender, other_layout)
        outputs = self.outputs(contender)
        if self.ours is None:
            self.ours = outputs
        elif not (error := relative_error(self.ours, outputs)) <= self.row.tolerance:
            sys.exit(f"bench: {self.row.name} at {self.sizes} is {error:.1e} off {contender.name}")

    def compare(self, contenders):
        """This also leaves what the peers compile in their caches."""
        for contender in contenders:
            with contender.turn():
                for other_layout in self.layouts(contender):
                    self.open_and_compare(contender, other_layout)

    def open_in_best_layout(self, contender):
        """Returns about how long a run takes. A stream is judged by its untimed first inputs."""
        seconds = {}
        for other_layout in self.layouts(contender):
            self.open_and_compare(contender, other_layout)
            if self.requests:
                contender.ask("inputs", INPUT_SETS)
            seconds[other_layout] = self.estimate(contender)
        if (best := min(seconds, key=seconds.get)) != other_layout:
            self.open(contender, best)
            contender.ask("run", 1)
        return seconds[best]

    def prepare(self, contenders):
        """Returns about how long a run takes each of them."""
        estimates = {}
        for contender in contenders:
            with contender.turn():
                estimates[contender] = self.open_in_best_layout(contender)
                if self.requests:
                    contender.ask("inputs", INPUT_SETS + self.requests)
                    contender.ask("run", INPUT_SETS)
        return estimates

    def sample(self, contender, estimate):
        runs = max(1, round(SAMPLE_SECONDS / estimate))
        if estimate < LONG_SECONDS:
            self.seconds_a_run(contender, runs)  # This wakes its workers and refills the caches.
        return self.seconds_a_run(contender, runs)

    def measure(self, estimates):
        if self.requests:
            return self.measure_stream(estimates)
        rounds = ROUNDS if min(estimates.values()) < LONG_SECONDS / 4 else LONG_ROUNDS
        samples = in_turns(estimates, rounds, lambda c, _: self.sample(c, estimates[c]))
        return {name: summarise(times) for name, times in samples.items()}

    def measure_stream(self, contenders):
        """The mean time of a request. Each is served once, so a new shape's cost is included."""
        shares = [len(share) for share in np.array_split(range(self.requests), ROUNDS)]
        samples = in_turns(contenders, ROUNDS, lambda c, turn: c.ask("run", shares[turn]))
        return {name: Timing(sum(times) / self.requests) for name, times in samples.items()}


def in_turns(contenders, rounds, sample):
    samples = {contender.name: [] for contender in contenders}
    for turn in range(rounds):
        for contender in contenders:
            time.sleep(PAUSE_SECONDS)
            with contender.turn():
                samples[contender.name].append(sample(contender, turn))
    return samples


def summarise(times):
    low, median, high = statistics.quantiles(times, n=4, method="inclusive")
    return Timing(median, (high - low) / 2 / median)
