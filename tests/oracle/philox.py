"""Tenon's random numbers, worked out from their definitions in docs/random.md."""

import math

import numpy as np

from .arrays import NUMPY

WORD = 0xFFFFFFFF
SIGNIFICANT_BITS = {"f16": 11, "bf16": 8, "f32": 24, "f64": 53}


def block(counter, key):
    """Philox 4x32-10 on words that are Python integers, or arrays of u64."""
    (a, b, c, d), (low, high) = counter, key
    for _ in range(10):
        first, second = a * 0xD2511F53, c * 0xCD9E8D57
        a, b, c, d = second >> 32 ^ b ^ low, second & WORD, first >> 32 ^ d ^ high, first & WORD
        low, high = (low + 0x9E3779B9) & WORD, (high + 0xBB67AE85) & WORD
    return a, b, c, d


def bits(key, shape, dtype):
    seed, stream = map(int, key)
    count = math.prod(shape)
    index = np.arange(count * NUMPY[dtype].itemsize // 16 + 1, dtype=np.uint64)
    counter = [index, 0 * index, 0 * index + (stream & WORD), 0 * index + (stream >> 32)]
    words = np.stack(block(counter, (seed & WORD, seed >> 32)), axis=1).astype(np.uint32)
    return words.reshape(-1).view(NUMPY[dtype])[:count].reshape(shape)


def fractions(key, shape, dtype, precision):
    words = bits(key, shape, "i64" if dtype == "f64" else "i32")
    return (words & (2**precision - 1)) / 2**precision


def uniform(key, shape, dtype):
    return fractions(key, shape, dtype, SIGNIFICANT_BITS[dtype])


def normal(key, shape, dtype):
    first, second = uniform(key, [2, *shape], "f64" if dtype == "f64" else "f32")
    return np.sqrt(-2 * np.log(1 - first)) * np.cos(2 * np.pi * second)
