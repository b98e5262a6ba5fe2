"""A symbolic dimension is only a name: as a number, or after plain arithmetic, it is refused."""

import numpy as np
import pytest

from .session import FUNCTIONS, TenonError


def wrapped(number):
    """What C's arithmetic leaves of a number."""
    return (number + 2**63) % 2**64 - 2**63


ARITHMETIC = {
    "length + 1": lambda batch, length: length + 1,
    "length - 1": lambda batch, length: length - 1,
    "batch - 1": lambda batch, length: batch - 1,
    "length + 4096": lambda batch, length: length + 4096,
    "512 - length": lambda batch, length: 512 - length,
    "-length": lambda batch, length: -length,
    "50257 * length": lambda batch, length: 50257 * length,
    "2 * length": lambda batch, length: 2 * length,
    "768 * length": lambda batch, length: 768 * length,
    "2 * length + 1": lambda batch, length: 2 * length + 1,
    "length / 2": lambda batch, length: -(-length // 2),
    "length / 768": lambda batch, length: -(-length // 768),
    "batch + length": lambda batch, length: batch + length,
    "length * batch": lambda batch, length: wrapped(length * batch),
    "length * length": lambda batch, length: wrapped(length * length),
    "length - batch": lambda batch, length: length - batch,
    "batch - length": lambda batch, length: batch - length,
}

USES = {
    "narrow": lambda tn, x, n: tn.narrow(x, 1, 0, n),
    "slice_axis": lambda tn, x, n: tn.slice_axis(x, 1, n, 2**63 - 1),
    "slice": lambda tn, x, n: tn.slice(x, [0], [n]),
    "roll": lambda tn, x, n: tn.roll(x, [n], [1]),
    "tril": lambda tn, x, n: tn.tril(x, n),
    "zeros": lambda tn, x, n: tn.zeros([n], "u8"),
    "arange": lambda tn, x, n: tn.arange(0, n),
    "dim_add": lambda tn, x, n: tn.dim_add(n, 0),
    "dim_value": lambda tn, x, n: tn.dim_value(n),
    "scalar_int": lambda tn, x, n: tn.scalar_int(n),
    "random_key": lambda tn, x, n: tn.random_key(n),
}


@pytest.mark.parametrize("spelling", ARITHMETIC)
def test_plain_arithmetic_on_a_symbol_is_refused(tn, spelling):
    batch, length = tn.symbol("batch"), tn.symbol("length")
    x = tn.placeholder("f32", [batch, length])
    for name, use in USES.items():
        with pytest.raises(TenonError, match=f"{name}: .*symbolic dimension (batch|length); use"):
            use(tn, x, ARITHMETIC[spelling](batch, length))


@pytest.mark.parametrize(
    "convert",
    [
        float,
        np.float32,
        lambda length: 2.0 / length,
        lambda length: 1.5 * length,
        lambda n: n + 0.5,
        lambda n: n / 2,
        lambda n: 1 / n,
        lambda n: np.float32(1) / np.float32(n),
    ],
)
def test_a_symbol_is_no_float(tn, convert):
    with pytest.raises(TenonError, match=r"scalar: value .* the symbolic dimension length"):
        tn.scalar(convert(tn.symbol("length")))


def test_an_expression_is_no_scalar(tn):
    with pytest.raises(TenonError, match=r"plain number, but is .* \(length \+ 1\); dim_value"):
        tn.scalar_int(tn.dim_add(tn.symbol("length"), 1))


def test_an_argument_takes_a_symbol_only_if_it_is_described_so(tn):
    length, x = tn.symbol("length"), tn.ones([1], "f32")
    plain = {"tensor": x, "tensor[]": [x], "dtype": "f32", "int64": 1, "int64[]": [1], "double": 1}
    symbolic = {"int64": length, "int64[]": [length], "double": length}
    refused = 0
    for name, function in FUNCTIONS.items():
        parameters = [p for p in function["parameters"] if p["role"] == "argument"]
        required = [p for p in parameters if "default" not in p]
        if not all(p["type"] in plain and "out" not in p for p in required):
            continue
        arguments = {p["name"]: plain[p["type"]] for p in required}
        for p in (p for p in parameters if p["type"] in symbolic and "symbolic" not in p):
            with pytest.raises(TenonError, match=f"{p['name']} must be a plain number"):
                getattr(tn, name)(**arguments | {p["name"]: symbolic[p["type"]]})
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    "number", [-(2**63), -(2**47), -(10**14), -(2**41), -(10**9), 1_700_000_000_000, 2**53 - 1]
)
def test_a_large_number_is_still_a_number(tn, number):
    tn.symbol("length")
    assert tn.download(tn.cast(tn.scalar_int(number), "i64")).values == number
    assert tn.download(tn.cast(tn.scalar(number), "f64")).values == number


def test_a_dimension_with_no_device_is_an_operand(tn, either_way):
    length = tn.symbol("length")
    x = tn.placeholder("f32", [length])
    size = tn.c.tn_dim_value(0, length)
    program = tn.compile([x], [tn.div(x, size)])
    tn.release(size)
    for count in (2, 4):
        [y] = tn.run(program, [tn.ones([count], "f32")])
        assert tn.download(y).values.tolist() == [1 / count] * count


def test_a_dimension_is_spelled_by_its_symbols(tn):
    assert tn.string(tn.dim_to_text(tn.dim_mul(2, tn.symbol("length")))) == "(2 * length)"
    assert tn.string(tn.dim_to_text(-3)) == "-3"
