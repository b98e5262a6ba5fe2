"""Prints the results as Markdown tables that also line up in a terminal."""

import platform
import subprocess
from importlib import metadata
from pathlib import Path

import rows
from contenders import OTHER_BUILD, PROGRAMS, TENON
from timing import Timing

NEIGHBOUR_SHARE = 0.8
PEAK_SHARE = 0.85
# Two processes of one build can differ by this share, however steady each of them is.
LEAST_NOISE = 0.05
UNITS = "Times are microseconds a run: the median, and its spread."
WIDEST_VECTORS = {"avx512f": "AVX-512", "avx2": "AVX2", "asimd": "NEON"}


class Table:
    def __init__(self, widths):
        self.widths = list(widths.values())
        print()
        self.add(*widths)
        self.add(*("-" * width for width in self.widths))

    def add(self, *cells):
        padded = (cell.ljust(width) for cell, width in zip(cells, self.widths, strict=True))
        print("|", " | ".join(padded), "|", flush=True)


def processor(cpuinfo: str) -> str:
    """A virtual machine may give one name to many generations, which the numbers tell apart."""
    pairs = (line.partition(":") for line in cpuinfo.splitlines())
    fields = {key.strip(): value.strip() for key, _, value in pairs}
    flags = fields.get("flags", fields.get("Features", "")).split()
    facts = [f"{key} {fields[key]}" for key in ("cpu family", "model", "CPU part") if key in fields]
    facts += [name for flag, name in WIDEST_VECTORS.items() if flag in flags][:1]
    name = fields.get("model name", platform.machine())
    return f"{name} ({', '.join(facts).replace('cpu ', '')})" if facts else name


def host(threads: int) -> str:
    return f"{processor(Path('/proc/cpuinfo').read_text())}, {threads} thread{'s' * (threads > 1)}"


def peer_versions() -> str:
    names = ("torch", "jax", "onnxruntime")
    return ", ".join(f"{name} {metadata.version(name)}" for name in names)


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


def nanoseconds_an_op(sizes: rows.Sizes, timings: dict[str, Timing]) -> float:
    return timings[TENON].median * 1e9 / sizes[0]


def is_slower(ours: Timing, other: Timing) -> bool:
    """Whether the gap is more than noise: the two spreads together."""
    noise = max(LEAST_NOISE, (ours.spread or 0) + (other.spread or 0))
    return ours.median > other.median * (1 + noise)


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
            each = nanoseconds_an_op(sizes, timings)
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
    def __init__(self, peers):
        self.columns = [TENON, *peers]
        self.judge = Judge()
        self.last_row = None
        times = {name: max(len(name), 11) for name in self.columns}
        widths = {"Row": 15, "Sizes": 25, **times, "Ratio": 6, "Target": 16, "Notes": 5}
        self.table = Table(widths)

    def add(self, row, sizes, timings, notes=""):
        ratio, target, met = self.judge(row, sizes, timings)
        self.table.add(
            "" if row is self.last_row else row.name,
            " ".join(map(str, sizes)),
            *(show(timings.get(name)) for name in self.columns),
            ratio,
            verdict(target, met),
            notes,
        )
        self.last_row = row


class BuildsTable:
    def __init__(self) -> None:
        self.table = Table({"Row": 26, "Sizes": 25, TENON: 11, OTHER_BUILD: 11, "Ratio": 16})
        self.slower: list[str] = []

    def add(self, row: rows.Row, sizes: rows.Sizes, timings: dict[str, Timing]) -> None:
        ours, other = timings[TENON], timings[OTHER_BUILD]
        ratio = f"{other.median / ours.median:.2f}x"
        if is_slower(ours, other):
            ratio += " **slower**"
            self.slower.append(row.name)
        self.table.add(row.name, " ".join(map(str, sizes)), show(ours), show(other), ratio)

    def summary(self) -> str:
        if not self.slower:
            return "No row is slower beyond its noise."
        names = " ".join(dict.fromkeys(self.slower))
        return f"Slower beyond their noise, if a second run agrees: {names}"


class ScalingTable:
    """Two threads should be 1.7 times as fast as one, and eight on two cores at most 1.3 times as
    slow as two. The first does not apply to the rows up to dense_b8, which are serial or take a few
    microseconds, nor to gpt2_decode, which waits for memory."""

    def __init__(self, names):
        ratios = {"1 over 2": 8, "8 over 2": 8}
        self.table = Table({"Row": 15, **dict.fromkeys(names, 12), **ratios})

    def add(self, row, timings):
        one, two, eight = (timing.median for timing in timings.values())
        ratios = f"{one / two:.2f}x", f"{eight / two:.2f}x"
        self.table.add(row.name, *map(show, timings.values()), *ratios)


class CostTable:
    def __init__(self):
        self.table = Table({"Cost": 62, "Measured": 24, "Target": 24})

    def add(self, what, measured, target, met):
        self.table.add(what, measured, verdict(target, met))
