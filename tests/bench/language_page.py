"""Writes the language models' figures into a folder's performance.md."""

from pathlib import Path
from typing import NamedTuple

import page
import report
from language_rows import COSTS, MODELS, SPEEDS, Row

BEGIN = "<!-- ./dev bench language --save writes from here. -->"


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
    before, after = page.text_around_figures(folder, BEGIN)
    speeds = {measure: work.title for measure, work in SPEEDS.items()}
    parts = [BEGIN, heading, table(figures, speeds), table(figures, COSTS), page.END]
    text = before + "\n\n".join(filter(None, parts)) + after
    (folder / page.PAGE).write_text(text, encoding="utf-8")
