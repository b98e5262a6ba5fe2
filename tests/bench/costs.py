"""What Tenon costs besides time per run. Each function gives (what, measured, target, met)."""

import statistics
import subprocess

import rows
from contenders import BUILD, PROGRAMS, TENON, Contender
from timing import Trial

LIBRARY = BUILD / "libtenon.so"


def first_result(_folder, _threads):
    command = [PROGRAMS / "bench-first-result", LIBRARY]
    taken = statistics.median(float(subprocess.check_output(command)) for _ in range(11)) * 1e3
    return "`dlopen` to the first `dense_b1` result", f"{taken:.1f} ms", "5 ms", taken <= 5


def stripped_size(folder, _threads):
    subprocess.check_call(["strip", "-o", folder / "stripped", LIBRARY])
    size = (folder / "stripped").stat().st_size / 1e6
    return "Stripped `libtenon.so`", f"{size:.1f} MB", "8 MB", size <= 8


def planning_growth(folder, threads):
    def seconds_to_plan(length):
        trial = Trial(rows.Row("plan", "chain", (), 0, (), "plan"), (length, 8), folder)
        with Contender(TENON, threads) as tenon:
            return trial.measure(trial.prepare([tenon]))[TENON].median

    small, large = seconds_to_plan(1000), seconds_to_plan(10_000)
    measured = f"{large / small:.1f}x ({small * 1e3:.1f} to {large * 1e3:.1f} ms)"
    what = "Recording, differentiating and planning 10,000 ops, over 1,000"
    return what, measured, "12x", large <= 12 * small


def training_memory(folder, threads):
    row = next(row for row in rows.ROWS if row.name == "train_mlp")
    trial = Trial(row, row.sizes, folder)

    def megabytes(name):
        with Contender(name, threads) as contender, contender.turn():
            started = contender.memory("VmRSS")
            trial.open(contender)
            contender.ask("run", 20)
            return (contender.memory("VmHWM") - started) / 1e6

    ours, theirs = megabytes(TENON), megabytes(rows.EAGER)
    what = "Peak memory of `train_mlp`, above start-up"
    return what, f"{ours:.0f} MB", f"PyTorch's {theirs:.0f} MB", ours <= theirs


WITHOUT_PEERS = [first_result, stripped_size, planning_growth]
WITH_PEERS = [*WITHOUT_PEERS, training_memory]
