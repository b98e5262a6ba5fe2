"""Activation functions and the softmaxes."""

import math
from functools import partial

import numpy as np

from ..arrays import INTEGERS, REAL
from ..peers import functional
from ..table import N, data, elementwise, row

activation = partial(elementwise, low=-7, high=7, types=REAL, floating=True)
erf = np.vectorize(math.erf, otypes=[float])


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def elu(x, alpha):
    return np.where(x > 0, x, alpha * np.expm1(x))


def gelu_tanh(x):
    return x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def softplus(x, beta=1.0, threshold=20.0):
    return np.where(beta * x > threshold, x, np.logaddexp(0, beta * x) / beta)


def log_softmax(x, axis):
    return x - np.log(np.exp(x).sum(axis, keepdims=True))


elementwise("relu", lambda x: np.maximum(x, np.zeros_like(x)), types=REAL)
activation("relu6", lambda x: np.clip(x, 0, 6), unlike_torch=INTEGERS)
activation("leaky_relu", lambda x, slope: np.where(x > 0, x, slope * x), 0.2)
activation("elu", elu, 1.5)
activation("selu", lambda x: 1.0507009873554805 * elu(x, 1.6732632423543772))
activation("celu", lambda x, alpha: alpha * elu(x / alpha, 1), 2.0)
activation("gelu", lambda x: x / 2 * (1 + erf(x / math.sqrt(2))))
activation("gelu_tanh", gelu_tanh, torch=lambda x: functional.gelu(x, approximate="tanh"))
elementwise("sigmoid", sigmoid, floating=True)
activation("log_sigmoid", lambda x: -np.logaddexp(0, -x), torch="logsigmoid")
activation("silu", lambda x: x * sigmoid(x))
activation("mish", lambda x: x * np.tanh(np.logaddexp(0, x)))
activation("softplus", softplus)
activation("softplus", softplus, 2.0, 5.0)
activation("softsign", lambda x: x / (1 + np.abs(x)))
activation("hardtanh", np.clip, -2.0, 1.5, unlike_torch=INTEGERS)
activation(
    "hardsigmoid", lambda x: np.clip(x + 3, 0, 6) / 6, torch=lambda x: functional.relu6(x + 3.0) / 6
)
activation("hardswish", lambda x: x * np.clip(x + 3, 0, 6) / 6)

for x, axis in [(data(N, 37), -1), (data(N, 5, 19), 1), (data(N, 9), 0), (data(70), 0)]:
    row(
        "softmax",
        x,
        axis,
        numpy=lambda x, axis: np.exp(log_softmax(x, axis)),
        types=REAL,
        floating=True,
    )
    row("log_softmax", x, axis, numpy=log_softmax, types=REAL, floating=True)
