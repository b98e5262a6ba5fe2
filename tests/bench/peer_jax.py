"""JAX as a contender, under jit. It takes its thread count from the process's affinity."""

import os
from functools import partial

import jax
import numpy as np
from jax import numpy as jnp
from networks import EPSILON
from peer import Work

jax.config.update("jax_enable_x64", True)
# Handing each call to another thread only adds latency when every result is waited for.
jax.config.update("jax_cpu_enable_async_dispatch", False)
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)

# XLA makes one native kernel of a loop this small, where it would otherwise dispatch each op.
os.environ["XLA_FLAGS"] = (
    os.environ.get("XLA_FLAGS", "")
    + " --xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=65536"
)

# Larger weights are arguments, as JAX advises: as constants they take minutes to compile.
MOST_CONSTANT_BYTES = 32 << 20


class Ops:
    """In the other layout, images have their channels last and filters their outputs last."""

    fft = jnp.fft
    gelu = staticmethod(partial(jax.nn.gelu, approximate=False))
    gelu_tanh = staticmethod(jax.nn.gelu)
    relu = staticmethod(jax.nn.relu)
    softmax = staticmethod(jax.nn.softmax)
    stack = staticmethod(jnp.stack)
    tanh = staticmethod(jnp.tanh)

    def __init__(self, other_layout):
        self.layouts = ("NHWC", "HWIO", "NHWC") if other_layout else ("NCHW", "OIHW", "NCHW")
        self.pixels = (1, 2) if other_layout else (2, 3)
        self.channels = self.layouts[0].index("C")

    def on_pixels(self, value, elsewhere):
        return [value if axis in self.pixels else elsewhere for axis in range(4)]

    def on_channels(self, vector):
        return jnp.expand_dims(vector, (0, *self.pixels))

    def conv(self, x, weight, bias, stride, padding):
        y = jax.lax.conv_general_dilated(
            x, weight, [stride] * 2, [(padding, padding)] * 2, dimension_numbers=self.layouts
        )
        return y if bias is None else y + self.on_channels(bias)

    def max_pool(self, x, side, stride, padding):
        window = self.on_pixels(side, 1), self.on_pixels(stride, 1)
        pads = self.on_pixels((padding, padding), (0, 0))
        return jax.lax.reduce_window(x, -np.inf, jax.lax.max, *window, pads)

    def mean_of_pixels(self, x):
        return x.mean(self.pixels)

    def flatten(self, x):
        return jnp.moveaxis(x, self.channels, 1).reshape(len(x), -1)

    def batch_norm_train(self, x, scale, shift, statistics):
        moments = x.mean((0, *self.pixels)), x.var((0, *self.pixels))
        statistics[:] = [0.9 * old + 0.1 * new for old, new in zip(statistics, moments)]
        factor = self.on_channels(scale * jax.lax.rsqrt(moments[1] + EPSILON))
        return (x - self.on_channels(moments[0])) * factor + self.on_channels(shift)

    def layer_norm(self, x, scale, shift):
        return jax.nn.standardize(x, epsilon=EPSILON) * scale + shift

    def linear(self, x, weight, bias):
        return x @ weight.T if bias is None else x @ weight.T + bias

    def embedding(self, ids, table):
        return table[ids]

    def cross_entropy(self, logits, labels):
        return -jnp.take_along_axis(jax.nn.log_softmax(logits), labels[:, None], axis=1).mean()

    def repeat(self, step, state, count):
        """Recomputing so small a step is quicker than storing its values."""
        body = jax.checkpoint(lambda state, _: (step(state), None), prevent_cse=False)
        return jax.lax.scan(body, state, length=count)[0]

    def lstm(self, x, input_weight, hidden_weight, input_bias, hidden_bias):
        def step(state, from_x):
            entry, forget, fresh, output = jnp.split(from_x + state[0] @ hidden_weight.T, 4, 1)
            cell = jax.nn.sigmoid(forget) * state[1] + jax.nn.sigmoid(entry) * jnp.tanh(fresh)
            hidden = jax.nn.sigmoid(output) * jnp.tanh(cell)
            return (hidden, cell), hidden

        zeros = jnp.zeros((x.shape[1], hidden_weight.shape[1]), x.dtype)
        from_x = self.linear(x, input_weight, input_bias + hidden_bias)
        return jax.lax.scan(step, (zeros, zeros), from_x)[1]

    def stft(self, x, window, hop):
        padded = jnp.pad(x, len(window) // 2, "reflect")
        starts = jnp.arange(0, len(padded) - len(window) + 1, hop)
        frames = jax.vmap(lambda i: jax.lax.dynamic_slice_in_dim(padded, i, len(window)))(starts)
        return jnp.fft.rfft(frames * window).T

    def per_example_gradients(self, loss, weights, *inputs):
        return jax.vmap(jax.grad(loss), (None, 0, 0))(weights, *inputs)

    def self_attention(self, x, weight, bias, heads, is_text):
        parts = jnp.unstack(
            self.linear(x, weight, bias).reshape(*x.shape[:2], 3, heads, -1), axis=2
        )
        mask = None if is_text is None else is_text[:, None, None]
        attended = jax.nn.dot_product_attention(*parts, mask=mask, is_causal=mask is None)
        return attended.reshape(x.shape)

    def attend_to_cache(self, projected, cache):
        _, heads, _, size = cache[0].shape
        query, *news = projected.reshape(3, 1, heads, 1, size)
        keys, values = cache[:] = [part.at[:, :, -1:].set(new) for part, new in zip(cache, news)]
        return (jax.nn.softmax(query @ keys.mT * size**-0.5) @ values).reshape(1, 1, -1)


def upload(arrays):
    return jax.block_until_ready(jax.tree.map(jnp.array, arrays))


def download(outputs):
    return [np.asarray(output) for output in jax.tree.leaves(outputs)]


def adamw(weight, gradient, mean, square, step):
    mean = 0.9 * mean + 0.1 * gradient
    square = 0.999 * square + 0.001 * gradient * gradient
    change = mean / (1 - 0.9**step) / (jnp.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return weight * (1 - 1e-3 * 0.01) - 1e-3 * change, mean, square


def carrying(step, carried):
    """Turns a function from (carried, inputs) to (output, carried) into one of the inputs."""
    step, carried = jax.jit(step, donate_argnums=0), upload(carried)

    def run(inputs):
        nonlocal carried
        output, carried = step(carried, inputs)
        return output.block_until_ready()

    return run


def training(forward, weights, state):
    def train(carried, inputs):
        state, step, weights, means, squares = carried
        (loss, state), gradients = jax.value_and_grad(forward, has_aux=True)(weights, inputs, state)
        updated = [adamw(*parts, step) for parts in zip(weights, gradients, means, squares)]
        return loss, (state, step + 1, *map(list, zip(*updated)))

    zeros = [np.zeros_like(weight) for weight in weights]
    return carrying(train, (state, np.float32(1), weights, zeros, zeros))


def differentiating(forward):
    gradients = jax.jit(jax.grad(lambda inputs: forward([], inputs, [])[0]))

    def run(inputs):
        outputs = gradients(inputs)
        outputs[0].block_until_ready()  # One execution makes them all.
        return outputs

    return run


def inferring(forward, weights, state):
    weights = upload(weights)
    if state or sum(weight.nbytes for weight in weights) > MOST_CONSTANT_BYTES:
        run = carrying(lambda state, given: forward(*given, state), state)
        return lambda inputs: run((weights, inputs))
    infer = jax.jit(lambda inputs: forward(weights, inputs, [])[0])

    def run(inputs):
        outputs = infer(inputs)
        (outputs[0] if type(outputs) is tuple else outputs).block_until_ready()
        return outputs

    return run


def jit(model, _inputs, mode, other_layout, _threads):
    formula, ops, tables = model.forward, Ops(other_layout), model.tables

    def turned(weights, rank, *axes):
        turns = (other_layout and i >= tables and w.ndim == rank for i, w in enumerate(weights))
        return [w.transpose(axes) if turn else w for w, turn in zip(weights, turns)]

    def moved(arrays, *axes):
        return [np.moveaxis(x, *axes) if other_layout and x.ndim == 4 else x for x in arrays]

    def forward(weights, inputs, state):
        return formula(ops, inputs, turned(weights, 2, 1, 0), *state), state

    weights = turned(turned(model.weights, 2, 1, 0), 4, 2, 3, 1, 0)
    if mode == "gradients":
        run = differentiating(forward)
    else:
        run = (training if mode == "train" else inferring)(forward, weights, model.state)
    return Work(
        lambda inputs: upload(moved(inputs, 1, -1)),
        run,
        lambda outputs: moved(download(outputs), -1, 1),
    )
