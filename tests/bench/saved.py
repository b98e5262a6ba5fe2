"""Keeps one host's figures in a folder, so that the benchmark can be run in pieces.

results.json holds them, and table.md and chart.svg are written from it after each new figure.
"""

import json
import sys
from contextlib import redirect_stdout
from dataclasses import astuple

import chart
import costs
import report
import rows
from timing import Timing


def key_of(row, sizes):
    return " ".join(map(str, [row.name, *sizes]))


def lines_of(run):
    """Each (row, sizes) that a run has timed, in the table's order, with its timings and notes."""
    lines = {}
    for row in rows.ROWS:
        for sizes in [row.sizes, *row.neighbours()]:
            if line := run["rows"].get(key_of(row, sizes)):
                times, notes = line
                lines[row, sizes] = {name: Timing(*time) for name, time in times.items()}, notes
    return lines


def print_rows(first, second):
    judge, repeats = report.Judge(), {}
    for (row, sizes), (timings, notes) in lines_of(second).items():
        ratio, _, met = judge(row, sizes, timings)
        peak = f"; {notes}" if row.operations and notes else ""
        repeats[row, sizes] = report.verdict(ratio, met) + peak
    table = report.RowTable(rows.PEERS, repeated=bool(repeats))
    for place, line in lines_of(first).items():
        table.add(*place, *line, repeat=[repeats.get(place, "")] if repeats else [])


def print_costs(first, second):
    repeats = {name: report.verdict(cost[1], cost[3]) for name, cost in second["costs"].items()}
    table = report.CostTable(repeated=bool(repeats))
    for name in filter(first["costs"].get, costs.COSTS):
        table.add(*first["costs"][name], repeat=[repeats.get(name, "")] if repeats else [])


class Saved:
    """Two runs: the table has all the figures of the first, and the ratios of the second."""

    def __init__(self, folder, heading, is_repeat):
        self.folder, self.path = folder, folder / "results.json"
        self.results = {"heading": heading, "runs": [{"rows": {}, "costs": {}} for _ in range(2)]}
        if self.path.exists():
            self.results = json.loads(self.path.read_text())
        if self.results["heading"] != heading:
            sys.exit(f"bench: {folder} holds figures of another kind:\n{self.results['heading']}")
        self.run = self.results["runs"][is_repeat]

    def add_row(self, row, sizes, timings, notes):
        times = {name: astuple(timing) for name, timing in timings.items()}
        self.run["rows"][key_of(row, sizes)] = times, notes
        self.write()

    def add_cost(self, name, cost):
        self.run["costs"][name] = cost
        self.write()

    def write(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        self.path.write_text(json.dumps(self.results))
        first, second = self.results["runs"]
        with open(self.folder / "table.md", "w") as file, redirect_stdout(file):
            print(self.results["heading"])
            print_rows(first, second)
            print_costs(first, second)
        bars = [
            chart.Bar(row.name, *report.against_fastest(timings), row.target)
            for (row, sizes), (timings, _) in lines_of(first).items()
            if sizes == row.sizes and len(timings) > 1
        ]
        host = self.results["heading"].partition(". Microseconds")[0]
        (self.folder / "chart.svg").write_text(chart.draw(bars, host))
