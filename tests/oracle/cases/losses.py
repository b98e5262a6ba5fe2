"""Losses, and the norm of a set of gradients."""

import numpy as np

from ..arrays import COMPLEX, FLOATS, HALVES, INTEGERS, REAL
from ..peers import functional
from ..table import N, data, indices, row
from .activations import log_softmax, sigmoid


def combine(losses, reduction, count=None):
    if reduction == "none":
        return losses
    return losses.sum() / (1 if reduction == "sum" else losses.size if count is None else count)


def nll_loss(scores, target, weight, ignored, reduction, smoothing=0.0):
    axis = min(scores.ndim - 1, 1)
    scores = np.moveaxis(scores, axis, -1)
    classes = scores.shape[-1]
    weight = np.ones(classes) if weight is None else weight
    if target.dtype.kind == "f":
        wanted, count = np.moveaxis(target, axis, -1), None
        counted = 1
    else:
        wanted, counted = np.eye(classes)[target], target != ignored
        count = (weight[target] * counted).sum()
    wanted = wanted * (1 - smoothing) + smoothing / classes
    return combine(-(scores * wanted * weight).sum(-1) * counted, reduction, count)


def cross_entropy(logits, *rest):
    return nll_loss(log_softmax(logits, min(logits.ndim - 1, 1)), *rest)


def torch_cross_entropy(x, target, weight, ignored, reduction, smoothing):
    return functional.cross_entropy(x, target, weight, None, ignored, None, reduction, smoothing)


def torch_nll_loss(x, target, weight, ignored, reduction):
    return functional.nll_loss(x, target, weight, None, ignored, None, reduction)


def huber(miss, delta):
    return np.where(abs(miss) < delta, miss**2 / 2, delta * (abs(miss) - delta / 2))


def binary(p, target, weight=1, positive=1):
    return -weight * (positive * target * np.log(p) + (1 - target) * np.log(1 - p))


def positive(*shape):
    return data(*shape, low=0.2, high=2, differentiate=False)


def chance(*shape):
    return data(*shape, low=0.05, high=0.95)


for arguments in [
    (data(N, 10), indices(N, below=10), None, -100, "mean", 0.0),
    (data(N, 5, 4), indices(N, 4, below=5), positive(5), 2, "mean", 0.1),
    (data(N, 5, 4), indices(N, 4, below=5), None, 0, "none", 0.2),
    (data(N, 7), indices(N, below=7), positive(7), -100, "sum", 0.0),
    (data(7), indices(below=7), None, -100, "none", 0.0),
]:
    row("cross_entropy", *arguments, numpy=cross_entropy, torch=torch_cross_entropy, types=FLOATS)
    row("nll_loss", *arguments[:-1], numpy=nll_loss, torch=torch_nll_loss, types=FLOATS)
for arguments in [
    (data(N, 6), chance(N, 6), None, -100, "none", 0.0),
    (data(N, 6, 2), chance(N, 6, 2), positive(6), -100, "mean", 0.1),
]:
    row("cross_entropy", *arguments, numpy=cross_entropy, torch=torch_cross_entropy, types=FLOATS)


def loss(op, formula, x, target, weights=None, settings=None, types=REAL):
    """`weights` and `settings` come before and after the reduction, under PyTorch's names."""
    weights, settings = weights or {}, settings or {}
    names = [*weights, "reduction", *settings]

    def numpy(x, target, *rest):
        rest = list(rest)
        reduction = rest.pop(len(weights))
        return combine(formula(x, target, *rest), reduction)

    def in_torch(x, target, *rest):
        return getattr(functional, op)(x, target, **dict(zip(names, rest)))

    for reduction in ("mean", "none"):
        arguments = x, target, *weights.values(), reduction, *settings.values()
        row(
            op,
            *arguments,
            numpy=numpy,
            torch=in_torch,
            types=types,
            refuses=types == REAL,
            floating=True,
            unlike_torch=INTEGERS,
        )


pair = data(N, 9), data(N, 9)
loss("mse_loss", lambda x, y: (x - y) ** 2, *pair)
loss("l1_loss", lambda x, y: abs(x - y), *pair)
loss("smooth_l1_loss", lambda x, y, beta: huber(x - y, beta) / beta, *pair, settings={"beta": 0.7})
loss("huber_loss", lambda x, y, delta: huber(x - y, delta), *pair, settings={"delta": 1.5})
loss(
    "binary_cross_entropy",
    binary,
    chance(N, 9),
    chance(N, 9),
    {"weight": positive(9)},
    types=FLOATS,
)
loss(
    "binary_cross_entropy_with_logits",
    lambda x, *rest: binary(sigmoid(x), *rest),
    data(N, 9),
    chance(N, 9),
    {"weight": positive(N, 1), "pos_weight": positive(9)},
)
for log_target in (False, True):
    loss(
        "kl_div",
        lambda x, y, is_log: np.exp(y) * (y - x) if is_log else y * (np.log(y) - x),
        data(N, 9),
        chance(N, 9),
        settings={"log_target": log_target},
        types=FLOATS,
    )


def global_norm(tensors, order):
    return np.linalg.norm(np.concatenate([x.ravel() for x in tensors]), order)


def clip(tensors, limit, order):
    return [x * min(1, limit / (global_norm(tensors, order) + 1e-6)) for x in tensors]


gradients = [data(N, 4), data(5), data()]
for order, limit in [(2.0, 1.0), (2.0, 100.0), (np.inf, 1.0)]:
    fields = {"least_batch": int(order == np.inf), "torch": None}
    wide = tuple(dtype for dtype in FLOATS + COMPLEX if dtype not in HALVES)
    row("global_norm", gradients, order, numpy=global_norm, types=wide, refuses=False, **fields)
    row(
        "clip_by_global_norm", gradients, limit, order, numpy=clip, types=FLOATS + COMPLEX, **fields
    )


def linear_cross_entropy(x, weight, bias, *rest):
    return cross_entropy(np.moveaxis(x @ weight.T + (0 if bias is None else bias), -1, 1), *rest)


def torch_linear_cross_entropy(x, weight, bias, *rest):
    return torch_cross_entropy(functional.linear(x, weight, bias).movedim(-1, 1), *rest)


for arguments in [
    (data(N, 4), data(10, 4), data(10), indices(N, below=10), None, -100, "mean", 0.0),
    (data(N, 2, 4), data(5, 4), None, indices(N, 2, below=5), positive(5), 2, "mean", 0.1),
    (data(N, 2, 4), data(5, 4), data(5), indices(N, 2, below=5), None, 0, "none", 0.0),
]:
    row(
        "linear_cross_entropy",
        *arguments,
        numpy=linear_cross_entropy,
        torch=torch_linear_cross_entropy,
        types=FLOATS,
    )
