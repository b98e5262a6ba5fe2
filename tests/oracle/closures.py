"""The calls of a function, given Python closures, as a wrapper would offer them."""

import ctypes

from .table import as_list


def dims(tn, x):
    found = (ctypes.c_int64 * tn.rank(x))()
    tn.dims(x, found)
    return list(found)


def traced(tn, closure, whole=(), sliced=(), updates=None):
    """The function of tensors like `whole`, and then of slices of `sliced`."""
    inputs = [tn.placeholder(tn.type_of(x), dims(tn, x)) for x in whole]
    inputs += [tn.placeholder(tn.type_of(x), dims(tn, x)[1:]) for x in sliced]
    return tn.function_new(inputs, as_list(closure(*inputs)), updates)


def vmap(tn, closure, *inputs):
    return tn.vmap(traced(tn, closure, sliced=inputs), inputs)


def scan(tn, closure, state, sliced=(), length=-1, reverse=False):
    body = traced(tn, closure, state, sliced)
    return tn.scan(body, [*state, *sliced], len(state), length, reverse)


def while_loop(tn, condition, body, *state):
    return tn.while_loop(traced(tn, body, state), traced(tn, condition, state), state)


def cond(tn, predicate, if_true, if_false, *inputs):
    return tn.cond(traced(tn, if_true, inputs), traced(tn, if_false, inputs), predicate, inputs)


def recompute(tn, closure, *inputs):
    return tn.recompute(traced(tn, closure, inputs), inputs)
