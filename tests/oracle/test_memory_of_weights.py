"""A weight is held once, and every reader finds its values and gives the same bits."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from examples.python.tenon import TenonError

from .footprint import KIB, fresh_device, normal, whole

pytestmark = pytest.mark.only_on("cpu")


@pytest.fixture
def tn():
    with fresh_device() as session:
        yield session


def computed(tn, record):
    with tn.inner() as inner:
        return inner.read(record(inner))


def warm(tn, weight):
    x = normal(8, tn.sizes(weight)[1])
    for _ in range(3):
        computed(tn, lambda s: s.linear(s.given(x), weight))


def test_layers_past_the_packed_limit_are_held_once_and_all_found_packed(tn):
    weights = [tn.given(normal(256, 256, seed=i)) for i in range(65)]
    size = 65 * 256 * KIB
    tn.set("packed_bytes", 64 * 256 * KIB)

    def layers(s):
        x = s.given(normal(8, 256))
        for weight in weights:
            x = s.tanh(s.linear(x, weight))
        return x

    first = computed(tn, layers)
    computed(tn, layers)
    hits = tn.stat("packed_hits")
    assert np.array_equal(computed(tn, layers), first)
    assert tn.stat("packed_hits") - hits == 65
    assert tn.held() < 1.05 * size


@pytest.mark.parametrize(("inputs", "copies"), [(255, 1), (600, 0)])
def test_only_a_small_weight_with_odd_outputs_keeps_a_padded_copy(tn, inputs, copies):
    warm(tn, tn.given(normal(127, inputs)))
    assert tn.stat("packed_hits") > 0
    assert tn.stat("packed_entries") == copies


def test_a_cycle_of_second_copies_that_is_too_long_keeps_a_part(tn):
    weights = [tn.given(normal(64, 64, 3, 3, seed=i)) for i in range(9)]
    x = tn.given(normal(1, 64, 16, 16))
    tn.set("packed_entries", 8)
    for _ in range(3):
        hits = tn.stat("packed_hits")
        for weight in weights:
            computed(tn, lambda s, weight=weight: s.conv(x, weight))
    assert tn.stat("packed_hits") - hits == 8


def test_a_frozen_tied_weight_serves_a_product_its_transpose_and_a_gather(tn):
    table = whole(1003, 250)
    weight = tn.given(table)
    shift = tn.new_variable(whole(40, 250, seed=1), trainable=True)
    ids = np.arange(40) * 25 + 27
    upstream = whole(40, 1003, seed=2)

    def gradient(s):
        logits = s.linear(s.add(s.embedding(weight, s.given(ids, "i64")), shift), weight)
        loss = s.sum_all(s.mul(logits, s.given(upstream)))
        results = [logits, *s.gradients(loss, [shift])]
        s.eval(results)
        assert np.array_equal(s.read(logits), (table[ids] + whole(40, 250, seed=1)) @ table.T)
        return results[1]

    for _ in range(3):
        assert np.array_equal(computed(tn, gradient), upstream @ table)
    assert tn.stat("packed_hits") > 0
    assert tn.stat("packed_bytes") == 0


@pytest.mark.parametrize("dtype", ["f32", "f64", "f16", "bf16"])
@pytest.mark.parametrize("shape", [(403, 389), (256, 160)])
@pytest.mark.parametrize("level", ["portable", "avx2", "avx512", "neon"])
def test_no_order_of_readers_changes_a_bit(tn, dtype, shape, level):
    tn.try_simd(level)
    values = normal(*shape)
    wide = "f64" if dtype == "f64" else "f32"

    def product(rows, turned):
        x = tn.tensor(normal(rows, shape[0 if turned else 1]), wide)
        return lambda s, w: (s.matmul if turned else s.linear)(x, w)

    ids = tn.given(np.array([0, 17, shape[0] - 1]), "i64")
    readers = [product(rows, turned) for rows in (1, 3, 20, 300) for turned in (False, True)]
    readers += [lambda s, w: s.embedding(w, ids), lambda s, w: s.neg(w), lambda s, w: w]

    def read(reader, weight):
        return computed(tn, lambda s: reader(s, weight))

    expected = [read(reader, tn.tensor(values, dtype)) for reader in readers]
    for packer in readers[2:8]:
        weight = tn.tensor(values, dtype)
        read(packer, weight)
        read(packer, weight)
        for index in (10, 8, 7, 6, 5, 4, 3, 2, 1, 0, 9):
            assert np.array_equal(read(readers[index], weight), expected[index])


@pytest.mark.parametrize(("shape", "groups"), [((96, 200, 1, 1), 1), ((160, 40, 2, 3), 2)])
def test_a_direct_convolutions_weight_is_held_once(tn, shape, groups):
    values = normal(*shape)
    weight = tn.given(values)
    x = tn.given(normal(1, shape[1] * groups, 5, 6))
    results = [computed(tn, lambda s: s.conv(x, weight, groups=groups)) for _ in range(3)]
    assert np.array_equal(results[0], results[2])
    assert tn.stat("packed_hits") > 0
    assert tn.stat("packed_bytes") == 0
    assert np.array_equal(tn.read(weight), values)


def test_a_weight_that_a_loop_captures_is_held_once(tn):
    weight = tn.given(normal(256, 256) / 16)
    state = tn.placeholder("f32", [8, 256])
    body = tn.function_new([state], [tn.tanh(tn.linear(state, weight))])
    start = tn.given(normal(8, 256))
    results = [computed(tn, lambda s: s.scan(body, [start], 1, 3)[0]) for _ in range(3)]
    assert np.array_equal(results[0], results[2])
    assert tn.stat("packed_hits") > 0
    assert tn.stat("packed_bytes") == 0


def message(*fields):
    """A protocol buffer, from pairs of a field's number and an integer or bytes."""

    def varint(number):
        return (
            bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)
        )

    return b"".join(
        varint(number << 3) + varint(value)
        if isinstance(value, int)
        else varint(number << 3 | 2) + varint(len(value)) + value
        for number, value in fields
    )


def test_the_constants_of_a_loaded_model_are_held_once(tn):
    def port(name):
        shape = message((1, message((2, b"rows"))), (1, message((1, 256))))
        return message((1, name), (2, message((1, message((1, 1), (2, shape))))))

    def node(op, inputs, output):
        return message(*((1, name) for name in inputs), (2, output), (4, op))

    values = {b"a": whole(256, 256), b"b": whole(256, 256, seed=1)}
    graph = message(
        (1, node(b"MatMul", [b"x", b"a"], b"h")),
        (1, node(b"Transpose", [b"b"], b"turned")),
        (1, node(b"MatMul", [b"h", b"turned"], b"y")),
        *(
            (5, message((1, 256), (1, 256), (2, 1), (8, n), (9, v.tobytes())))
            for n, v in values.items()
        ),
        (11, port(b"x")),
        (12, port(b"y")),
    )
    model = tn.program_load_memory(message((1, 10), (7, graph), (8, message((2, 18)))))
    x = whole(8, 256)
    for _ in range(3):
        y = computed(tn, lambda s: s.run(model, [s.given(x)])[0])
        assert np.array_equal(y, x @ values[b"a"] @ values[b"b"].T)
    assert tn.stat("packed_hits") >= 2
    assert tn.stat("live_bytes") + tn.stat("packed_bytes") < 520 * KIB


@pytest.mark.parametrize("maps_first", [False, True])
def test_a_mapping_stays_plain_whatever_reads_its_tensor(tn, maps_first):
    values = normal(700, 100)
    weight = tn.given(values)
    if not maps_first:
        warm(tn, weight)
    mapping = tn.map(weight)
    warm(tn, weight)
    assert ctypes.string_at(tn.mapping_data(mapping), values.nbytes) == values.tobytes()
    tn.release(mapping)


def test_a_packed_weight_leaves_the_device_plain(tn, tmp_path):
    values = normal(700, 100)
    weight = tn.given(values)
    warm(tn, weight)
    tn.npy_save(weight, str(tmp_path / "weight.npy"))
    assert np.array_equal(np.load(tmp_path / "weight.npy"), values)
    assert np.array_equal(tn.read(tn.from_dlpack(tn.to_dlpack(weight))), values)


def test_a_packed_variable_is_overwritten_in_place(tn):
    values = whole(700, 100)
    weight = tn.new_variable(values)
    with tn.inner() as s:
        step = s.placeholder("f32", [])
        updates = s.updates_new()
        s.updates_add(updates, weight, s.add(weight, step))
        program = tn.compile([step], [], updates)
    for count in (1, 2, 3):
        warm(tn, weight)
        tn.run(program, [tn.tensor(1)])
        assert np.array_equal(tn.read(weight), values + count)


ROWS = np.array([200, 5, 2002])
# Each writes `parts`, of 3 by 197, at `rows`. The second of a pair is the same in NumPy.
WRITES = {
    "put_along_axis": (
        lambda s, x, rows, parts: s.put_along_axis(x, s.reshape(rows, [3, 1]), parts, 0),
        lambda x, parts: np.put_along_axis(x, ROWS[:, None], parts, 0),
    ),
    "index_add": (
        lambda s, x, rows, parts: s.index_add(x, rows, parts, 0),
        lambda x, parts: np.add.at(x, ROWS, parts),
    ),
    "dynamic_update_slice": (
        lambda s, x, rows, parts: s.dynamic_update_slice(
            x, s.narrow(parts, 1, 0, 190), s.narrow(rows, 0, 0, 2)
        ),
        lambda x, parts: np.copyto(x[200:203, 5:195], parts[:, :190]),
    ),
}


@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize("product", ["linear", "matmul"])
@pytest.mark.parametrize("way", ["program", "assign", "beside a read"])
def test_rows_are_written_between_searches_without_unpacking(tn, write, product, way):
    record, in_numpy = WRITES[write]
    tn.set("threads", 1)
    values, parts = whole(2003, 197), whole(3, 197, seed=1)
    table = tn.new_variable(values)
    queries = whole(8, 197 if product == "linear" else 2003, seed=2)
    with tn.inner() as s:
        given = [s.placeholder("i64", [3]), s.placeholder("i64", [1])]
        written = record(s, table, given[0], s.given(parts))
        updates = s.updates_new()
        s.updates_add(updates, table, written)
        program = tn.compile(
            given, [s.dynamic_slice(s.reshape(written, [-1]), given[1], [9])], updates
        )

    def search():
        found = computed(tn, lambda s: getattr(s, product)(s.given(queries), table))
        assert np.array_equal(found, queries @ (values.T if product == "linear" else values))

    def run(start):
        return computed(
            tn, lambda s: s.run(program, [s.given(ROWS, "i64"), s.tensor([start], "i64")])[0]
        )

    search()
    search()
    if way == "beside a read":
        earlier, before = tn.neg(table), values.copy()
        assert np.array_equal(run(0), values[0, :9])
        assert np.array_equal(tn.read(earlier), -before)
        in_numpy(values, parts)
        search()
        return
    tn.trim(tn.device)
    tn.set("memory_limit", tn.stat("total_bytes") + values.nbytes * 3 // 4)
    for _ in range(3):
        in_numpy(values, parts)
        if way == "assign":
            with tn.inner() as s:
                s.assign(table, record(s, table, s.given(ROWS, "i64"), s.given(parts)))
        else:
            assert np.array_equal(run(200 * 197), values[200, :9])
            with pytest.raises(TenonError, match="dynamic_slice"):
                run(values.size)
        hits = tn.stat("packed_hits")
        search()
        assert tn.stat("packed_hits") == hits + 1


def test_a_packed_weight_is_saved_with_no_room_for_a_copy(tn, tmp_path):
    values = normal(700, 100)
    weight = tn.given(values)
    warm(tn, weight)
    tn.set("memory_limit", values.nbytes * 3 // 2)
    tn.npy_save(weight, str(tmp_path / "weight.npy"))
    assert np.array_equal(np.load(tmp_path / "weight.npy"), values)


@pytest.mark.parametrize("dtype", ["f32", "f16"])
@pytest.mark.parametrize("rows", [130, 300, 540])
def test_a_frozen_weight_gives_the_same_gradient_plain_and_packed(tn, dtype, rows):
    values, upstream = whole(1900, 70), whole(rows, 1900, seed=1)
    weight = tn.tensor(values, dtype)
    x = tn.placeholder("f32", [rows, 70])
    y = tn.linear(x, weight)
    program = tn.compile([x], [y, *tn.gradients(tn.sum_all(tn.mul(y, tn.given(upstream))), [x])])
    inputs = whole(rows, 70, seed=2)
    for _ in range(3):
        outputs, gradient = tn.run(program, [tn.given(inputs)])
        assert np.array_equal(tn.read(outputs), inputs @ values.T)
        assert np.array_equal(tn.read(gradient), upstream @ values)
    assert tn.stat("packed_hits") > 0


def test_threads_read_a_weight_while_others_move_it(tn):
    values = whole(340, 200)
    x = whole(8, 200)
    readers = [
        (lambda s, w: s.linear(s.given(x), w), x @ values.T),
        (lambda s, w: s.linear(s.given(x), w), x @ values.T),
        (lambda s, w: s.neg(w), -values),
        (lambda s, w: w, values),
    ]
    weights = [tn.given(values) for _ in range(30)]

    def is_right(reader, expected):
        return all(
            np.array_equal(computed(tn, lambda s, w=w: reader(s, w)), expected)
            for w in weights
            for _ in range(5)
        )

    with ThreadPoolExecutor(len(readers)) as pool:
        assert all(pool.map(is_right, *zip(*readers)))
    assert tn.stat("live_bytes") == 30 * values.nbytes
