"""JAX as a contender, under jit. It takes its thread count from the process's affinity."""

from functools import partial
from types import SimpleNamespace

import jax
import numpy as np
from jax import numpy as jnp
from peer import Work

jax.config.update("jax_enable_x64", True)
# Handing each call to another thread only adds latency when every result is waited for.
jax.config.update("jax_cpu_enable_async_dispatch", False)
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)


def cross_entropy(logits, labels):
    return -jnp.take_along_axis(jax.nn.log_softmax(logits), labels[:, None], axis=1).mean()


def conv3x3(x, weight, bias, stride):
    return (
        jax.lax.conv_general_dilated(x, weight, (stride, stride), [(1, 1), (1, 1)])
        + bias[:, None, None]
    )


OPS = SimpleNamespace(
    conv3x3=conv3x3,
    cross_entropy=cross_entropy,
    linear=lambda x, weight, bias: x @ weight.T + bias,
    relu=jax.nn.relu,
    softmax=jax.nn.softmax,
    tanh=jnp.tanh,
)


def upload(arrays):
    return jax.block_until_ready([jnp.array(array) for array in arrays])


def download(outputs):
    return [np.asarray(output) for output in jax.tree.leaves(outputs)]


def adamw(weight, gradient, mean, square, step):
    mean = 0.9 * mean + 0.1 * gradient
    square = 0.999 * square + 0.001 * gradient * gradient
    change = mean / (1 - 0.9**step) / (jnp.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return weight * (1 - 1e-3 * 0.01) - 1e-3 * change, mean, square


def training(forward, weights):
    @partial(jax.jit, donate_argnums=0)
    def train(state, inputs):
        step, weights, means, squares = state
        loss, gradients = jax.value_and_grad(forward, argnums=1)(inputs, weights)
        updated = [adamw(*parts, step) for parts in zip(weights, gradients, means, squares)]
        return (step + 1, *map(list, zip(*updated))), loss

    zeros = [np.zeros_like(weight) for weight in weights]
    state = (jnp.float32(1), upload(weights), upload(zeros), upload(zeros))

    def run(inputs):
        nonlocal state
        state, loss = train(state, inputs)
        return loss.block_until_ready()

    return Work(upload, run, download)


def jit(model, _inputs, mode, other_layout, _threads):
    def turned(weights):
        return [w.T if other_layout and w.ndim == 2 else w for w in weights]

    # XLA convolves with the channels last, and cancels these moves against its own.
    def moved(arrays, *axes):
        return [jnp.moveaxis(x, *axes) if other_layout and x.ndim == 4 else x for x in arrays]

    def forward(inputs, weights):
        return moved([model.forward(OPS, moved(inputs, -1, 1), turned(weights))], 1, -1)[0]

    weights = [np.ascontiguousarray(weight) for weight in turned(model.weights)]
    if mode == "train":
        return training(forward, weights)
    if mode == "gradients":
        gradients = jax.jit(jax.grad(partial(forward, weights=weights)))

        def run(inputs):
            outputs = gradients(inputs)
            outputs[0].block_until_ready()  # One execution makes them all.
            return outputs

        return Work(upload, run, download)
    infer = jax.jit(partial(forward, weights=upload(weights)))
    return Work(
        lambda inputs: upload(moved(inputs, 1, -1)),
        lambda inputs: infer(inputs).block_until_ready(),
        lambda output: download(moved([output], -1, 1)),
    )
