"""What Tenon costs besides time per run: starting, size, planning, wrappers, memory and serving."""

import statistics
import subprocess
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import rows
import serving
from contenders import BUILD, LIBRARY, PROGRAMS, TENON, Contender
from timing import Trial, relative_error

# So little work that its variation from process to process does not hide a wrapper's cost.
TINY_DENSE = rows.Row("tiny", "dense", (1, 8, 8), 0, ())
COMPILING = {
    f"costs_planning_{name}": replace(rows.NAMED[name], mode="compile")
    for name in ("resnet18_b1", "gpt2_decode")
}
# It differentiates too.
RK4_PLANNING = replace(rows.NAMED["rk4_grad"], mode="plan")
DEEP_GPTS = [
    rows.Row(model, model, (16, 128, 128), 0, (), "train")
    for model in ("deep_gpt", "recomputed_gpt")
]
GROWTH = "costs_planning_growth"
GROWING = [rows.Row(GROWTH, "chain", (length, 8), 0, (), "plan") for length in (1000, 10_000)]
# The costs that are timed as rows are, so that two builds can take turns at them.
PLANNING = [*(replace(row, name=name) for name, row in COMPILING.items()), *GROWING]


class Cost(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool


def first_result(_folder, _threads):
    command = [PROGRAMS / "bench-first-result", LIBRARY]
    taken = statistics.median(float(subprocess.check_output(command)) for _ in range(11)) * 1e3
    return Cost("`dlopen` to the first `dense_b1` result", f"{taken:.1f} ms", "5 ms", taken <= 5)


def stripped_size(folder, _threads):
    subprocess.check_call(["strip", "-o", folder / "stripped", LIBRARY])
    size = (folder / "stripped").stat().st_size / 1e6
    return Cost("Stripped `libtenon.so`", f"{size:.1f} MB", "8 MB", size <= 8)


def median_seconds(row, folder, threads):
    trial = Trial(row, row.sizes, folder)
    with Contender(TENON, threads) as tenon:
        return trial.measure(trial.prepare([tenon]))[TENON].median


def planning_growth(folder, threads):
    small, large = (median_seconds(row, folder, threads) for row in GROWING)
    measured = f"{large / small:.1f}x ({small * 1e3:.1f} to {large * 1e3:.1f} ms)"
    what = "Recording, differentiating and planning 10,000 ops, over 1,000"
    return Cost(what, measured, "12x", large <= 12 * small)


def planning(row, folder, threads):
    taken = median_seconds(row, folder, threads) * 1e3
    return Cost(f"Recording and planning `{row.name}`", f"{taken:.1f} ms", "5 ms", taken <= 5)


def rk4_costs(folder, threads):
    taken = median_seconds(RK4_PLANNING, folder, threads) * 1e3
    row = rows.NAMED["rk4_grad"]
    with Contender(TENON, threads, keeps_memory=False) as tenon, tenon.turn():
        Trial(row, row.sizes, folder).open(tenon)
        tenon.ask("run", 3)
        peak = tenon.memory("VmHWM") / 1e6
    what = "Recording, planning and running `rk4_grad` once; the process's peak memory"
    return Cost(what, f"{taken:.1f} ms; {peak:.0f} MB", "10 ms; 20 MB", taken <= 10 and peak <= 20)


def recomputation(folder, threads):
    """The two take turns, and must give the same losses."""
    with Contender(TENON, threads) as plain, Contender(TENON, threads) as recomputing:
        arenas, losses = [], []
        for row, tenon in zip(DEEP_GPTS, (plain, recomputing)):
            trial = Trial(row, row.sizes, folder)
            with tenon.turn():
                trial.open(tenon)
                arenas.append(tenon.ask("arena"))
                losses.append(trial.outputs(tenon))

        def seconds(tenon):
            with tenon.turn():
                return tenon.ask("run", 1)

        time = statistics.median(seconds(recomputing) / seconds(plain) for _ in range(9))
    memory = arenas[1] / arenas[0]
    what = "A step of `train_gpt` with 24 layers under `tn_recompute`, over one without"
    measured = f"{memory:.2f}x the temporaries, {time:.2f}x the time"
    met = memory <= 0.25 and time <= 1.4 and relative_error(*losses) <= 1e-5
    return Cost(what, measured, "0.25x; 1.4x", met)


def peak_memory(name, folder, threads):
    """From when the model is loaded, since loading holds a second copy of the weights."""
    row = rows.NAMED[name]
    trial = Trial(row, row.sizes, folder)

    def megabytes(name):
        with Contender(name, threads, keeps_memory=False) as contender, contender.turn():
            started = contender.memory("VmRSS")
            trial.open(contender)
            contender.forget_peak_memory()
            contender.ask("run", 3)  # Tenon packs weights on their second use.
            return (contender.memory("VmHWM") - started) / 1e6

    ours, theirs = megabytes(TENON), megabytes(rows.EAGER)
    what = f"Peak memory of `{name}`, above start-up"
    return Cost(what, f"{ours:.0f} MB", f"PyTorch's {theirs:.0f} MB", ours <= theirs)


def many_clients(folder, threads):
    return Cost(serving.WHAT, *serving.measure(folder, threads))


def through_wrapper(language):
    """Builds what it needs, and returns the microseconds that TINY_DENSE takes."""
    script = '. tools/common.sh; . tools/parts.sh; run_part bench "$0"'
    return float(subprocess.check_output(["sh", "-euc", script, language], cwd=BUILD.parent))


def wrapper(language, folder, threads):
    wrapped = through_wrapper(language)
    plain = median_seconds(TINY_DENSE, folder, threads) * 1e6
    measured = f"{wrapped - plain:+.2f} µs, on {plain:.2f}"
    what = f"A program run through {language.title()}, over C"
    return Cost(what, measured, "1 µs", wrapped - plain <= 1)


WRAPPERS = {f"costs_wrapper_{language}": language for language in ("rust", "go", "haskell")}
TRAINED = ["train_mlp", "train_cnn", "train_gpt"]
MODELS = ["resnet18_b1", "resnet18_b16", "minilm_b1", "minilm_b16", "gpt2_decode"]
NEED_PEERS = {
    **{f"costs_memory_{name}": partial(peak_memory, name) for name in TRAINED + MODELS},
    serving.ROW.name: many_clients,
}
COSTS = {
    "costs_first_result": first_result,
    "costs_size": stripped_size,
    **{name: partial(planning, row) for name, row in COMPILING.items()},
    GROWTH: planning_growth,
    "costs_rk4": rk4_costs,
    "costs_recompute": recomputation,
    **{name: partial(wrapper, language) for name, language in WRAPPERS.items()},
    **NEED_PEERS,
}
