"""The types that mixed operands give."""

import itertools

import numpy as np
import pytest

from .arrays import ALL, REAL, array, assert_close
from .peers import from_torch, to_torch
from .session import TenonError

# PyTorch promotes these with nothing but floats.
WIDE_UNSIGNED = ("u16", "u32", "u64")


def scalar(tn, value):
    return tn.scalar(value) if isinstance(value, float) else tn.scalar_int(value)


@pytest.mark.peers
@pytest.mark.filterwarnings("ignore:ComplexHalf")
@pytest.mark.parametrize("op", ["add", "mul", "div"])
def test_mixed_types_and_ranks_agree_with_pytorch(tn, op):
    types = [dtype for dtype in ALL if dtype not in WIDE_UNSIGNED]
    operands = [array(values, dtype) for dtype in types for values in ([1, 2], 3)]
    for a, b in itertools.product(operands, [*operands, 2, 2.5]):
        is_number = isinstance(b, int | float)
        if not is_number and {a.dtype, b.dtype} & {"f16"} and "complex" in a.dtype + b.dtype:
            continue  # PyTorch has a complex type made of halves.
        expected = from_torch(getattr(to_torch(a), op)(b if is_number else to_torch(b)))
        result = getattr(tn, op)(tn.upload(a), scalar(tn, b) if is_number else tn.upload(b))
        assert_close(tn.download(result), expected, f"{a} {b}")


@pytest.mark.parametrize("unsigned", WIDE_UNSIGNED)
def test_wide_unsigned_integers_promote_as_in_numpy(tn, unsigned):
    for other in (dtype for dtype in REAL if dtype[0] in "iu"):
        a, b = array([1], unsigned), array([1], other)
        expected = array(a.values + b.values)
        if expected.dtype == "f64":
            with pytest.raises(TenonError, match=f"add: .*{other} and u64"):
                tn.add(tn.upload(a), tn.upload(b))
        else:
            assert_close(tn.download(tn.add(tn.upload(a), tn.upload(b))), expected)


@pytest.mark.parametrize("op", ["neg", "sqrt", "gelu", "softplus", "log2", "sinh", "mean_all"])
def test_ops_on_weak_scalars_alone_stay_weak_and_precise(tn, op):
    result = getattr(tn, op)(tn.div(tn.scalar_int(1), tn.scalar_int(3)))
    assert tn.is_weak(result)
    assert_close(tn.download(result), tn.download(getattr(tn, op)(tn.tensor(1 / 3, "f64"))))
    assert tn.type_of(tn.add(tn.tensor([1], "f16"), result)) == "f16"


def test_a_comparison_does_not_wrap_a_weak_integer(tn):
    x = tn.tensor([44, 255], "u8")
    assert tn.download(tn.lt(x, tn.scalar_int(300))).values.all()
    assert not tn.download(tn.eq(x, tn.scalar_int(-1))).values.any()


@pytest.mark.parametrize("dtype", ["f16", "bf16", "f32"])
def test_a_tensor_equals_the_weak_scalar_that_it_was_filled_with(tn, dtype):
    assert tn.download(tn.eq(tn.tensor([0.1], dtype), tn.scalar(0.1))).values.all()


def test_a_product_of_f32_with_half_weights_is_f32(tn):
    x, weight = array(np.arange(6).reshape(2, 3) / 7, "f32"), array(np.eye(4, 3) / 3, "bf16")
    expected = array(x.widened() @ weight.widened().T, "f32")
    assert_close(tn.download(tn.linear(tn.upload(x), tn.upload(weight))), expected)


@pytest.mark.parametrize("conjugate", [False, True])
def test_a_product_of_real_and_complex_operands_is_complex(tn, conjugate):
    real, z = np.array([1.0, 2.0]), np.array([3 + 4j, 5 - 6j])
    expected = array(real @ (z.conj() if conjugate else z), "complex128")
    operands = tn.tensor(real, "f64"), tn.tensor(z, "complex64")
    for a, b in (operands, operands[::-1]):
        product = tn.dot_general(a, b, [0], [0], [], [], conjugate, conjugate)
        assert_close(tn.download(product), expected)
