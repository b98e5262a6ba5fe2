"""How the Go package spells each name and type, and passes it to C."""

import math

from .methods import float_literal
from .model import Argument, Category, Constant, Type, Value
from .text import camel_case, words_of

# Keywords, the predeclared names that generated code needs, and that code's own variables.
_TAKEN = """
    break case chan const continue default defer else fallthrough for func go goto if import
    interface map package range return select struct switch type var
    int len make math nil string uint32 uint64 unsafe
    adopt answer begin c carrying change changes err flag handles list options outcome owner
    pointer room status t"""
# Go keeps the case of initialisms and proper names.
_SPELLINGS = """
    AdamW AVX2 AVX512 BF16 CUDA CuDNN DType FP32 ID IsFinite IsInf IsNaN JVP KL LogAddExp LogSumExp
    MSE NEON NLL OK RMS RMSProp SGD SIMD TF32 VJP
    FFT FFTFreq FFTN FFTShift HTK IFFT IFFTN IFFTShift IRFFT IRFFTN ISTFT LogCumSumExp RFFT RFFTFreq
    RFFTN STFT"""
_WORDS = {word.lower(): word for word in _SPELLINGS.split()}
_NUMBERS = {"double": "float64", "uint32": "uint32", "uint64": "uint64"}


def exported(name: str) -> str:
    """`rms_norm` as `RMSNorm`."""
    return "".join(_WORDS.get(word, word.capitalize()) for word in words_of(name.lower()))


def variable(name: str) -> str:
    """The name of a parameter."""
    return f"{name}Arg" if name in _TAKEN.split() else camel_case(name)


def constant_name(kind: Type, constant: Constant) -> str:
    """The name in C, without its prefix. Codes are errors, and are named as such."""
    is_error = kind.name == "code" and constant.value != 0
    prefix = kind.c_name.removesuffix(kind.name).upper()
    return ("Err" if is_error else "") + exported(constant.c_name.removeprefix(prefix))


def owned_type(kind: Type) -> str:
    """The type of a result."""
    match kind.category:
        case Category.ARRAY if kind.element is not None:
            return f"[]{owned_type(kind.element)}"
        case Category.HANDLE:
            return "string" if kind.name == "text" else f"*{exported(kind.name)}"
        case Category.ENUM:
            return exported(kind.name)
        case Category.NUMBER:
            return _NUMBERS.get(kind.name, "int")
        case Category.BYTES:
            return "[]byte"
        case Category.POINTER | Category.CALLBACK:
            return "unsafe.Pointer"
        case _:
            return kind.name


def parameter_type(argument: Argument) -> str:
    """The type of an argument."""
    by_interface = {"tensor": "Operand", "scope": "Owner"}
    if argument.type.name in ("handle", "text", "error"):
        return "holder"
    return by_interface.get(argument.type.name) or owned_type(argument.type)


def literal(value: Value | None, kind: Type) -> str:
    """A default."""
    if isinstance(value, tuple) and kind.element is not None:
        items = ", ".join(literal(each, kind.element) for each in value)
        return f"{owned_type(kind)}{{{items}}}" if value else "nil"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and math.isinf(value):
        return f"math.Inf({1 if value > 0 else -1})"
    if isinstance(value, float):
        return "math.NaN()" if math.isnan(value) else float_literal(value).removesuffix(".0")
    if kind.category is Category.ENUM and value is not None:
        return constant_name(kind, kind.constant(value))
    return f'"{value}"' if isinstance(value, str) else str(value)


def c_type(c_name: str) -> str:
    """How cgo spells a C type."""
    target = c_name.removeprefix("const ").rstrip("*").replace("struct ", "struct_")
    if not c_name.endswith("*"):
        return f"C.{target}"
    return "unsafe.Pointer" if target == "void" else f"*C.{target}"


def c_arguments(argument: Argument, source: str) -> list[str]:
    """The one or two expressions that pass `source`. A string is prepared before."""
    kind = argument.type
    if argument.length:
        pointer = f"pointer({source})"
        if kind.element is not None and kind.element.category is Category.HANDLE:
            pointer = f"handles({source})"
        elif kind.c_name != "void":
            pointer = f"(*C.{kind.c_name})({pointer})"
        return [pointer, f"C.size_t(len({source}))"]
    match kind.category:
        case Category.HANDLE:
            return [f"c.pass({source})"]
        case Category.BOOL:
            return [f"flag({source})"]
        case Category.STRING:
            return [f"c{exported(argument.name)}"]
        case Category.POINTER:
            target = c_type(kind.c_name)
            return [f"({target})({source})" if target.startswith("*") else source]
        case _:
            return [f"{c_type(kind.c_name)}({source})"]
