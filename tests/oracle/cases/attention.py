"""Attention, with each kind of mask, grouped heads, valid lengths and dropout."""

import numpy as np

from ..arrays import FLOATS
from ..peers import functional, torch
from ..table import N, data, exactly, indices, mask, row
from .layers import dropout
from .random import KEY


def visible(queries, keys, valid_length, causal):
    count = np.asarray(keys if valid_length is None else valid_length)
    count = count.reshape(*count.shape, 1, 1, 1) if count.ndim else count
    later_queries = np.arange(queries)[::-1, None] if causal else np.zeros((queries, 1), int)
    return np.arange(keys) < count - later_queries


def attention(query, key, value, given, valid_length, dropout_key, causal, scale, probability):
    if query.ndim > 2:
        key, value = (np.repeat(x, query.shape[-3] // x.shape[-3], -3) for x in (key, value))
    scores = query @ key.swapaxes(-1, -2) * (scale or query.shape[-1] ** -0.5)
    if given is not None:
        scores = np.where(given, scores, -np.inf) if given.dtype == bool else scores + given
    powers = np.exp(scores) * visible(*scores.shape[-2:], valid_length, causal)
    weights = np.nan_to_num(powers / powers.sum(-1, keepdims=True))
    return (dropout(weights, dropout_key, probability, []) if probability else weights) @ value


def in_pytorch(query, key, value, given, valid_length, _, causal, scale, __):
    if valid_length is not None or (causal and query.shape[-2] != key.shape[-2]):
        seen = torch.from_numpy(visible(query.shape[-2], key.shape[-2], valid_length, causal))
        given, causal = seen if given is None else seen & given, False
    return functional.scaled_dot_product_attention(
        query, key, value, given, is_causal=causal, scale=scale or None, enable_gqa=query.ndim > 2
    )


def case(*operands, given=None, length=None, causal=False, scale=0.0, probability=0.0):
    row(
        "attention",
        *(data(*shape, low=-1.5, high=1.5) for shape in operands),
        *(given, length, KEY if probability else None, causal, scale, probability),
        numpy=attention,
        torch=None if probability else in_pytorch,
        types=FLOATS,
        slack=4,
    )


HEADS = [(N, 2, 4, 5), (N, 2, 6, 5), (N, 2, 6, 3)]
GROUPED = [(N, 4, 3, 5), (N, 2, 6, 5), (N, 2, 6, 3)]
DECODING = [(N, 4, 1, 5), (N, 2, 6, 5), (N, 2, 6, 3)]

case(*HEADS)
case((N, 5), (6, 5), (6, 3), causal=True)
case((2, 4, 5), (2, N, 5), (2, N, 3), causal=True)
case((N, 2, 4, 5), (N, 2, 4, 5), (N, 2, 4, 3), causal=True, scale=0.3)
case((N, 2, 4, 5), (1, 1, 6, 5), (1, 1, 6, 3))
case(*HEADS, given=mask(N, 1, 4, 6))
case(*HEADS, given=data(4, 6))
case(*HEADS, probability=0.25)
case(*GROUPED, given=mask(4, 3, 6), length=indices(N, below=7), causal=True)
case(*GROUPED, length=exactly(4, "i32"))
case(*DECODING, length=indices(N, below=7), causal=True)
