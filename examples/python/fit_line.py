"""Fits a line to four points, through bindings that tenon.py builds from tenon.json.

Usage: python3 fit_line.py PREFIX/lib/libtenon.so PREFIX/share/tenon/tenon.json
"""

import sys
from array import array

from tenon import Library


def main(library: str, description: str) -> None:
    tn = Library(library, description)
    cpu = tn.device_open("cpu")
    x = tn.from_host(cpu, "f32", [4], array("f", [0, 1, 2, 3]))
    y = tn.from_host(cpu, "f32", [4], array("f", [1, 3, 5, 7]))
    slope = tn.variable(cpu, tn.zeros(cpu, shape=[], dtype="f32"))
    offset = tn.variable(cpu, tn.zeros(cpu, shape=[], dtype="f32"))
    optimizer = tn.sgd(cpu, [slope, offset], tn.scalar(cpu, 0.1))

    for _ in range(300):
        step = tn.scope_open(cpu)
        miss = tn.sub(step, tn.add(step, tn.mul(step, slope, x), offset), y)
        tn.minimize(optimizer, tn.mean_all(step, tn.square(step, miss)))
        tn.release(step)

    print("slope:", tn.string(tn.to_text(cpu, slope)))
    print("offset:", tn.string(tn.to_text(cpu, offset)))
    tn.release(cpu)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
