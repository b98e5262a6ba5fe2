"""Builds CUBINs, with the real NVRTC, of the programs that the simulator's NVRTC has recorded.

    python3 tools/cubins.py FOLDER

Each program must build for every architecture, and no hand-written kernel may spill registers. The
programs must between them hold every kernel of kernels/cuda.
"""

import ctypes
import os
import re
import sys
from collections.abc import Iterator
from multiprocessing import Pool
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CAPABILITIES = (75, 80, 90, 120)
# A loop has as many live values as its graph gives it.
GENERATED = re.compile(r"tenon(Loop|TiledLoop|Reduction)")
# The fused convolution is chosen by device, so tests/cuda/conv_code_test.cpp builds it for each.
CHECKED_ELSEWHERE = "conv"
KERNEL = re.compile(r"^struct (\w+)(?:(?!\n}).)*? void run\(", re.MULTILINE | re.DOTALL)
SPILL = re.compile(r"properties for (\w+)\n.*, [1-9]\d* bytes spill stores")


def build(program: Path, capability: int) -> list[str]:
    """Returns what is wrong."""
    nvrtc = ctypes.CDLL("libnvrtc.so.13")
    options = [each for each in (program / "options").read_bytes().split() if b"arch" not in each]
    options += [b"-arch=sm_%d" % capability, b"-I%b/include" % bytes(program), b"-Xptxas=-v"]
    handle, size = ctypes.c_void_p(), ctypes.c_size_t()
    source = (program / "source.cu").read_bytes()
    nvrtc.nvrtcCreateProgram(ctypes.byref(handle), source, b"source.cu", 0, None, None)
    failed = nvrtc.nvrtcCompileProgram(
        handle, len(options), (ctypes.c_char_p * len(options))(*options)
    )
    nvrtc.nvrtcGetProgramLogSize(handle, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    nvrtc.nvrtcGetProgramLog(handle, log)
    nvrtc.nvrtcGetCUBINSize(handle, ctypes.byref(size))
    nvrtc.nvrtcDestroyProgram(ctypes.byref(handle))

    where = f"{program}/source.cu, sm_{capability}"
    if failed or size.value == 0:
        return [f"{where}: no CUBIN\n{log.value.decode()}"]
    spilling = SPILL.findall(log.value.decode())
    return [f"{where}: {name} spills" for name in spilling if not GENERATED.match(name)]


def absent_kernels(programs: list[Path]) -> Iterator[str]:
    sources = "".join((program / "source.cu").read_text() for program in programs)
    for path in sorted((ROOT / "kernels/cuda").glob("*.cu*")):
        if path.name.startswith(CHECKED_ELSEWHERE):
            continue
        # A source is a whole file of kernels, or names one struct that a header defines.
        names = KERNEL.findall(path.read_text()) if path.suffix == ".cuh" else [path.name]
        for name in names:
            if not re.search(rf'(Kernel = |#include "){name}\b', sources):
                yield f"kernels/cuda/{path.name}: no program holds {name}"


def main(folder: str) -> int:
    programs = sorted(path.parent for path in Path(folder).glob("*/options"))
    jobs = [(program, capability) for program in programs for capability in CAPABILITIES]
    with Pool(int(os.environ.get("JOBS", len(os.sched_getaffinity(0))))) as pool:
        results = pool.starmap(build, jobs, chunksize=1)
    problems = [*absent_kernels(programs), *(line for lines in results for line in lines)]
    sys.stdout.writelines(f"{line}\n" for line in problems)
    sys.stdout.write(f"{results.count([])} passed, {len(problems)} failed\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
