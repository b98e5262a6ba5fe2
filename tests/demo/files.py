"""The files that the C examples read and write."""

import gzip
import json
import math
import struct
from pathlib import Path

FASHION_MNIST = "/usr/share/datasets/fashion-mnist"
IMAGES, LABELS = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"
FILES = [IMAGES, LABELS, "t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte"]


def idx(shape, data):
    return struct.pack(f">HBB{len(shape)}I", 0, 8, len(shape), *shape) + data


def write_slice(folder, count):
    """The first images of each part of Fashion-MNIST."""
    for name in FILES:
        shape = (min(count, 10000) if "t10k" in name else count, *[28, 28] * ("images" in name))
        with gzip.open(Path(FASHION_MNIST, f"{name}.gz")) as file:
            file.seek(4 + 4 * len(shape))
            (folder / name).write_bytes(idx(shape, file.read(math.prod(shape))))


def epochs_done(checkpoint):
    if not checkpoint.exists():
        return 0
    data = checkpoint.read_bytes()
    start = 8 + struct.unpack_from("<Q", data)[0]
    offset = json.loads(data[8:start])["epochs_done"]["data_offsets"][0]
    return struct.unpack_from("<i", data, start + offset)[0]
