"""Reads the description's files into the model, and refuses what no emitter could handle."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import conventions
from .methods import MOST_POSITIONAL_DEFAULTS
from .model import (
    Api,
    Argument,
    Category,
    Constant,
    Family,
    Function,
    Output,
    Owner,
    Type,
    Value,
    c_prefix,
    holds_handles,
)
from .text import pascal_case

Table = dict[str, Any]
Types = dict[str, Type]

# lib/capi/call.h has room for this many without moving them.
MAX_HANDLE_ARGUMENTS = 12

_BUILT_IN = (
    *(Type(name, Category.NUMBER, f"{name}_t") for name in ("int32", "int64", "uint32", "uint64")),
    Type("size", Category.NUMBER, "size_t"),
    Type("double", Category.NUMBER, "double"),
    Type("bool", Category.BOOL, "int32_t"),
    Type("string", Category.STRING, "const char*"),
    Type("bytes", Category.BYTES, "void"),
    Type("chars", Category.BYTES, "char"),
    Type("pointer", Category.POINTER, "const void*"),
    Type("mutable_pointer", Category.POINTER, "void*"),
    Type("dlpack", Category.POINTER, "struct DLManagedTensorVersioned*"),
    Type("dlpack_unversioned", Category.POINTER, "struct DLManagedTensor*"),
    Type("void", Category.VOID, "void"),
)
_ARRAY_ELEMENTS = ("int64", "double", "tensor", "variable")
# Keywords of C and C++ that are tempting as names.
_RESERVED = re.compile(r"and|bool|case|class|default|double|float|int|new|not|or|signed|xor")


class DescriptionError(Exception):
    """A mistake in a file of the description."""


def _require(condition: object, where: str, complaint: str) -> None:
    if not condition:
        raise DescriptionError(f"{where}: {complaint}")


def _check_keys(table: Table, where: str, required: str, optional: str = "") -> None:
    for key in required.split():
        _require(key in table, where, f"`{key}` is missing")
    for key in table:
        _require(key in f"{required} {optional}".split(), where, f"`{key}` is not a known key")


def _find_type(name: str, types: Types, where: str) -> Type:
    element = name.removesuffix("[]")
    _require(element in types, where, f"`{element}` is not a known type")
    if element == name:
        return types[name]
    _require(element in _ARRAY_ELEMENTS, where, f"there are no arrays of `{element}`")
    return Type(name, Category.ARRAY, types[element].c_name, element=types[element])


def _fits(value: object, kind: Type) -> bool:
    if kind.element is not None:
        return isinstance(value, list) and all(_fits(each, kind.element) for each in value)
    match kind.category:
        case Category.NUMBER:
            return type(value) is int or (type(value) is float and kind.name == "double")
        case Category.BOOL:
            return isinstance(value, bool)
        case Category.ENUM:
            return any(constant.name == value for constant in kind.constants)
        case Category.BYTES:
            return isinstance(value, int)
        case _:
            return isinstance(value, str)


def _value(table: Table, key: str, kind: Type, where: str) -> Value | None:
    if key not in table:
        return None
    _require(_fits(table[key], kind), where, f"the {key} {table[key]!r} is no {kind.name}")
    convert: Any = float if (kind.element or kind).name == "double" else lambda each: each
    value: Value = tuple(map(convert, table[key])) if kind.element else convert(table[key])
    return value


def _argument(table: Table, types: Types, where: str) -> Argument:
    _check_keys(table, where, "name type", "optional default example out poisons symbolic")
    name = table["name"]
    where = f"{where}, argument {name}"
    kind = _find_type(table["type"], types, where)
    has_length = kind.category in (Category.ARRAY, Category.BYTES)
    may_be_absent = kind.category in (Category.HANDLE, Category.CALLBACK)
    _require(has_length or "out" not in table, where, "this is not an array")
    _require(may_be_absent or "optional" not in table, where, "give it a default, not `optional`")
    _require(not may_be_absent or "default" not in table, where, "make it `optional` instead")
    is_int64 = (kind.element or kind).name == "int64"
    _require(is_int64 or "symbolic" not in table, where, "only an int64 can be symbolic")
    return Argument(
        name=name,
        type=kind,
        optional=table.get("optional", False),
        default=_value(table, "default", kind, where),
        example=_value(table, "example", kind, where),
        out=table.get("out", False),
        poisons=table.get("poisons", kind.name == "updates"),
        symbolic=table.get("symbolic", False),
    )


def _output(table: Table, arguments: tuple[Argument, ...], types: Types, where: str) -> Output:
    _check_keys(table, where, "name", "type count count_query symbolic")
    counts = {each.name: each for each in arguments if each.length or each.type.name == "int64"}
    count = counts.get(table.get("count", ""))
    _require(count or "count" not in table, where, "`count` names no array or int64 argument")
    kind = _find_type(table.get("type", "tensor"), types, where)
    query = table.get("count_query", "")
    length = conventions.count_of(table["name"]) if query else ""
    return Output(table["name"], kind, count, query, length, table.get("symbolic", False))


def _check_function(function: Function, where: str) -> None:
    names = [parameter.name for parameter in function.parameters]
    for name in names:
        _require(names.count(name) == 1, where, f"two parameters are named {name}")
        _require(not _RESERVED.fullmatch(name), where, f"C and C++ reserve the name {name}")
    handles = sum(each.type.category is Category.HANDLE for each in function.arguments)
    _require(handles <= MAX_HANDLE_ARGUMENTS, where, "it has too many handle arguments")
    for each in function.arguments:
        fills_handles = each.out and holds_handles(each)
        _require(not (fills_handles and function.wrapped), where, "give handles through `outputs`")
    _require(function.has_owner or not function.takes_choices, where, "`choices` needs an owner")
    defaulted = [each for each in function.arguments if each.default is not None]
    has_list = any(each.symbolic and each.length for each in defaulted)
    in_structure = len(defaulted) > MOST_POSITIONAL_DEFAULTS and has_list
    _require(not in_structure, where, "a structure of options cannot hold a symbolic list")
    if function.outputs:
        _require(function.returns.name == "error", where, "it has both `returns` and `outputs`")
    if len(function.outputs) > 1:
        plain = all(each.type.name == "tensor" and not each.is_array for each in function.outputs)
        _require(plain, where, "an output that is not one tensor must be the only output")
    if breach := next(conventions.breaches(function), None):
        raise DescriptionError(f"{where}: {breach}")


def _function(name: str, table: Table, head: Table, types: Types, where: str) -> Function:
    optional = "args returns outputs call device choices blocking keeps_history owner shim wrapped"
    _check_keys(table, where, "doc", optional)
    arguments = tuple(_argument(each, types, where) for each in table.get("args", ()))
    counts_outputs = any("count_query" in each for each in table.get("outputs", ()))
    arguments = conventions.with_counts(arguments, counts_outputs)
    outputs = tuple(_output(each, arguments, types, where) for each in table.get("outputs", ()))
    returns = _find_type(table.get("returns", "error"), types, where)
    results = [returns, *(output.type for output in outputs)]
    gives_handles = any(r.category is Category.HANDLE and r.name != "error" for r in results)
    owner = table.get("owner", "scope" if gives_handles else "caller")
    _require(owner in (each.value for each in Owner), where, f"{owner!r} is not a kind of owner")
    function = Function(
        name=name,
        doc=table["doc"].strip(),
        arguments=arguments,
        returns=returns,
        outputs=outputs,
        owner=Owner(owner),
        blocking=table.get("blocking", False),
        wrapped=table.get("wrapped", True),
        has_shim=table.get("shim", True),
        call=table.get("call", f"{head.get('namespace', 'ops')}::{name}"),
        takes_device=table.get("device", False),
        takes_choices=table.get("choices", False),
        keeps_history=table.get("keeps_history", all(r.name != "tensor" for r in results)),
        companion=head["companion"],
    )
    _check_function(function, where)
    return function


def _enum(name: str, table: Table, companion: str, where: str) -> Type:
    _check_keys(table, where, "doc values", "header prefix cpp_name")
    prefix = table.get("prefix", f"{name.upper()}_")
    constants = []
    for position, each in enumerate(table["values"]):
        _check_keys(each, where, "name value", "doc")
        _require(each["value"] == position, where, f"{each['name']} must have the value {position}")
        c_name = f"{c_prefix(companion)}{prefix}{each['name']}".upper()
        constants.append(Constant(each["name"], c_name, position, each.get("doc", "")))
    return Type(
        name,
        Category.ENUM,
        f"{c_prefix(companion)}{name}",
        table.get("cpp_name", pascal_case(name)),
        table["doc"],
        constants=tuple(constants),
        header=table.get("header", "ops/enums.h"),
    )


def _declared_types(file: Table, types: Types, where: str) -> Iterator[Type]:
    for name, table in file.get("handle", {}).items():
        _check_keys(table, f"{where}, handle {name}", "doc", "c_name cpp_name")
        c_name = table.get("c_name", f"tn_{name}")
        yield Type(name, Category.HANDLE, c_name, table.get("cpp_name", ""), table["doc"])
    for name, table in file.get("enum", {}).items():
        yield _enum(name, table, file["family"]["companion"], f"{where}, enum {name}")
    for name, table in file.get("callback", {}).items():
        _check_keys(table, f"{where}, callback {name}", "doc args")
        parameters = tuple(_argument(each, types, where) for each in table["args"])
        yield Type(name, Category.CALLBACK, f"tn_{name}", doc=table["doc"], parameters=parameters)


def _read(path: Path) -> Table:
    try:
        file = tomllib.loads(path.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise DescriptionError(f"{path.name}: {error}") from error
    _check_keys(file, path.name, "family", "handle enum callback function")
    _check_keys(file["family"], path.name, "title doc", "headers namespace position")
    file["family"]["companion"] = path.stem if path.parent.name == "companions" else ""
    return file


def _version(root: Path) -> tuple[int, int, int]:
    build = (root / "meson.build").read_text(encoding="utf-8")
    major, minor, patch = re.findall(r"\bversion: '(\d+)\.(\d+)\.(\d+)'", build)[0]
    return int(major), int(minor), int(patch)


def _check_names(api: Api) -> None:
    seen: set[str] = set()
    for family in (*api.families, *api.companions):
        names = [function.c_name for function in family.functions]
        names += [f"tn_{kind.name}" for kind in family.types if kind.c_name == f"tn_{kind.name}"]
        names += [constant.c_name for kind in family.types for constant in kind.constants]
        for name in names:
            _require(name not in seen, f"{family.name}.toml", f"{name} is declared twice")
            seen.add(name)


def _families(folder: Path, types: Types) -> tuple[Family, ...]:
    """Those in a folder, whose types it adds to `types`."""
    files = {path: _read(path) for path in folder.glob("*.toml")}
    paths = sorted(files, key=lambda path: (files[path]["family"].get("position", 100), path))

    declared: dict[Path, list[Type]] = {path: [] for path in paths}
    for path in paths:
        for kind in _declared_types(files[path], types, path.name):
            _require(kind.name not in types, path.name, f"the type {kind.name} is declared twice")
            types[kind.name] = kind
            declared[path].append(kind)

    families = []
    for path in paths:
        head = files[path]["family"]
        functions = tuple(
            _function(name, table, head, types, f"{path.name}, {name}")
            for name, table in files[path].get("function", {}).items()
        )
        headers, own_types = tuple(head.get("headers", ())), tuple(declared[path])
        families.append(
            Family(path.stem, head["title"], head["doc"], headers, own_types, functions)
        )
    return tuple(families)


def load(root: Path) -> Api:
    """The description in the repository at `root`."""
    types = {kind.name: kind for kind in _BUILT_IN}
    families = _families(root / "bindings/api", types)
    api = Api(_version(root), families, _families(root / "bindings/api/companions", types))
    _check_names(api)
    return api
