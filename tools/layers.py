"""Reports each #include that goes against the order of the library's folders."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# lib/meson.build lists the folders in order.
ORDER = re.findall(r"'(\w+)/unity.cpp'", (ROOT / "lib/meson.build").read_text())
BACKEND_MAY_USE = {"base", "memory", "graph", "plan", "kernels"}
# A back end opens the CPU's, for the primitives that it runs on the host.
HOST_BACKEND = "backend/cpu/cpu_backend.h"
INCLUDE = re.compile(r'\s*#\s*(?:include|define HWY_TARGET_INCLUDE)\s+"([^"]+/[^"]+)"')


def layer_of(path: str) -> str:
    """Takes a path as it is included: "graph/tensor.h" is in graph. Each back end is a layer."""
    parts = path.removeprefix("lib/").split("/")
    return "/".join(parts[:2]) if parts[0] == "backend" else parts[0]


def may_include(user: str, used: str) -> bool:
    if used in (user, "hwy"):
        return True
    if user == "kernels":
        return used == "base"
    if user.startswith("backend/"):
        return used in BACKEND_MAY_USE
    if used.startswith("backend/"):
        return user == "capi"
    return used in ORDER[: ORDER.index(user)]


def violations(path: Path) -> Iterator[str]:
    name = path.relative_to(ROOT).as_posix()
    for number, line in enumerate(path.read_text().splitlines(), start=1):
        match = INCLUDE.match(line)
        if match and match[1] == HOST_BACKEND and layer_of(name).startswith("backend/"):
            continue
        if match and not may_include(layer_of(name), layer_of(match[1])):
            yield f"{name}:{number}: {layer_of(name)} may not include {match[1]}"


def main() -> int:
    paths = [path for top in ("lib", "kernels") for path in sorted((ROOT / top).rglob("*"))]
    found = [line for path in paths if path.suffix in (".h", ".cpp") for line in violations(path)]
    sys.stdout.writelines(f"{line}\n" for line in found)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
