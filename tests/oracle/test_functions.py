"""Functions, loops, branches, `vmap` and recomputation: what they give, and what they refuse."""

import itertools
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from .closures import cond, recompute, scan, traced, vmap, while_loop
from .session import Session, TenonError, open_device


def read(tn, x):
    return tn.download(x).values


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


@pytest.fixture
def own():
    """A session on a device of its own, whose counters start at 0."""
    with open_device() as device, Session(device) as session:
        yield session


def test_a_call_reads_afresh_the_variables_beneath_its_captures(tn):
    variable, x = tn.variable(tn.tensor(2)), tn.tensor([1, 2])
    derived, kept = tn.square(variable), tn.detach(variable)
    function = traced(tn, lambda x: [tn.mul(x, each) for each in (variable, derived, kept)], [x])
    tn.assign(variable, tn.tensor(3))
    results = tn.function_call(function, [x])
    assert [read(tn, y)[1] for y in results] == [6, 18, 4]
    assert read(tn, tn.gradients(tn.sum_all(results[1]), [variable])[0]) == 18


def test_a_value_that_was_old_when_captured_stays(tn):
    variable = tn.variable(tn.tensor(2))
    old = tn.square(variable)
    tn.assign(variable, tn.tensor(3))
    assert_array_equal(read(tn, vmap(tn, lambda x: tn.mul(x, old), tn.tensor([1]))[0]), [4])


def test_a_symbolic_function_takes_any_size(tn):
    length = tn.symbol("length")
    x = tn.placeholder("f32", [length])
    function = tn.function_new([x], [tn.div(tn.cumsum(x, 0), tn.dim_value(length))])
    assert_array_equal(read(tn, tn.function_call(function, [tn.ones([2])])[0]), [0.5, 1])
    assert_array_equal(read(tn, tn.vmap(function, [tn.ones([3, 4])])[0])[2], [0.25, 0.5, 0.75, 1])


def test_a_scope_without_history_tracks_no_capture(tn):
    variable = tn.variable(tn.tensor(2))
    body = traced(tn, lambda x: tn.mul(x, variable), [variable])
    tn.set_option(tn.scope, "grad", 0)
    [y] = tn.scan(body, [tn.tensor(1)], 1, 3)
    assert read(tn, y) == 8
    with pytest.raises(TenonError, match="no history"):
        tn.backward(y)


@pytest.mark.parametrize("call", ["function_call", "recompute"])
def test_a_functions_updates_join_the_callers_once_for_each_call(tn, call):
    mean, variance = (tn.variable(tn.tensor([value]), False) for value in (0, 1))
    key, weight = tn.variable(tn.random_key(1), False), tn.variable(tn.tensor([1]))
    x, inner, outer = tn.tensor([[1], [3]]), tn.updates_new(), tn.updates_new()

    def layer(x):
        y = tn.batch_norm_train(x, mean, variance, weight, None, inner, 0.5)
        return [y, tn.random_next(key, inner)]

    function = traced(tn, layer, [x], updates=inner)
    (y, first), (z, second) = (getattr(tn, call)(function, [x], outer) for _ in range(2))
    tn.minimize(tn.sgd([weight], tn.scalar(0.125)), tn.sum_all(tn.mul(y, z)), outer)
    assert not np.array_equal(read(tn, first), read(tn, second))
    tn.apply(outer)
    assert_allclose(
        [read(tn, each)[0] for each in (mean, variance, weight)], [1.5, 1.75, 0.5], 1e-4
    )
    with pytest.raises(TenonError, match="no updates to add them to"):
        getattr(tn, call)(function, [x])
    with pytest.raises(TenonError, match="vmap: the function has updates"):
        tn.vmap(function, [tn.ones([2, 2, 1])])


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("width", [3, 16])
@pytest.mark.usefixtures("either_way")
def test_a_scan_carries_slices_and_stacks(tn, width, reverse):
    xs = noise(5, width)

    def body(a, b, count, x):
        return [b, tn.add(a, x), tn.add(count, tn.scalar_int(1)), a, x, x]

    state = [tn.zeros([width], "f64"), tn.ones([width], "f64"), tn.zeros([], "i32")]
    results = scan(tn, body, state, [tn.tensor(xs, "f64")], reverse=reverse)
    a, b, stacked = np.zeros(width), np.ones(width), np.zeros_like(xs)
    for step in sorted(range(5), reverse=reverse):
        stacked[step], a, b = a, b, a + xs[step]
    for got, want in zip(results, [a, b, 5, stacked, xs, xs], strict=True):
        assert_array_equal(read(tn, got), want)


def test_a_scan_of_no_iterations_gives_its_state(tn):
    x = tn.watch(tn.tensor([1, 2]))
    last, stacked = scan(tn, lambda x: [tn.square(x), x], [x], length=0)
    assert tn.sizes(stacked) == (0, 2)
    assert_array_equal(read(tn, last), [1, 2])
    assert_array_equal(read(tn, tn.gradients(tn.sum_all(last), [x])[0]), [1, 1])


def recurrence(tn, weight):
    def step(state, x):
        hidden = tn.tanh(tn.add(tn.linear(state, weight), x))
        return [tn.add(hidden, tn.matmul(tn.sin(state), weight)), hidden]

    return step


def unrolled(tn, step, state, xs):
    stacked = []
    for index in range(tn.sizes(xs)[0]):
        state, output = step(state, tn.select(xs, 0, index))
        stacked.append(output)
    return [state, tn.stack(stacked, 0)]


@pytest.mark.parametrize("batch", [1, 9])
def test_a_scan_has_the_first_and_second_derivatives_of_its_unrolling(tn, batch):
    shapes = [(4, 4), (batch, 4), (3, batch, 4)]
    weight, state, xs = wrt = [tn.watch(tn.tensor(noise(*s) / 2, "f64")) for s in shapes]

    def derivatives(outputs):
        first = tn.vjp(outputs, outputs, wrt)
        return tn.download_all([*first, *tn.vjp(first, first, wrt)])

    step = recurrence(tn, weight)
    looped = derivatives(scan(tn, step, [state], [xs]))
    for got, want in zip(looped, derivatives(unrolled(tn, step, state, xs))):
        assert_allclose(got.values, want.values, 1e-10, 1e-12)


@pytest.mark.parametrize("way", ["backward", "minimize", "program"])
def test_a_scan_trains_in_every_way(tn, way):
    weight = tn.variable(tn.tensor(noise(4, 4) / 2, "f64"))
    state, xs = tn.ones([1, 4], "f64"), tn.tensor(noise(6, 1, 4), "f64")
    step = recurrence(tn, weight)
    [slope] = tn.gradients(tn.sum_all(unrolled(tn, step, state, xs)[1]), [weight])
    expected = read(tn, tn.sub(weight, slope))
    sgd, updates = tn.sgd([weight], tn.scalar(1)), tn.updates_new()
    steps = tn.placeholder("f64", [tn.symbol("length"), 1, 4]) if way == "program" else xs
    loss = tn.sum_all(scan(tn, step, [state], [steps])[1])
    if way == "backward":
        tn.backward(loss)
        tn.optimizer_step(sgd, [])
    elif way == "minimize":
        tn.minimize(sgd, loss)
    else:
        tn.minimize(sgd, loss, updates)
        tn.run(tn.compile([steps], [], updates), [xs])
    assert_allclose(read(tn, weight), expected, 1e-11)


def test_a_body_is_planned_once_and_an_iteration_allocates_nothing(own):
    def counts(length, rate):
        before = [own.get_stat(own.device, name) for name in ("cache_misses", "allocations")]
        [y] = scan(own, lambda x: own.mul(x, own.scalar(rate)), [own.tensor([1])], length=length)
        assert read(own, y) == rate**length
        after = [own.get_stat(own.device, name) for name in ("cache_misses", "allocations")]
        return np.subtract(after, before)

    counts(2, 2)
    assert counts(2, 3)[0] == 0
    assert (counts(100_00, 1) <= counts(3, 1)).all()


def small_system(ops, a, b, c):
    """Each way in which arithmetic on single elements is rearranged."""
    shared = ops.mul(a, c)
    return [
        ops.add(ops.mul(a, b), c),
        ops.add(ops.mul(b, b), ops.mul(c, b)),
        ops.sub(ops.add(shared, b), shared),
        shared,
        ops.add(a, b),
        ops.sub(a, c),
        ops.neg(a),
        ops.div(ops.neg(b), c),
    ]


@pytest.mark.parametrize("dtype, kind", [("f32", np.float32), ("f64", np.float64)])
def test_a_body_of_single_elements_rounds_each_op_and_keeps_the_sign_of_zero(tn, dtype, kind):
    edges = [0.0, -0.0, np.inf, np.nan, np.finfo(kind).smallest_subnormal, 1 / 3, -3.0, 1.0]
    rows = np.array(list(itertools.product(edges, repeat=3)), kind)

    def body(row):
        return tn.stack(small_system(tn, *(tn.select(row, 0, i) for i in range(3))), 0)

    got = read(tn, scan(tn, body, [], [tn.tensor(rows, dtype)])[0])
    numpy = SimpleNamespace(
        add=np.add, sub=np.subtract, mul=np.multiply, div=np.divide, neg=np.negative
    )
    with np.errstate(all="ignore"):
        wanted = np.stack(small_system(numpy, *rows.T), 1)
    assert_array_equal(got, wanted)
    assert_array_equal(np.signbit(got[wanted == 0]), np.signbit(wanted[wanted == 0]))


def test_a_large_state_is_written_a_row_at_a_time(tn):
    def body(table, index):
        starts = tn.stack([index, tn.zeros([], "i64")], 0)
        return tn.dynamic_update_slice(table, tn.full(index, [1, 3], "f32"), starts)

    [table] = scan(tn, body, [tn.zeros([4, 3])], [tn.tensor([3, 1, 2], "i64")])
    assert_array_equal(read(tn, table)[:, 0], [0, 1, 2, 3])


def collatz(tn, start):
    def step(n, count):
        is_odd = tn.remainder(n, tn.scalar_int(2))
        [n] = cond(
            tn,
            is_odd,
            lambda n: tn.add(tn.mul(n, tn.scalar_int(3)), tn.scalar_int(1)),
            lambda n: tn.floor_divide(n, tn.scalar_int(2)),
            n,
        )
        return [n, tn.add(count, tn.scalar_int(1))]

    def goes_on(n, _count):
        return tn.gt(n, tn.scalar_int(1))

    return while_loop(tn, goes_on, step, start, tn.zeros([], "i64"))[1]


def test_a_while_loop_runs_until_its_condition_fails_for_each_example(tn):
    assert read(tn, collatz(tn, tn.tensor(27, "i64"))) == 111
    [counts] = vmap(tn, lambda n: collatz(tn, n), tn.tensor([1, 6, 7], "i64"))
    assert_array_equal(read(tn, counts), [0, 8, 16])


def test_the_gradient_of_a_while_loop_points_to_scan(tn):
    x = tn.watch(tn.tensor(2))
    [y] = while_loop(tn, lambda x: tn.lt(x, tn.scalar(10)), tn.square, x)
    with pytest.raises(TenonError, match=r"while_loop has no gradient.*tn_scan"):
        tn.gradients(y, [x])


@pytest.mark.parametrize("compiled", [False, True])
def test_an_endless_loop_is_cancelled_and_changes_no_variable(tn, compiled):
    count, other = (tn.variable(tn.tensor([1]), False) for _ in range(2))
    inner = Session(tn.device)
    updates = inner.updates_new()
    [last] = while_loop(inner, lambda x: inner.gt(x, inner.scalar(0)), inner.abs, count)
    inner.updates_add(updates, other, inner.neg(other))
    inner.updates_add(updates, count, inner.neg(last))
    program = inner.compile([], [], updates)
    timer = threading.Timer(0.05, tn.scope_cancel, [inner.scope])
    timer.start()
    with inner, pytest.raises(TenonError) as failure:
        inner.run(program, []) if compiled else inner.apply(updates)
    timer.join()
    assert failure.value.code == tn.CANCELLED
    assert [read(tn, count), read(tn, other)] == [1, 1]


def guarded_lookup(tn, table, index):
    def look_up(_index):
        return tn.index_select(table, tn.reshape(index, [1]), 0)

    is_inside = tn.lt(index, tn.scalar_int(3))
    return cond(tn, is_inside, look_up, lambda _: tn.neg(tn.ones([1])), index)[0]


def test_the_branch_not_taken_may_hold_a_bad_index(tn):
    table = tn.watch(tn.tensor([5, 6, 7]))
    found = [guarded_lookup(tn, table, tn.tensor(index, "i64")) for index in (1, 9)]
    assert [read(tn, each) for each in found] == [6, -1]
    [each] = vmap(tn, lambda i: guarded_lookup(tn, table, i), tn.tensor([9, 2, 3], "i64"))
    assert_array_equal(read(tn, each), [[-1], [7], [-1]])
    assert_array_equal(read(tn, tn.gradients(tn.sum_all(each), [table])[0]), [0, 0, 1])


def test_a_bad_index_in_a_body_fails_the_run_and_changes_no_variable(tn):
    total, other = (tn.variable(tn.tensor([1]), False) for _ in range(2))
    table, updates = tn.tensor([5, 6, 7]), tn.updates_new()
    indices = tn.placeholder("i64", [2, 1])
    [last] = scan(tn, lambda x, i: tn.add(x, tn.index_select(table, i, 0)), [total], [indices])
    tn.updates_add(updates, other, tn.neg(other))
    tn.updates_add(updates, total, last)
    program = tn.compile([indices], [], updates)
    with pytest.raises(TenonError, match=r"index_select: .*index 3 is out of range"):
        tn.run(program, [tn.tensor([[0], [3]], "i64")])
    tn.run(program, [tn.tensor([[0], [2]], "i64")])
    assert [read(tn, total), read(tn, other)] == [13, -1]


def test_an_example_gets_no_nan_from_the_branch_that_it_did_not_take(tn):
    xs, weight = tn.watch(tn.tensor([[4], [-1]])), tn.watch(tn.tensor([[3]]))

    def root(x):
        return tn.mul(tn.matmul(tn.sqrt(x), weight), tn.reshape(weight, [1]))

    [ys] = vmap(tn, lambda x: cond(tn, tn.gt(x, tn.scalar(0)), root, tn.neg, x), xs)
    by_x, by_weight = tn.gradients(tn.sum_all(ys), [xs, weight])
    assert_array_equal(read(tn, ys), [[18], [1]])
    assert_array_equal(read(tn, by_x), [[2.25], [-1]])
    assert read(tn, by_weight) == 12


def test_per_example_gradients_take_as_many_launches_for_any_batch(own):
    weight = own.variable(own.tensor(noise(3, 5)))

    def gradient(x):
        return own.gradients(own.sum_all(own.square(own.linear(x, weight))), [weight])

    def launches(batch):
        xs, before = noise(batch, 5), own.get_stat(own.device, "kernel_launches")
        got = read(own, vmap(own, gradient, own.tensor(xs))[0])
        assert_allclose(got, 2 * (xs @ noise(3, 5).T)[:, :, None] * xs[:, None], 1e-4, 1e-5)
        return own.get_stat(own.device, "kernel_launches") - before

    assert launches(2) == launches(40)


@pytest.mark.parametrize("count", [1, 5, 300])
def test_mapped_keys_draw_what_each_key_does(tn, count):
    keys = tn.random_split(tn.random_key(3), 3)
    [draws] = vmap(tn, lambda key: tn.random_bits(key, [count], "u8"), keys)
    expected = [read(tn, tn.random_bits(tn.select(keys, 0, i), [count], "u8")) for i in range(3)]
    assert_array_equal(read(tn, draws), expected)


def test_a_draw_from_a_captured_key_is_refused_unless_it_is_detached(tn):
    key, xs = tn.random_key(1), tn.ones([2, 64])
    for call in (lambda f: vmap(tn, f, xs), lambda f: scan(tn, f, [], [xs])):
        with pytest.raises(TenonError, match="draws from a key that it captures"):
            call(lambda x: tn.dropout(x, key))
        same = read(tn, call(lambda x: tn.dropout(x, tn.detach(key)))[0])
        assert_array_equal(same[0], same[1])

    def numbered(x, index):
        return tn.dropout(x, tn.random_fold_in(key, index))

    distinct = read(tn, scan(tn, numbered, [], [xs, tn.arange(0, 2)])[0])
    assert not np.array_equal(distinct[0], distinct[1])


def test_a_program_with_updates_refuses_a_constant_key_that_a_loop_carries(tn):
    total, updates = tn.variable(tn.ones([8]), False), tn.updates_new()

    def body(x, key):
        return [tn.dropout(x, key), tn.random_advance(key)]

    tn.updates_add(updates, total, scan(tn, body, [total, tn.random_key(1)], length=2)[0])
    with pytest.raises(TenonError, match="whose key is constant"):
        tn.compile([], [], updates)


def test_jacobians_and_hessians_have_the_axes_of_both_sides(tn):
    matrix, point = noise(2, 3), noise(3, seed=1)
    x = tn.watch(tn.tensor(point, "f64"))
    y = tn.sin(tn.matmul(tn.tensor(matrix, "f64"), x))
    assert_allclose(read(tn, tn.jacobian(y, x)), np.cos(matrix @ point)[:, None] * matrix)
    curvature = -matrix.T @ (np.sin(matrix @ point)[:, None] * matrix)
    assert_allclose(read(tn, tn.hessian(tn.sum_all(y), x)), curvature)
    assert_array_equal(read(tn, tn.hessian(tn.sum_all(x), x)), np.zeros((3, 3)))


@pytest.mark.large
@pytest.mark.parametrize("way", ["backward", "gradients", "program"])
def test_recomputation_keeps_only_inputs_and_changes_no_gradient(way):
    def peak_and_gradients(call):
        with open_device() as device, Session(device) as tn:
            shapes = [(256, 16), (16, 256)]
            weights = [tn.variable(tn.tensor(noise(*s) / 16)) for s in shapes]
            key = tn.variable(tn.random_key(1), False)

            def block(x):
                wide = tn.dropout(tn.gelu(tn.linear(x, weights[0])), key)
                return tn.add(x, tn.linear(wide, weights[1]))

            x = tn.tensor(noise(512, 16))
            for _ in range(24):
                [x] = call(tn, block, x)
            loss = tn.mean_all(tn.square(x))
            if way == "backward":
                tn.backward(loss)
                found = [tn.grad(each) for each in weights]
            else:
                found = tn.gradients(loss, weights)
            if way == "program":
                found = tn.run(tn.compile([], found), [])
            return tn.download_all(found), tn.get_stat(device, "peak_bytes")

    expected, plain_peak = peak_and_gradients(lambda _, block, x: [block(x)])
    found, peak = peak_and_gradients(recompute)
    for got, want in zip(found, expected):
        assert_allclose(got.values, want.values, 1e-4, 1e-7)
    assert peak < plain_peak / 4


@pytest.mark.large
def test_a_linear_loss_never_holds_all_its_logits(own):
    rows, classes = 2001, 1 << 15
    x, weight = (own.variable(own.tensor(noise(n, 8))) for n in (rows, classes))
    target = own.tensor(np.arange(rows) * 7, "i64")

    def results(loss):
        return own.download_all([loss, *own.gradients(loss, [x, weight])])

    found = results(own.linear_cross_entropy(x, weight, None, target))
    assert own.get_stat(own.device, "peak_bytes") < rows * classes * 4 / 2
    for got, want in zip(found, results(own.cross_entropy(own.linear(x, weight), target))):
        assert_allclose(got.values, want.values, 1e-4, 1e-7)


def test_padding_reaches_no_result_of_a_recurrent_layer(tn):
    x, weight = tn.tensor([[[1.0]], [[np.nan]]]), tn.watch(tn.tensor([[0.5]]))
    output, _ = tn.rnn(x, weight, weight, lengths=tn.tensor([1], "i32"))
    assert_allclose(read(tn, output).ravel(), [np.tanh(0.5), 0], 1e-6)
    assert np.isfinite(read(tn, tn.gradients(tn.sum_all(output), [weight])[0]))
    with pytest.raises(TenonError, match="length 3 is out of range for 2 steps"):
        read(tn, tn.rnn(x, weight, weight, lengths=tn.tensor([3], "i32"))[0])


def nested(tn, x, depth):
    return scan(tn, lambda x: nested(tn, x, depth - 1), [x], length=1) if depth else [tn.neg(x)]


def identity(x):
    return x


def pair(tn):
    return tn.ones([2])


MISTAKES = {
    r"takes f32\[2\] as input 0 and gives f32\[4\]": lambda tn: scan(
        tn, lambda x: tn.tile(x, [2]), [pair(tn)], length=2
    ),
    r"takes f32\[2\] as input 0 and gives f64\[2\]": lambda tn: while_loop(
        tn, tn.any_all, lambda x: tn.cast(x, "f64"), pair(tn)
    ),
    r"output 0 is f32\[2\] in if_true, but f32\[\] in if_false": lambda tn: cond(
        tn, tn.tensor(1), identity, tn.sum_all, pair(tn)
    ),
    r"predicate is f32\[2\], but must be one": lambda tn: cond(
        tn, pair(tn), identity, identity, pair(tn)
    ),
    r"the condition is f32\[2\]": lambda tn: while_loop(tn, identity, identity, pair(tn)),
    r"inputs\[1\] is f32\[3\], but the size": lambda tn: vmap(tn, tn.add, pair(tn), tn.ones([3])),
    r"inputs\[0\] is f32\[2\], but the length is 3": lambda tn: scan(
        tn, identity, [], [pair(tn)], 3
    ),
    "length must be given": lambda tn: scan(tn, identity, [pair(tn)]),
    "length is -2": lambda tn: scan(tn, identity, [pair(tn)], length=-2),
    "which has no axis 0": lambda tn: vmap(tn, identity, tn.tensor(1)),
    "has 1 inputs, but was given 0": lambda tn: tn.function_call(
        traced(tn, identity, [pair(tn)]), []
    ),
    "is not a placeholder": lambda tn: tn.function_new([pair(tn)], []),
    "nest more than 8 deep": lambda tn: nested(tn, pair(tn), 9),
    "depends on a placeholder": lambda tn: tn.eval(
        vmap(tn, lambda x: tn.add(x, tn.placeholder("f32", [])), pair(tn))
    ),
    "not among the inputs": lambda tn: tn.compile(
        [], scan(tn, lambda x: tn.add(x, tn.placeholder("f32", [])), [], [pair(tn)])
    ),
    "may not hold a size from data": lambda tn: vmap(
        tn, lambda size: tn.dynamic_truncate(pair(tn), size, 0), pair(tn)
    ),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(tn, message):
    with pytest.raises(TenonError, match=message):
        MISTAKES[message](tn)


def test_loops_nest_to_the_limit(tn):
    x = tn.watch(tn.tensor([2]))
    [y] = nested(tn, x, 8)
    assert [read(tn, y), read(tn, tn.gradients(y, [x])[0])] == [-2, -1]


def test_a_requirement_on_sizes_inside_a_body_is_checked(tn):
    a, b = (tn.placeholder("f32", [2, tn.symbol(name)]) for name in ("width", "other_width"))
    [product] = cond(tn, tn.any_all(a), *[lambda x: tn.matmul(x, tn.transpose(b))] * 2, a)
    program = tn.compile([a, b], [product])
    assert tn.download(tn.run(program, [tn.ones([2, 3]), tn.ones([2, 3])])[0]).values[0, 0] == 3
    with pytest.raises(TenonError, match="must equal"):
        tn.run(program, [tn.ones([2, 3]), tn.ones([2, 5])])
