"""How the safe Rust crate spells each type, and passes it to C."""

import math
import re

from .methods import float_literal
from .model import Argument, Category, Type, Value
from .rust_sys import raw_type
from .text import pascal_case

_RENAMED = {"dtype": "DType", "option": "Setting"}


def type_name(name: str) -> str:
    """The type of a handle or an enumeration."""
    return _RENAMED.get(name, pascal_case(name))


def is_raw(kind: Type) -> bool:
    """Whether only `unsafe` code can supply it."""
    return kind.category in (Category.POINTER, Category.CALLBACK)


def owned_type(kind: Type) -> str:
    """The type of a result."""
    match kind.category:
        case Category.HANDLE | Category.ENUM:
            return type_name(kind.name)
        case Category.BOOL:
            return "bool"
        case Category.STRING:
            return "String"
        case _:
            return re.sub(r"\b(?=tn_|c_void|DL)", "sys::", raw_type(kind.c_name))


def parameter_type(argument: Argument, lifetime: str = "") -> str:
    """The type of an argument."""
    kind = argument.type
    if argument.symbolic:
        return "&(impl Dims + ?Sized)" if kind.element else "impl Into<Dim>"
    borrow = f"&{lifetime}{'mut ' if argument.out else ''}"
    if kind.element is not None:
        element = owned_type(kind.element)
        generic = kind.element.category is Category.HANDLE
        return f"{borrow}[impl AsRef<{element}>]" if generic else f"{borrow}[{element}]"
    match kind.category:
        case Category.HANDLE if kind.name == "tensor":
            return "impl OptionalOperand" if argument.optional else "impl Operand"
        case Category.HANDLE:
            is_any = kind.name in ("handle", "error", "text")
            target = "impl Object" if is_any else owned_type(kind)
            return f"Option<&{target}>" if argument.optional else f"&{target}"
        case Category.STRING:
            return "impl AsRef<Path>" if _is_path(argument) else f"{borrow}str"
        case Category.BYTES:
            return f"{borrow}[u8]"
        case _:
            return owned_type(kind)


def _is_path(argument: Argument) -> bool:
    return argument.name == "path" and argument.default is None


def literal(value: Value | None, kind: Type) -> str:
    """A default."""
    if isinstance(value, tuple) and kind.element is not None:
        if kind.element.category is Category.HANDLE:
            return f"NO_{kind.element.name.upper()}S"
        return f"&[{', '.join(literal(each, kind.element) for each in value)}]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and math.isinf(value):
        return "f64::INFINITY" if value > 0 else "f64::NEG_INFINITY"
    if isinstance(value, float):
        return "f64::NAN" if math.isnan(value) else float_literal(value)
    if kind.category is Category.ENUM:
        return f"{type_name(kind.name)}::{pascal_case(str(value))}"
    return f'"{value}"' if isinstance(value, str) else str(value)


def preparation(argument: Argument, source: str) -> str:
    """What turns `source` into something that C can point at, or nothing if it is ready."""
    kind = argument.type
    if kind.element is not None and kind.element.category is Category.HANDLE:
        return f"List::{kind.element.name}s({source})"
    if argument.symbolic:
        return f"{source}.raw_dims()" if kind.element else f"{source}.into().raw()"
    if kind.name == "tensor":
        return f"{source}.{'optional_operand' if argument.optional else 'operand'}()"
    if kind.category is Category.STRING:
        return f'c_{"path" if _is_path(argument) else "string"}("{argument.name}", {source})?'
    return ""


def c_arguments(argument: Argument, source: str) -> list[str]:
    """The one or two expressions that pass the prepared `source`."""
    pointer = f"{source}.as_mut_ptr()" if argument.out else f"{source}.as_ptr()"
    match argument.type.category:
        case Category.HANDLE:
            return [f"{source}.raw()"]
        case Category.ARRAY:
            return [pointer, f"{source}.len()"]
        case Category.BYTES:
            return [f"{pointer}.cast()", f"{source}.len()"]
        case Category.STRING:
            return [pointer]
        case Category.BOOL | Category.ENUM:
            return [f"{source} as i32"]
        case _:
            return [source]
