"""The manual's statements about ops, files and callbacks that no row of the table shows."""

import ctypes
import re
from math import nan

import pytest
from numpy.testing import assert_array_equal

from examples.python.tenon import TenonError

from .session import Session, open_device

pytestmark = pytest.mark.only_on("cpu")

Callback = ctypes.CFUNCTYPE(None, ctypes.c_uint64, ctypes.c_uint64)
Destroy = ctypes.CFUNCTYPE(None, ctypes.c_uint64)


def values(tn, tensor):
    return tn.download(tensor).values


@pytest.mark.parametrize(
    ("a", "b", "result"),
    [
        (("u8", [3]), ("i8", [3]), "i16"),
        (("i64", [3]), ("f16", [3]), "f16"),
        (("f16", [3]), ("bf16", [3]), "f32"),
        (("f64", [3]), ("complex64", [3]), "complex128"),
        (("f32", [3]), ("f64", []), "f32"),
        (("i32", [3]), ("f64", []), "f64"),
        (("f16", [3]), ("complex64", []), "complex64"),
    ],
)
def test_the_examples_of_promotion_hold(tn, a, b, result):
    assert tn.type_of(tn.add(*(tn.ones(shape, dtype) for dtype, shape in (a, b)))) == result


def test_an_empty_list_of_axes_reduces_nothing_and_rank_0_has_no_axis(tn):
    assert_array_equal(values(tn, tn.sum(tn.tensor([1, 2]), [])), [1, 2])
    with pytest.raises(TenonError, match="axis 0 is out of range for rank 0"):
        tn.sum(tn.tensor(1), [0])


def test_an_empty_range_has_no_elements(tn):
    assert values(tn, tn.arange(5, 2)).shape == (0,)


@pytest.mark.parametrize("op", ["amax", "amin", "argmax", "argmin"])
def test_an_extreme_needs_an_element_along_its_axis_alone(tn, op):
    def along(axis):
        return getattr(tn, op)(tn.zeros([0, 3]), axis if op.startswith("arg") else [axis])

    assert values(tn, along(1)).shape == (0,)
    with pytest.raises(TenonError, match=f"^{op}: "):
        along(0)


def test_indices_are_checked_only_for_a_result_with_elements(tn):
    beyond = tn.tensor([9], "i64")
    assert values(tn, tn.index_select(tn.zeros([2, 0]), beyond, 0)).shape == (1, 0)
    with pytest.raises(TenonError, match="index 9 is out of range"):
        values(tn, tn.index_select(tn.zeros([2, 1]), beyond, 0))


def test_zeros_full_and_arange_take_no_memory_of_their_own(tn):
    size = 1 << 22
    tn.trim(tn.device)
    before = tn.get_stat(tn.device, "live_bytes")
    tn.set("memory_limit", before + size // 4)
    parts = tn.zeros([size], "i64"), tn.full(tn.scalar_int(2), [size], "i64"), tn.arange(0, size)
    total = tn.sum_all(tn.add(tn.add(parts[0], parts[1]), parts[2]))
    assert values(tn, total) == 2 * size + size * (size - 1) // 2


def test_axes_steps_and_windows_may_not_be_symbolic(tn):
    n, x = tn.symbol("n"), tn.ones([1, 1, 4])
    for op, arguments in (("sum", [[n]]), ("slice_axis", [2, 0, 4, n]), ("max_pool", [[n]])):
        with pytest.raises(TenonError, match=f"^{op}: "):
            getattr(tn, op)(x, *arguments)


def test_binary_cross_entropy_is_nan_outside_its_domain_and_flat_at_its_floor(tn):
    outside = tn.binary_cross_entropy(tn.tensor([-0.5, 1.5]), tn.tensor([0, 1]), None, "none")
    assert_array_equal(values(tn, outside), [nan, nan])
    chances = tn.watch(tn.tensor([0, 1]))
    [gradient] = tn.gradients(tn.binary_cross_entropy(chances, tn.tensor([1, 0]), None), [chances])
    assert_array_equal(values(tn, gradient), [0, 0])


def test_host_data_of_the_wrong_size_is_counted_in_elements_if_it_can_be(tn):
    for size, words in [
        (16, "f64[2,2] has 4 elements (32 bytes), but the data has 2 (16 bytes)"),
        (40, "f64[2,2] has 4 elements (32 bytes), but the data has 5 (40 bytes)"),
        (4, "f64[2,2] takes 32 bytes, but bytes is 4"),
    ]:
        with pytest.raises(TenonError, match=re.escape(words)):
            tn.from_host("f64", [2, 2], bytes(size))


def test_npy_is_written_in_version_1_and_has_no_bf16(tn, tmp_path):
    path = tmp_path / "x.npy"
    tn.npy_save(tn.tensor([1]), str(path))
    assert path.read_bytes().startswith(b"\x93NUMPY\x01\x00")
    with pytest.raises(TenonError, match="bf16"):
        tn.npy_save(tn.tensor([1], "bf16"), str(path))


def test_a_cache_of_packed_weights_or_states_starts_with_its_stated_limits(tn):
    options = "packed_entries", "packed_bytes", "custom_entries", "custom_bytes"
    assert [tn.get_option(tn.device, each) for each in options] == [4096, 4 << 30, 256, 256 << 20]


@pytest.mark.only_on("cuda")
def test_a_gpu_starts_with_its_stated_options(tn):
    options = "module_entries", "module_bytes", "replay"
    assert [tn.get_option(tn.device, each) for each in options] == [4096, 256 << 20, 1]


def zero_op(tn, events, failures=0):
    """A family whose op gives one zero, and the callbacks, which must outlive it."""
    destroy_state = Destroy(lambda _: events.append("state"))
    destroy_family = Destroy(lambda _: events.append("family"))

    @Callback
    def serve(_, call):
        role, failure = tn.call_role(call), None
        if role == tn.ROLE_INFER:
            tn.call_set_output_type(call, 0, "f32", [1])
        elif role == tn.ROLE_PREPARE:
            tn.call_set_state(call, 1, 0, destroy_state)
        else:
            events.append("kernel")
            ctypes.memset(tn.call_output_data(call, 0), 0, 4)
            failure = b"no luck" if events.count("kernel") <= failures else None
        tn.c.tn_call_finish(call, failure)

    family = tn.custom_new("zero", 0, destroy_family)
    for role in ("infer", "prepare", "kernel"):
        tn.custom_set(family, role, serve)
    return family, (serve, destroy_state, destroy_family)


def apply(tn, family, *inputs):
    output, given = ctypes.c_uint64(), ((ctypes.c_uint64 * len(inputs))(*inputs), len(inputs))
    tn.check(tn.c.tn_custom_apply(tn.scope, family, *given, None, 0, ctypes.byref(output), 1))
    return output.value


def test_a_failed_ordered_op_runs_again_only_when_read_and_its_state_goes_first():
    events = []
    with open_device() as device, Session(device) as tn:
        family, _callbacks = zero_op(tn, events, failures=1)
        tn.custom_set_ordered(family, True)
        result = apply(tn, family)
        with pytest.raises(TenonError, match="no luck"):
            tn.synchronize(device)
        tn.synchronize(device)
        assert events == ["kernel"]
        assert values(tn, result) == [0]
    assert events == ["kernel", "kernel", "state", "family"]
