"""Prints the results as Markdown tables that also line up in a terminal."""

import platform
import subprocess
from importlib import metadata
from pathlib import Path

import rows
from contenders import PROGRAMS, TENON

NEIGHBOUR_SHARE = 0.8
PEAK_SHARE = 0.85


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


def print_heading(threads, with_peers):
    print(f"{processor()}, {threads} threads. Microseconds a run: the median, and its spread.")
    if with_peers:
        versions = (f"{name} {metadata.version(name)}" for name in ("torch", "jax", "onnxruntime"))
        print(f"Peers: {', '.join(versions)}. The ratio is the fastest peer's time over Tenon's.")


def show(timing):
    if timing is None:
        return ""
    micro = timing.median * 1e6
    return f"{micro:.{2 if micro < 10 else 1 if micro < 100 else 0}f} ±{timing.spread:.0%}"


def verdict(target, met):
    return target if met else f"{target} **missed**"


class RowTable:
    """Each row's line is followed by those of its odd neighbours, which are held to its ratio."""

    def __init__(self, peers, threads):
        self.columns = [TENON, *peers]
        self.threads = threads
        self.row_ratio = None
        times = {name: max(len(name), 10) for name in self.columns}
        self.table = Table({"Row": 15, "Sizes": 25, **times, "Ratio": 6, "Target": 16, "Notes": 5})

    def add(self, row, sizes, timings):
        is_neighbour = sizes != row.sizes
        ours = timings[TENON].median
        peers = [timing.median for name, timing in timings.items() if name != TENON]
        ratio_text = target = ""
        if peers:
            ratio = min(peers) / ours
            self.row_ratio = self.row_ratio if is_neighbour else ratio
            wanted = NEIGHBOUR_SHARE * self.row_ratio if is_neighbour else row.target
            ratio_text, target = f"{ratio:.2f}x", verdict(f"{wanted:.3g}x", ratio >= wanted)
        elif not row.peers:
            each = ours * 1e9 / sizes[0]
            ratio_text, target = (
                f"{each:.0f} ns",
                verdict(f"{row.target} ns an op", each <= row.target),
            )
        self.table.add(
            "" if is_neighbour else row.name,
            " ".join(map(str, sizes)),
            *(show(timings.get(name)) for name in self.columns),
            ratio_text,
            target,
            self.notes(row, is_neighbour, timings),
        )

    def notes(self, row, is_neighbour, timings):
        if rows.OUR_F32 in timings:
            return f"f32: {show(timings[rows.OUR_F32])}"
        if not row.operations or is_neighbour:
            return ""
        peak = float(subprocess.check_output([PROGRAMS / "bench-peak", str(self.threads)]))
        share = row.operations / timings[TENON].median / 1e9 / peak
        target = verdict(f"target {PEAK_SHARE:.0%}", share >= PEAK_SHARE)
        return f"{share:.0%} of a peak of {peak:.0f} GFLOP/s; {target}"


def print_costs(measurements):
    table = Table({"Cost": 62, "Measured": 24, "Target": 24})
    for what, measured, target, met in measurements:
        table.add(what, measured, verdict(target, met))
