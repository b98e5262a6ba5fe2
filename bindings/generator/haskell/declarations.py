"""The modules that declare the ABI to Haskell: its imports, enumerations and kinds of handle."""

from collections.abc import Iterable, Iterator

from ..model import Api, Category, Family, Function, Output, Parameter, Role, Type
from ..text import join
from .binding import may_wait
from .syntax import (
    HEADING,
    SPECIAL_HANDLES,
    atom,
    constructor,
    haddock,
    raw_type,
    signature,
    type_name,
)

_RAW = f"""\
{HEADING}

-- | The C functions as they are, for what "Tenon" does not offer. Those that may wait are
-- imported @safe@: they may call back, and must not hold up other threads. An op is @unsafe@, so
-- 'Tenon.openDevice' keeps it from computing: call 'tn_eval_overdue' as a long chain grows.
module Tenon.Raw (module Tenon.Raw, Kind (..), Role (..)) where

import Foreign (FunPtr, Int32, Int64, Ptr, Word32, Word64, Word8)
import Foreign.C (CSize (..), CString)
import Tenon.Enums (Kind (..), Role (..))

-- | A @tn_handle@. 'Tenon.withRaw' lends an object's.
type RawHandle = Word64

-- | DLPack's structure of this name.
data DLManagedTensorVersioned

-- | DLPack's older structure, which has no version.
data DLManagedTensor

-- | The number of a constant, such as 'Tenon.F32'.
constant :: Enum a => a -> Int32
constant = fromIntegral . fromEnum
"""

_ENUMS = f"""\
{HEADING}

-- | The library's enumerations.
module Tenon.Enums where

import Control.DeepSeq (NFData (..), rwhnf)
"""

_HANDLES = """\
{heading}
{{-# LANGUAGE DerivingStrategies #-}}
{{-# LANGUAGE GeneralizedNewtypeDeriving #-}}
{{-# LANGUAGE MultiParamTypeClasses #-}}
{{-# LANGUAGE TypeSynonymInstances #-}}

-- | The objects that have state, and so are used in 'IO'. They belong to the garbage collector.
module Tenon.Handles
  ( {exports},
  )
where

import Control.DeepSeq (NFData)
import Tenon.Internal.Argument (Argument)
import Tenon.Internal.Handle (Handle, Object)
import Tenon.Raw (RawHandle)
"""


def _parameter_types(parameters: Iterable[Parameter]) -> Iterator[str]:
    for parameter in parameters:
        if parameter.source is None:
            yield "RawHandle"
        elif parameter.role is Role.COUNT:
            yield "CSize"
        elif isinstance(parameter.source, Output):
            yield f"Ptr {atom(raw_type(parameter.source.type))}"
        else:
            yield raw_type(parameter.source.type)


def _callback(kind: Type) -> list[str]:
    types = [*_parameter_types(kind.c_parameters), "IO ()"]
    return [*haddock(kind.doc), *signature(f"type {type_name(kind)}", types, "="), ""]


def _import(function: Function) -> list[str]:
    head = f"foreign import ccall {'safe' if may_wait(function) else 'unsafe'} {function.c_name}"
    types = [*_parameter_types(function.parameters), f"IO {atom(raw_type(function.returns))}"]
    return [*signature(head, types), ""]


def raw(api: Api) -> str:
    """The module Tenon.Raw."""
    lines = [_RAW, *(line for kind in api.types(Category.CALLBACK) for line in _callback(kind))]
    for family in api.families:
        lines += [f"-- * {family.title}", ""]
        lines += (line for function in family.functions for line in _import(function))
    return join(lines)


def _enum(kind: Type) -> Iterator[str]:
    yield from haddock(kind.doc)
    yield f"data {type_name(kind)}"
    for constant in kind.constants:
        lines = [*haddock(constant.doc, "    "), f"    {constructor(kind, constant)}"]
        yield f"  {'|' if constant.value else '='} {lines[0].lstrip()}"
        yield from lines[1:]
    yield "  deriving (Eq, Ord, Show, Enum, Bounded)"
    yield ""
    yield f"instance NFData {type_name(kind)} where rnf = rwhnf"
    yield ""


def enums(api: Api) -> str:
    """The module Tenon.Enums."""
    return join([_ENUMS, *(line for kind in api.types(Category.ENUM) for line in _enum(kind))])


def of_companion(family: Family) -> list[str]:
    """The enumerations and the imports of a library that has one module for everything."""
    lines = [line for kind in family.types for line in _enum(kind)]
    return lines + [line for function in family.functions for line in _import(function)]


def handles(api: Api) -> str:
    """The module Tenon.Handles."""
    wrapped = [function for function in api.functions if function.wrapped]
    types = [each.source.type for one in wrapped for each in one.parameters if each.source]
    used = {(kind.element or kind).name for kind in types} | {one.returns.name for one in wrapped}
    kinds = [
        each for each in api.types(Category.HANDLE) if each.name in used - set(SPECIAL_HANDLES)
    ]
    lines = [_HANDLES.format(heading=HEADING, exports=",\n    ".join(map(type_name, kinds)))]
    for kind in kinds:
        lines += haddock(kind.doc)
        lines += [f"newtype {type_name(kind)} = {type_name(kind)} Handle"]
        lines += ["  deriving newtype (Argument RawHandle, NFData, Object)", ""]
    return join(lines)
