"""The benchmark's Fourier transforms. tenon_spectra.cpp has the same under the same names."""

import numpy as np
from definition import Model, uniform


def complex_uniform(random, *shape):
    return uniform(random, *shape, 2).view(np.complex64)[..., 0]


def fft(random, lines, length):
    return Model(
        lambda: [complex_uniform(random, lines, length)], lambda ops, x, _: ops.fft.fft(x[0])
    )


def rfft(random, lines, length):
    return Model(lambda: [uniform(random, lines, length)], lambda ops, x, _: ops.fft.rfft(x[0]))


def fft2(random, height, width):
    return Model(
        lambda: [complex_uniform(random, height, width)], lambda ops, x, _: ops.fft.fft2(x[0])
    )


def stft(random, samples, length, hop):
    return Model(
        lambda: [uniform(random, samples)],
        lambda ops, inputs, weights: ops.stft(inputs[0], weights[0], hop),
        [np.hanning(length + 1)[:-1].astype(np.float32)],
    )
