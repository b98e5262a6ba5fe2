"""A Haskell module of wrapped functions for each family."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..model import Api, Argument, Category, Family, Function, Output, Type
from ..text import WIDTH, camel_case, join, pascal_case, spaced
from . import declarations
from .binding import Binding, admission, bind, gives_tensors, is_generated
from .syntax import (
    HEADING,
    argument_type,
    atom,
    fill,
    function_name,
    haddock,
    identifier,
    literal,
    signature,
    type_name,
    value_type,
)

_MODULE = """\
{heading}
{{-# LANGUAGE MonoLocalBinds #-}}
{{-# LANGUAGE NoImplicitPrelude #-}}

{doc}
module {name}
{exports}
where

import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary
"""
_COMPANION = """\
{heading}
{{-# LANGUAGE MonoLocalBinds #-}}
{{-# LANGUAGE NoImplicitPrelude #-}}

{doc}
module {name}
{exports}
where

import Control.DeepSeq (NFData (..), rwhnf)
import Foreign.C (CSize (..))
import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary
import Prelude (Bounded, Enum, Eq, Ord, Show)
"""
_F64 = """\
{heading}
{{-# LANGUAGE MonoLocalBinds #-}}
{{-# LANGUAGE NoImplicitPrelude #-}}

-- | All of "Tenon", with 'F64' wherever that has 'F32' for a default. Import it in its place:
--
-- > import qualified Tenon.F64 as T
module Tenon.F64
  ( module Tenon,
    {names},
  )
where

import Tenon hiding
  ( {names},
  )
import qualified Tenon as F32
import Tenon.Internal.Vocabulary
"""
# The names that a function's body binds for itself.
_LOCALS = frozenset({"device", "options", "place", "total"})


@dataclass(frozen=True)
class _Names:
    """What a module's local names must not shadow, and what its comments may link to."""

    taken: frozenset[str]
    functions: frozenset[str]

    def local(self, source: Argument | Output) -> str:
        is_device = isinstance(source, Argument) and source.type.name in ("device", "scope")
        if is_device and source.name in ("device", "scope"):
            return "device"
        return identifier(source.name, self.taken)


def _field(function: Function, option: Argument, functions: frozenset[str]) -> str:
    name = f"{function.name}_{option.name}"
    return camel_case(name) + "'" * (name in functions or option.name in ("options", "with"))


def _long_name(function: Function) -> str:
    return function_name(function.name).removesuffix("'") + "With"


def _top_level(binding: Binding, functions: frozenset[str]) -> Iterator[str]:
    yield function_name(binding.function.name)
    if binding.has_record:
        yield from (_field(binding.function, each, functions) for each in binding.options)


def _is_integer(kind: Type) -> bool:
    return kind.name in ("int32", "int64", "size")


def _result_type(kind: Type) -> str:
    if kind.name in ("error", "text"):
        return "()" if kind.name == "error" else "String"
    return "Int" if _is_integer(kind) else value_type(kind)


def _size_variable(function: Function, argument: Argument) -> str:
    """The type variable of a symbolic argument. Arithmetic has one for its operands and result."""
    return "size" if any(each.symbolic for each in function.outputs) else identifier(argument.name)


def _output_type(function: Function, output: Output) -> str:
    if output.symbolic:
        return "size" if any(each.symbolic for each in function.arguments) else "Dim"
    return f"[{_result_type(output.type)}]" if output.is_array else _result_type(output.type)


def _result(binding: Binding) -> str:
    function = binding.function
    types = [_output_type(function, each) for each in function.outputs]
    types = types or [_result_type(function.returns)]
    result = types[0] if len(types) == 1 else f"({', '.join(types)})"
    return result if binding.is_pure else f"IO {atom(result)}"


def _signature(binding: Binding, name: str, with_options: bool = False) -> list[str]:
    function = binding.function
    variables: dict[str, None] = {}

    def type_of(argument: Argument) -> str:
        if not argument.symbolic:
            return argument_type(argument)
        variable = _size_variable(function, argument)
        variables[variable] = None
        return f"[{variable}]" if argument.type.element else variable

    types = []
    if with_options and binding.has_record:
        types = [f"{pascal_case(function.name)}Options"]
    elif with_options:
        types = [type_of(each) for each in binding.options]
    types += ["Device"] * binding.takes_device + [type_of(each) for each in binding.required]
    types.append(_result(binding))
    if variables:
        context = ", ".join(f"Size {each}" for each in variables)
        types[0] = f"{context if len(variables) == 1 else f'({context})'} => {types[0]}"
    return signature(name, types)


def _value(binding: Binding, argument: Argument, names: _Names) -> str:
    if binding.has_record and argument in binding.options:
        return f"{_field(binding.function, argument, names.functions)} options"
    return names.local(argument)


def _call(binding: Binding, names: _Names) -> list[str]:
    """The pieces of the C call, less its outputs."""
    function = binding.function
    if binding.takes_device:
        pieces = [f"C.call {function.c_name}", "# device"]
    else:
        pieces = [f"C.{'unowned' if function.has_owner else 'call'} {function.c_name}"]
    for argument in function.arguments:
        value = _value(binding, argument, names)
        if argument.type.category is Category.ENUM:
            value = f"C.constant {atom(value)}"
        elif argument.symbolic:
            value = f"C.dimension{'s' if argument.length else ''} {atom(value)}"
        pieces.append(f"{'##' if argument.length else '#'} {value}")
    return pieces


def _receiver(binding: Binding, names: _Names) -> str:
    """The function of Tenon.Internal.Call that makes the call, if it gives one value."""
    function, kind = binding.function, binding.function.returns
    if function.outputs:
        kind = function.outputs[0].type
        if function.outputs[0].symbolic:
            return "C.dimensionOutput"
        if kind.category in (Category.BOOL, Category.ENUM):
            return "C.enumOutput"
        return "C.integerOutput" if _is_integer(kind) else "C.output"
    match kind.category:
        case Category.HANDLE if gives_tensors(function) and not function.takes_device:
            return "C.recorded"
        case Category.HANDLE:
            return {"error": "C.status", "text": "C.text"}.get(kind.name, "C.handle")
        case Category.STRING:
            return "C.string"
        case Category.NUMBER | Category.BOOL | Category.ENUM:
            handles = (each for each in binding.required if each.type.category is Category.HANDLE)
            subjects = [f"Just {names.local(each)}" for each in handles if not each.optional]
            subject = subjects[0] if subjects else "Nothing :: Maybe Handle"
            receiver = "integer" if _is_integer(kind) else kind.category.value
            return f'C.{receiver} "{function.name}" ({subject})'
        case _:
            return "C.plain"


def _gives_handles(function: Function) -> bool:
    return any(each.type.category is Category.HANDLE for each in function.outputs)


def _statements(binding: Binding, names: _Names) -> list[list[str]]:
    """The pieces of each statement of a call that writes handles through pointers."""
    outputs, call = binding.function.outputs, _call(binding, names)
    if admit := admission(binding.function):
        call.insert(0, f"C.{admit} $")
    first = outputs[0]
    if first.count is not None:
        count = atom(_value(binding, first.count, names))
        count = f"(C.length {count})" if first.count.length else count
        return [[f"C.handles {count} $ \\place ->", *call, "# place 0"]]
    if first.count_query:
        subject = names.local(binding.function.arguments[0])
        query = [f'C.integer "{binding.function.name}" (Just {subject}) $']
        return [
            ["total <-", *query, f"C.call tn_{first.count_query} # {subject}"],
            ["C.handles total $ \\place ->", *call, "# place 0", "# C.size total"],
        ]
    results = ", ".join(map(names.local, outputs))
    places = [f"# place {position}" for position in range(len(outputs))]
    return [
        [f"[{results}] <- C.handles {len(outputs)} $ \\place ->", *call, *places],
        [f"C.pure ({results})" if len(outputs) > 1 else f"C.pure {results}"],
    ]


def _equation(left: str, pieces: list[str]) -> list[str]:
    line = " ".join([left, "=", *pieces])
    return (
        [line]
        if len(line) <= WIDTH
        else [*fill([*left.split(), "="], "", "  "), *fill(pieces, "  ", "  ")]
    )


def _statement(pieces: list[str]) -> list[str]:
    line = f"  {' '.join(pieces)}"
    return [line] if len(line) <= WIDTH else [f"  {pieces[0]}", *fill(pieces[1:], "    ", "  ")]


def _body(binding: Binding, left: str, names: _Names) -> list[str]:
    if not _gives_handles(binding.function):
        receiver = f"{'C.purely . ' if binding.is_pure else ''}{_receiver(binding, names)}"
        if admit := admission(binding.function):
            receiver += f" . C.{admit}"
        return _equation(left, [f"{receiver} $", *_call(binding, names)])
    statements = _statements(binding, names)
    if len(statements) == 1:
        return _equation(left, ["C.purely ."] * binding.is_pure + statements[0])
    lines = [line for pieces in statements for line in _statement(pieces)]
    return [f"{left} = {'C.purely $ ' if binding.is_pure else ''}do", *lines]


def _record(binding: Binding, name: str, names: _Names) -> Iterator[str]:
    function = binding.function
    record = f"{pascal_case(function.name)}Options"
    fields = [(_field(function, each, names.functions), each) for each in binding.options]
    yield f"-- | What '{name}' lets you choose."
    yield f"data {record} = {record}"
    typed = (f"{field} :: {'Dim' if x.symbolic else argument_type(x)}" for field, x in fields)
    yield "  { " + ",\n    ".join(typed)
    yield "  }"
    yield ""
    values = [f"{field} = {literal(each.default, each.type)}" for field, each in fields]
    yield "-- | The defaults:"
    yield "--"
    yield from (f"-- > {each}" for each in values)
    yield f"{camel_case(function.name)}Options :: {record}"
    defaults = [atom(literal(each.default, each.type)) for each in binding.options]
    yield from _equation(f"{camel_case(function.name)}Options", [record, *defaults])
    yield ""


def _default(option: Argument) -> str:
    """A default as an argument."""
    value = literal(option.default, option.type)
    return f"({value} :: {argument_type(option)})" if option.symbolic else atom(value)


def _definitions(binding: Binding, names: _Names) -> Iterator[str]:
    function = binding.function
    name = function_name(function.name)
    full_name = _long_name(function)
    words = ["device"] * binding.takes_device + [names.local(each) for each in binding.required]

    local_names = frozenset(each.name for each in function.parameters)
    yield from haddock(function.doc, functions=names.functions - local_names)
    yield "--"
    yield from fill([name, *words], "-- > ", "  ")
    yield from _signature(binding, name)
    if binding.has_record:
        yield f"{name} = {full_name} {camel_case(function.name)}Options"
        yield ""
        yield from _record(binding, full_name, names)
        yield f"-- | '{name}', with options."
        words = ["options", *words]
        yield from _signature(binding, full_name, with_options=True)
    elif binding.options:
        defaults = [literal(each.default, each.type) for each in binding.options]
        yield f"{name} = {' '.join([full_name, *map(_default, binding.options)])}"
        yield ""
        options = [names.local(each) for each in binding.options]
        chosen = " and ".join(f"`{a} = {b}`" for a, b in zip(options, defaults, strict=True))
        yield from haddock(f"`{function.name}` is this with {chosen}.", functions=names.functions)
        words = [*options, *words]
        yield "--"
        yield from fill([full_name, *words], "-- > ", "  ")
        yield from _signature(binding, full_name, with_options=True)
    yield from _body(binding, " ".join([full_name if binding.options else name, *words]), names)
    yield ""


def _bodies(family: Family, functions: frozenset[str]) -> list[str]:
    bindings = [bind(each) for each in family.functions if is_generated(each)]
    top_level = frozenset(each for binding in bindings for each in _top_level(binding, functions))
    names = _Names(top_level | _LOCALS, functions)
    return [line for binding in bindings for line in _definitions(binding, names)]


def _doc(family: Family, functions: frozenset[str]) -> str:
    return "\n".join(haddock(f"{family.title}.\n\n{family.doc}", functions=functions))


def _exported(binding: Binding, functions: frozenset[str]) -> Iterator[str]:
    function = binding.function
    yield function_name(function.name)
    if binding.options:
        yield _long_name(function)
    if binding.has_record:
        # With its constructor hidden, a record can gain a field.
        yield f"{pascal_case(function.name)}Options"
        yield f"{camel_case(function.name)}Options"
        yield from (_field(function, each, functions) for each in binding.options)


def _exports(family: Family, functions: frozenset[str], types: Sequence[str] = ()) -> str:
    bindings = [bind(each) for each in family.functions if is_generated(each)]
    names = [*types, *(name for each in bindings for name in _exported(each, functions))]
    return "  ( " + ",\n    ".join(names) + ",\n  )"


def _module(name: str, family: Family, functions: frozenset[str]) -> str:
    doc, exports = _doc(family, functions), _exports(family, functions)
    head = _MODULE.format(heading=HEADING, doc=doc, name=name, exports=exports)
    return join([head, *_bodies(family, functions)])


def companion_name(family: Family) -> str:
    """The module for an optional library."""
    return f"Tenon.{pascal_case(family.name)}"


def companion(family: Family) -> str:
    """That module's text."""
    types = [f"{type_name(kind)} (..)" for kind in family.types]
    head = _COMPANION.format(
        heading=HEADING,
        doc=_doc(family, frozenset()),
        name=companion_name(family),
        exports=_exports(family, frozenset(), types),
    )
    return join([head, *declarations.of_companion(family), *_bodies(family, frozenset())])


def _in_f64(binding: Binding, functions: frozenset[str]) -> dict[str, list[str]]:
    """The definitions, by name, that change a function's default type from f32 to f64."""
    function = binding.function
    dtype = next((x for x in binding.options if (x.type.name, x.default) == ("dtype", "f32")), None)
    if dtype is None:
        return {}
    name, options = function_name(function.name), f"{camel_case(function.name)}Options"
    head = [f"-- | 'F32.{name}', giving 'F64'.", *_signature(binding, name)]
    if not binding.has_record:
        defaults = ("F64" if each is dtype else _default(each) for each in binding.options)
        return {name: [*head, f"{name} = {_long_name(function)} {' '.join(defaults)}"]}
    changed = f"F32.{options} {{{_field(function, dtype, functions)} = F64}}"
    return {
        name: [*head, f"{name} = {_long_name(function)} {options}"],
        options: [
            f"-- | 'F32.{options}', with 'F64'.",
            f"{options} :: {pascal_case(function.name)}Options",
            f"{options} = {changed}",
        ],
    }


def f64(api: Api) -> str:
    """The module Tenon.F64."""
    generated = list(filter(is_generated, api.functions))
    functions = frozenset(each.name for each in generated)
    definitions = dict(item for x in generated for item in _in_f64(bind(x), functions).items())
    head = _F64.format(heading=HEADING, names=",\n    ".join(definitions))
    return join([head, *spaced(definitions.values())])


def modules(api: Api) -> dict[str, str]:
    """The text of each family's module, by its name."""
    functions = frozenset(each.name for each in api.functions if is_generated(each))
    families = {
        f"Tenon.Functions.{pascal_case(family.name)}": family
        for family in api.families
        if any(map(is_generated, family.functions))
    }
    return {name: _module(name, family, functions) for name, family in families.items()}
