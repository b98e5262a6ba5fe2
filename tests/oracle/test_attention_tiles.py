"""Attention's kernels at sizes that take several tiles: values, bits, launches and memory."""

from dataclasses import dataclass

import numpy as np
import pytest

from .arrays import array, assert_close, assert_same_bits
from .cases.attention import attention
from .session import TenonError
from .test_attention import allow_more_memory, draw


@dataclass(frozen=True)
class Case:
    queries: int
    keys: int
    size: int = 16
    width: int = 16
    heads: int = 2
    groups: int = 2
    causal: bool = False
    lengths: tuple | None = None  # One for each of the batch, which is otherwise 1.
    mask: tuple | None = None  # Its shape.
    additive: bool = False
    cache_type: str | None = None

    def operands(self, dtype):
        """The query, key and value, and a gradient for the result."""
        batch = len(self.lengths or [0])
        query, key, value, upstream = draw(
            (batch, self.heads, self.queries, self.size),
            (batch, self.groups, self.keys, self.size),
            (batch, self.groups, self.keys, self.width),
            (batch, self.heads, self.queries, self.width),
        )
        caches = [array(x, self.cache_type or dtype) for x in (key, value)]
        return [array(query, dtype), *caches, array(upstream, dtype)]

    def given(self):
        if self.mask is None:
            return None
        (noise,) = draw(self.mask)
        return np.where(noise > -1, noise, -np.inf).astype("f4") if self.additive else noise > -0.5

    def run(self, tn, dtype, upload=None, bias=None):
        """The result and its three gradients. A `bias` is differentiated too."""
        *operands, upstream = map(upload or tn.upload, self.operands(dtype))
        inputs = [tn.watch(x) for x in operands]
        mask = self.mask and (upload or tn.upload)(array(self.given()))
        lengths = self.lengths and tn.tensor(self.lengths, "i64")
        result = tn.attention(*inputs, bias or mask, lengths, causal=self.causal)
        gradients = tn.vjp([result], [upstream], inputs + [bias] * bool(bias))
        return tn.download_all([result, *gradients[:3]])

    def expected(self, dtype):
        operands = self.operands(dtype)
        query, key, value, upstream = (x.widened() for x in operands)
        identity = np.broadcast_to(np.eye(self.keys), (*key.shape[:-1], self.keys))
        with np.errstate(invalid="ignore"):
            weights = attention(
                query, key, identity, self.given(), self.lengths, None, self.causal, 0, 0
            )
        keys, values = (np.repeat(x, self.heads // self.groups, 1) for x in (key, value))
        slopes = upstream @ values.swapaxes(2, 3)
        slopes = weights * (slopes - (weights * slopes).sum(-1, keepdims=True)) / self.size**0.5

        def by_group(x):
            return x.reshape(len(x), self.groups, -1, *x.shape[2:]).sum(2)

        of_key = by_group(slopes.swapaxes(2, 3) @ query)
        of_value = by_group(weights.swapaxes(2, 3) @ upstream)
        results = [weights @ values, slopes @ keys, of_key, of_value]
        return [array(x, like.dtype) for x, like in zip(results, [operands[0], *operands])]


CASES = [
    Case(70, 150, size=19, width=37),
    Case(131, 131, heads=1, groups=1, causal=True),
    Case(290, 290, size=8, width=3, heads=1, groups=1, causal=True),
    Case(33, 140, heads=4, causal=True, lengths=(0, 20, 128, 135)),
    Case(40, 133, mask=(2, 40, 133)),
    Case(40, 133, mask=(40, 133), additive=True, causal=True),
    Case(35, 133, mask=(2, 1, 1, 133), lengths=(133, 60)),
    Case(5, 9, size=150, width=140),
    Case(34, 70, cache_type="f16"),
    Case(1, 300, size=64, width=64, heads=6, lengths=(0, 1, 128, 257)),
    Case(1, 270, size=19, width=21, mask=(2, 1, 270)),
    Case(1, 270, groups=1, mask=(270,), additive=True, cache_type="bf16"),
]
each_case = pytest.mark.parametrize("case", CASES)


def compare(results, expected):
    for what, got, want in zip(["result", "query", "key", "value"], results, expected, strict=True):
        assert_close(got, want, what, slack=2)


@pytest.mark.only_on("cpu")
@each_case
@pytest.mark.parametrize("dtype", ["f32", "f64"])
def test_results_and_gradients_agree_with_numpy_at_each_level(tn, case, dtype):
    expected = case.expected(dtype)
    for level in ("portable", "neon", "avx2", "avx512"):
        if tn.try_simd(level):
            compare(case.run(tn, dtype), expected)


@pytest.mark.thorough
@each_case
def test_strided_operands_agree_with_numpy(tn, case):
    compare(case.run(tn, "f32", tn.upload_strided), case.expected("f32"))


@pytest.mark.only_on("cpu")
@each_case
def test_the_bits_are_the_same_for_any_number_of_threads(tn, case):
    tn.set("threads", 1)
    alone = case.run(tn, "f32")
    for threads in (2, 7):
        tn.set("threads", threads)
        for got, want in zip(case.run(tn, "f32"), alone):
            assert_same_bits(got, want)


@pytest.mark.thorough
@pytest.mark.parametrize("case", [case for case in CASES if case.mask is None])
def test_the_gradient_rule_agrees_with_that_of_the_decomposition(tn, case):
    # Only the decomposition can give a mask's gradient.
    bias = tn.watch(tn.zeros([case.keys], "f64"))
    compare(case.run(tn, "f64"), case.run(tn, "f64", bias=bias))


def test_the_permutes_around_attention_cost_no_launch(tn):
    packed = tn.permute(tn.tensor(*draw((2, 10, 3, 4, 8))), [2, 0, 3, 1, 4])
    heads = tn.attention(*(tn.select(packed, 0, index) for index in range(3)), causal=True)
    before = tn.get_stat(tn.device, "kernel_launches")
    tn.eval([tn.reshape(tn.transpose(heads, 1, 2), [20, 32])])
    assert tn.get_stat(tn.device, "kernel_launches") == before + 1


@pytest.mark.parametrize("length", [1024, pytest.param(4096, marks=pytest.mark.large)])
def test_memory_is_linear_in_the_length(tn, length):
    inputs = [tn.watch(tn.tensor(x)) for x in draw(*[(2, 1, 1, length, 8)] * 3)]
    mask = tn.tensor(np.ones((2, 1, 1, 1, length)), "bool")

    def step():
        result = tn.attention(*inputs, mask, causal=True)
        tn.eval(tn.gradients(tn.sum_all(result), inputs))

    allow_more_memory(tn, 16 * tn.device_bytes(inputs[0]) + (1 << 18))
    step()
    tn.set("fusion", 0)
    with pytest.raises(TenonError) as caught:
        step()
    assert caught.value.code == tn.OUT_OF_MEMORY
