"""Fits the polynomials of the special functions, and prints lib/ops/special_coefficients.h.

lib/ops/special_definition.cpp has the formulas, and fit_polynomials.py the method.
"""

import math
from decimal import Decimal
from fractions import Fraction
from functools import cache
from statistics import NormalDist

from fit_polynomials import ONE, ROOT_PI, Fit, Format, series, shortest_polynomial, sin

HALF = ONE / 2
PI = ROOT_PI**2
HALF_LOG_TWO_PI = (ROOT_PI * Decimal(2).sqrt()).ln()
# Stirling's series is summed this far to the right, where these many terms give 40 digits.
SHIFT, TERMS = 40, 16


@cache
def bernoulli(n: int) -> Fraction:
    earlier = sum((math.comb(n + 1, k) * bernoulli(k) for k in range(n)), Fraction(0))
    return -earlier / (n + 1) if n else Fraction(1)


def stirling_terms(x: Decimal) -> list[tuple[int, Decimal]]:
    """Each even n, with B(n) / (n x^n)."""
    numbers = [(n, bernoulli(n) / n) for n in range(2, 2 * TERMS + 1, 2)]
    return [(n, b.numerator / (b.denominator * x**n)) for n, b in numbers]


def stirling_head(x: Decimal) -> Decimal:
    return (x - HALF) * x.ln() - x + HALF_LOG_TWO_PI


def lgamma(x: Decimal) -> Decimal:
    far = x + SHIFT
    tail = sum(term * far / (n - 1) for n, term in stirling_terms(far))
    return stirling_head(far) + tail - math.prod((x + k for k in range(SHIFT)), start=ONE).ln()


def digamma(x: Decimal) -> Decimal:
    far = x + SHIFT
    tail = sum(term for _, term in stirling_terms(far))
    return far.ln() - HALF / far - tail - sum(1 / (x + k) for k in range(SHIFT))


def digamma_root() -> Decimal:
    a, b = Decimal("1.46"), Decimal("1.47")
    for _ in range(7):
        a, b = b, b - digamma(b) * (b - a) / (digamma(b) - digamma(a))
    return b


DIGAMMA_ROOT = digamma_root()


def scaled_erfc(x: Decimal) -> Decimal:
    """exp(x^2) erfc(x), for x above 0."""
    if x < 7:
        return (x * x).exp() - series(2 * x / ROOT_PI, lambda n: 2 * x * x / (2 * n + 1))
    fraction = x
    for n in range(100, 0, -1):
        fraction = x + n * HALF / fraction
    return 1 / (ROOT_PI * fraction)


def i0(x: Decimal) -> Decimal:
    return series(ONE, lambda n: x * x / (4 * n * n))


def relative(value: Decimal) -> tuple[Decimal, Decimal]:
    return value, 1 / abs(value)


def stirling_target(inverse_square: Decimal) -> tuple[Decimal, Decimal]:
    x = 1 / inverse_square.sqrt()
    return (lgamma(x) - stirling_head(x)) * x, 1 / x


def digamma_target(offset: Decimal) -> tuple[Decimal, Decimal]:
    x = offset + 3 * HALF
    return relative(digamma(x) * x / (x - DIGAMMA_ROOT))


def digamma_tail_target(inverse_square: Decimal) -> tuple[Decimal, Decimal]:
    x = 1 / inverse_square.sqrt()
    return (x.ln() - HALF / x - digamma(x)) * x * x, 8 * inverse_square


def cotangent_target(square: Decimal) -> tuple[Decimal, Decimal]:
    angle = PI * square.sqrt()
    return (angle * sin(PI / 2 - angle) / sin(angle) - 1) / square, square.sqrt()


def erfc_target(offset: Decimal) -> tuple[Decimal, Decimal]:
    share = offset + HALF
    x = Decimal("3.75") * share / (1 - share)
    value = (1 + 2 * x) * scaled_erfc(x)
    return (value - 1) / share, share / value


def erfinv_ratio(depth: Decimal) -> tuple[Decimal, Decimal]:
    x = (1 - (-depth).exp()).sqrt()
    y = Decimal(-NormalDist().inv_cdf(float(1 - x) / 2) / math.sqrt(2))
    for _ in range(2):
        y += (scaled_erfc(y) - (1 - x) * (y * y).exp()) * ROOT_PI / 2
    return relative(y / x)


def i0_target(square: Decimal) -> tuple[Decimal, Decimal]:
    value = i0(square.sqrt())
    return (value - 1) / square, square / value


def i0_tail_target(inverse: Decimal) -> tuple[Decimal, Decimal]:
    x = 1 / inverse
    return relative(i0(x) * x.sqrt() / x.exp())


FITS = [
    Fit("lgamma", "lgamma(2 + x) = x p(x)", lambda x: relative(lgamma(2 + x) / x), -0.5, 0.5, 1),
    Fit(
        "stirling",
        "lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + p(1 / x^2) / x",
        stirling_target,
        *(0, 1 / 64, 1),
    ),
    Fit("digamma", "digamma(x) = (x - root) p(x - 3/2) / x", digamma_target, -0.5, 0.5, 1),
    Fit(
        "digamma_tail",
        "digamma(x) = log(x) - 1 / (2 x) - p(1 / x^2) / x^2",
        digamma_tail_target,
        *(0, 1 / 64, 1),
    ),
    Fit("cotangent", "pi cot(pi x) = 1 / x + x p(x^2)", cotangent_target, 0, 0.25, 1),
    Fit(
        "erfc",
        "erfc(x) = exp(-x^2) (1 + s p(s - 1/2)) / (1 + 2 x), where s = x / (x + 3.75)",
        erfc_target,
        *(-0.5, 0.382, 1),
    ),
    Fit(
        "erfinv",
        "erfinv(x) = x p(w - 3.125), where w = -log(1 - x^2)",
        lambda offset: erfinv_ratio(offset + Decimal("3.125")),
        *(-3.125, 3.125, 1.5),
    ),
    Fit(
        "erfinv_tail",
        "erfinv(x) = x p(sqrt(w) - 4.25)",
        lambda offset: erfinv_ratio((offset + Decimal("4.25")) ** 2),
        *(-1.75, 1.76, 1.5),
    ),
    Fit("i0", "i0(x) = 1 + x^2 p(x^2)", i0_target, 0, 144, 1),
    Fit("i0_tail", "i0(x) = exp(x) p(1 / x) / sqrt(x)", i0_tail_target, 1 / 720, 1 / 12, 1),
]

# All coefficients are doubles. Those for f32 have bits to spare, which derivatives use up.
DOUBLE = Format("double", 53, 0)
FORMATS = {"Single": Format("double", 32, 0), "Double": DOUBLE}

HEAD = """\
// Generated by tools/fit_special_functions.py. Do not edit.
// The polynomials of the special functions, each starting with its constant term.
#pragma once

#include <span>

namespace tenon::ops {

// clang-format off
struct SpecialCoefficients {"""


def print_array(name: str, values: list[Decimal]) -> None:
    print(f"inline constexpr double {name}[] = {{")
    for start in range(0, len(values), 3):
        print("    " + " ".join(DOUBLE.literal(v) + "," for v in values[start : start + 3]))
    print("};")


def main() -> None:
    print(HEAD)
    for fit in FITS:
        print(f"  // {fit.meaning}\n  std::span<const double> {fit.name};")
    print("};\n\n// As a sum.")
    head = DOUBLE.round(DIGAMMA_ROOT)
    print_array("kDigammaRoot", [head, DIGAMMA_ROOT - head])
    for precision, form in FORMATS.items():
        print()
        names = [f"k{precision}{fit.name.title().replace('_', '')}" for fit in FITS]
        for name, fit in zip(names, FITS):
            print_array(name, shortest_polynomial(fit, form))
        print(f"inline constexpr SpecialCoefficients k{precision}Coefficients = {{")
        print("\n".join(f"    {name}," for name in names) + "\n};")
    print("// clang-format on\n\n}  // namespace tenon::ops")


if __name__ == "__main__":
    main()
