"""Starts each contender as a process of its own, and talks to it.

A contender prints a line once it has started. It then answers each of these lines with the seconds
that the command took:

    open MODEL MODE OTHER_LAYOUT FILE SIZE...   FILE has the weights, the state and the inputs
    inputs COUNT                                makes that many new sets of input tensors
    run COUNT                                   runs that often, each time on the next set
    results COUNT FILE                          the same, saving each output: size, values, in f64

Tenon also answers these, with a count:

    launches, allocations, misses               its device's counters
    steps, arena                                the kernels and temporary bytes in a program's plan
    largest_arena                               the second of those, for the largest inputs
    profile                                     runs so often, and prints its kernels' times
"""

import hashlib
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import rows

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
LIBRARY = BUILD / "libtenon.so"
PROGRAMS = BUILD / "tests/bench"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tenon/bench"

TENON = "Tenon"
OTHER_BUILD = "Other build"
PYTHON_PEERS = {
    rows.EAGER: ("peer_torch", "eager"),
    rows.COMPILED: ("peer_torch", "compiled"),
    rows.JAX: ("peer_jax", "jit"),
    rows.ORT: ("peer_onnx", "session"),
}
# The others pack constant weights in a layout of their own choosing.
TRIES_BOTH_LAYOUTS = (rows.EAGER, rows.JAX, rows.LIBTORCH)
# The variables that hold Tenon, PyTorch's own kernels, MKL and oneDNN to AVX2.
HELD_TO_AVX2 = {
    "TENON_BENCH_AVX2": "1",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}


def libtorch_program():
    """Compiles libtorch_worker.cpp, unless these sources have been built for this PyTorch."""
    query = "import torch; print(torch.__path__[0], torch.__version__)"
    sources = [HERE / "libtorch_worker.cpp", HERE / "worker.cpp"]
    text = b"".join(path.read_bytes() for path in [*sources, HERE / "worker.h"])
    found = subprocess.check_output([sys.executable, "-c", query])
    program = CACHE / f"libtorch-{hashlib.sha256(found + text).hexdigest()[:16]}"
    if not program.exists():
        print("compiling the libtorch contender", file=sys.stderr)
        CACHE.mkdir(parents=True, exist_ok=True)
        # conda keeps the headers and libraries in its prefix, and pip in the package.
        roots = [sys.prefix, found.decode().rsplit(maxsplit=1)[0]]
        flags = [f for r in roots for f in (f"-I{r}/include", f"-L{r}/lib", f"-Wl,-rpath,{r}/lib")]
        partial = program.with_suffix(".partial")
        libraries = ["-ltorch_cpu", "-lc10", "-Wl,--allow-shlib-undefined"]
        subprocess.check_call(
            ["c++", "-std=c++20", "-O2", "-DNDEBUG", *sources, *flags, *libraries, "-o", partial]
        )
        partial.rename(program)
    return program


def command_for(name):
    if name in PYTHON_PEERS:
        return [sys.executable, HERE / "peer.py", *PYTHON_PEERS[name]]
    return [libtorch_program() if name == rows.LIBTORCH else PROGRAMS / "bench-tenon"]


def environment(name, keeps_memory):
    if name not in rows.PEERS:
        return None
    # These two would hold OpenBLAS to the kernels of some older processor.
    unwanted = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    # Left alone, malloc hands large tensors back to the system, and each run faults them in.
    malloc = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 30)}
    return {key: value for key, value in os.environ.items() if key not in unwanted} | {
        **(malloc if keeps_memory else {}),
        "JAX_COMPILATION_CACHE_DIR": str(CACHE / "jax"),
        "JAX_PLATFORMS": "cpu",
        "TORCHINDUCTOR_CACHE_DIR": str(CACHE / "inductor"),
        "TORCHINDUCTOR_COMPILE_THREADS": "1",
        "TORCHINDUCTOR_VEC_ISA_OK": "1",  # Or each start spends seconds testing the compiler.
    }


def loading(library: Path) -> dict[str, str]:
    """A preloaded library stands in for the one of the same soname that a program was linked to."""
    return {**os.environ, "LD_PRELOAD": str(library)}


class Contender:
    """A process that is stopped except in its turn, so its spinning workers slow nobody else."""

    def __init__(
        self, name, threads, device=None, modules=None, keeps_memory=True, library=None, command=()
    ):
        self.name = name
        self.process = subprocess.Popen(
            [*(command or command_for(name)), str(threads), *filter(None, [device, modules])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=loading(library) if library else environment(name, keeps_memory),
            text=True,
        )
        with self.turn():
            self.reply()

    @contextmanager
    def turn(self):
        self.process.send_signal(signal.SIGCONT)
        yield
        self.process.send_signal(signal.SIGSTOP)

    def ask(self, *words):
        print(*words, file=self.process.stdin, flush=True)
        return self.reply()

    def reply(self):
        line = self.process.stdout.readline()
        if not line:
            sys.exit(f"bench: {self.name} failed")
        return float(line)

    def memory(self, field):
        """A figure of /proc/PID/status, in bytes."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))

    def mapped_files(self) -> set[Path]:
        lines = Path(f"/proc/{self.process.pid}/maps").read_text().splitlines()
        return {Path(line[line.index("/") :]) for line in lines if "/" in line}

    def forget_peak_memory(self):
        Path(f"/proc/{self.process.pid}/clear_refs").write_text("5")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        with suppress(BrokenPipeError):
            self.process.communicate()
