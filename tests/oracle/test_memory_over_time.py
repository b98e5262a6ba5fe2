"""What a device keeps as work goes on: unread results, the pool, plans and old values."""

import re
import subprocess
import sys

import numpy as np
import pytest

from examples.python.tenon import TenonError

from .footprint import KIB, MIB, fresh_device, normal
from .session import ROOT

pytestmark = pytest.mark.only_on("cpu")


@pytest.fixture
def tn():
    with fresh_device() as session:
        yield session


def batch(number):
    values = np.zeros(16 * KIB, np.float32)
    values[number] = 1
    return values


@pytest.mark.parametrize("through_variable", [False, True])
def test_unread_results_do_not_keep_every_batch(tn, through_variable):
    tn.set("pending_bytes", 2 * MIB)
    scale = tn.new_variable(np.ones(1, np.float32), True) if through_variable else tn.scalar(2)
    results = []
    for number in range(600):
        with tn.inner() as s:
            results.append(tn.argmax(s.mul(s.given(batch(number)), scale), 0))
    assert tn.stat("peak_bytes") < 3 * MIB
    assert [tn.read(result) for result in results] == list(range(600))


def test_a_running_total_of_sums_does_not_keep_every_batch(tn):
    tn.set("pending_bytes", 2 * MIB)
    total = tn.tensor(0)
    for number in range(600):
        with tn.inner() as s:
            total, old = tn.add(total, s.sum_all(s.given(batch(number)))), total
            tn.release(old)
    assert tn.stat("peak_bytes") < 3 * MIB
    assert tn.read(total) == 600


def test_an_unread_result_that_fails_leaves_the_others_bounded(tn):
    tn.set("pending_bytes", 2 * MIB)
    results = []
    for number in range(200):
        with tn.inner() as s:
            index = s.given(np.array([10**6 if number == 3 else number]), "i64")
            results.append(tn.index_select(s.given(batch(number)), index, 0))
    assert tn.stat("peak_bytes") < 3 * MIB
    assert tn.read(results[4]) == [1]
    with pytest.raises(TenonError, match="1000000"):
        tn.read(results[3])


def test_steps_that_nothing_reads_take_a_few_plans(tn):
    """As Haskell's `iterate step s !! 1000` does, with every handle still alive."""
    tn.set("pending_nodes", 1024)
    rate = np.float32(0.01)
    values = [normal(4, seed=i) for i in range(8)]
    state = [tn.given(each) for each in values]

    def step(parts, add, mul, by):
        mean = parts[0]
        for part in parts[1:]:
            mean = add(mean, part)
        return [add(mul(part, by[0]), mul(mean, by[1])) for part in parts]

    factors = [1 - 8 * rate, rate]
    scalars = [tn.tensor(each) for each in factors]
    for _ in range(500):
        state = step(state, tn.add, tn.mul, scalars)
        values = step(values, np.add, np.multiply, factors)
    assert np.array_equal([each.values for each in tn.download_all(state)], values)
    assert tn.stat("cache_misses") <= 8


def test_a_cycle_of_plans_that_is_too_long_keeps_a_part(tn):
    tn.set("cache_entries", 20)
    for _ in range(3):
        hits = tn.stat("cache_hits")
        for size in range(1, 23):
            tn.eval([tn.neg(tn.given(normal(size)))])
    assert tn.stat("cache_hits") - hits >= 18


def test_many_lengths_keep_little_beyond_their_peak(tn):
    weight = tn.given(normal(2048, 8))
    most = 0
    for length in np.random.default_rng(0).permutation(70):
        with tn.inner() as s:
            scores = s.linear(s.given(normal(100 * (length + 1), 8)), weight)
            s.eval([s.sum_all(scores)])
        most = max(most, tn.held())
    assert most < 1.4 * tn.stat("peak_bytes")


def test_results_of_varying_sizes_keep_little_beyond_their_peak(tn):
    most = 0
    for size in np.random.default_rng(0).integers(1, 64, 30):
        with tn.inner() as s:
            s.eval([s.ones([size * MIB], "u8")])
        most = max(most, tn.held())
    assert most <= tn.stat("peak_bytes") + 24 * MIB


def test_stale_blocks_do_not_push_out_the_working_set(tn):
    tn.set("pool_limit", 16 * MIB)
    with tn.inner() as s:
        for _ in range(300):
            s.given(batch(0))

    def loop():
        for _ in range(3):
            with tn.inner() as s:
                s.eval([s.ones([MIB], "u8"), s.zeros([MIB], "u8")])
        return tn.stat("allocations")

    assert loop() == loop()


def test_sizes_that_take_turns_allocate_nothing_when_warm(tn):
    def loop():
        for size in (40, 20, 30, 40, 20, 30):
            with tn.inner() as s:
                s.eval([s.ones([size * MIB], "u8")])
        return tn.stat("allocations")

    assert loop() == loop()


RETURNING = """
from tests.oracle.session import library

import mmap

def resident():
    return int(open("/proc/self/statm").read().split()[1]) * mmap.PAGESIZE

tn = library()
survivor = tn.device_open("cpu")
for closes in (False, True):
    before = resident()
    device = tn.device_open("cpu")
    scope = tn.scope_open(device)
    for i in range(5000):
        tn.from_host(scope, "u8", [12_000], bytes(12_000))
        if i % 1000 == 999:
            tn.from_host(survivor, "u8", [12_000], bytes(12_000))
    tn.release(scope)
    (tn.release if closes else tn.trim)(device)
    print(resident() - before)
"""


def test_trimming_and_closing_return_small_tensors_to_the_system():
    output = subprocess.check_output([sys.executable, "-c", RETURNING], cwd=ROOT)
    assert [int(line) < 10 * MIB for line in output.split()] == [True, True]


def test_running_out_of_memory_accounts_for_every_byte(tn):
    tn.set("memory_limit", MIB)
    tn.eval([tn.neg(tn.given(normal(1001)))])
    with pytest.raises(TenonError) as failure:
        tn.given(normal(MIB))
    total, parts = re.search(r"with (\d+) in use.*?: (.*);", str(failure.value)).groups()
    assert sum(map(int, re.findall(r"\d+", parts))) == int(total) == tn.stat("total_bytes")
    assert parts.startswith("8008 in tensors")


class Network:
    """Eight layers, trained by AdamW with clipping."""

    ROWS, WIDTH = 512, 256

    def __init__(self, tn):
        shape = (self.WIDTH, self.WIDTH)
        self.weights = [tn.new_variable(normal(*shape, seed=i) / 16, True) for i in range(8)]
        self.optimizer = tn.adamw(self.weights, tn.scalar(1e-3))
        self.x = tn.given(normal(self.ROWS, self.WIDTH))

    def loss(self, s, x):
        for weight in self.weights:
            x = s.tanh(s.linear(x, weight))
        return s.mean_all(s.square(x))

    def step(self, s, x, updates=None):
        loss = self.loss(s, x)
        clipped = s.clip_by_global_norm(s.gradients(loss, self.weights), 0.01)
        s.optimizer_step(self.optimizer, clipped, updates)
        return loss

    def compile(self, tn, s):
        x, updates = s.placeholder("f32", [self.ROWS, self.WIDTH]), s.updates_new()
        return tn.compile([x], [self.step(s, x, updates)], updates)


def train(mode):
    """The losses of three steps, and the peak."""
    with fresh_device() as tn:
        network = Network(tn)
        with tn.inner() as s:
            if mode != "op by op":
                program = network.compile(tn, tn if mode == "recording alive" else s)
        losses = []
        for _ in range(3):
            with tn.inner() as s:
                if mode == "op by op":
                    losses.append(s.read(network.step(s, network.x)))
                else:
                    losses.append(s.read(s.run(program, [network.x])[0]))
        return losses, tn.stat("peak_bytes")


def test_a_recording_that_is_still_alive_costs_its_program_nothing():
    assert train("recording alive") == train("compiled")


def test_a_step_op_by_op_needs_about_the_memory_of_a_compiled_one():
    (losses, peak), (expected, compiled_peak) = train("op by op"), train("compiled")
    assert np.allclose(losses, expected, rtol=1e-6)
    assert peak <= 1.2 * compiled_peak


def test_a_recording_can_be_compiled_again_and_its_values_still_read(tn):
    network = Network(tn)
    doubled = tn.add(network.weights[0], network.weights[0])
    x = tn.placeholder("f32", [network.ROWS, network.WIDTH])
    loss = network.loss(tn, x)
    evaluating = tn.compile([x], [loss])
    updates = tn.updates_new()
    tn.minimize(network.optimizer, loss, updates)
    training = tn.compile([x], [loss], updates)
    first, second = (tn.read(tn.run(training, [network.x])[0]) for _ in range(2))
    assert first > second > tn.read(tn.run(evaluating, [network.x])[0])
    assert np.array_equal(tn.read(doubled), normal(256, 256) / 8)


def test_a_large_step_that_fails_changes_nothing_and_anothers_failure_is_not_its_own(tn):
    network = Network(tn)
    bad = tn.given(np.array([network.ROWS]), "i64")
    with pytest.raises(TenonError, match="512"):
        network.step(tn.inner(), tn.index_select(network.x, bad, 0))
    assert np.array_equal(tn.read(network.weights[0]), normal(256, 256) / 16)
    network.step(tn, network.x)
    assert not np.array_equal(tn.read(network.weights[0]), normal(256, 256) / 16)
