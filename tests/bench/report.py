"""Prints the results as Markdown tables that also line up in a terminal."""

import platform
import subprocess
from importlib import metadata
from pathlib import Path

import rows
from contenders import PROGRAMS, TENON

NEIGHBOUR_SHARE = 0.8
PEAK_SHARE = 0.85
REPEAT = "Second run"


class Table:
    def __init__(self, widths):
        self.widths = list(widths.values())
        print()
        self.add(*widths)
        self.add(*("-" * width for width in self.widths))

    def add(self, *cells):
        padded = (cell.ljust(width) for cell, width in zip(cells, self.widths, strict=True))
        print("|", " | ".join(padded), "|", flush=True)


def processor():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def heading(threads, with_peers):
    text = f"{processor()}, {threads} threads. Microseconds a run: the median, and its spread."
    if not with_peers:
        return text
    versions = (f"{name} {metadata.version(name)}" for name in ("torch", "jax", "onnxruntime"))
    return (
        f"{text}\nPeers: {', '.join(versions)}. The ratio is the fastest peer's time over Tenon's."
    )


def show(timing):
    if timing is None:
        return ""
    micro = timing.median * 1e6
    spread = "" if timing.spread is None else f" ±{timing.spread:.0%}"
    return f"{micro:.{2 if micro < 10 else 1 if micro < 100 else 0}f}{spread}"


def verdict(target, met):
    return target if met else f"{target} **missed**"


def against_fastest(timings):
    """The fastest peer's time over Tenon's, and its name."""
    seconds, name = min((timing.median, name) for name, timing in timings.items() if name != TENON)
    return seconds / timings[TENON].median, name


def notes(row, sizes, timings, threads):
    if rows.OUR_F32 in timings:
        return f"f32: {show(timings[rows.OUR_F32])}"
    if not row.operations or sizes != row.sizes:
        return ""
    peak = float(subprocess.check_output([PROGRAMS / "bench-peak", str(threads)]))
    share = row.operations / timings[TENON].median / 1e9 / peak
    target = verdict(f"target {PEAK_SHARE:.0%}", share >= PEAK_SHARE)
    return f"{share:.0%} of a peak of {peak:.0f} GFLOP/s; {target}"


class Judge:
    """Holds a row to its target, and the odd neighbours that follow it to its ratio."""

    def __init__(self):
        self.row_ratios = {}

    def __call__(self, row, sizes, timings):
        """The ratio, the target and whether it is met."""
        if not row.peers:
            each = timings[TENON].median * 1e9 / sizes[0]
            return f"{each:.0f} ns", f"{row.target} ns an op", each <= row.target
        if len(timings) == 1:
            return "", "", True
        ratio, _ = against_fastest(timings)
        if sizes == row.sizes:
            self.row_ratios[row], wanted = ratio, row.target
        else:
            wanted = NEIGHBOUR_SHARE * self.row_ratios.get(row, row.target)
        return f"{ratio:.2f}x", f"{wanted:.3g}x", ratio >= wanted


class RowTable:
    def __init__(self, peers, repeated=False):
        self.columns = [TENON, *peers]
        self.judge = Judge()
        self.last_row = None
        times = {name: max(len(name), 11) for name in self.columns}
        ratios = {"Ratio": 6, "Target": 16, **({REPEAT: 16} if repeated else {})}
        self.table = Table({"Row": 15, "Sizes": 25, **times, **ratios, "Notes": 5})

    def add(self, row, sizes, timings, notes="", repeat=()):
        ratio, target, met = self.judge(row, sizes, timings)
        self.table.add(
            "" if row is self.last_row else row.name,
            " ".join(map(str, sizes)),
            *(show(timings.get(name)) for name in self.columns),
            ratio,
            verdict(target, met),
            *repeat,
            notes,
        )
        self.last_row = row


class ScalingTable:
    def __init__(self, names):
        ratios = {"1 over 2": 8, "8 over 2": 8}
        self.table = Table({"Row": 15, **dict.fromkeys(names, 12), **ratios})

    def add(self, row, timings):
        one, two, eight = (timing.median for timing in timings.values())
        ratios = f"{one / two:.2f}x", f"{eight / two:.2f}x"
        self.table.add(row.name, *map(show, timings.values()), *ratios)


class CostTable:
    def __init__(self, repeated=False):
        widths = {"Cost": 62, "Measured": 24, "Target": 24}
        self.table = Table(widths | ({REPEAT: 24} if repeated else {}))

    def add(self, what, measured, target, met, repeat=()):
        self.table.add(what, measured, verdict(target, met), *repeat)
