"""Reading and writing at indices. JAX's `lax` is the oracle for the general forms."""

import numpy as np

from ..arrays import ALL, REAL
from ..peers import functional, lax
from ..table import N, data, exactly, indices, row

COMBINE = {"set": lambda _, update: update, "add": np.add, "max": np.maximum, "min": np.minimum}


def windows(x, starts, offset, collapsed, x_batch, index_batch, index_map, vector_axis, sizes):
    """The gather's shape, and each (place in it, place in x), window by window."""
    starts = starts[..., None] if vector_axis == starts.ndim else starts
    index_batch = [axis - (axis > vector_axis) for axis in index_batch]
    starts = np.moveaxis(starts, vector_axis, -1)
    kept = [axis for axis in range(x.ndim) if axis not in [*collapsed, *x_batch]]

    def interleave(position, within):
        place = list(position)
        for axis, entry in zip(offset, within):
            place.insert(axis, entry)
        return tuple(place)

    pairs = []
    for position in np.ndindex(*starts.shape[:-1]):
        for within in np.ndindex(*(sizes[axis] for axis in kept)):
            source = np.zeros(x.ndim, int)
            source[index_map] = starts[position]
            source[x_batch] = [position[axis] for axis in index_batch]
            source[kept] += np.array(within, int)
            pairs.append((interleave(position, within), tuple(source)))
    return interleave(starts.shape[:-1], [sizes[axis] for axis in kept]), pairs


def gather(x, *arguments):
    shape, pairs = windows(x, *arguments)
    return np.array([x[source] for _, source in sorted(pairs)], x.dtype).reshape(shape)


def scatter(x, starts, updates, window, inserted, x_batch, *rest):
    *numbers, mode = rest
    lengths = (updates.shape[axis] for axis in window)
    sizes = [1 if axis in inserted + x_batch else next(lengths) for axis in range(x.ndim)]
    result = x.copy()
    for place, target in windows(x, starts, window, inserted, x_batch, *numbers, sizes)[1]:
        result[target] = COMBINE[mode](result[target], updates[place])
    return result


def for_lax(starts, index_batch, vector_axis):
    """`lax` wants the index vectors last."""
    starts = starts[..., None] if vector_axis == starts.ndim else starts
    order = [axis for axis in range(starts.ndim) if axis != vector_axis] + [vector_axis]
    return starts.transpose(order), tuple(order.index(axis) for axis in index_batch)


def lax_gather(x, starts, offset, collapsed, x_batch, index_batch, index_map, vector_axis, sizes):
    starts, index_batch = for_lax(starts, index_batch, vector_axis)
    lists = map(tuple, (offset, collapsed, index_map, x_batch, index_batch))
    return lax.gather(x, starts, lax.GatherDimensionNumbers(*lists), sizes)


def lax_scatter(x, starts, updates, window, inserted, x_batch, index_batch, *rest):
    index_map, vector_axis, mode = rest
    starts, index_batch = for_lax(starts, index_batch, vector_axis)
    lists = map(tuple, (window, inserted, index_map, x_batch, index_batch))
    function = lax.scatter if mode == "set" else getattr(lax, f"scatter_{mode}")
    return function(x, starts, updates, lax.ScatterDimensionNumbers(*lists))


def index_add(x, chosen, source, axis):
    result = x.copy()
    np.add.at(result, (slice(None),) * axis + (chosen,), source)
    return result


def put_along_axis(x, chosen, values, axis, mode):
    result = x.copy()
    for place in np.ndindex(*chosen.shape):
        target = (*place[:axis], chosen[place], *place[axis + 1 :])
        result[target] = COMBINE[mode](result[target], values[place])
    return result


def torch_put(x, chosen, values, axis, mode):
    return x.scatter_reduce(
        axis, chosen, values, {"add": "sum", "max": "amax", "min": "amin"}[mode]
    )


def block(starts, sizes):
    return tuple(slice(start, start + size) for start, size in zip(starts, sizes))


def dynamic_update_slice(x, update, starts):
    result = x.copy()
    result[block(starts, update.shape)] = update
    return result


for arguments in (
    (data(5, 19), indices(N, below=5), 0),
    (data(N, 5), indices(9, below=5, dtype="i32"), -1),
):
    row(
        "index_select",
        *arguments,
        numpy=np.take,
        torch=lambda x, chosen, axis: x.index_select(axis, chosen),
    )
row("index_select", data(2, 5, 3), indices(N, 2, below=5, dtype="u8"), 1, numpy=np.take, torch=None)
row("index_select", data(N, 2), indices(below=1), 0, numpy=np.take, torch=None, least_batch=1)
for arguments in (
    (data(4, 19), indices(N, below=4), data(N, 19), 0),
    (data(N, 4, 2), indices(9, below=4), data(N, 9, 2), 1),
):
    row(
        "index_add",
        *arguments,
        numpy=index_add,
        torch=lambda x, chosen, source, axis: x.index_add(axis, chosen, source),
    )
for padding in (-1, 2):
    row(
        "embedding",
        data(4, 7),
        indices(N, 5, below=4),
        padding,
        numpy=lambda weight, chosen, _: weight[chosen],
        torch=lambda weight, chosen, row: functional.embedding(
            chosen, weight, None if row < 0 else row
        ),
        smooth=padding < 0,
    )
for arguments in (
    (data(N, 5), indices(N, 1, below=5), 1),
    (data(4, N, 1), indices(6, 1, 2, below=4), 0),
):
    row("take_along_axis", *arguments, numpy=np.take_along_axis, torch="take_along_dim")
row(
    "one_hot",
    indices(N, 2, below=5),
    5,
    numpy=lambda chosen, classes: np.eye(classes, dtype=np.int64)[chosen],
)
row(
    "dynamic_slice",
    data(N, 9, 4),
    exactly([0, 4, 1], "i32"),
    [N, 5, 2],
    numpy=lambda x, starts, sizes: x[block(starts, sizes)],
    torch=lambda x, starts, sizes: x[block(starts.tolist(), sizes)],
    jax=lambda x, starts, sizes: lax.dynamic_slice(x, starts, sizes),
)
row(
    "dynamic_update_slice",
    data(N, 9, 4),
    data(N, 2, 4),
    exactly([0, 7, 0], "i64"),
    numpy=dynamic_update_slice,
    torch=None,
    jax=lambda *arguments: lax.dynamic_update_slice(*arguments),
)

# x, indices, the shape that they gather, the dimension numbers, and the slice sizes.
LAYOUTS = [
    # Overlapping windows, whose axes come before the positions.
    (data(6, 5), indices(N, 2, below=3), (3, 2, N), ([0, 1], [], [], [], [1, 0], 1), [3, 2]),
    # A batch axis, with the index vectors first.
    (data(4, N, 5), indices(1, 2, N, below=4), (2, 3, N), ([1], [0], [1], [2], [0], 0), [1, 1, 3]),
    # Implicit vectors, and a window as long as a symbolic axis.
    (data(N, 4), indices(5, below=4), (5, N), ([1], [1], [], [], [1], 1), [N, 1]),
    # Single elements.
    (data(3, 3), indices(N, 4, 2, below=3), (N, 4), ([], [0, 1], [], [], [0, 1], 2), [1, 1]),
]
for x, starts, shape, numbers, sizes in LAYOUTS:
    row("gather", x, starts, *numbers, sizes, numpy=gather, torch=None, jax=lax_gather)
    for mode in COMBINE:
        types = ALL if mode in ("set", "add") else REAL
        arguments = (x, starts, data(*shape), *numbers, mode)
        row("scatter", *arguments, numpy=scatter, torch=None, jax=lax_scatter, types=types)

for mode in COMBINE:
    row(
        "put_along_axis",
        data(N, 4),
        indices(N, 6, below=4),
        data(N, 6),
        1,
        mode,
        numpy=put_along_axis,
        # PyTorch leaves open which of several writes wins, and gives each a gradient.
        torch=None if mode == "set" else torch_put,
        types=ALL if mode in ("set", "add") else REAL,
    )
