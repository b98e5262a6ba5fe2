"""What a program can be compiled from, and what is refused because it would be silently wrong."""

import numpy as np
import pytest

from examples.python.tenon import TenonError

from .session import Session, open_device

LIMIT = 1 << 16  # Of pending bytes.


@pytest.fixture
def own():
    """A session on a device of its own, whose counters start at 0."""
    with open_device() as device, Session(device) as session:
        session.set("pending_bytes", LIMIT)
        yield session


def run_once(tn, program):
    return tn.download(tn.run(program, [])[0]).values


def test_a_program_indexes_a_constant_past_the_pending_limit(own):
    rows = np.arange(LIMIT, dtype=np.float32).reshape(-1, 4)
    state, updates = own.variable(own.random_key(1), False), own.updates_new()
    table = own.tensor(rows)
    index = own.random_integers(own.random_next(state, updates), [8], 0, len(rows), "i64")
    batch = own.index_select(own.neg(own.neg(table)), index, 0)
    own.release(table)
    program = own.compile([], [own.add(batch, batch), index], updates)
    seen = set()
    for _ in range(3):
        doubled, chosen = (own.download(each).values for each in own.run(program, []))
        assert (doubled == 2 * rows[chosen]).all()
        seen.add(chosen.tobytes())
    assert len(seen) == 3


def test_a_program_merges_an_adapter_into_a_large_weight_without_history(own):
    a, b = (own.variable(own.ones(shape, "f32"), True) for shape in ([2, 256], [256, 2]))
    own.set_option(own.scope, "grad", 0)
    merged = own.add(own.tensor(np.ones((256, 256))), own.matmul(b, a))
    for _ in range(4):
        merged, old = own.neg(merged), merged
        own.release(old)
    program = own.compile([], [own.mean_all(merged)], 0)
    assert run_once(own, program) == 3
    own.assign(a, own.zeros([2, 256], "f32"))
    assert run_once(own, program) == 1


@pytest.mark.parametrize(("count", "releases"), [(63, True), (1000, False)])
def test_a_program_holds_a_chain_on_a_variable_past_the_pending_limit(own, count, releases):
    own.set("pending_nodes", 16)
    variable = own.variable(own.tensor([0]), False)
    one = own.scalar(1)
    x = own.add(variable, one)
    for _ in range(count - 1):
        x, old = own.add(x, one), x
        if releases:
            own.release(old)
    program = own.compile([], [x], 0)
    own.assign(variable, own.tensor([5]))
    assert run_once(own, program) == 5 + count


def test_a_program_holds_a_chain_past_the_default_limit(tn):
    variable, one = tn.variable(tn.tensor([0]), False), tn.scalar(1)
    x = tn.add(variable, one)
    for _ in range(4199):
        x, old = tn.add(x, one), x
        tn.release(old)
    program = tn.compile([], [x], 0)
    tn.assign(variable, tn.tensor([5]))
    assert run_once(tn, program) == 4205


def test_a_constant_key_is_refused_under_a_symbolic_batch(tn):
    total, updates = tn.variable(tn.tensor(0), False), tn.updates_new()
    x = tn.placeholder("f32", [tn.symbol("batch"), 8])
    tn.updates_add(updates, total, tn.sum_all(tn.dropout(x, tn.random_key(1))))
    with pytest.raises(TenonError, match="whose key is constant"):
        tn.compile([x], [], updates)


def test_results_that_were_computed_early_do_not_keep_their_batches(own):
    weight = own.variable(own.tensor([2]), False)
    batch_bytes = 2 * LIMIT
    results = []
    for step in range(40):
        with Session(own.device) as inner:
            batch = inner.tensor(np.full(batch_bytes // 4, step))
            results.append(own.mean_all(inner.mul(batch, weight)))
    assert own.get_stat(own.device, "peak_bytes") < 5 * batch_bytes
    assert [own.download(each).values for each in results] == list(range(0, 80, 2))


DRAWS = {
    "dropout": lambda tn, x, key: tn.dropout(x, key, 0.5, []),
    "noise": lambda tn, x, key: tn.add(x, tn.random_normal(key, [64], "f32")),
    "a split key": lambda tn, x, key: tn.dropout(
        x, tn.select(tn.random_split(key, 2), 0, 1), 0.5, []
    ),
    "a sample": lambda tn, x, key: tn.random_categorical(key, x, -1),
}


def compile_step(tn, output):
    count, updates = tn.variable(tn.tensor(0), False), tn.updates_new()
    tn.updates_add(updates, count, tn.add(count, tn.scalar(1)))
    return tn.compile([], [output], updates)


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_a_program_with_updates_refuses_a_constant_key_unless_it_is_detached(tn, draw):
    x = tn.variable(tn.ones([64], "f32"), False)
    repeated = draw(tn, x, tn.random_key(3))
    for _ in range(2):  # The second time, the other program has computed the draw.
        with pytest.raises(TenonError, match="key is constant"):
            compile_step(tn, repeated)
        expected = run_once(tn, tn.compile([], [repeated], 0))
    step = compile_step(tn, draw(tn, x, tn.detach(tn.random_key(3))))
    assert (run_once(tn, step) == expected).all()


def test_a_constant_key_may_make_other_keys_data_and_weights(tn):
    number = tn.variable(tn.tensor(0, "i64"), False)
    key = tn.random_fold_in(tn.select(tn.random_split(tn.random_key(3), 2), 0, 1), number)
    data = tn.random_normal(tn.random_key(4), [8, 8], "f32")
    weight = tn.xavier_uniform(tn.random_key(5), [8, 8], 1, "f32")
    output = tn.dropout(tn.matmul(data, weight), key, 0.5, [])
    tn.eval([data])
    step = compile_step(tn, output)
    first = run_once(tn, step)
    tn.assign(number, tn.tensor(1, "i64"))
    assert (run_once(tn, step) != first).any()
