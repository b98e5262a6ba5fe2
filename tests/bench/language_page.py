"""Writes the language models' figures into their page."""

from pathlib import Path
from typing import NamedTuple

import page
import report
from language_rows import COSTS, MODELS, SPEEDS, Row


class Figure(NamedTuple):
    ours: str
    theirs: str | None
    result: str
    met: bool

    def cell(self) -> str:
        return report.verdict(f"{self.ours} / {self.theirs} ({self.result})", self.met)


def table(figures: dict[Row, Figure], titles: dict[str, str]) -> str:
    """A line for each file, and a column for each measure. What the run lacks is left out."""
    lines: dict[tuple[str, str], dict[str, str]] = {}
    for row, figure in figures.items():
        if row.measure in titles:
            lines.setdefault((MODELS[row.model], row.format), {})[row.measure] = figure.cell()
    measures = [each for each in titles if any(each in line for line in lines.values())]
    cells = [[*file, *(line.get(each, "") for each in measures)] for file, line in lines.items()]
    return page.markdown(["Model", "Format", *map(titles.get, measures)], cells) if cells else ""


def save(heading: str, figures: dict[Row, Figure], folder: Path) -> None:
    speeds = {measure: work.title for measure, work in SPEEDS.items()}
    page.LANGUAGE.save(folder, heading, table(figures, speeds), table(figures, COSTS))
