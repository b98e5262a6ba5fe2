"""Times language models beside llama.cpp, by the method in docs/performance-language.md."""

import argparse
import os
import shlex
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import date
from importlib import metadata
from itertools import groupby
from pathlib import Path

import language_page
import page
import report
from language_rows import COSTS, FORMATS, MODELS, ROWS, SPEEDS, Row
from language_trial import PEERS, Trial

NAMES = f"""A row's name is MODEL_FORMAT_MEASURE. The models are {", ".join(MODELS)}; the formats
{", ".join(FORMATS).lower()}; and the measures {", ".join([*SPEEDS, *COSTS])}."""


def parse_arguments() -> argparse.Namespace:
    cpus = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(
        prog="./dev bench language", description=__doc__, epilog=NAMES, allow_abbrev=False
    )
    add = parser.add_argument
    add("filters", nargs="*", metavar="FILTER", help="a part of the rows' names")
    add(
        "--threads",
        type=int,
        default=cpus,
        choices=range(1, cpus + 1),
        metavar="N",
        help="confine every contender to N processors",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--save", type=Path, metavar="FOLDER", help=f"write {page.LANGUAGE.name} there")
    add("--quick", action="store_true", help="measure Tenon alone")
    add("--profile", action="store_true", help="print the times of Tenon's kernels")
    arguments = parser.parse_intermixed_args()
    for wanted in arguments.filters:
        if not any(wanted in row.name for row in ROWS):
            parser.error(f"no row matches {wanted}. {NAMES}")
    filters = arguments.filters or [""]
    arguments.rows = [row for row in ROWS if any(wanted in row.name for wanted in filters)]
    return arguments


def heading(threads: int, has_vnni: bool) -> str:
    command = shlex.join(["./dev", "bench", "language", *sys.argv[1:]])
    return (
        f"Measured by `{command}` on {date.today()},\n"
        f"on {report.host(threads)}, {'with' if has_vnni else 'without'} VNNI.\n"
        f"The peer is the llama.cpp of llama-cpp-python {metadata.version('llama-cpp-python')}."
    )


def trials(arguments: argparse.Namespace) -> Iterator[tuple[Row, Trial]]:
    peers = () if arguments.quick else PEERS
    for model, rows in groupby(arguments.rows, lambda row: row.model):
        with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
            trial = Trial(model, peers, arguments.threads, Path(folder), running)
            yield from ((row, trial) for row in rows)


def profile(arguments: argparse.Namespace) -> None:
    for row, trial in trials(arguments):
        if row.measure in SPEEDS:
            print(row.name, flush=True)
            trial.profile(row)


def measure(arguments: argparse.Namespace) -> None:
    if arguments.save:
        page.LANGUAGE.text_around_figures(arguments.save)  # Not to fail after the run.
    has_vnni = "_vnni" in Path("/proc/cpuinfo").read_text()
    print(title := heading(arguments.threads, has_vnni))
    table = report.Table({"Row": 24, "Tenon": 10, "llama.cpp": 10, "Result": 30})
    figures = {}
    for row, trial in trials(arguments):
        is_speed = row.measure in SPEEDS
        figure = trial.speed(row, has_vnni) if is_speed else getattr(trial, row.measure)(row)
        result = report.verdict(figure.result, figure.met)
        table.add(row.name, figure.ours, figure.theirs or "", result)
        figures[row] = figure
    if arguments.save:
        language_page.save(title, figures, arguments.save)


def main() -> None:
    arguments = parse_arguments()
    # Unwinding ends the contenders, which are stopped and would not notice that we had gone.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("bench: terminated"))
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.threads])
    (profile if arguments.profile else measure)(arguments)


if __name__ == "__main__":
    main()
