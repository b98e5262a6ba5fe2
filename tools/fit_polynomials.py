"""Derives the constants of the CPU's vector math, and prints kernels/cpu/coefficients.h.

Each polynomial is the shortest that meets its tolerance. Reweighted least squares brings it close
to the minimax one. Its coefficients are then rounded one at a time, each before the rest are
solved for, so that later ones make up for the rounding of earlier ones.
"""

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, getcontext

getcontext().prec = 90

NODES = 160
REWEIGHTINGS = 12
ONE = Decimal(1)

# Maps the polynomial's variable to the value wanted and to the weight of an error there.
Target = Callable[[Decimal], tuple[Decimal, Decimal]]


@dataclass(frozen=True)
class Format:
    name: str
    bits: int
    erf_limit: int  # erf rounds to 1 from here on.

    def round(self, value: Decimal) -> Decimal:
        if self.name == "double":
            return Decimal(float(value))
        return Decimal(struct.unpack("f", struct.pack("f", float(value)))[0])

    def literal(self, value: Decimal) -> str:
        digits, exponent = float(value).hex().split("p")
        suffix = "F" if self.name == "float" else ""
        return f"{digits.rstrip('0').rstrip('.')}p{exponent}{suffix}"


@dataclass(frozen=True)
class Fit:
    name: str
    meaning: str
    target: Target
    low: float
    high: float
    tolerance: float  # Of the function's relative error, in units of 2^-bits.


def series(first: Decimal, ratio: Callable[[int], Decimal]) -> Decimal:
    """Sums terms, of which term n is term n - 1 times ratio(n), until they add nothing."""
    total, term, n = Decimal(0), first, 0
    while total + term != total:
        total += term
        n += 1
        term *= ratio(n)
    return total


def atan(x: Decimal) -> Decimal:
    share = x * x / (1 + x * x)
    return series(share / x, lambda n: share * 2 * n / (2 * n + 1))


def pi() -> Decimal:
    return 16 * atan(ONE / 5) - 4 * atan(ONE / 239)


ROOT_PI = pi().sqrt()


def odd_tail(function: Callable[[Decimal], Decimal]) -> Target:
    """For function(x) = x + x^3 p(x^2)."""

    def target(square: Decimal) -> tuple[Decimal, Decimal]:
        x = square.sqrt()
        value = function(x)
        return (value - x) / x**3, x**3 / value

    return target


def sin(x: Decimal) -> Decimal:
    return series(x, lambda n: -x * x / (2 * n * (2 * n + 1)))


def asin(x: Decimal) -> Decimal:
    return atan(x / (1 - x * x).sqrt())


def atanh(x: Decimal) -> Decimal:
    return ((1 + x) / (1 - x)).ln() / 2


def exp_target(x: Decimal) -> tuple[Decimal, Decimal]:
    value = x.exp() - 1
    return (value - x) / x**2, abs(x**2 / value)


def log_target(x: Decimal) -> tuple[Decimal, Decimal]:
    value = (1 + x).ln()
    return (value - x) / x**2, abs(x**2 / value)


def fine_target(square: Decimal) -> tuple[Decimal, Decimal]:
    x = square.sqrt()
    return (atanh(x) - x - x**3 / 3) / x**5, x**4


def cos_target(square: Decimal) -> tuple[Decimal, Decimal]:
    value = series(ONE, lambda n: -square / (2 * n * (2 * n - 1)))
    return (value - 1) / square, square / value


def erf_target(x: Decimal) -> tuple[Decimal, Decimal]:
    value = series(2 * x / ROOT_PI, lambda n: 2 * x * x / (2 * n + 1)) * (-x * x).exp()
    return -(1 - value).ln() / x - 1, x * (1 - value) / value


def fits(form: Format) -> list[Fit]:
    # Each range is a little wider than its reduction's ideal, which rounding can overstep.
    log = Fit("kLog", "log(1 + x) = x + x^2 p(x)", log_target, -0.293, 0.4143, 0.6)
    if form.name == "double":
        log = Fit("kAtanh", "atanh(x) = x + x^3 p(x^2)", odd_tail(atanh), 0, 0.02944, 0.25)
    return [
        Fit("kExp", "exp(x) = 1 + x + x^2 p(x)", exp_target, -0.3467, 0.3467, 0.3),
        log,
        Fit("kFineAtanh", "atanh(x) = x + x^3 / 3 + x^5 p(x^2)", fine_target, 0, 0.02944, 3e-4),
        Fit("kErf", "erf(x) = 1 - exp(-x - x p(x))", erf_target, 0, form.erf_limit, 0.5),
        Fit("kSin", "sin(x) = x + x^3 p(x^2)", odd_tail(sin), 0, 0.64, 0.25),
        Fit("kCos", "cos(x) = 1 + x^2 p(x^2)", cos_target, 0, 0.64, 0.25),
        Fit("kAsin", "asin(x) = x + x^3 p(x^2)", odd_tail(asin), 0, 0.25, 0.25),
        Fit("kAtan", "atan(x) = x + x^3 p(x^2)", odd_tail(atan), 0, 1, 0.4),
    ]


def solve(
    rows: list[list[Decimal]], emphasis: list[Decimal], rounding: Callable[[Decimal], Decimal]
) -> list[Decimal]:
    """Least squares over rows of weighted powers, each followed by its weighted wanted value."""
    count = len(rows[0]) - 1
    # The normal equations: entry (i, j) depends on i + j alone.
    moments = [
        sum((e * row[k // 2] * row[k - k // 2] for row, e in zip(rows, emphasis)), Decimal(0))
        for k in range(2 * count - 1)
    ]
    sides = [
        sum((e * row[i] * row[-1] for row, e in zip(rows, emphasis)), Decimal(0))
        for i in range(count)
    ]
    system = [[*moments[i : i + count], side] for i, side in enumerate(sides)]
    for pivot in reversed(range(count)):
        for i in range(pivot):
            factor = system[i][pivot] / system[pivot][pivot]
            system[i] = [a - factor * b for a, b in zip(system[i], system[pivot])]
    solution: list[Decimal] = []
    for i, equation in enumerate(system):
        known = sum(a * c for a, c in zip(equation, solution))
        solution.append(rounding((equation[-1] - known) / equation[i]))
    return solution


def errors(rows: list[list[Decimal]], solution: list[Decimal]) -> list[Decimal]:
    return [abs(sum(a * c for a, c in zip(row, solution)) - row[-1]) for row in rows]


def shortest_polynomial(fit: Fit, form: Format) -> list[Decimal]:
    middle, radius = (fit.low + fit.high) / 2, (fit.high - fit.low) / 2
    points = [
        Decimal(middle + radius * math.cos(math.pi * (i + 0.5) / NODES)) for i in range(NODES)
    ]
    samples = [(x, *fit.target(x)) for x in points]
    tolerance = Decimal(fit.tolerance) / 2**form.bits
    for count in range(2, 40):
        rows = [[w * x**k for k in range(count)] + [w * y] for x, y, w in samples]
        emphasis = [ONE] * NODES
        for _ in range(REWEIGHTINGS):
            misses = errors(rows, solve(rows, emphasis, Decimal))
            if max(misses) > 8 * tolerance:
                break
            emphasis = [e * miss / tolerance for e, miss in zip(emphasis, misses)]
        solution = solve(rows, emphasis, form.round)
        if max(errors(rows, solution)) <= tolerance:
            return solution
    raise ValueError(f"no polynomial meets the tolerance of {fit.name} in {form.name}")


def split(value: Decimal, count: int, form: Format) -> list[Decimal]:
    parts: list[Decimal] = []
    for _ in range(count):
        parts.append(form.round(value - sum(parts)))
    return parts


def print_format(form: Format) -> None:
    def show(name: str, comment: str, values: list[Decimal]) -> None:
        print(f"  // {comment}\n  static constexpr {form.name} {name}[] = {{")
        for start in range(0, len(values), 3):
            print("      " + " ".join(form.literal(v) + "," for v in values[start : start + 3]))
        print("  };")

    print(f"template <>\nstruct Coefficients<{form.name}> {{")
    show("kLn2", "log(2), as a sum", split(Decimal(2).ln(), 2, form))
    show("kHalfPi", "pi / 2, as a sum", split(pi() / 2, 3, form))
    show("kThird", "1 / 3, as a sum", split(ONE / 3, 2, form))
    for fit in fits(form):
        comment = f"{fit.meaning}, with p fitted on [{fit.low}, {fit.high}]"
        show(fit.name, comment, shortest_polynomial(fit, form))
    print(f"  static constexpr {form.name} kErfLimit = {form.erf_limit};\n}};\n")


def print_two_over_pi() -> None:
    words = 19  # Enough for the largest double, and 192 bits more.
    getcontext().prec = 420
    bits = int(2 / pi() * 2 ** (64 * words))
    print("// The bits of 2 / pi, from the most significant, after 64 bits of zeros.")
    print("inline constexpr uint64_t kTwoOverPi[] = {")
    values = [f"0x{(bits >> 64 * i) % 2**64:016X}," for i in reversed(range(words + 1))]
    for start in range(0, len(values), 4):
        print("    " + " ".join(values[start : start + 4]))
    print("};")


HEAD = """\
// Generated by tools/fit_polynomials.py. Do not edit.
// The constants of the vector math. Polynomials start with their constant term.
#pragma once

#include <cstdint>

namespace tenon::cpu {

template <class T>
struct Coefficients;

// clang-format off"""


def main() -> None:
    print(HEAD)
    print_format(Format("float", 24, 4))
    print_format(Format("double", 53, 6))
    print_two_over_pi()
    print("// clang-format on\n\n}  // namespace tenon::cpu")


if __name__ == "__main__":
    main()
