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


class Saved:
    def __init__(self, folder, heading):
        self.folder, self.path = folder, folder / "results.json"
        self.results = {"heading": heading, "rows": {}, "costs": {}}
        if self.path.exists():
            self.results = json.loads(self.path.read_text())
        if self.results["heading"] != heading:
            sys.exit(f"bench: {folder} holds figures of another kind:\n{self.results['heading']}")

    def add_row(self, row, sizes, timings, notes):
        times = {name: astuple(timing) for name, timing in timings.items()}
        self.results["rows"][key_of(row, sizes)] = times, notes
        self.write()

    def add_cost(self, name, cost):
        self.results["costs"][name] = cost
        self.write()

    def lines(self):
        for row in rows.ROWS:
            for sizes in [row.sizes, *row.neighbours()]:
                if line := self.results["rows"].get(key_of(row, sizes)):
                    times, notes = line
                    yield row, sizes, {name: Timing(*time) for name, time in times.items()}, notes

    def write(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        self.path.write_text(json.dumps(self.results))
        with open(self.folder / "table.md", "w") as file, redirect_stdout(file):
            print(self.results["heading"])
            table = report.RowTable(rows.PEERS)
            for line in self.lines():
                table.add(*line)
            table = report.CostTable()
            for name in filter(self.results["costs"].get, costs.COSTS):
                table.add(*self.results["costs"][name])
        bars = [
            chart.Bar(row.name, *report.against_fastest(timings), row.target)
            for row, sizes, timings, _ in self.lines()
            if sizes == row.sizes and len(timings) > 1
        ]
        host = self.results["heading"].partition(". Microseconds")[0]
        (self.folder / "chart.svg").write_text(chart.draw(bars, host))
