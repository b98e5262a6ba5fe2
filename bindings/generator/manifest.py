"""Writes tenon.json, from which other languages can build bindings."""

import json
import math
from typing import Any

from .model import Api, Argument, Category, Function, Owner, Parameter, Role, Type
from .text import NOTICE

Json = dict[str, Any]


def _finite(value: object) -> object:
    """JSON has no infinity or NaN, so those become the strings "inf", "-inf" and "nan"."""
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _parameter(parameter: Parameter) -> Json:
    entry: Json = {"name": parameter.name, "c_type": parameter.c_type, "role": parameter.role.value}
    source = parameter.source
    if source is None or parameter.role is Role.COUNT:
        return entry
    if isinstance(source, Argument):
        details = {
            "optional": source.optional or None,
            "out": source.out or None,
            "default": _finite(source.default),
            "example": _finite(source.example),
        }
    else:
        details = {"count": source.count and source.count.name}
        details["count_query"] = source.count_query or None
    details["symbolic"] = source.symbolic or None
    present = {key: value for key, value in details.items() if value is not None}
    return entry | {"type": source.type.name} | present


def _result(function: Function) -> Json:
    entry: Json = {"type": function.returns.name, "c_type": function.returns.c_name}
    if function.returns.category is Category.HANDLE:
        # Where the scope owns outputs, what is returned is only the call's error.
        entry["owner"] = (Owner.CALLER if function.outputs else function.owner).value
    return entry


def _function(function: Function) -> Json:
    return {
        "name": function.name,
        "c_name": function.c_name,
        "returns": _result(function),
        "parameters": [_parameter(each) for each in function.parameters],
        "blocking": function.blocking,
        "doc": function.doc,
    }


def _type(kind: Type) -> Json:
    entry: Json = {"name": kind.name, "c_name": kind.c_name, "doc": kind.doc}
    if kind.category is Category.ENUM:
        entry["constants"] = [vars(constant) for constant in kind.constants]
    if kind.category is Category.CALLBACK:
        entry["parameters"] = [_parameter(each) for each in kind.c_parameters]
    return entry


def _manifest(api: Api) -> str:
    lists = {
        "handles": map(_type, api.types(Category.HANDLE)),
        "enums": map(_type, api.types(Category.ENUM)),
        "callbacks": map(_type, api.types(Category.CALLBACK)),
        "functions": map(_function, api.functions),
    }
    # An entry to a line keeps the file short, and a change to one function on one line.
    members = [f'"notice": "{NOTICE}"', f'"version": {list(api.version)}']
    for key, entries in lists.items():
        members.append(f'"{key}": [\n' + ",\n".join(map(json.dumps, entries)) + "\n]")
    return "{\n" + ",\n".join(members) + "\n}\n"


def emit(api: Api) -> dict[str, str]:
    """The files to write, by their paths in the repository."""
    files = {"bindings/tenon.json": _manifest(api)}
    for family in api.companions:
        files[f"bindings/tenon_{family.name}.json"] = _manifest(Api(api.version, (family,)))
    return files
