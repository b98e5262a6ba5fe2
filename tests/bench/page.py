"""Writes one run's figures into a folder's pages, as tables, and draws their chart."""

import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import chart
import report
import rows
from contenders import TENON
from costs import Cost
from timing import Timing

CHART = "performance.svg"
END = "<!-- It writes up to here. -->"

Timings = dict[str, Timing]


@dataclass(frozen=True)
class Page:
    """A page of the manual, with a place for the figures of one command."""

    name: str
    command: str

    @property
    def begin(self) -> str:
        return f"<!-- {self.command} --save writes from here. -->"

    def text_around_figures(self, folder: Path) -> tuple[str, str]:
        """Exits if the page has no place for figures. The folder may also have no page yet."""
        path = folder / self.name
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                return "", "\n"
            text = path.read_text(encoding="utf-8")
        except OSError as error:
            sys.exit(f"bench: cannot save in {folder}: {error.strerror}")
        before, _, rest = text.partition(self.begin)
        _, end, after = rest.partition(END)
        if not end:
            sys.exit(f"bench: {path} needs the line {self.begin} and, after it, {END}")
        return before, after

    def save(self, folder: Path, *paragraphs: str) -> None:
        figures = "\n\n".join([self.begin, *filter(None, paragraphs), END])
        text = figures.join(self.text_around_figures(folder))
        (folder / self.name).write_text(text, encoding="utf-8")


MAIN = Page("performance.md", "./dev bench")
FOURIER = Page("performance-fft.md", "./dev bench fft")
LINALG = Page("performance-linalg.md", "./dev bench linalg")
LANGUAGE = Page("performance-language.md", "./dev bench language")
ONNX = Page("performance-onnx.md", "./dev bench onnx")


@dataclass
class Run:
    host: str
    heading: str
    # By row and then by sizes. A row's own sizes come before its neighbours'.
    timings: dict[rows.Row, dict[rows.Sizes, Timings]] = field(default_factory=dict)
    notes: dict[rows.Row, str] = field(default_factory=dict)
    costs: dict[str, Cost] = field(default_factory=dict)

    def add_row(self, row: rows.Row, sizes: rows.Sizes, timings: Timings, notes: str = "") -> None:
        self.timings.setdefault(row, {})[sizes] = timings
        if sizes == row.sizes:
            self.notes[row] = notes


def worse_neighbour(row: rows.Row, by_sizes: dict[rows.Sizes, Timings], judge: report.Judge) -> str:
    def score(sizes: rows.Sizes) -> float:
        if len(by_sizes[sizes]) > 1:
            return report.against_fastest(by_sizes[sizes])[0]
        return -report.nanoseconds_an_op(sizes, by_sizes[sizes])

    neighbours = [sizes for sizes in by_sizes if sizes != row.sizes]
    if not neighbours:
        return ""
    worse = min(neighbours, key=score)
    ratio, _, met = judge(row, worse, by_sizes[worse])
    return report.verdict(ratio, met)


def row_cells(row: rows.Row, by_sizes: dict[rows.Sizes, Timings], notes: str) -> dict[str, str]:
    judge = report.Judge()
    ratio, target, met = judge(row, row.sizes, by_sizes[row.sizes])
    return {
        "Row": f"`{row.name}`",
        "Work": f"{row.work()} ({notes})" if notes else row.work(),
        **{name: report.show(timing) for name, timing in by_sizes[row.sizes].items()},
        "Ratio": ratio,
        "Target": report.verdict(target, met),
        "Odd sizes": worse_neighbour(row, by_sizes, judge),
    }


def cost_cells(name: str, cost: Cost) -> dict[str, str]:
    target = report.verdict(cost.target, cost.met)
    return {"Row": f"`{name}`", "Work": cost.what, TENON: cost.measured, "Target": target}


def markdown(columns: list[str], cells: list[list[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def table(run: Run) -> str:
    """A column that the run has nothing for is left out."""
    lines = [row_cells(row, by_sizes, run.notes[row]) for row, by_sizes in run.timings.items()]
    lines += [cost_cells(name, cost) for name, cost in run.costs.items()]
    possible = ["Row", "Work", TENON, *rows.PEERS, "Ratio", "Target", "Odd sizes"]
    columns = [column for column in possible if any(line.get(column) for line in lines)]
    cells = [[line.get(column, "") for column in columns] for line in lines]
    return markdown(columns, cells)


def bars(run: Run) -> list[chart.Bar]:
    return [
        chart.Bar(row.name, *report.against_fastest(by_sizes[row.sizes]), row.target)
        for row, by_sizes in run.timings.items()
        if len(by_sizes[row.sizes]) > 1
    ]


def save(run: Run, folder: Path) -> None:
    """Leaves alone a page that the run has no figures for."""
    apart = {row: timings for row, timings in run.timings.items() if row in rows.FOURIER}
    rest = replace(run, timings={row: run.timings[row] for row in run.timings if row not in apart})
    if rest.timings or rest.costs:
        picture = f"![The fastest peer's time over Tenon's, for each row]({CHART})"
        MAIN.save(folder, run.heading, picture, table(rest))
        (folder / CHART).write_text(chart.draw(bars(rest), run.host), encoding="utf-8")
    if apart:
        FOURIER.save(folder, run.heading, table(replace(run, timings=apart, costs={})))
