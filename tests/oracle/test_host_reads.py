"""Reading a tensor as another type rounds, but never wraps, saturates or overflows."""

import math

import numpy as np
import pytest

from examples.python.tenon import TenonError

from .arrays import ALL, NUMPY, array
from .session import Session

INTEGERS = [dtype for dtype in ALL if dtype[0] in "iu"]


def read(tn: Session, x: int, dtype: str) -> np.ndarray:
    """Checks too that a refusal writes nothing."""
    values = np.full(tn.sizes(x), 7, np.uint16 if dtype == "bf16" else NUMPY[dtype])
    try:
        tn.to_host(x, dtype, values)
    except TenonError as error:
        assert error.code == tn.INVALID_ARGUMENT
        assert (values == 7).all()
        raise
    return (values.astype(np.uint32) << 16).view(np.float32) if dtype == "bf16" else values


def test_a_token_id_is_not_read_as_a_byte(tn: Session, either_way: None) -> None:
    ids = tn.neg(tn.tensor([-5, -50257], "i64"))
    with pytest.raises(TenonError, match="element 1 is the i64 50257, which does not fit in u8"):
        read(tn, ids, "u8")
    assert read(tn, ids, "u16").tolist() == [5, 50257]
    assert read(tn, tn.narrow(ids, 0, 0, 1), "u8").tolist() == [5]
    assert read(tn, tn.cast(ids, "u8"), "u8").tolist() == [5, 81]
    for scalar in (tn.scalar_int(256), tn.scalar(256.0), tn.variable(ids, False)):
        with pytest.raises(TenonError, match="does not fit in u8"):
            read(tn, scalar, "u8")


@pytest.mark.thorough
@pytest.mark.parametrize("target", INTEGERS)
def test_an_integer_is_read_exactly_or_refused(tn: Session, target: str) -> None:
    to = np.iinfo(NUMPY[target])
    for source in INTEGERS:
        own = np.iinfo(NUMPY[source])
        edges = [max(own.min, to.min), min(own.max, to.max)]
        assert read(tn, tn.tensor(np.array(edges, own.dtype), source), target).tolist() == edges
        for value in (to.min - 1, to.max + 1):
            if own.min <= value <= own.max:
                with pytest.raises(TenonError, match=f"{source} {value}, which does not fit"):
                    read(tn, tn.tensor(np.array([value], own.dtype), source), target)


@pytest.mark.parametrize(
    ("source", "value", "target"),
    [
        ("f32", math.nan, "i32"),
        ("f16", math.inf, "i64"),
        ("bf16", 256, "u8"),
        ("f32", -1, "u64"),
        ("f32", 2**31, "i32"),
        ("f64", 2.0**63, "i64"),
        ("f64", 2.0**64, "u64"),
        ("f64", 1e300, "f32"),
        ("f64", -1e300, "complex64"),
        ("f32", 3.4e38, "bf16"),
        ("f32", 65520, "f16"),
        ("f64", 65519.9999999, "f16"),
        ("bf16", 1e5, "f16"),
        ("u16", 65535, "f16"),
        ("complex64", 1 + 1j, "f64"),
        ("complex64", 300, "u8"),
        ("complex128", 1e300j, "complex64"),
    ],
)
def test_a_value_that_would_be_lost_is_refused(
    tn: Session, source: str, value: complex, target: str
) -> None:
    with pytest.raises(TenonError, match=f"element 1 .* does not fit in {target}"):
        read(tn, tn.tensor([0, value], source), target)


@pytest.mark.parametrize(
    ("source", "values", "target", "expected"),
    [
        ("f64", [0.1, 1e-300, -math.inf, math.nan], "f32", [0.1, 0, -math.inf, math.nan]),
        ("f32", [65519, 0.1], "f16", [65504, 0.1]),
        ("f32", [257, 3.39e38], "bf16", [256, 3.39e38]),
        ("f32", [2.9, -0.9, 255.5], "u8", [2, 0, 255]),
        ("f64", [-(2.0**63)], "i64", [-(2**63)]),
        ("i64", [2**24 + 1], "f32", [2**24]),
        ("i64", [0, 256], "bool", [False, True]),
        ("complex64", [2], "f32", [2]),
        ("i64", [], "u8", []),
    ],
)
def test_a_value_in_range_converts_as_a_cast_does(
    tn: Session, source: str, values: list[float], target: str, expected: list[float]
) -> None:
    got = read(tn, tn.tensor(values, source), target)
    np.testing.assert_array_equal(got, array(expected, target).values)
