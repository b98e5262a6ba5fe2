"""What a step builds on: the present rate, every earlier step, and the gradients that exist."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from .peers import from_torch, torch
from .session import Session, TenonError

Handle = int
# Takes one step of an optimizer over some variables, on the loss that a function records.
Way = Callable[[Session, Handle, Sequence[Handle], Callable[[], Handle]], None]


def values(tn: Session, x: Handle) -> Any:
    return tn.download(x).values


def ones(tn: Session, count: int) -> list[Handle]:
    return [tn.variable(tn.tensor([1, 1], "f64")) for _ in range(count)]


def by_minimize(
    tn: Session, optimizer: Handle, _: Sequence[Handle], loss: Callable[[], Handle]
) -> None:
    tn.minimize(optimizer, loss())


def by_apply(
    tn: Session, optimizer: Handle, _: Sequence[Handle], loss: Callable[[], Handle]
) -> None:
    updates = tn.updates_new()
    tn.minimize(optimizer, loss(), updates)
    tn.apply(updates)


def by_program(
    tn: Session, optimizer: Handle, _: Sequence[Handle], loss: Callable[[], Handle]
) -> None:
    updates = tn.updates_new()
    tn.minimize(optimizer, loss(), updates)
    tn.run(tn.compile([], [], updates), [])


def by_clipping(
    tn: Session, optimizer: Handle, variables: Sequence[Handle], loss: Callable[[], Handle]
) -> None:
    tn.optimizer_step(optimizer, tn.clip_by_global_norm(tn.gradients(loss(), variables), 1e9))


def by_backward(
    tn: Session, optimizer: Handle, variables: Sequence[Handle], loss: Callable[[], Handle]
) -> None:
    tn.zero_grad(variables)
    tn.backward(loss())
    tn.optimizer_step(optimizer)


WAYS = [by_minimize, by_apply, by_program, by_clipping, by_backward]
# Each is half of the last element of an f32[2].
RATES: dict[str, Callable[[Session, Handle], Handle]] = {
    "product": lambda tn, v: tn.mul(tn.select(v, 0, 1), tn.scalar(0.5)),
    "cast": lambda tn, v: tn.cast(tn.mean_all(v), "f64"),
    "sorted": lambda tn, v: tn.div(tn.amax_all(tn.sort(v)), tn.tensor(2)),
    "watched": lambda tn, v: tn.mean_all(tn.watch(v)),
}


@pytest.mark.parametrize("way", [by_minimize, by_program, by_backward])
@pytest.mark.parametrize("rate_of", RATES.values(), ids=RATES.keys())
def test_a_computed_rate_follows_its_variable_even_once_it_is_read(
    tn: Session, rate_of: Callable[[Session, Handle], Handle], way: Way
) -> None:
    [weight], source = ones(tn, 1), tn.variable(tn.tensor([0, 1]), False)
    rate = rate_of(tn, source)
    sgd = tn.sgd([weight], rate)
    assert values(tn, rate) == 0.5
    for last in (2, 8):
        tn.assign(source, tn.tensor([0, last]))
        way(tn, sgd, [weight], lambda: tn.sum_all(weight))
    assert_array_equal(values(tn, weight), [-4, -4])


def test_a_rate_that_cannot_follow_its_variable_is_refused_until_it_is_detached(
    tn: Session,
) -> None:
    [weight], source = ones(tn, 1), tn.variable(tn.tensor(1), False)
    rate, old = tn.mul(source, tn.scalar(0.5)), tn.read(source)
    tn.eval([rate])
    tn.assign(source, tn.scalar(8))
    for mistake, cause in [
        (rate, "no longer be recomputed"),
        (tn.add(old, source), "two versions"),
    ]:
        with pytest.raises(TenonError, match=f"sgd: rate cannot follow .*{cause}"):
            tn.sgd([weight], mistake)
    tn.minimize(tn.sgd([weight], tn.detach(rate)), tn.sum_all(weight))
    assert_array_equal(values(tn, weight), [0.5, 0.5])


@pytest.mark.parametrize("way", [by_minimize, by_apply, by_clipping])
def test_every_step_from_four_threads_counts(tn: Session, way: Way) -> None:
    weight = tn.variable(tn.ones([1 << 16], "f32"))  # Large enough for the steps to overlap.
    sgd, together = tn.sgd([weight], tn.scalar(1)), Barrier(4, timeout=600)

    def train(_: int) -> None:
        for _ in range(50):
            together.wait()
            with Session(tn.device) as own:
                way(own, sgd, [weight], lambda: own.sum_all(weight))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(train, range(4)))
    assert_array_equal(values(tn, weight), -199)
    assert values(tn, tn.store_get(tn.optimizer_state(sgd), "step")) == 200


@pytest.mark.parametrize("sets", ["two", "one", "compiled"])
def test_state_that_is_advanced_twice_moves_twice_in_order(tn: Session, sets: str) -> None:
    [weight] = ones(tn, 1)
    sgd = tn.sgd([weight], tn.scalar(1), 0.5)
    mean, variance = (tn.variable(tn.tensor([start]), False) for start in (0, 1))
    key = tn.variable(tn.random_key(7), False)
    first = tn.updates_new()
    second = tn.updates_new() if sets == "two" else first
    for updates, batch in [(first, [[1], [3]]), (second, [[6], [10]])]:
        tn.batch_norm_train(tn.tensor(batch), mean, variance, None, None, updates, 0.5)
        tn.random_next(key, updates)
        tn.optimizer_step(sgd, [tn.tensor(np.ravel(batch), "f64")], updates)
    tn.release(sgd)
    if sets == "compiled":
        tn.run(tn.compile([], [], first), [])
    else:
        tn.apply(first)
        tn.apply(second)
    assert (values(tn, mean), values(tn, variance)) == ([4.5], [4.75])
    assert_array_equal(values(tn, key), [7, 2])
    assert_array_equal(values(tn, weight), [1 - 1 - 6.5, 1 - 3 - 11.5])


def test_each_key_that_one_step_takes_is_new(tn: Session) -> None:
    state, updates = tn.variable(tn.random_key(7), False), tn.updates_new()
    program = tn.compile([], [tn.random_next(state, updates) for _ in range(2)], updates)
    keys = [values(tn, key)[1] for _ in range(2) for key in tn.run(program, [])]
    assert keys == [0, 1, 2, 3]


def test_a_recorded_step_keeps_an_assignment_and_survives_a_failure(tn: Session) -> None:
    [weight], updates = ones(tn, 1), tn.updates_new()
    tn.minimize(tn.sgd([weight], tn.scalar(1)), tn.sum_all(weight), updates)
    tn.assign(weight, tn.scalar(10))
    with pytest.raises(TenonError, match="out of range"):
        tn.apply(updates, [tn.index_select(weight, tn.tensor([2], "i64"))])
    assert_array_equal(values(tn, weight), [10, 10])
    tn.apply(updates)
    assert_array_equal(values(tn, weight), [9, 9])


@pytest.mark.parametrize("second", [by_minimize, by_apply])
@pytest.mark.parametrize("first", [by_minimize, by_apply, by_program])
def test_a_second_step_from_one_loss_is_refused(tn: Session, first: Way, second: Way) -> None:
    [weight] = ones(tn, 1)
    sgd, squares = tn.sgd([weight], tn.scalar(0.25)), tn.square(weight)
    loss = tn.sum_all(squares)
    first(tn, sgd, [weight], lambda: loss)
    for again in (lambda: loss, lambda: tn.mul(loss, loss), lambda: tn.mean_all(squares)):
        with pytest.raises(TenonError, match="minimize: the loss holds an old value of variable 0"):
            second(tn, sgd, [weight], again)
    assert_array_equal(values(tn, weight), [0.5, 0.5])


def test_a_fresh_term_does_not_excuse_a_used_loss(tn: Session) -> None:
    [weight] = ones(tn, 1)
    sgd, loss = tn.sgd([weight], tn.scalar(0.25)), tn.sum_all(tn.square(weight))
    tn.minimize(sgd, tn.add(loss, tn.sum_all(weight)))
    with pytest.raises(TenonError, match="old value"):
        tn.minimize(sgd, tn.add(loss, tn.sum_all(weight)))


@pytest.mark.parametrize(
    ("change", "skips"),
    [
        (lambda tn, g: tn.div(g, tn.scalar(1024)), True),
        (lambda tn, g: tn.add(g, g), True),
        (lambda tn, g: tn.cast(tn.cast(g, "f16"), "f64"), True),
        (lambda tn, g: tn.clamp(g, tn.scalar(-1), tn.scalar(1)), True),
        (lambda tn, g: tn.where(tn.isfinite(g), g, tn.scalar(0)), True),
        (lambda tn, g: tn.detach(g), True),
        (lambda tn, g: tn.copy_to(g), True),
        (lambda tn, g: tn.add(g, tn.scalar(1)), False),
        (lambda tn, g: tn.add(g, tn.ones_like(g)), False),
    ],
)
def test_the_lack_of_a_gradient_survives_ops_that_keep_zeros(tn, change, skips) -> None:
    used, unused = ones(tn, 2)
    adamw = tn.adamw([used, unused], tn.scalar(0.5), weight_decay=0.5)
    tn.optimizer_step(
        adamw, [change(tn, g) for g in tn.gradients(tn.sum_all(used), [used, unused])]
    )
    assert (values(tn, unused) == 1).all() == skips


def test_one_loss_is_refused_twice_in_one_set_and_in_the_later_of_two(tn: Session) -> None:
    [weight] = ones(tn, 1)
    sgd, loss = tn.sgd([weight], tn.scalar(1)), tn.sum_all(weight)
    first, second, third = (tn.updates_new() for _ in range(3))
    for updates in (first, second, third):
        tn.minimize(sgd, loss, updates)
    with pytest.raises(TenonError, match="old value"):
        tn.minimize(sgd, loss, third)
    tn.apply(first)
    with pytest.raises(TenonError, match="old value"):
        tn.apply(second)
    assert_array_equal(values(tn, weight), [0, 0])


def test_one_loss_serves_two_optimizers_with_variables_of_their_own(tn: Session) -> None:
    a, b = ones(tn, 2)
    loss = tn.sum_all(tn.mul(a, b))
    for variable in (a, b):
        tn.minimize(tn.sgd([variable], tn.scalar(0.25)), loss)
        assert_array_equal(values(tn, variable), [0.75, 0.75])


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("way", WAYS)
def test_a_variable_takes_only_the_steps_whose_loss_reaches_it(tn: Session, way: Way) -> None:
    """With a constant gradient, each of Adam's steps has the size of the rate."""
    variables = always, early, late = ones(tn, 3)
    adamw = tn.adamw(variables, tn.scalar(0.1), epsilon=0, weight_decay=0.5)
    for reached in ([always, early], [always], [always], [always, late]):
        way(tn, adamw, variables, lambda: tn.sum_all(tn.stack(reached)))  # noqa: B023
    assert_allclose(values(tn, early), 0.85)
    assert_allclose(values(tn, late), 0.85)
    assert_allclose(values(tn, always), 3 * 0.95**4 - 2)
    assert values(tn, tn.store_get(tn.optimizer_state(adamw), "step")) == 4


def test_a_program_counts_the_steps_that_were_skipped_after_it_was_compiled(tn: Session) -> None:
    variables = always, late = ones(tn, 2)
    adam, updates = tn.adam(variables, tn.scalar(0.1), epsilon=0), tn.updates_new()
    tn.minimize(adam, tn.sum_all(tn.add(always, late)), updates)
    program = tn.compile([], [], updates)
    tn.minimize(adam, tn.sum_all(always))
    tn.run(program, [])
    assert_allclose([values(tn, always), values(tn, late)], [[0.8, 0.8], [0.9, 0.9]])


def test_zeros_are_a_gradient_and_no_program_freezes_the_lack_of_one(tn: Session) -> None:
    [weight], updates = ones(tn, 1), tn.updates_new()
    adamw = tn.adamw([weight], tn.scalar(1), weight_decay=0.5)
    tn.optimizer_step(adamw, [tn.zeros([2], "f64")])
    tn.minimize(adamw, tn.sum_all(tn.floor(weight)))
    assert_array_equal(values(tn, weight), [0.25, 0.25])
    tn.optimizer_step(adamw, [], updates)
    with pytest.raises(TenonError, match="a gradient that was taken from a variable"):
        tn.compile([], [], updates)


@pytest.mark.peers
@pytest.mark.parametrize(
    ("name", "title", "settings"),
    [
        ("sgd", "SGD", {"momentum": 0.9, "dampening": 0.3, "weight_decay": 0.1}),
        ("adam", "Adam", {"weight_decay": 0.1, "amsgrad": True}),
        ("rmsprop", "RMSprop", {"momentum": 0.5, "centered": True}),
    ],
)
def test_skipped_steps_agree_with_pytorch(
    tn: Session, name: str, title: str, settings: dict[str, Any]
) -> None:
    variables = ones(tn, 3)
    ours = getattr(tn, name)(variables, tn.scalar(0.1), **settings)
    tensors = [torch.ones(2, dtype=torch.float64, requires_grad=True) for _ in variables]
    theirs = getattr(torch.optim, title)(tensors, lr=0.1, **settings)
    for reached in ([0], [0, 1], [2], [1, 2], [0, 1, 2]):
        tn.minimize(ours, tn.sum_all(tn.sin(tn.stack([variables[i] for i in reached]))))
        theirs.zero_grad()
        torch.stack([tensors[i] for i in reached]).sin().sum().backward()
        theirs.step()
    for variable, tensor in zip(variables, tensors):
        assert_allclose(values(tn, variable), from_torch(tensor.detach()).values)


@pytest.mark.usefixtures("either_way")
def test_centered_rmsprop_stays_finite_on_constant_gradients(tn: Session) -> None:
    weight, updates = tn.variable(tn.tensor(np.zeros(64))), tn.updates_new()
    rmsprop = tn.rmsprop([weight], tn.scalar(0.01), 0.9, centered=True)
    tn.optimizer_step(rmsprop, [tn.tensor(np.linspace(0.1, 3, 64))], updates)
    program = tn.compile([], [], updates)
    for _ in range(200):
        tn.run(program, [])
    assert np.all(np.isfinite(values(tn, weight)) & (values(tn, weight) < 0))


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("shape", [(0, 2, 3), (3, 2, 0)])
def test_batch_norm_of_an_empty_batch_changes_nothing(
    tn: Session, shape: tuple[int, ...], compiled: bool
) -> None:
    mean, variance, weight, bias = (tn.variable(tn.tensor([3, 4])) for _ in range(4))
    batch, updates = tn.tensor(np.zeros(shape)), tn.updates_new()
    x = tn.placeholder("f32", [tn.symbol("batch"), 2, tn.symbol("length")]) if compiled else batch
    y = tn.batch_norm_train(x, mean, variance, weight, bias, updates)
    outputs = [y, *tn.gradients(tn.sum_all(y), [weight, bias])]
    if compiled:
        program = tn.compile([x], outputs, updates)
        with pytest.raises(TenonError, match="must be at most"):
            tn.run(program, [tn.tensor(np.zeros((1, 2, 1)))])
        outputs = tn.run(program, [batch])
    else:
        tn.apply(updates)
    assert values(tn, outputs[0]).shape == shape
    assert_array_equal([values(tn, each) for each in outputs[1:]], np.zeros((2, 2)))
    assert_array_equal([values(tn, mean), values(tn, variance)], [[3, 4], [3, 4]])
