"""Fourier transforms, windows and filter banks. test_fourier.py has many more lengths."""

import numpy as np

from ..arrays import HALVES, REAL, array
from ..peers import jnp, torch, torch_type
from ..table import N, data, row


def along(module, name):
    """`name` of a module's `fft`, with Tenon's arguments."""

    def one_axis(x, length, axis, norm):
        return getattr(module.fft, name)(x, None if length == -1 else length, axis, norm)

    def many_axes(x, axes, lengths, norm):
        return getattr(module.fft, name)(x, lengths or None, axes, norm)

    return many_axes if name.endswith("n") else one_axis


def transform(name, *arguments, **fields):
    references = {"numpy": along(np, name), "torch": along(torch, name), "jax": along(jnp, name)}
    row(name, *arguments, floating=True, **references, **fields)


transform("fft", data(N, 12), -1, -1, "backward")
transform("ifft", data(2, N, 3), -1, 1, "ortho", least_batch=1)
transform("rfft", data(N, 14), -1, -1, "backward", types=REAL)
transform("rfft", data(N, 2), 5, 0, "forward", types=REAL)
transform("irfft", data(N, 5), -1, -1, "backward")
transform("irfft", data(6, N), 7, 0, "ortho")
transform("fftn", data(N, 4, 3), [1, 2], [], "forward")
transform("ifftn", data(4, N, 3), [2, 0], [4, 3], "backward")
transform("rfftn", data(N, 4, 3), [2, 1], [], "ortho", types=REAL)
transform("irfftn", data(N, 4, 3), [1, 2], [3, 5], "forward")

for name in ("fftshift", "ifftshift"):
    row(
        name,
        data(N, 5, 2),
        [0, 1],
        numpy=getattr(np.fft, name),
        torch=lambda x, axes, name=name: getattr(torch.fft, name)(x, axes),
    )
for name, length in (("fftfreq", 7), ("fftfreq", 8), ("rfftfreq", 7)):
    row(
        name,
        length,
        0.25,
        "f32",
        numpy=lambda n, spacing, dtype, name=name: array(getattr(np.fft, name)(n, spacing), dtype),
        torch=lambda n, spacing, _, name=name: getattr(torch.fft, name)(n, spacing),
    )


def centered(window, length):
    window = np.ones(length) if window is None else window
    room = length - len(window)
    return np.pad(window, (room // 2, room - room // 2))


def stft(x, window, length, hop, center, normalized, onesided):
    if center:
        x = np.pad(x, [(0, 0)] * (x.ndim - 1) + [(length // 2, length // 2)], "reflect")
    starts = range(0, x.shape[-1] - length + 1, hop)
    frames = np.stack([x[..., i : i + length] * centered(window, length) for i in starts], -1)
    norm = "ortho" if normalized else None
    return (np.fft.rfft if onesided else np.fft.fft)(frames, length, -2, norm)


def istft(x, window, length, hop, center, normalized, onesided, samples):
    norm = "ortho" if normalized else None
    frames = (np.fft.irfft if onesided else np.fft.ifft)(x, length, -2, norm)
    window, edge = centered(window, length), length // 2 if center else 0
    covered = length + hop * (x.shape[-1] - 1)
    total = np.zeros((*x.shape[:-2], covered + max(samples, 0)), frames.dtype)
    weight = np.zeros(total.shape[-1])
    for i in range(x.shape[-1]):
        total[..., i * hop : i * hop + length] += frames[..., i] * window
        weight[i * hop : i * hop + length] += window**2
    end = covered - edge if samples == -1 else edge + samples
    return (total / np.where(weight > 0, weight, 1))[..., edge:end]


def torch_options(window, length, hop, center, normalized, onesided):
    size = None if window is None else len(window)
    flags = {"center": center, "normalized": normalized, "onesided": onesided}
    return {"n_fft": length, "hop_length": hop, "win_length": size, "window": window, **flags}


def torch_stft(x, *options):
    return torch.stft(x, **torch_options(*options), return_complex=True)


def torch_istft(x, *options):
    *options, samples = options
    length = None if samples == -1 else samples
    spectra = x.to(torch.promote_types(x.dtype, torch.complex64))
    return torch.istft(
        spectra, **torch_options(*options), length=length, return_complex=not options[-1]
    )


WINDOW = data(6, low=1, high=2)
SHORT_TIME = {"numpy": stft, "torch": torch_stft, "floating": True}
row("stft", data(N, 21), WINDOW, 8, 3, True, False, True, types=REAL, **SHORT_TIME)
row("stft", data(N, 11), None, 5, 2, False, True, False, **SHORT_TIME)
row("stft", data(2, N), None, 1, 2, False, False, True, types=REAL, least_batch=1, **SHORT_TIME)
# PyTorch takes only a complex operand, and so never gives a half.
INVERSE = {"numpy": istft, "torch": torch_istft, "unlike_torch": HALVES, "floating": True}
row("istft", data(N, 5, 4), WINDOW, 8, 3, True, False, True, -1, types=REAL, **INVERSE)
row("istft", data(2, 5, N), None, 5, 2, False, True, False, 8, least_batch=1, **INVERSE)


def window(name, symmetric, length, periodic, *shape, dtype):
    def numpy(length, periodic, *_):
        extra = int(periodic and length > 1)
        return array(symmetric(length + extra, *shape)[:length], dtype)

    def in_torch(*arguments):
        return getattr(torch, f"{name}_window")(*arguments[:-1], dtype=torch_type(dtype))

    row(f"{name}_window", length, periodic, *shape, dtype, numpy=numpy, torch=in_torch)


window("hann", np.hanning, N, True, dtype="f32")
window("hann", np.hanning, 1, True, dtype="f32")
window("hamming", np.hamming, 9, False, dtype="f32")
window("blackman", np.blackman, 16, True, dtype="f64")
window("bartlett", np.bartlett, 8, False, dtype="f32")
window("kaiser", np.kaiser, 12, True, 14.0, dtype="f64")


def mel_filters(count, length, rate, low, high, scale, normalized, dtype):
    def mels(hertz):
        if scale == "htk":
            return 2595 * np.log10(1 + hertz / 700)
        return 3 * hertz / 200 if hertz < 1000 else 15 + 27 * np.log(hertz / 1000) / np.log(6.4)

    spaced = np.linspace(mels(low), mels(high), count + 2)
    slaney = np.where(spaced < 15, 200 * spaced / 3, 1000 * 6.4 ** ((spaced - 15) / 27))
    corners = 700 * (10 ** (spaced / 2595) - 1) if scale == "htk" else slaney
    hertz = np.fft.rfftfreq(length, 1 / rate)
    heights = 2 / (corners[2:] - corners[:-2]) if normalized else np.ones(count)
    filters = [np.interp(hertz, corners[i : i + 3], [0, heights[i], 0]) for i in range(count)]
    return array(np.reshape(filters, (count, len(hertz))), dtype)


MELS = {"numpy": mel_filters, "torch": None}
row("mel_filters", N, 33, 8000.0, 0.0, 4000.0, "htk", False, "f32", **MELS)
row("mel_filters", 10, 64, 16000.0, 50.0, 7600.0, "slaney", True, "f32", **MELS)
