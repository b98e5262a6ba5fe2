#!/usr/bin/env python3
"""Runs Tenon's tests and benchmarks on this machine's GPU within ten minutes, and writes a report.

It needs a driver for CUDA 13, and a Python with PyTorch and NumPy. It fetches nothing.
"""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent
sys.path.insert(0, str(BUNDLE / "tests/bench"))

import gpu_rows  # noqa: E402

# Shares of the whole time. The rows get what is left, and so whatever these do not use.
TESTS_SHARE, SWEEP_SHARE = 0.38, 0.2
# What a row may need after the last moment at which it can start.
LAST_ROW_SECONDS = 25
PASSED, FAILED, LATE = "passed", "**FAILED**", "**ran out of time**"
NOT_TIMINGS = "**A REHEARSAL at tiny sizes. THESE ARE NOT TIMINGS, and say nothing of any GPU.**"


@dataclass
class Part:
    name: str
    command: list
    variables: dict = field(default_factory=dict)
    is_shown: bool = False  # Its whole output goes in the report, even if it passes.
    may_be_late: bool = False
    outcome: str = LATE
    seconds: float = 0
    output: str = ""

    def is_bad(self):
        return self.outcome == FAILED or (self.outcome == LATE and not self.may_be_late)


def library_folders():
    """PyTorch's wheels may hold the only NVRTC, cuBLASLt and cuDNN. They come first in any case,
    since PyTorch must not be given others."""
    wheels = [folder for entry in sys.path for folder in sorted(Path(entry).glob("nvidia/*/lib"))]
    given = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    last = [Path(sys.prefix, "lib"), Path("/usr/local/cuda/lib64")]
    return [*wheels, *filter(None, given), *(f for f in last if any(f.glob("libnvrtc.so*")))]


class Bundle:
    def __init__(self, arguments, scratch):
        self.report, self.is_rehearsal = arguments.report.resolve(), arguments.rehearse
        self.start, self.seconds = time.monotonic(), arguments.seconds
        self.cores = len(os.sched_getaffinity(0))
        self.modules = scratch / "modules"
        self.parts = []
        self.variables = os.environ | {
            "LD_LIBRARY_PATH": ":".join(map(str, library_folders())),
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONUNBUFFERED": "1",
            "TMPDIR": str(scratch),
            "TORCHINDUCTOR_CACHE_DIR": str(scratch / "inductor"),
            "TORCHINDUCTOR_COMPILE_THREADS": "1",
        }

    def left(self):
        return self.start + self.seconds - time.monotonic()

    def run(self, part, deadline):
        start = time.monotonic()
        log = self.report / f"{part.name}.log"
        if start < deadline:
            with log.open("w") as file:
                part.outcome = self.outcome_of(part, file, deadline - start)
            part.output = log.read_text(errors="replace")
        part.seconds = time.monotonic() - start
        print(f"{part.name}: {part.outcome}, {part.seconds:.0f} s", flush=True)

    def outcome_of(self, part, file, seconds):
        try:
            process = subprocess.Popen(
                part.command,
                cwd=BUNDLE,
                env=self.variables | part.variables,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            print(error, file=file)
            return FAILED
        try:
            return PASSED if process.wait(seconds) == 0 else FAILED
        except subprocess.TimeoutExpired:
            return LATE
        finally:
            # Nothing that it started may stay to share the GPU with a benchmark.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def run_together(self, parts, seconds):
        self.parts += parts
        deadline = time.monotonic() + min(seconds, self.left())
        with ThreadPoolExecutor(self.cores) as pool:
            list(pool.map(lambda part: self.run(part, deadline), parts))
        self.write_report()

    def tests(self):
        """A few cases to a process, so that a fault of the device spoils few others."""
        command = ["build/tests/cuda/test-cuda"]
        if self.is_rehearsal:
            command.append("--test-case=a pin is refused*")
        counting = Part("count-tests", [*command, "--count"])
        self.run_together([counting], 30)
        found = re.search(r"filters: (\d+)", counting.output)
        firsts = range(1, int(found[1]) + 1, 3) if found else ()
        return [Part(f"tests-{n}", [*command, f"--first={n}", f"--last={n + 2}"]) for n in firsts]

    def op_table(self):
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-p",
            "no:cacheprovider",
            "-m",
            "not peers",
        ]
        command += [
            "tests/oracle",
            *(["-k", "test_values and hardswish"] if self.is_rehearsal else []),
        ]
        variables = {
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTHONPATH": str(BUNDLE / "packages"),
            "TENON_DEVICE": "cuda",
        }
        count = 1 if self.is_rehearsal else self.cores
        return [
            Part(f"ops-{n}", [*command, f"--share={n}/{count}"], variables)
            for n in range(1, count + 1)
        ]

    def benchmark(self, name, rows, *options, **settings):
        command = [sys.executable, "tests/bench/gpu.py", *rows, "--modules", self.modules, *options]
        return Part(name, [*command, *(["--rehearse"] if self.is_rehearsal else [])], **settings)

    def preparations(self, rows):
        """They leave what Tenon and PyTorch compile in the caches, while there are cores to use."""
        count = 1 if self.is_rehearsal else max(1, self.cores // 4)
        rows, options = rows[:1] if self.is_rehearsal else rows, ("--prepare", "--no-neighbours")
        return [
            self.benchmark(f"prepare-{n + 1}", rows[n::count], *options, may_be_late=True)
            for n in range(count)
        ]

    def time_rows(self, name, rows, share):
        seconds = share * self.left()
        limit = f"--seconds={seconds - LAST_ROW_SECONDS}"
        self.run_together([self.benchmark(name, rows, limit, is_shown=True)], seconds)

    def run_all(self):
        if not self.is_rehearsal:
            self.run_together([Part("machine", ["nvidia-smi"], is_shown=True)], 20)
        rows = [row.name for row in gpu_rows.ROWS]
        together = [*self.preparations(rows), *self.op_table(), *self.tests()]
        # The tests of the library are short and say the most, so they do not wait for the table.
        together.sort(key=lambda part: part.name.startswith("ops"))
        self.run_together(together, TESTS_SHARE * self.seconds)
        sweep = self.benchmark("tiles", [gpu_rows.CONV_TILES], is_shown=True)
        self.run_together([sweep], SWEEP_SHARE * self.seconds)
        convolutions = [name for name in rows if "conv_block" in name]
        self.time_rows("convolutions", convolutions, 0.55)
        self.time_rows("rows", [gpu_rows.COLD_WARM, *(r for r in rows if r not in convolutions)], 1)

    def write_report(self):
        """After each part, so that there is one however the run ends."""
        bad = sum(part.is_bad() for part in self.parts)
        lines = ["# Tenon on a GPU", "", NOT_TIMINGS if self.is_rehearsal else "", ""]
        lines += [f"Revision {(BUNDLE / 'REVISION').read_text().strip()}.", ""]
        lines += [f"{len(self.parts) - bad} passed, {bad} failed", ""]
        lines += ["| Part | Outcome | Seconds |", "| --- | --- | --- |"]
        lines += [f"| {part.name} | {part.outcome} | {part.seconds:.0f} |" for part in self.parts]
        for part in self.parts:
            if part.is_shown or part.is_bad():
                shown = part.output.splitlines()[0 if part.is_shown else -60 :]
                lines += ["", f"## {part.name}", "", "```text", *shown, "```"]
        (self.report / "report.md").write_text("\n".join(lines) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("report", nargs="?", type=Path, default="report", help="a folder for the report and logs")
    add("--seconds", type=float, default=570, help="how long it all may take")
    add("--rehearse", action="store_true", help="a few tests and tiny sizes, for the simulator")
    arguments = parser.parse_args()
    arguments.report.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        bundle = Bundle(arguments, Path(scratch))
        bundle.run_all()
    print("The report is", bundle.report / "report.md")
    sys.exit(any(part.is_bad() for part in bundle.parts))


if __name__ == "__main__":
    main()
