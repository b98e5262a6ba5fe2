"""Times ONNX files beside ONNX Runtime and OpenVINO, as docs/performance-onnx.md describes."""

import argparse
import os
import pickle
import shlex
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from importlib import metadata
from pathlib import Path

import numpy as np
import onnx_new_size
import page
import report
from contenders import HERE, TENON, Contender
from onnx_rows import ROWS, Row
from timing import Timing, in_turns

from tests.onnx_models.files import file_of

ORT, OPENVINO = PEERS = "ORT", "OpenVINO"
COLUMNS = ["Row", "Work", TENON, *PEERS, "Ratio", "Target", "First result, ms", "Peak memory, MB"]
ROUNDS, WARMING_CALLS = 5, 3


@dataclass
class Start:
    seconds: float
    memory: int  # What the process held before it loaded the file.
    output: np.ndarray


def start(contender: Contender, model: Path, folder: Path) -> Start:
    with contender.turn():
        contender.ask("calls", folder / "calls")
        contender.forget_peak_memory()
        memory = contender.memory("VmRSS")
        seconds = contender.ask("load", model)
        contender.ask("output", folder / "output.npy")
        contender.ask("run", 1, WARMING_CALLS - 1)
    return Start(seconds, memory, np.load(folder / "output.npy"))


def measure(row: Row, threads: int, folder: Path, running: ExitStack) -> list[str]:
    model = file_of(row.case)
    model.read_bytes()  # Into the page cache.
    calls = [row.call(row.case, number) for number in range(WARMING_CALLS + row.calls)]
    (folder / "calls").write_bytes(pickle.dumps(calls))
    starts = {}
    for name in (TENON, *PEERS):
        command = [sys.executable, HERE / "onnx_contender.py", name]
        contender = running.enter_context(
            Contender(name, threads, keeps_memory=False, command=command)
        )
        starts[contender] = start(contender, model, folder)
    (tenon, ours), (ort, theirs), _ = starts.items()
    error = np.linalg.norm(ours.output - theirs.output) / np.linalg.norm(theirs.output)
    if not error <= row.tolerance:
        sys.exit(f"bench: {row.name} is {error:.1e} off {ORT}")

    share = row.calls // ROUNDS
    samples = in_turns(
        starts, ROUNDS, lambda each, turn: each.ask("run", WARMING_CALLS + turn * share, share)
    )
    timings = {name: Timing(sum(times) / row.calls) for name, times in samples.items()}
    ratio, _ = report.against_fastest(timings)
    peaks = [(each.memory("VmHWM") - starts[each].memory) / 1e6 for each in (tenon, ort)]
    return [
        *(f"`{row.name}`", row.work),
        *(f"{timing.median * 1e3:.2f}" for timing in timings.values()),
        *(f"{ratio:.2f}x", report.verdict(f"{row.target}x", ratio >= row.target)),
        *(
            report.verdict(f"{own:.0f} / {other:.0f}", own <= other)
            for own, other in [(ours.seconds * 1e3, theirs.seconds * 1e3), peaks]
        ),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench onnx", description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="FILTER", help="a part of the rows' names")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help=f"write {page.ONNX.name} there")
    arguments = parser.parse_intermixed_args()
    names = [*(row.name for row in ROWS), onnx_new_size.NAME]
    for wanted in arguments.filters:
        if not any(wanted in name for name in names):
            parser.error(f"no row matches {wanted}. They are {', '.join(names)}.")
    chosen = [name for name in names if any(part in name for part in arguments.filters or [""])]
    if arguments.save:
        page.ONNX.text_around_figures(arguments.save)  # Not to fail after the run.

    threads = len(os.sched_getaffinity(0))
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in ("onnxruntime", "openvino"))
    command = shlex.join(["./dev", "bench", "onnx", *sys.argv[1:]])
    host = report.host(threads)
    heading = f"Measured by `{command}` on {date.today()},\non {host}.\nPeers: {versions}."
    print(heading, page.markdown(COLUMNS, []), sep="\n\n")
    lines = []
    for row in ROWS:
        if row.name in chosen:
            with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
                lines.append(measure(row, threads, Path(folder), running))
            print("|", " | ".join(lines[-1]), "|", flush=True)
    parts = [heading, page.markdown(COLUMNS, lines)]
    if onnx_new_size.NAME in chosen:
        with tempfile.TemporaryDirectory() as folder:
            parts.append(onnx_new_size.sentence(threads, Path(folder)))
        print(f"\n{parts[-1]}")
    if arguments.save:
        page.ONNX.save(arguments.save, *parts)


if __name__ == "__main__":
    main()
