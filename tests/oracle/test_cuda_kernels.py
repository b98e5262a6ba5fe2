"""The hand-written CUDA kernels, at sizes that take each of their forms."""

import numpy as np
import pytest
from numpy import inf, nan

from .arrays import array
from .beside_cpu import (
    assert_close_to_cpu,
    assert_same_as_cpu,
    misaligned,
    normal,
    whole,
    with_gradient,
)

pytestmark = pytest.mark.only_on("cuda")

# As [outer, length, inner]: teams inside a warp and across warps, and lines in pieces.
EXTENTS = [(70, 3, 1), (9, 777, 1), (2, 40_001, 1), (5, 9, 3), (2, 300, 33), (2, 9001, 5)]


@pytest.mark.parametrize("dtype", ["f32", "i64"])
@pytest.mark.parametrize("extent", EXTENTS, ids=str)
def test_the_first_of_tied_extremes_is_found(tn, extent, dtype):
    x = whole(*extent, dtype=dtype, below=extent[1] // 2 + 1)
    if dtype == "f32":
        x.values[0, extent[1] // 2 :: 2] = nan
        x.values[1] = -inf
    assert_same_as_cpu(tn, lambda tn, x: [tn.argmax(x, 1), tn.argmin(x, 1)], x)


@pytest.mark.parametrize("dtype", ["f32", "i64"])
@pytest.mark.parametrize("extent", EXTENTS, ids=str)
def test_a_running_sum_carries_across_threads_tiles_and_pieces(tn, extent, dtype):
    assert_same_as_cpu(tn, lambda tn, x: tn.cumsum(x, 1), whole(*extent, dtype=dtype))


@pytest.mark.parametrize("dtype", ["f32", "complex64"])
@pytest.mark.parametrize("extent", [(1, 40_001, 1), (2, 300, 9)], ids=str)
def test_a_running_product_and_its_recurrence_carry_too(tn, extent, dtype):
    x = array(np.exp(normal(*extent, dtype=dtype).values / 1000), dtype)
    assert_close_to_cpu(tn, with_gradient(lambda tn, x: tn.cumprod(x, 1)), x)


@pytest.mark.parametrize("dtype", ["f64", "complex128"])
@pytest.mark.parametrize("first", [0, 2.0**-1000], ids=str)
@pytest.mark.parametrize("length", [9, 40_001])
def test_a_running_product_passes_a_part_that_would_overflow_alone(tn, length, first, dtype):
    values = np.ones(length)
    values[[0, length - 3, length - 2]] = first, 2.0**700, 2.0**700
    got = tn.download(tn.cumprod(tn.upload(array(values, dtype)), 0))
    np.testing.assert_array_equal(got.values, np.cumprod(values))


@pytest.mark.parametrize("kernel", ["auto", "fp32", "fp32_small"])
def test_an_infinity_in_a_fused_convolution_gives_what_the_definition_does(tn, kernel):
    x, weight = whole(2, 16, 5, 9), array(whole(16, 16, 3, 3).values + 1, "f32")
    x.values[0, 3, 2, 4], x.values[1, 14, 0, 8] = inf, -inf
    windows = np.lib.stride_tricks.sliding_window_view(
        np.pad(x.values, [(0, 0), (0, 0), (1, 1), (1, 1)]), (3, 3), (2, 3)
    )
    tn.set_option(tn.scope, "conv_kernel", getattr(tn, f"CONV_KERNEL_{kernel.upper()}"))
    got = tn.download(tn.conv(tn.upload(x), tn.upload(weight), padding=[1])).values
    np.testing.assert_array_equal(got, np.einsum("nchwij,ocij->nohw", windows, weight.values))


@pytest.mark.parametrize(
    ("dtype", "extent", "kept"),
    [
        ("u8", (300, 1, 1), 1),
        ("i16", (7, 100, 3), 100),
        ("f32", (3, 2048, 1), 2048),
        ("f32", (1, 4099, 2), 4099),
        ("f64", (2, 6500, 1), 3000),
        ("bf16", (1, 20_001, 1), 5),
    ],
    ids=str,
)
def test_a_sort_is_stable_across_runs_of_any_length(tn, dtype, extent, kept):
    def firsts(tn, x):
        return [*tn.top_k(x, kept, 1, False), *tn.top_k(x, kept, 1, True)]

    assert_same_as_cpu(tn, firsts, whole(*extent, dtype=dtype, below=250))


@pytest.mark.parametrize("dtype", ["u8", "f32", "complex128"])
@pytest.mark.parametrize("width", [16, 18, 7])
def test_many_parts_are_joined_and_padded_in_words_of_any_size(tn, dtype, width):
    def joined(tn, x):
        parts = [tn.narrow(x, 2, start % 3 * width, width * (start % 4)) for start in range(40)]
        flipped = [tn.reverse(part, [0]) for part in parts]
        return [
            tn.concatenate(parts, 2),
            tn.concatenate(flipped, 2),
            tn.pad(x, tn.scalar_int(9), [1, 0, 2], [0, 3, 1], [0, 1, 0]),
        ]

    assert_same_as_cpu(tn, joined, whole(5, 9, 5 * width, dtype=dtype, below=250))


@pytest.mark.parametrize("dtype", ["f16", "f32"])
@pytest.mark.parametrize("width", [24, 7])
def test_rows_are_gathered_and_replaced_in_words_of_any_size(tn, dtype, width):
    def moved(tn, x, chosen, start):
        rows = tn.index_select(x, chosen)
        return [
            rows,
            tn.index_select(misaligned(tn, x), chosen),
            tn.dynamic_slice(x, start, [9, width]),
            tn.dynamic_update_slice(x, tn.narrow(rows, 0, 0, 9), start),
        ]

    chosen = whole(300, dtype="i64", below=50)
    assert_same_as_cpu(tn, moved, normal(50, width, dtype=dtype), chosen, array([3, 0], "i64"))


@pytest.mark.parametrize("mode", ["set", "add", "max"])
@pytest.mark.parametrize(("count", "width"), [(5000, 8), (300, 5)])
def test_repeated_rows_are_scattered_in_order(tn, mode, count, width):
    chosen = whole(count, 1, dtype="i64", below=count // 2)
    chosen.values[::3] = 7

    def scattered(tn, x, chosen, rows):
        return tn.scatter(x, chosen, rows, [1], [0], [], [], [0], 1, mode)

    assert_same_as_cpu(tn, scattered, normal(count // 2, width), chosen, normal(count, width))


@pytest.mark.parametrize("mode", ["set", "add"])
def test_overlapping_windows_are_scattered_in_order(tn, mode):
    def scattered(tn, x, starts, windows):
        return tn.scatter(x, starts, windows, [0, 2, 3], [], [], [], [0, 1], 1, mode)

    starts = whole(90, 2, dtype="i64", below=6)
    assert_same_as_cpu(tn, scattered, normal(8, 9, 4), starts, normal(3, 90, 4, 4))


# Rows that a few threads hold, that several warps hold, and that are too long to hold.
@pytest.mark.parametrize(
    ("dtype", "rows", "length"),
    [
        *[("f32", 70, 1), ("f32", 67, 128), ("f32", 5, 1001), ("f32", 3, 4100)],
        *[("f32", 2, 16_388), ("f32", 2, 17_001), ("f64", 3, 1000), ("f64", 2, 9001)],
    ],
)
def test_softmax_and_the_norms_take_rows_of_any_length(tn, dtype, rows, length):
    def normalized(tn, x, weight, bias):
        results = [tn.softmax(x), tn.log_softmax(x), tn.layer_norm(x, weight, bias)]
        return [
            *results,
            tn.rms_norm(x, misaligned(tn, weight)),
            tn.mul(results[0], tn.scalar(length / 20)),
        ]

    parameters = [normal(length, dtype=dtype, seed=seed) for seed in (1, 2)]
    assert_close_to_cpu(tn, normalized, normal(rows, length, dtype=dtype), *parameters)


@pytest.mark.parametrize(
    ("op", "settings"),
    [
        ("max_pool", ([3], [2], [1], [1], True)),
        ("max_pool", ([2, 3], [1, 2], [1], [3, 2])),
        ("avg_pool", ([3, 2], [2, 3], [1])),
        ("adaptive_max_pool", ([4, 17],)),
        ("adaptive_avg_pool", ([2, 1],)),
    ],
    ids=str,
)
@pytest.mark.parametrize("channels", [8, 3])
def test_pooling_and_its_adjoint_give_the_cpus_bits(tn, channels, op, settings):
    pooled = with_gradient(lambda tn, x: getattr(tn, op)(x, *settings))
    assert_same_as_cpu(tn, pooled, whole(2, channels, 41, 13))


@pytest.mark.parametrize("count", [1, 16, 4099])
def test_random_bits_are_the_cpus_up_to_the_last_byte(tn, count):
    key = array([2**63 + 5, 2**40 + 1], "u64")
    assert_same_as_cpu(tn, lambda tn, key: tn.random_bits(key, [count], "u8"), key)
