"""Haskell's names, types, literals and comments for what the description holds."""

import math
import re
from collections.abc import Sequence

from ..methods import float_literal
from ..model import Argument, Category, Constant, Type, Value
from ..text import NOTICE, WIDTH, camel_case, pascal_case, wrap

HEADING = f"-- {NOTICE}"

_KEYWORDS = re.compile(
    r"case|class|data|default|deriving|do|else|forall|foreign|if|import|in|infix[lr]?|instance"
    r"|let|module|newtype|of|then|type|where"
)
# What the hand-written modules export from Tenon.
_TAKEN = re.compile(
    r"(close|open|with)Device|(from|to)(DLPack(Unversioned)?|List|Vector)|(view|wrap)Vector|grads?"
    r"|item|dtype|valueAndGrads?|pullback|pushforward|elementType|withRaw|fromDim"
    r"|jit|scan(N|Reverse)|traverseTensors|isAlike"
)
_RENAMED = {
    "read": "readVariable",
    "variable": "newVariable",
    # The plain names of these go to the forms that take closures.
    "grad": "gradOf",
    "jacobian": "jacobianOf",
    "hessian": "hessianOf",
    "recompute": "functionRecompute",
    "vmap": "functionVmap",
    "scan": "functionScan",
    "while_loop": "functionWhileLoop",
    "cond": "functionCond",
}

# Each number's type in a foreign import, and as an argument of a wrapped function.
_NUMBERS = {
    "int32": ("Int32", "Int32"),
    "int64": ("Int64", "Int"),
    "uint32": ("Word32", "Word32"),
    "uint64": ("Word64", "Word64"),
    "size": ("CSize", "Word"),
    "double": ("Double", "Double"),
}
# Kinds of handle that have no generated type.
SPECIAL_HANDLES = {
    "handle": "Handle",
    "scope": "Device",
    "device": "Device",
    "tensor": "Tensor",
    "error": "Handle",
    "text": "Handle",
}


def identifier(name: str, taken: frozenset[str] = frozenset()) -> str:
    """`name` in camel case, primed if Haskell or `taken` has it."""
    word = camel_case(name)
    return f"{word}'" if _KEYWORDS.fullmatch(word) or word in taken else word


def function_name(name: str) -> str:
    """What the package calls a function."""
    word = _RENAMED.get(name, identifier(re.sub(r"(.+)_new$", r"new_\1", name)))
    return f"{word}'" if _TAKEN.fullmatch(word) else word


def type_name(kind: Type) -> str:
    """What the package calls a kind of handle, an enumeration or a callback."""
    if kind.category is Category.CALLBACK:
        return f"{pascal_case(kind.name).removesuffix('Callback')}Callback"
    if kind.category is Category.ENUM:
        return kind.cpp_name
    return SPECIAL_HANDLES.get(kind.name, pascal_case(kind.name))


def constructor(kind: Type, constant: Constant) -> str:
    """`TN_OPTION_THREADS` as `OptionThreads`."""
    name = constant.c_name.lower().removeprefix(kind.c_name.removesuffix(kind.name))
    return pascal_case(name).replace("Bf16", "BF16")


def atom(text: str) -> str:
    """A type or an expression, bracketed if it could not otherwise be an argument."""
    is_atom = text[0] in '["(' or not (" " in text or text[0] == "-")
    return text if is_atom else f"({text})"


def raw_type(kind: Type) -> str:
    """The type in a foreign import. For an array, that of the pointer."""
    match kind.category:
        case Category.HANDLE:
            return "RawHandle"
        case Category.NUMBER:
            return _NUMBERS[kind.name][0]
        case Category.BOOL | Category.ENUM:
            return "Int32"
        case Category.STRING:
            return "CString"
        case Category.ARRAY | Category.BYTES:
            return f"Ptr {raw_type(kind.element) if kind.element else 'Word8'}"
        case Category.POINTER:
            struct = re.fullmatch(r"struct (\w+)\*", kind.c_name)
            return f"Ptr {struct[1] if struct else '()'}"
        case Category.CALLBACK:
            return f"FunPtr {type_name(kind)}"
        case Category.VOID:
            return "()"


def value_type(kind: Type) -> str:
    """The type that users see."""
    match kind.category:
        case Category.HANDLE | Category.ENUM:
            return type_name(kind)
        case Category.NUMBER:
            return _NUMBERS[kind.name][1]
        case Category.BOOL:
            return "Bool"
        case Category.STRING:
            return "String"
        case Category.ARRAY | Category.BYTES:
            return f"[{value_type(kind.element)}]" if kind.element else "ByteString"
        case _:
            return raw_type(kind)


def argument_type(argument: Argument) -> str:
    """The type that users pass. An absent callback is a null `FunPtr`."""
    if argument.out:
        element = raw_type(argument.type).removeprefix("Ptr ")
        return f"IOVector {element}"
    may_be_absent = argument.optional and argument.type.category is Category.HANDLE
    return f"{'Maybe ' if may_be_absent else ''}{value_type(argument.type)}"


def literal(value: Value | None, kind: Type) -> str:
    """A default as an expression."""
    if isinstance(value, tuple):
        return f"[{', '.join(literal(each, kind.element or kind) for each in value)}]"
    if kind.category is Category.ENUM and value is not None:
        return constructor(kind, kind.constant(value))
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if isinstance(value, float) and not math.isfinite(value):
        return f"{'0' if math.isnan(value) else '1' if value > 0 else '-1'} / 0"
    return float_literal(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _code_span(code: str, functions: frozenset[str]) -> str:
    if code in functions:
        return f"'Tenon.{function_name(code)}'"
    if code.startswith("TN_"):
        return f"'Tenon.{pascal_case(code.removeprefix('TN_').lower())}'"
    words = re.sub(r"\b[a-z][a-z0-9]*(_[a-z0-9]+)+\b", lambda word: camel_case(word[0]), code)
    return f"@{_escape(words)}@"


def _escape(text: str) -> str:
    return re.sub(r"[\\/\"@<#]", r"\\\g<0>", text)


def haddock(doc: str, indent: str = "", functions: frozenset[str] = frozenset()) -> list[str]:
    """Markdown as a documentation comment, with links to those `functions` that it names."""
    pieces = enumerate(doc.split("`"))
    text = "".join(_code_span(each, functions) if i % 2 else _escape(each) for i, each in pieces)
    lines = wrap(text, f"{indent}-- ", WIDTH - len("| "))
    return [lines[0].replace("-- ", "-- | ", 1), *lines[1:]] if lines else []


def signature(head: str, types: Sequence[str], mark: str = "::") -> list[str]:
    """`head :: a -> b`, on as few lines as hold it."""
    arrows = " -> ".join(types)
    if len(f"{head} {mark} {arrows}") <= WIDTH:
        return [f"{head} {mark} {arrows}"]
    return [f"{head} {mark}", *fill([f"{each} ->" for each in types[:-1]] + [types[-1]], "  ")]


def fill(pieces: Sequence[str], indent: str, further: str = "") -> list[str]:
    """Lines that hold the pieces unbroken. Those after the first are indented `further`."""
    lines = [indent + pieces[0]]
    for piece in pieces[1:]:
        if len(lines[-1]) + 1 + len(piece) <= WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(indent + further + piece)
    return lines
