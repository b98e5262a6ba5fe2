"""Times Tenon on "cuda" beside PyTorch and cuDNN, by the method in docs/cuda.md."""

import argparse
import math
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import gpu_rows
import report
import timing
from contenders import PROGRAMS, TENON, Contender
from gpu_rows import OUR_CPU, PINNED
from gpu_trial import GpuTrial, Pace, Workers, build_model, measure

REHEARSAL = "A REHEARSAL at tiny sizes. THESE ARE NOT TIMINGS, and say nothing of any GPU."
SEES_A_GPU = "import numpy, torch; assert torch.cuda.is_available()"


def why_no_gpu():
    probe = [PROGRAMS / "bench-tenon", "1", "cuda"]
    return subprocess.run(probe, stdin=subprocess.DEVNULL, capture_output=True, text=True).stderr


def run_in_best_python(names, options):
    """For ./dev bench, whose own PyTorch may be built for the CPU alone."""
    if reason := why_no_gpu():
        print(f'\nSKIPPED the rows on "cuda": {reason.strip()}')
        return 0
    pythons = (sys.executable, "python3")
    able = (
        p
        for p in pythons
        if subprocess.run([p, "-c", SEES_A_GPU], capture_output=True).returncode == 0
    )
    python = None if "--quick" in options else next(able, None)
    if python is None and "--quick" not in options:
        print("\nSKIPPED the GPU's peers: python3 has no PyTorch that sees a GPU", flush=True)
        options = [*options, "--quick"]
    return subprocess.call([python or sys.executable, __file__, *names, *options])


def ratio_over(timings, columns):
    seconds = [timings[column].median for column in columns if column in timings]
    return min(seconds) / timings[TENON].median if seconds and TENON in timings else None


class GpuTable:
    def __init__(self, rows):
        wanted = [c for c in gpu_rows.COLUMNS if any(c in row.peers for row in rows)]
        self.columns = [TENON, *wanted]
        self.ratios, self.over_cpu = {}, {}
        times = dict.fromkeys(self.columns, 11)
        widths = {"Row": 33, "Sizes": 25, **times, "Ratio": 6, "Target": 16, "Notes": 5}
        self.table = report.Table(widths)

    def judge(self, row, sizes, timings):
        if (ratio := ratio_over(timings, row.against)) is None:
            return "", ""
        wanted = row.target
        if sizes == row.sizes:
            self.ratios[row] = ratio
        else:
            wanted = report.NEIGHBOUR_SHARE * self.ratios.get(row, row.target)
        return f"{ratio:.2f}x", report.verdict(f"{wanted:.3g}x", ratio >= wanted)

    def notes(self, row, sizes, timings):
        if speedup := ratio_over(timings, [OUR_CPU]):
            self.over_cpu.setdefault(row.name, speedup)
            yield f"{speedup:.2f}x our CPU"
            if row.over_cpu and sizes == row.sizes:
                yield report.verdict(f"target {row.over_cpu}x", speedup >= row.over_cpu)
        if (ratio := ratio_over(timings, row.against)) and PINNED in timings:
            yield f"our kernel {ratio / ratio_over(timings, [PINNED]):.2f}x"

    def add(self, row, sizes, timings, failures):
        self.table.add(
            row.name,
            " ".join(map(str, sizes)),
            *(report.show(timings.get(column)) for column in self.columns),
            *self.judge(row, sizes, timings),
            "; ".join([*self.notes(row, sizes, timings), *(f"**{each}**" for each in failures)]),
        )

    def print_break_even(self):
        timed = [row for row in gpu_rows.DENSE if row.name in self.over_cpu]
        if timed:
            won = (f"batch {row.sizes[0]}" for row in timed if self.over_cpu[row.name] >= 1)
            print(f"\nThe dense layer first beats our CPU at {next(won, 'none of these batches')}.")


class Benchmark:
    def __init__(self, arguments, folder, running):
        self.arguments, self.folder = arguments, folder
        self.pace = Pace(2, 0) if arguments.rehearse else Pace()
        self.workers = Workers(running, arguments.modules or folder / "modules")
        self.deadline = time.monotonic() + arguments.seconds
        self.failed = False
        self.rows = [row for row in gpu_rows.ROWS if row.name in arguments.names]
        if arguments.rehearse:
            # Many rows are the same at their tiny sizes.
            kinds = {replace(row, name="", sizes=()): row for row in reversed(self.rows)}
            self.rows = [replace(r, sizes=r.tiny) for r in self.rows if r in kinds.values()]
        self.peers = None
        if self.rows and not arguments.quick:
            from gpu_peers import Peers

            self.peers = Peers(arguments.rehearse)

    def trials(self):
        """Every row before any neighbour, in case time runs out."""
        work = [(row, row.sizes) for row in self.rows]
        if not (self.arguments.no_neighbours or self.arguments.rehearse):
            work += [(row, sizes) for row in self.rows for sizes in row.neighbours()]
        for done, (row, sizes) in enumerate(work):
            if time.monotonic() > self.deadline:
                print(
                    f"\nSKIPPED the last {len(work) - done} of {len(work)} lines for lack of time."
                )
                return
            trial = GpuTrial(row, sizes, self.folder, self.workers)
            yield trial
            self.failed |= bool(trial.failures)

    def prepare(self):
        for trial in self.trials():
            columns = dict.fromkeys(entrant.column for entrant in trial.prepare(self.peers))
            print(trial.row.name, *trial.sizes, "is ready for", ", ".join(columns), flush=True)

    def time_rows(self):
        table = GpuTable(self.rows)
        for trial in self.trials():
            timings = measure(trial.prepare(self.peers), self.pace)
            table.add(trial.row, trial.sizes, timings, trial.failures)
        table.print_break_even()

    def opener(self, name):
        """What opens a row in a worker, in some mode."""
        row = next(row for row in gpu_rows.ROWS if row.name == name)
        sizes = row.tiny if self.arguments.rehearse else row.sizes
        arrays = self.folder / "arrays"
        timing.write_arrays(arrays, *build_model(row, sizes))
        return lambda worker, mode: worker.ask("open", row.model, mode, 0, arrays, *sizes)

    def time_cold_and_warm(self):
        table = report.Table({"Cost": 78, "Microseconds": 12})
        open_row, worker = self.opener("cuda_dense_b32"), self.workers.get(TENON, "cuda")
        count = 1 if self.arguments.rehearse else 200
        for mode, what in ("infer", "as a program"), ("create", "creating and reading its tensors"):
            with worker.turn():
                open_row(worker, mode)
                times = [worker.ask("run", count) / count for _ in range(self.pace.rounds + 1)]
            table.add(f"cuda_dense_b32 {what}", report.show(timing.summarise(times[1:])))
        for name in "cuda_dense_b32", "cuda_gelu_4m":
            open_row = self.opener(name)

            def first_call(modules, open_row=open_row):
                with Contender(TENON, 1, "cuda", modules) as fresh, fresh.turn():
                    return open_row(fresh, "infer") + fresh.ask("run", 1)

            first_call(self.folder / name)
            for modules, what in (None, "no"), (self.folder / name, "a full"):
                times = [first_call(modules) for _ in range(1 if self.arguments.rehearse else 3)]
                shown = report.show(timing.Timing(statistics.median(times)))
                table.add(f"{name}, first call in a process, with {what} disk cache", shown)

    def run(self):
        if self.arguments.prepare:
            return self.prepare()
        if self.arguments.rehearse:
            print(REHEARSAL)
        print('\nOn "cuda". Microseconds a run: the median, and its spread.')
        if self.peers:
            print(f"Peers: {self.peers.description}. The ratio is a peer's time over Tenon's.")
        if gpu_rows.COLD_WARM in self.arguments.names:
            self.time_cold_and_warm()
        if self.rows:
            self.time_rows()
        if gpu_rows.CONV_TILES in self.arguments.names:
            sys.stdout.flush()
            options = ["--rehearse"] if self.arguments.rehearse else []
            self.failed |= subprocess.call([PROGRAMS / "bench-conv-tiles", *options]) != 0
        return None


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("names", nargs="+", choices=gpu_rows.NAMES, metavar="ROW")
    add("--no-neighbours", action="store_true", help="leave out the odd sizes")
    add("--quick", action="store_true", help="time Tenon alone")
    add("--prepare", action="store_true", help="compile and compare; time nothing")
    add("--rehearse", action="store_true", help="tiny sizes, with the peers on the CPU")
    add("--seconds", type=float, default=math.inf, help="start no row after so long")
    add("--modules", type=Path, metavar="FOLDER", help="keep Tenon's compiled kernels there")
    arguments = parser.parse_args()
    # Unwinding ends the workers, which are stopped and would not notice that we had gone.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("bench: terminated"))
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        benchmark = Benchmark(arguments, Path(folder), running)
        benchmark.run()
    sys.exit(benchmark.failed)


if __name__ == "__main__":
    main()
