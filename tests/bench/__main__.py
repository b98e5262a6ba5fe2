"""Times Tenon beside its peers, by the method in docs/performance.md, and prints Markdown."""

import argparse
import os
import shlex
import signal
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from datetime import date
from functools import cache
from itertools import chain
from pathlib import Path

import costs
import gpu
import gpu_rows
import page
import report
import rows
from contenders import HELD_TO_AVX2, LIBRARY, OTHER_BUILD, TENON, Contender
from timing import Trial

SCALING_THREADS = (1, 2, 8)
EPILOG = """A relative path starts at the root of the checkout. The language models are a group of
their own: see ./dev bench language --help."""


def peer_list(text):
    known = {peer.lower(): peer for peer in rows.PEERS}
    if unknown := [name for name in text.split(",") if name.lower() not in known]:
        raise argparse.ArgumentTypeError(f"{unknown[0]} is not one of {','.join(rows.PEERS)}")
    return [known[name.lower()] for name in text.split(",")]


def library_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {Path(text).absolute()}")
    return Path(text).resolve()


def parse_arguments():
    cpus = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(
        prog="./dev bench", description=__doc__, epilog=EPILOG, allow_abbrev=False
    )
    add = parser.add_argument
    add("filters", nargs="*", metavar="FILTER", help="a row or a cost, or a part of their names")
    add(
        "--threads",
        type=int,
        default=cpus,
        choices=range(1, cpus + 1),
        metavar="N",
        help="confine every contender to N processors",
    )
    add("--save", type=Path, metavar="FOLDER", help="write the manual's tables and chart there")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--no-neighbours", action="store_true", help="leave out the odd sizes")
    add("--only-neighbours", action="store_true", help="run the odd sizes alone")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--peers", type=peer_list, default=rows.PEERS, metavar="A,B", help="time only these peers")
    add("--quick", dest="peers", action="store_const", const=(), help="time Tenon alone")
    add("--avx2", action="store_true", help="time Tenon and eager PyTorch, both held to AVX2")
    add("--scaling", action="store_true", help="time Tenon alone with 1, 2 and 8 threads")
    add(
        "--against",
        type=library_file,
        metavar="LIBRARY",
        help="time Tenon beside another build of libtenon.so, on the rows and on planning",
    )
    add("--profile", action="store_true", help="print the times of Tenon's kernels")
    parser.add_argument("--prepare", action="store_true", help="compile and compare; time nothing")
    arguments = parser.parse_intermixed_args()
    if arguments.scaling or arguments.profile or arguments.against:
        arguments.peers = ()
    if arguments.save and (arguments.prepare or arguments.only_neighbours or not arguments.peers):
        parser.error("--save needs a run that times the rows' own sizes beside peers")
    if arguments.against and arguments.prepare:
        parser.error("--against has nothing to prepare")
    names = [*(row.name for row in rows.ROWS), *gpu_rows.NAMES, *costs.COSTS]
    arguments.chosen = set()
    for wanted in arguments.filters or [""]:
        matches = [wanted] if wanted in names else [name for name in names if wanted in name]
        # "resnet18" means the rows, and not the costs that are measured on them.
        if wanted and any(name not in costs.COSTS for name in matches):
            matches = [name for name in matches if name not in costs.COSTS]
        if not matches:
            parser.error(f"no row matches {wanted}; there are: {', '.join(names)}")
        arguments.chosen.update(matches)
    if arguments.avx2:
        arguments.peers = (rows.EAGER,)
        arguments.chosen &= {row.name for row in rows.ROWS if rows.EAGER in row.peers}
    if arguments.save and arguments.chosen <= set(gpu_rows.NAMES):
        parser.error("--save needs a row or a cost that runs on the CPU")
    planning = (row.name for row in costs.PLANNING)
    if arguments.against and arguments.chosen.isdisjoint([*rows.NAMED, *planning]):
        parser.error("--against times only the rows on the CPU, and the costs of planning")
    return arguments


class Benchmark:
    def __init__(self, arguments, folder, running):
        self.arguments, self.folder = arguments, folder
        self.rows = [row for row in rows.ROWS if row.name in arguments.chosen]
        if arguments.avx2:
            os.environ.update(HELD_TO_AVX2)
            self.rows = [replace(row, target=1, operations=0) for row in self.rows]
        self.start = cache(
            lambda *words, **named: running.enter_context(Contender(*words, **named))
        )

    def trials(self):
        for row in self.rows:
            own = [] if self.arguments.only_neighbours else [row.sizes]
            for sizes in [*own, *(() if self.arguments.no_neighbours else row.neighbours())]:
                yield Trial(row, sizes, self.folder)

    def contenders(self, row):
        wanted = (*self.arguments.peers, rows.OUR_F32)
        names = [TENON, *(name for name in row.peers if name in wanted)]
        return [self.start(name, self.arguments.threads) for name in names]

    def prepare(self):
        for trial in self.trials():
            contenders = self.contenders(trial.row)
            trial.compare(contenders)
            names = ", ".join(contender.name for contender in contenders)
            print(trial.row.name, *trial.sizes, "is ready for", names, flush=True)
        for name in self.arguments.chosen & costs.WRAPPERS.keys():
            costs.through_wrapper(costs.WRAPPERS[name])

    def profile(self):
        tenon = self.start(TENON, self.arguments.threads)
        for trial in self.trials():
            print(trial.row.name, *trial.sizes, flush=True)
            trial.prepare([tenon])
            with tenon.turn():
                tenon.ask("profile")

    def time_scaling(self):
        names = {f"{count} thread{'s' * (count > 1)}": count for count in SCALING_THREADS}
        contenders = [self.start(name, count) for name, count in names.items()]
        table = report.ScalingTable(names)
        for row in self.rows:
            trial = Trial(row, row.sizes, self.folder)
            table.add(row, trial.measure(trial.prepare(contenders)))

    def time_builds(self) -> None:
        threads, library = self.arguments.threads, self.arguments.against
        builds = [self.start(TENON, threads), self.start(OTHER_BUILD, threads, library=library)]
        # The loader skips a file that it cannot preload, which would time this build twice.
        if builds[1].mapped_files() & {library, LIBRARY.resolve()} != {library}:
            sys.exit(f"bench: {library} could not be loaded in place of {LIBRARY}")
        planning = [row for row in costs.PLANNING if row.name in self.arguments.chosen]
        table = report.BuildsTable()
        for trial in chain(self.trials(), (Trial(row, row.sizes, self.folder) for row in planning)):
            table.add(trial.row, trial.sizes, trial.measure(trial.prepare(builds)))
        print(f"\n{table.summary()}")

    def time_rows(self, run: page.Run) -> None:
        peers = [peer for peer in rows.PEERS if peer in self.arguments.peers]
        table = report.RowTable([p for p in peers if any(p in row.peers for row in self.rows)])
        for trial in self.trials():
            timings = trial.measure(trial.prepare(self.contenders(trial.row)))
            notes = report.notes(trial.row, trial.sizes, timings, self.arguments.threads)
            table.add(trial.row, trial.sizes, timings, notes)
            run.add_row(trial.row, trial.sizes, timings, notes)

    def measure_costs(self, run: page.Run) -> None:
        names = [name for name in costs.COSTS if name in self.arguments.chosen]
        names = [name for name in names if self.arguments.peers or name not in costs.NEED_PEERS]
        table = report.CostTable() if names else None
        for name in names:
            run.costs[name] = costs.COSTS[name](self.folder, self.arguments.threads)
            table.add(*run.costs[name])

    def heading(self, host: str) -> str:
        command = shlex.join(["./dev", "bench", *sys.argv[1:]])
        lines = [f"Measured by `{command}` on {date.today()},", f"on {host}."]
        if self.arguments.peers:
            lines.append(f"Peers: {report.peer_versions()}.")
        if self.arguments.avx2:
            lines.append("Tenon and PyTorch are held to AVX2.")
        if self.arguments.against:
            lines.append("The ratio is the other build's time over this one's.")
        return "\n".join([*lines, report.UNITS])

    def run(self):
        if self.arguments.prepare:
            return self.prepare()
        if self.arguments.profile:
            return self.profile()
        if self.arguments.save:
            for each in (page.MAIN, page.FOURIER):
                each.text_around_figures(self.arguments.save)  # Not to fail after the run.
        host = report.host(self.arguments.threads)
        run = page.Run(host, self.heading(host))
        print(run.heading)
        if self.arguments.scaling:
            return self.time_scaling()
        if self.arguments.against:
            return self.time_builds()
        if self.rows:
            self.time_rows(run)
        self.measure_costs(run)
        if self.arguments.save:
            page.save(run, self.arguments.save)


def main():
    arguments = parse_arguments()
    # Unwinding ends the contenders, which are stopped and would not notice that we had gone.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("bench: terminated"))
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.threads])
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        Benchmark(arguments, Path(folder), running).run()
    on_gpu = [name for name in gpu_rows.NAMES if name in arguments.chosen]
    if on_gpu and not (arguments.scaling or arguments.profile or arguments.against):
        given = {
            "--quick": not arguments.peers,
            "--no-neighbours": arguments.no_neighbours,
            "--prepare": arguments.prepare,
        }
        sys.exit(gpu.run_in_best_python(on_gpu, [option for option in given if given[option]]))


if __name__ == "__main__":
    main()
