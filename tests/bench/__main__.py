"""Times Tenon beside its peers, by the method in docs/performance.md, and prints Markdown."""

import argparse
import os
import signal
import sys
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import costs
import report
import rows
from contenders import TENON, Contender
from timing import Trial


def parse_arguments():
    cpus = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("filters", nargs="*", metavar="FILTER", help="a row, a part of rows' names, or costs")
    add("--quick", action="store_true", help="time Tenon alone")
    add("--no-neighbours", action="store_true", help="leave out the odd sizes")
    add("--threads", type=int, default=cpus, choices=range(1, cpus + 1), metavar="N")
    arguments = parser.parse_intermixed_args()
    names = [*(row.name for row in rows.ROWS), "costs"]
    arguments.chosen = set()
    for wanted in arguments.filters or [""]:
        matches = [wanted] if wanted in names else [name for name in names if wanted in name]
        if not matches:
            parser.error(f"no row matches {wanted}; there are: {', '.join(names)}")
        arguments.chosen.update(matches)
    return arguments


def time_rows(chosen, arguments, folder):
    peers = () if arguments.quick else rows.PEERS
    columns = [peer for peer in peers if any(peer in row.peers for row in chosen)]
    table = report.RowTable(columns, arguments.threads)
    with ExitStack() as running:

        @cache
        def start(name):
            return running.enter_context(Contender(name, arguments.threads))

        for row in chosen:
            names = [TENON, *(name for name in row.peers if name in (*peers, rows.OUR_F32))]
            for sizes in [row.sizes, *(() if arguments.no_neighbours else row.neighbours())]:
                trial = Trial(row, sizes, folder)
                runs = trial.prepare([start(name) for name in names])
                table.add(row, sizes, trial.measure(runs))


def main():
    arguments = parse_arguments()
    # Unwinding ends the contenders, which are stopped and would not notice that we had gone.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("bench: terminated"))
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.threads])
    report.print_heading(arguments.threads, with_peers=not arguments.quick)
    with tempfile.TemporaryDirectory() as name:
        if chosen := [row for row in rows.ROWS if row.name in arguments.chosen]:
            time_rows(chosen, arguments, Path(name))
        if "costs" in arguments.chosen:
            measures = costs.WITHOUT_PEERS if arguments.quick else costs.WITH_PEERS
            report.print_costs(measure(Path(name), arguments.threads) for measure in measures)


if __name__ == "__main__":
    main()
