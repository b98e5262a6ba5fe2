"""Convolution and its transpose."""

import numpy as np

from ..arrays import FLOATS
from ..peers import torch
from ..table import N, data, row


def for_each_axis(entries, axes):
    return list(entries) * (axes // len(entries))


def widths(padding, axes):
    if len(padding) == 2 * axes:
        return list(zip(padding[::2], padding[1::2]))
    return [(width, width) for width in for_each_axis(padding, axes)]


def windows(taps, counts, stride, dilation):
    """For each tap, its index in the weight and the elements of the padded image that it meets."""
    for tap in np.ndindex(*taps):
        steps = zip(tap, counts, stride, dilation)
        yield (..., *tap), (..., *(slice(t * d, t * d + n * s, s) for t, n, s, d in steps))


def ungrouped(weight, groups):
    """The weight of one group that does the same: zero outside the blocks on its diagonal."""
    rows, columns = len(weight) // groups, weight.shape[1]
    whole = np.zeros((len(weight), columns * groups, *weight.shape[2:]), weight.dtype)
    for group in range(groups):
        block = slice(group * rows, (group + 1) * rows)
        whole[block, group * columns : (group + 1) * columns] = weight[block]
    return whole


def with_bias(y, bias):
    return y if bias is None else y + bias.reshape(-1, *[1] * (y.ndim - 2))


def conv(x, weight, bias, stride=(1,), padding=(0,), dilation=(1,), groups=1):
    if x.ndim < weight.ndim:
        return conv(x[None], weight, bias, stride, padding, dilation, groups)[0]
    taps = weight.shape[2:]
    stride, dilation = (for_each_axis(each, len(taps)) for each in (stride, dilation))
    x = np.pad(x, [(0, 0), (0, 0), *widths(padding, len(taps))])
    sizes = zip(x.shape[2:], taps, stride, dilation)
    counts = [(length - (k - 1) * d - 1) // s + 1 for length, k, s, d in sizes]
    whole = ungrouped(weight, groups)
    terms = windows(taps, counts, stride, dilation)
    return with_bias(sum(np.einsum("nc...,oc->no...", x[at], whole[t]) for t, at in terms), bias)


def conv_transpose(x, weight, bias, stride=(1,), padding=(0,), dilation=(1,), groups=1, extra=(0,)):
    taps = weight.shape[2:]
    stride, dilation, extra = (for_each_axis(each, len(taps)) for each in (stride, dilation, extra))
    sizes = zip(x.shape[2:], taps, stride, dilation, extra)
    lengths = [(length - 1) * s + (k - 1) * d + 1 + e for length, k, s, d, e in sizes]
    whole = ungrouped(weight, groups)
    y = np.zeros((len(x), whole.shape[1], *lengths), x.dtype)
    for tap, at in windows(taps, x.shape[2:], stride, dilation):
        y[at] += np.einsum("nc...,co->no...", x, whole[tap])
    crops = [slice(low, n - high) for n, (low, high) in zip(lengths, widths(padding, len(taps)))]
    return with_bias(y[(..., *crops)], bias)


def torch_conv(x, weight, bias, stride=(1,), padding=(0,), dilation=(1,), groups=1):
    axes = weight.dim() - 2
    x = torch.nn.functional.pad(x, [w for pair in widths(padding, axes)[::-1] for w in pair])
    return getattr(torch, f"conv{axes}d")(x, weight, bias, stride, 0, dilation, groups)


def torch_transpose(
    x, weight, bias, stride=(1,), padding=(0,), dilation=(1,), groups=1, extra=(0,)
):
    function = getattr(torch, f"conv_transpose{weight.dim() - 2}d")
    return function(x, weight, bias, stride, padding, extra, groups, dilation)


for x, weight, bias, *settings in [
    ((N, 3, 9), (4, 3, 3), (4,)),
    ((2, 9), (3, 2, 2), None, [2], [3], [3]),
    ((N, 3, 6, 7), (5, 3, 3, 2), (5,), [2, 1], [1, 0, 2, 3], [1, 2]),
    ((N, 4, 5, 5), (6, 2, 3, 3), None, [1], [1], [1], 2),
    ((N, 5, 5, 6), (5, 1, 3, 3), (5,), [2], [1], [1], 5),
    ((N, 2, 5, 4), (6, 1, 2, 2), (6,), [1], [0], [1], 2),
    ((N, 3, 4, 5), (2, 3, 1, 1), None, [2]),
    ((N, 2, 3, 4, 5), (3, 2, 2, 3, 2), (3,), [1, 2, 3], [1]),
]:
    inputs = [shape and data(*shape, low=-1, high=1) for shape in (x, weight, bias)]
    row("conv", *inputs, *settings, numpy=conv, torch=torch_conv, types=FLOATS)

for x, weight, bias, *settings in [
    ((N, 3, 5), (3, 4, 3), (4,)),
    ((N, 3, 4, 3), (3, 2, 3, 2), (2,), [2, 3], [1, 0], [1], 1, [1, 2]),
    ((N, 4, 3, 3), (4, 3, 2, 2), None, [2], [1], [2], 2),
    ((N, 3, 4), (3, 1, 4), (3,), [2], [1], [1], 3),
    ((N, 2, 2, 3, 2), (2, 2, 2, 1, 3), None, [2]),
]:
    inputs = [shape and data(*shape, low=-1, high=1) for shape in (x, weight, bias)]
    references = {"numpy": conv_transpose, "torch": torch_transpose}
    row("conv_transpose", *inputs, *settings, **references, types=FLOATS)
