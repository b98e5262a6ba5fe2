"""One rank fails, and every rank must lose just that step. test_jobs.py starts the job."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import pytest

from examples.python.tenon import TenonError

from .library import library
from .rank import Rank, same

Step = Callable[[int, bool], object]  # Takes its number, and whether this rank is to fail.
Callback = ctypes.CFUNCTYPE(None, ctypes.c_uint64, ctypes.c_uint64)
PLACES = ["before", "between", "after"]
BAD_INDEX = "index 7 is out of range"


def wait_for_all() -> None:
    """Behind Tenon's back, so a rank that still waits in a call hangs the job."""
    world = ctypes.c_char.in_dll(library().c, "ompi_mpi_comm_world")
    assert library().c.MPI_Barrier(ctypes.byref(world)) == 0


class Model:
    """Step n adds n to a total, by way of two collectives of one shape."""

    def __init__(self, tn: Rank) -> None:
        self.tn = tn
        self.total = tn.variable_of([0])

    def increment(self, x: int, place: str = "", risk: Callable[[int], int] = int) -> int:
        for here in PLACES:
            x = risk(x) if here == place else x
            x = self.tn.mpi_all_reduce(x, "mean") if here != "after" else x
        return x

    def updates(self, increment: int) -> int:
        updates: int = self.tn.updates_new()
        self.tn.updates_add(updates, self.total, self.tn.add(self.total, increment))
        return updates

    def index(self, fails: bool) -> int:
        return int(self.tn.tensor([7 if fails else 0], "i64"))

    def check(self, step: Step, words: str, idles: bool = True) -> None:
        """The last rank fails step 10, and rank 0 step 1000."""
        tn, expected = self.tn, 0
        for number, culprit in [(1, None), (10, tn.count - 1), (1000, 0), (100, None)]:
            if culprit is None:
                step(number, False)
                expected += number
            else:
                with pytest.raises(TenonError, match=words) as failure:
                    step(number, tn.me == culprit)
                assert tn.me == culprit or f"rank {culprit}: " in failure.value.message
            if idles:
                wait_for_all()
            same(tn.values(self.total), [expected])


@pytest.fixture
def model(several: Rank) -> Model:
    return Model(several)


@pytest.mark.parametrize("idles", [False, True], ids=["goes on", "idles"])
@pytest.mark.parametrize("place", PLACES)
class TestABadIndex:
    def test_op_by_op(self, tn: Rank, model: Model, place: str, idles: bool) -> None:
        def step(number: int, fails: bool) -> None:
            x = tn.tensor([number])
            y = model.increment(x, place, lambda x: tn.index_select(x, model.index(fails)))
            tn.apply(model.updates(y), [])

        model.check(step, BAD_INDEX, idles)

    def test_in_a_read(self, tn: Rank, model: Model, place: str, idles: bool) -> None:
        def step(number: int, fails: bool) -> None:
            x = tn.tensor([number])
            y = model.increment(x, place, lambda x: tn.index_select(x, model.index(fails)))
            tn.apply(model.updates(tn.tensor(tn.values(y))), [])

        model.check(step, BAD_INDEX, idles)

    @pytest.mark.parametrize("fusion", [1, 0])
    def test_in_a_program(
        self, tn: Rank, model: Model, place: str, idles: bool, fusion: int
    ) -> None:
        tn.set("fusion", fusion)
        x, index = tn.placeholder("f32", [1]), tn.placeholder("i64", [1])
        y = model.increment(x, place, lambda x: tn.index_select(x, index))
        program = tn.compile([x, index], [], model.updates(y))
        model.check(
            lambda n, fails: tn.run(program, [tn.tensor([n]), model.index(fails)]), BAD_INDEX, idles
        )


def test_a_bad_index_in_minimize(tn: Rank, model: Model) -> None:
    sgd = tn.sgd([model.total], tn.scalar(1))

    def step(number: int, fails: bool) -> None:
        y = tn.index_select(tn.mpi_all_reduce(model.total, "mean"), model.index(fails))
        tn.minimize(sgd, tn.sum_all(tn.mul(y, tn.scalar(-number))))

    model.check(step, BAD_INDEX)


def test_a_bad_index_in_a_program_that_stores_what_a_collective_gave(
    tn: Rank, model: Model
) -> None:
    x, index = tn.placeholder("f32", [1]), tn.placeholder("i64", [1])
    program = tn.compile([x, index], [], model.updates(tn.index_select(x, index)))

    def step(number: int, fails: bool) -> None:
        y = model.increment(tn.tensor([number]))
        tn.eval([y])
        tn.run(program, [y, model.index(fails)])

    model.check(step, BAD_INDEX)


def error_handle(tn: Rank) -> int:
    return int(library().c.tn_reshape(tn.scope, tn.tensor([1]), (ctypes.c_int64 * 1)(5), 1))


def stale(tn: Rank) -> int:
    x: int = tn.tensor([1])
    tn.release(x)
    return x


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        (lambda tn: [tn.tensor([1, 2])], r"must be f32\[1\]"),
        (lambda tn: [], "has 1 inputs"),
        (lambda tn: [error_handle(tn)], "does not fit"),
        (lambda tn: [stale(tn)], "stale"),
        (lambda tn: [tn.index_select(tn.tensor([1]), tn.tensor([7], "i64"))], BAD_INDEX),
    ],
    ids=["shape", "count", "error", "stale", "pending bad index"],
)
def test_a_bad_input(
    tn: Rank, model: Model, inputs: Callable[[Rank], list[int]], words: str
) -> None:
    x = tn.placeholder("f32", [1])
    program = tn.compile([x], [], model.updates(model.increment(x)))
    model.check(lambda n, fails: tn.run(program, inputs(tn) if fails else [tn.tensor([n])]), words)


class Flaky:
    """A custom op that copies one f32, or fails."""

    def __init__(self, tn: Rank, ordered: bool) -> None:
        self.tn, self.fails, self.callback = tn, False, Callback(self.serve)
        self.family = tn.custom_new("flaky", 0, None)
        for role in ("infer", "kernel"):
            tn.custom_set(self.family, role, self.callback)
        tn.custom_set_ordered(self.family, ordered)

    def serve(self, _: int, call: int) -> None:
        tn = self.tn
        if tn.call_role(call) == tn.ROLE_INFER:
            tn.call_set_output_type(call, 0, "f32", [1])
        elif self.fails:
            return library().c.tn_call_finish(call, b"it flaked")  # type: ignore[no-any-return]
        else:
            ctypes.memmove(tn.call_output_data(call, 0), tn.call_input_data(call, 0), 4)
        library().c.tn_call_finish(call, None)

    def __call__(self, x: int) -> int:
        output = (ctypes.c_uint64 * 1)()
        library().custom_apply(self.tn.scope, self.family, [x], b"", output)
        return int(output[0])


@pytest.mark.parametrize("ordered", [False, True], ids=["pure", "ordered"])
@pytest.mark.parametrize("compiled", [False, True], ids=["op by op", "compiled"])
@pytest.mark.parametrize("place", PLACES)
def test_a_custom_op_that_fails(
    tn: Rank, model: Model, place: str, compiled: bool, ordered: bool
) -> None:
    flaky = Flaky(tn, ordered)
    if compiled:
        x = tn.placeholder("f32", [1])
        program = tn.compile([x], [], model.updates(model.increment(x, place, flaky)))

    def step(number: int, fails: bool) -> None:
        flaky.fails, x = fails, tn.tensor([number])
        if compiled:
            tn.run(program, [x])
        else:
            tn.apply(model.updates(model.increment(x, place, flaky)), [])

    model.check(step, "it flaked")


@contextmanager
def without_memory(tn: Rank, fails: bool) -> Iterator[int]:
    tn.set_option(tn.device, "memory_limit", int(fails))
    try:
        yield tn.scope
    finally:
        tn.set_option(tn.device, "memory_limit", 0)


@contextmanager
def cancelled(tn: Rank, fails: bool) -> Iterator[int]:
    scope = library().scope_open(tn.scope)
    if fails:
        tn.scope_cancel(scope)
    yield scope


@pytest.mark.parametrize("compiled", [False, True], ids=["op by op", "compiled"])
@pytest.mark.parametrize(("trouble", "words"), [(without_memory, "memory"), (cancelled, "cancel")])
def test_a_call_that_cannot_go_on(
    tn: Rank,
    model: Model,
    trouble: Callable[[Rank, bool], AbstractContextManager[int]],
    words: str,
    compiled: bool,
) -> None:
    x = tn.placeholder("f32", [1])
    program = tn.compile([x], [], model.updates(model.increment(x)))

    def step(number: int, fails: bool) -> None:
        x = tn.tensor([number])
        with trouble(tn, fails) as scope:
            if compiled:
                library().run(scope, program, [x])
            else:
                tn.assign(model.total, library().add(scope, model.total, model.increment(x)))

    model.check(step, words)


@pytest.mark.parametrize("place", PLACES[:2])
def test_an_error_given_to_a_collective_in_a_chain(tn: Rank, model: Model, place: str) -> None:
    """As in C, where the error goes through the rest of the step."""
    c = library().c

    def step(number: int, fails: bool) -> None:
        x = tn.tensor([number])
        for here in PLACES[:2]:
            x = error_handle(tn) if fails and here == place else x
            x = c.tn_mpi_all_reduce(tn.scope, x, library().MPI_MEAN)
        tn.assign(model.total, c.tn_add(tn.scope, model.total, x))

    model.check(step, "does not fit")


def test_an_error_given_to_a_collective_that_ends_the_step(tn: Rank, model: Model) -> None:
    """The rank that fails never records the second collective, and the others have."""

    def step(number: int, fails: bool) -> None:
        x = tn.mpi_all_reduce(error_handle(tn) if fails else tn.tensor([number]), "mean")
        tn.apply(model.updates(tn.mpi_average_gradients([x])[0]), [])

    model.check(step, "does not fit")


def test_an_update_that_one_rank_cannot_even_record(tn: Rank, model: Model) -> None:
    """The others hear of it at that rank's next collective."""

    def step(number: int, fails: bool) -> None:
        y = model.increment(tn.tensor([number]))
        tn.assign(model.total, error_handle(tn) if fails else tn.add(model.total, y))

    model.check(step, "does not fit", idles=False)


@pytest.mark.parametrize("compiled", [False, True], ids=["op by op", "compiled"])
def test_a_rank_that_has_recorded_further_loses_the_same_steps(
    tn: Rank, model: Model, compiled: bool
) -> None:
    """Only rank 0 reads a metric, so the others come to its failure in their next step."""
    x = tn.placeholder("f32", [1])
    program = tn.compile([x], [], model.updates(model.increment(x)))

    def train(number: int) -> None:
        x = tn.tensor([number])
        tn.run(program, [x]) if compiled else tn.apply(model.updates(model.increment(x)), [])

    metric = tn.mpi_all_reduce(tn.index_select(tn.tensor([1]), model.index(tn.me == 0)))
    if tn.me == 0:
        with pytest.raises(TenonError, match=BAD_INDEX):
            tn.values(metric)
    with pytest.raises(TenonError, match=BAD_INDEX):
        train(1)
    train(10)
    same(tn.values(model.total), [10])


def test_a_collective_of_a_failed_step_never_runs_again(tn: Rank, model: Model) -> None:
    first = tn.mpi_all_reduce(tn.index_select(tn.tensor([1]), model.index(tn.me == 1)))
    second = tn.mpi_all_reduce(tn.tensor([1]))
    with pytest.raises(TenonError, match=BAD_INDEX):
        tn.synchronize(tn.device)
    for lost in (first, second) if tn.me == 0 else ():
        for use in (tn.values, lambda x: tn.assign(model.total, x)):
            with pytest.raises(TenonError, match="whose step has failed"):
                use(lost)
    wait_for_all()
    same(tn.values(tn.mpi_all_reduce(tn.tensor([2]))), [2 * tn.count])


def test_one_rank_alone_may_store_a_result(tn: Rank, model: Model) -> None:
    for number in (1, 10):
        y = model.increment(tn.tensor([number]))
        if tn.me == 0:
            tn.apply(model.updates(y), [])
    same(tn.values(tn.mpi_broadcast(model.total)), [11])


def test_one_rank_may_fail_by_itself_between_steps(tn: Rank, model: Model) -> None:
    for number in (1, 10):
        with suppress(TenonError):
            tn.values(tn.index_select(tn.tensor([1]), model.index(tn.me == 1)))
        tn.apply(model.updates(model.increment(tn.tensor([number]))), [])
    same(tn.values(model.total), [11])


def test_a_collective_that_only_one_ranks_program_holds_is_refused(tn: Rank, model: Model) -> None:
    x = tn.placeholder("f32", [1])
    updates = model.updates(model.increment(x))
    from_variables = tn.mpi_all_reduce(model.total, "mean")
    program = tn.compile([x], [from_variables] if tn.me == 0 else [], updates)
    for _ in range(3):
        with pytest.raises(TenonError, match="the ranks disagree. rank 0: .* in a program"):
            tn.run(program, [tn.tensor([1])])
        wait_for_all()
    same(tn.values(model.total), [0])


def test_a_bad_root_on_one_rank_fails_the_broadcast_of_a_store(several: Rank) -> None:
    tn = several
    with pytest.raises(TenonError, match="ranks disagree.*from rank 99"):
        tn.mpi_broadcast_store(tn.store_new(), 99 if tn.me == 1 else 0)
    same(tn.values(tn.mpi_all_reduce(tn.tensor([1]))), [tn.count])
