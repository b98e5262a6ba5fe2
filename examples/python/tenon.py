"""Bindings to Tenon for ctypes, built at run time from tenon.json.

    tn = Library("build/libtenon.so", "bindings/tenon.json")
    cpu = tn.device_open("cpu")
    x = tn.from_host(cpu, tn.F32, [2], array.array("f", [1, 2]))
    y = tn.softmax(cpu, x)

Each function takes the arguments of its C form, with a sequence or a buffer in place of a pointer
and its count, and returns its outputs. Handles are integers. An error raises TenonError.
`Library.c` has the C functions as they are.
"""

import ctypes
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

_C_TYPES: dict[str, Any] = {
    "void": None,
    "double": ctypes.c_double,
    "int32_t": ctypes.c_int32,
    "int64_t": ctypes.c_int64,
    "uint32_t": ctypes.c_uint32,
    "uint64_t": ctypes.c_uint64,
    "size_t": ctypes.c_size_t,
    "const char*": ctypes.c_char_p,
}


class TenonError(Exception):
    """A failed call. `code` is a constant such as `Library.SHAPE_MISMATCH`."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


def _address(buffer: Any) -> tuple[Any, int]:
    """Something that ctypes passes as the address of a contiguous buffer, and its size."""
    view = memoryview(buffer)
    if view.readonly:
        return view.tobytes(), view.nbytes
    return (ctypes.c_char * view.nbytes).from_buffer(view), view.nbytes


class Library:
    """A loaded libtenon. Functions and constants are attributes, without `tn_` and `TN_`."""

    def __init__(self, library: str | Path, *descriptions: str | Path) -> None:
        """A companion library, such as libtenon-mpi, takes tenon.json and then its own."""
        self.c = ctypes.CDLL(str(library))
        self.functions: dict[str, Json] = {}
        self._handles: set[str] = set()
        self._types = dict(_C_TYPES)
        self._constants: dict[tuple[str, str], int] = {}
        for description in descriptions:
            self._declare(json.loads(Path(description).read_text(encoding="utf-8")))

    def _declare(self, api: Json) -> None:
        self._handles |= {each["name"] for each in api["handles"]}
        self._types |= {each["c_name"]: ctypes.c_uint64 for each in api["handles"]}
        for enum in api["enums"]:
            self._types[enum["c_name"]] = ctypes.c_int32
            for constant in enum["constants"]:
                self._constants[enum["name"], constant["name"]] = constant["value"]
                setattr(self, constant["c_name"].removeprefix("TN_"), constant["value"])
        for function in api["functions"]:
            self.functions[function["c_name"].removeprefix("tn_")] = function
            symbol = getattr(self.c, function["c_name"])
            symbol.restype = self._c_type(function["returns"]["c_type"])
            symbol.argtypes = [self._c_type(each["c_type"]) for each in function["parameters"]]

    def __getattr__(self, name: str) -> Any:
        if name not in self.functions:
            raise AttributeError(f"Tenon has no function or constant {name}")
        return lambda *args, **named: self._call(name, iter(args), named)

    def check(self, handle: int) -> int:
        """Returns a handle that is not an error. Otherwise releases it and raises."""
        if code := self.c.tn_error_code(handle):
            message = self.c.tn_error_message(handle).decode(errors="replace")
            self.c.tn_release(handle)
            raise TenonError(code, message)
        return handle

    def sizes(self, tensor: int) -> tuple[int, ...]:
        """A tensor's shape."""
        shape = (ctypes.c_int64 * max(self.rank(tensor), 0))()
        self.shape(tensor, shape)
        return tuple(shape)

    def string(self, text: int) -> str:
        """The contents of a text."""
        buffer = bytearray(self.c.tn_text_copy(text, None, 0) + 1)
        self.text_copy(text, buffer)
        return buffer[:-1].decode()

    def _c_type(self, name: str) -> Any:
        return self._types.get(name, ctypes.c_void_p)

    def _array_type(self, parameter: Json, count: int) -> Any:
        return self._c_type(parameter["c_type"].removeprefix("const ").removesuffix("*")) * count

    def _convert(self, parameter: Json, value: Any) -> list[Any]:
        """The one or two C arguments that carry a value."""
        kind = parameter.get("type", "scope")
        if kind in ("bytes", "chars"):
            return list(_address(value))
        if kind.endswith("[]"):
            is_out = parameter.get("out", False)
            return [
                value if is_out else self._array_type(parameter, len(value))(*value),
                len(value),
            ]
        if kind == "double":
            return [float(value)]
        if isinstance(value, str):
            return [value.encode() if kind == "string" else self._constants[kind, value]]
        return [0 if value is None and kind in self._handles else value]

    def _output_count(self, parameter: Json, given: Json) -> int:
        if "count_query" in parameter:
            first_argument = list(given.values())[1]
            return max(int(getattr(self, parameter["count_query"])(first_argument)), 0)
        count = given.get(parameter.get("count", ""), 1)
        return max(count, 0) if isinstance(count, int) else len(count)

    def _call(self, name: str, args: Iterator[Any], named: Json) -> Any:
        function = self.functions[name]
        given: Json = {}
        c_args: list[Any] = []
        outputs: list[tuple[Json, Any]] = []
        for parameter in function["parameters"]:
            key = parameter["name"]
            if parameter["role"] == "output":
                count = self._output_count(parameter, given)
                outputs.append((parameter, self._array_type(parameter, count)()))
                c_args += (
                    [outputs[-1][1], count] if "count_query" in parameter else [outputs[-1][1]]
                )
            elif parameter["role"] != "count":
                fallback = parameter.get("default", None if parameter.get("optional") else ...)
                if (value := next(args, ...)) is ... and (value := named.pop(key, fallback)) is ...:
                    raise TypeError(f"{name} needs the argument {key}")
                given[key] = value
                c_args += self._convert(parameter, value)
        if named or list(args):
            raise TypeError(f"{name} takes only {', '.join(given)}")
        return self._results(function, getattr(self.c, function["c_name"])(*c_args), outputs)

    def _results(self, function: Json, returned: Any, outputs: list[tuple[Json, Any]]) -> Any:
        if outputs and returned:
            for parameter, array in outputs:
                for handle in array if parameter["type"] == "tensor" else ():
                    self.c.tn_release(handle)
        if function["returns"]["type"] in self._handles:
            self.check(returned)
        values = [
            list(array) if {"count", "count_query"} & set(parameter) else array[0]
            for parameter, array in outputs
        ]
        return returned if not values else values[0] if len(values) == 1 else tuple(values)
