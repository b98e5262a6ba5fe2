"""Writes the extern "C" functions, which check their arguments and call the C++ ones."""

from collections.abc import Iterator
from dataclasses import replace

from .c_header import signature
from .model import Api, Argument, Category, Family, Function, Output
from .text import NOTICE, join, parenthesize

FOLDER = "lib/capi/shims"


def _variable(name: str) -> str:
    """A parameter's name in a shim, whose `Call` has taken the name `call`."""
    return "call_handle" if name == "call" else name


def _conversion(function: Function, argument: Argument) -> tuple[str, str] | None:
    """The C++ type of an argument and the expression for it, if it needs checking."""
    name, kind = argument.name, argument.type
    optional = "optional_" if argument.optional else ""
    single = f'({_variable(name)}, "{name}")'
    pair = f'({name}, {argument.length}, "{name}")'
    if kind.name in ("tensor", "variable"):
        return "const auto&", f"call.{optional}{kind.name}{single}"
    if kind.name in ("device", "scope"):
        return "auto&", f"call.{kind.name}{single}"
    if kind.category is Category.HANDLE:
        return "auto*" if optional else "auto&", f"call.{optional}object<{kind.cpp_name}>{single}"
    if kind.category is Category.ENUM:
        return "const auto", f"checked::constant<{kind.cpp_name}>{single}"
    if kind.category is Category.STRING:
        return "const auto", f"checked::string{single}"
    if kind.element is not None and kind.element.category is Category.HANDLE:
        return "const auto", f"call.{kind.element.name}s{pair}"
    if kind.category is Category.ARRAY:
        counts_outputs = any(each.count == argument for each in function.outputs)
        per_axis = kind.name == "int64[]" and not argument.out and not counts_outputs
        return "const auto", f"checked::{'per_axis' if per_axis else 'array'}{pair}"
    return None


def _symbol_check(argument: Argument) -> list[str]:
    """The statement that refuses a symbol, or arithmetic on one, where that would be misread."""
    kind = argument.type
    if (kind.element or kind).name not in ("int64", "double") or argument.out:
        return []
    check = "dimension" if argument.symbolic else "number"
    source = f"{argument.name}_in" if kind.element else argument.name
    return [f'checked::{check}{"s" if kind.element else ""}({source}, "{argument.name}");']


def _convert(function: Function, argument: Argument) -> tuple[list[str], list[str]]:
    """The statements that check an argument, and the expressions that pass it on."""
    name = argument.name
    if conversion := _conversion(function, argument):
        return [f"{conversion[0]} {name}_in = {conversion[1]};"], [f"{name}_in"]
    if argument.type.category is Category.BYTES:
        return [f'checked::pointer({name}, {argument.length}, "{name}");'], [name, argument.length]
    return [], [f"{name} != 0" if argument.type.category is Category.BOOL else name]


def _count(output: Output) -> str:
    if output.count is None:
        return output.length if output.count_query else "1"
    return output.count.length or f"checked::count({output.count.name})"


def _check_outputs(function: Function) -> Iterator[str]:
    for output in function.outputs:
        checked = f'checked::array({output.name}, {_count(output)}, "{output.name}");'
        yield f"const auto {output.name}_out = {checked}"


def _invoke(function: Function, values: list[str]) -> Iterator[str]:
    """The statements that call the C++ function and return what it gives."""

    def call(head: str, tail: str = ";") -> list[str]:
        return parenthesize(f"    {head}{function.call}", values, tail)

    outputs = function.outputs
    # Only an op's results are subject to the pending limit.
    give = "give" if function.takes_device else "give_recorded"
    if function.returns.name == "tensor":
        yield from call(f"return call.{give}(", ");")
    elif function.returns.name != "error":
        is_handle = function.returns.category is Category.HANDLE
        cast = "call.give" if is_handle else f"static_cast<{function.returns.c_name}>"
        yield from call(f"return {cast}(", ");")
    elif not outputs:
        yield from call("")
    elif outputs[0].type.name != "tensor":
        yield from call(f"{outputs[0].name}_out[0] = ")
    elif outputs[0].count_query:
        yield f"    TensorList results({outputs[0].length});"
        yield f"    Room room(call.required_owner(), {outputs[0].length});"
        values.append("results")
        yield from call("")
        yield f"    room.fill(results, {outputs[0].name}_out);"
    else:
        yield from call("auto results = ")
        places = ", ".join(f"{output.name}_out" for output in outputs)
        yield f"    call.{give}(results, {{{places}}});"
    if function.returns.name == "error":
        yield "    return 0;"


def _recover(function: Function) -> Iterator[str]:
    """The statements that turn the present exception into the function's result."""
    yield from (f"call.poison({each.name});" for each in function.arguments if each.poisons)
    for output in function.outputs:
        if output.type.name == "tensor":
            yield f"call.fill_with_errors({output.name}, {_count(output)});"
    if function.returns.category is not Category.HANDLE:
        yield "return nullptr;" if function.returns.category is Category.POINTER else "return -1;"
    elif function.has_owner and not function.outputs:
        yield "return call.owned_error();"
    else:
        yield "return call.error();"


def _with_owner(function: Function, checks: list[str]) -> list[str]:
    """The checks on the arguments, after the one on the owner."""
    if function.keeps_history:
        return ["call.own(scope, History::kKeep);", *checks]
    if checks and "call.tensor(" in checks[0]:
        return [checks[0].replace("call.tensor(", "call.own_and_tensor(scope, "), *checks[1:]]
    return ["call.own(scope);", *checks]


def _shim(function: Function) -> Iterator[str]:
    statements = []
    where = "call.work()" if function.blocking else "call.device()"
    values = [where] if function.takes_device else []
    for argument in function.arguments:
        checks, expressions = _convert(function, argument)
        statements += checks + _symbol_check(argument)
        values += expressions
    if function.takes_choices:
        values.append("call.choices()")
    if function.has_owner:
        statements = _with_owner(function, statements)
    statements += _check_outputs(function)

    renamed = tuple(replace(each, name=_variable(each.name)) for each in function.arguments)
    yield from signature(replace(function, arguments=renamed), " {")
    yield f'  {"BlockingCall" if function.blocking else "Call"} call("{function.name}");'
    yield "  try {"
    yield from (f"    {statement}" for statement in statements)
    yield from _invoke(function, values)
    yield "  } catch (...) {"
    yield from (f"    {statement}" for statement in _recover(function))
    yield from ("  }", "}", "")


def _file(family: Family) -> str:
    enums = {each.type.header for function in family.functions for each in function.arguments}
    headers = sorted({"capi/call.h", "capi/checked.h", "tenon.h", *family.headers, *enums} - {""})
    lines = [f"// {family.title}. {NOTICE}", "// clang-format off"]
    lines += (f'#include "{header}"' for header in headers)
    lines += ["", "using namespace tenon;", "using namespace tenon::capi;", ""]
    lines += (line for each in family.functions if each.has_shim for line in _shim(each))
    return join(lines)


def emit(api: Api) -> dict[str, str]:
    """The files to write, by their paths in the repository."""
    families = [each for each in api.families if any(f.has_shim for f in each.functions)]
    files = {f"{FOLDER}/{family.name}.cpp": _file(family) for family in families}
    includes = sorted(f'#include "{path.removeprefix("lib/")}"' for path in files)
    files[f"{FOLDER}/unity.cpp"] = join([f"// {NOTICE}", *includes])
    return files
