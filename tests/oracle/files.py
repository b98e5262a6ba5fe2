"""What the tests of files share."""

import io
import json
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from examples.python.tenon import TenonError

from .arrays import Array
from .session import Session

PAIR = {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]}
PAIR_BYTES = struct.pack("<2f", 1, 2)


def packed(header: str | dict[str, Any], data: bytes = b"") -> bytes:
    """A safetensors file."""
    text = header.encode() if isinstance(header, str) else json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def npy(values: np.ndarray) -> bytes:
    file = io.BytesIO()
    np.save(file, values)
    return file.getvalue()


def contents(tn: Session, store: int) -> dict[str, Array]:
    names = [tn.string(tn.store_name(store, i)) for i in range(tn.store_count(store))]
    return {name: tn.download(tn.store_get(store, name)) for name in names}


def listed(tn: Session, store: int) -> dict[str, Any]:
    return {name: x.values.tolist() for name, x in contents(tn, store).items()}


def refusal(tn: Session, load: Callable[[str], int], path: Path, data: bytes | None = None) -> str:
    """What the error of a load says besides the path, which it must name."""
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(TenonError) as caught:
        load(str(path))
    assert caught.value.code == tn.FILE_ERROR
    assert str(path) in caught.value.message
    return caught.value.message.replace(str(path), "")


def store_of(tn: Session, **tensors: int) -> int:
    store = tn.store_new()
    for name, tensor in tensors.items():
        tn.store_put(store, name, tensor)
    return store
