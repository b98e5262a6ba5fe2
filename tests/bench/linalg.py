"""Times linear algebra beside PyTorch and JAX, as docs/performance-linalg.md describes."""

import argparse
import os
import shlex
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import date
from importlib import metadata
from pathlib import Path

import numpy as np
import page
import report
from contenders import HERE, TENON, Contender
from rows import EAGER, JAX
from timing import LONG_ROUNDS, LONG_SECONDS, ROUNDS, SAMPLE_SECONDS, in_turns, summarise

COLUMNS = ["Row", TENON, EAGER, JAX, "Ratio", "Target"]
TYPES = {"f32": "f4", "f64": "f8", "complex64": "c8", "complex128": "c16"}
TOLERANCE = 1e-3  # As a share of each output's largest value.


@dataclass(frozen=True)
class Row:
    op: str
    size: int
    target: float
    batch: tuple[int, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.op}_{'x'.join(map(str, [*self.batch, self.size]))}"

    def operands(self, dtype: str) -> list[np.ndarray]:
        """A large diagonal keeps the matrix well conditioned. Shuffled rows make it pivot."""
        random = np.random.default_rng(0)

        def noise(columns: int) -> np.ndarray:
            real, imaginary = random.normal(size=(2, *self.batch, self.size, columns))
            return real + 1j * imaginary if "complex" in dtype else real

        a = noise(self.size)
        if self.op in ("cholesky", "eigh"):
            a = (a + a.conj().swapaxes(-1, -2)) / 2
        if self.op not in ("eigh", "svd"):
            a += (8 + 4 * self.size**0.5) * np.eye(self.size)
        if self.op in ("lu", "solve"):
            a = a[..., random.permutation(self.size), :]
        return [x.astype(TYPES[dtype], "C") for x in ([a, noise(1)] if self.op == "solve" else [a])]

    def unique_parts(self, outputs: list[np.ndarray]) -> list[np.ndarray]:
        """Vectors may differ in sign, so the matrix that they give stands for them."""
        if self.op == "eigh":
            values, vectors = outputs
            return [values, (vectors * values) @ vectors.conj().T]
        if self.op == "svd":
            u, values, vh = outputs
            return [values, (u * values) @ vh]
        return outputs


DIRECT = ("cholesky", "lu", "solve", "qr")
ROWS = [
    *(Row(op, size, 1.2) for op in DIRECT for size in (64, 512, 2048)),
    *(Row(op, 4, 3, (10_000,)) for op in DIRECT),
    *(Row(op, size, 0.8) for op in ("eigh", "svd") for size in (64, 512)),
]


def prepare(row: Row, contenders: list[Contender], folder: Path) -> dict[Contender, float]:
    """Exits if a peer disagrees with Tenon, which is first. Returns about how long a run takes."""
    estimates, ours = {}, []
    for contender in contenders:
        with contender.turn():
            contender.ask("open", row.op, folder / "operands.npz")
            contender.ask("results", folder / "results.npz")
            runs = 1
            while (seconds := contender.ask("run", runs)) < SAMPLE_SECONDS / 4:
                runs *= 4
        estimates[contender] = seconds / runs
        outputs = row.unique_parts(list(np.load(folder / "results.npz").values()))
        ours = ours or outputs
        error = max(abs(a - b).max() / abs(b).max() for a, b in zip(ours, outputs, strict=True))
        if not error <= TOLERANCE:
            sys.exit(f"bench: {row.name} is {error:.1e} off {contender.name}")
    return estimates


def measure(row: Row, estimates: dict[Contender, float]) -> list[str]:
    def sample(contender: Contender, _turn: int) -> float:
        runs = max(1, round(SAMPLE_SECONDS / estimates[contender]))
        if estimates[contender] < LONG_SECONDS:
            contender.ask("run", runs)  # This wakes its workers and refills the caches.
        return contender.ask("run", runs) / runs

    rounds = ROUNDS if min(estimates.values()) < LONG_SECONDS / 4 else LONG_ROUNDS
    samples = in_turns(estimates, rounds, sample)
    timings = {name: summarise(times) for name, times in samples.items()}
    ratio, _ = report.against_fastest(timings)
    target = report.verdict(f"{row.target}x", ratio >= row.target)
    return [f"`{row.name}`", *map(report.show, timings.values()), f"{ratio:.2f}x", target]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench linalg", description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="FILTER", help="a part of the rows' names")
    parser.add_argument("--dtype", choices=TYPES, default="f32")
    parser.add_argument("--odd", action="store_true", help="make each side longer by 1")
    parser.add_argument(
        "--save", type=Path, metavar="FOLDER", help=f"write {page.LINALG.name} there"
    )
    arguments = parser.parse_intermixed_args()
    for wanted in arguments.filters:
        if not any(wanted in row.name for row in ROWS):
            parser.error(
                f"no row matches {wanted}. They are {', '.join(row.name for row in ROWS)}."
            )
    chosen = [row for row in ROWS if any(each in row.name for each in arguments.filters or [""])]
    if arguments.save:
        page.LINALG.text_around_figures(arguments.save)  # Not to fail after the run.

    threads = len(os.sched_getaffinity(0))
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in ("torch", "jax"))
    command = shlex.join(["./dev", "bench", "linalg", *sys.argv[1:]])
    heading = f"Measured by `{command}` on {date.today()},\non {report.host(threads)}."
    heading += f"\nPeers: {versions}."
    print(heading, page.markdown(COLUMNS, []), sep="\n\n")
    lines = []
    with tempfile.TemporaryDirectory() as name, ExitStack() as running:
        folder, script = Path(name), [sys.executable, HERE / "linalg_contender.py"]
        contenders = [
            running.enter_context(Contender(each, threads, command=[*script, each]))
            for each in (TENON, EAGER, JAX)
        ]
        for row in (replace(row, size=row.size + arguments.odd) for row in chosen):
            np.savez(folder / "operands.npz", *row.operands(arguments.dtype))
            lines.append(measure(row, prepare(row, contenders, folder)))
            print("|", " | ".join(lines[-1]), "|", flush=True)
    if arguments.save:
        page.LINALG.save(arguments.save, heading, page.markdown(COLUMNS, lines))


if __name__ == "__main__":
    main()
