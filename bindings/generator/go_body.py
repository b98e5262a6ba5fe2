"""The statements of a Go method that calls one C function."""

from collections.abc import Iterator, Sequence

from .go_values import c_arguments, c_type, exported, owned_type, variable
from .methods import Home, Method
from .model import Argument, Category, Output, Type, holds_handles
from .text import WIDTH

TAB = 4  # Columns, for choosing where lines break.


def listing(head: str, items: Sequence[str], tail: str, depth: int = 1) -> list[str]:
    """`head(items)tail`, filled. gofmt keeps the breaks where they are."""
    pieces = [f"{item}," for item in items[:-1]] + [f"{items[-1] if items else ''}){tail}"]
    lines = ["\t" * depth + f"{head}({pieces[0]}"]
    for piece in pieces[1:]:
        if len(f"{lines[-1]} {piece}".expandtabs(TAB)) <= WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append("\t" * (depth + 1) + piece)
    return lines


def receiver(method: Method) -> str:
    """One letter for each type, as Go has it."""
    return method.kind[0] if method.kind[0] != "c" else method.kind[:2]


def parameter(method: Method, argument: Argument) -> str:
    """An argument's name, kept apart from the receiver's."""
    name = variable(argument.name)
    return f"{name}Arg" if method.kind and name == receiver(method) else name


def result_types(method: Method) -> list[str]:
    """What comes before the error."""
    function = method.function
    if function.returns.name not in ("error", "void"):
        return [owned_type(function.returns)]
    return [("[]" if each.is_array else "") + owned_type(each.type) for each in function.outputs]


def _fail(method: Method) -> list[str]:
    """The end of an `if` that has found an error."""
    if method.carries_error:
        return ["\t\treturn carrying(err)", "\t}"]
    zeros = {"string": '""', "bool": "false", "unsafe.Pointer": "nil"}
    values = ["nil" if each[0] in "*[" else zeros.get(each, "0") for each in result_types(method)]
    return [f"\t\treturn {', '.join([*values, 'err'])}", "\t}"]


def _source(method: Method, argument: Argument) -> str:
    if argument is method.subject:
        return receiver(method)
    if method.has_options and argument.default is not None:
        return f"options.{exported(argument.name)}"
    return parameter(method, argument)


def _begin(method: Method) -> Iterator[str]:
    operands = [receiver(method) if method.home is Home.SCOPE else "owner"] * method.takes_scope
    for each in filter(holds_handles, method.function.arguments):
        source = _source(method, each)
        operands.append(f"list({source})" if each.length else source)
    gives_handle = method.function.returns.name not in ("error", "void")
    if operands or gives_handle:
        yield from listing("c := begin", operands, "")
        yield "\tdefer c.end()"
    if operands and method.function.blocking:
        yield "\tc.computes = true"


def _room(method: Method, output: Output) -> Iterator[str]:
    name = variable(output.name)
    if not output.is_array:
        yield f"\tvar {name} {c_type(output.type.c_name)}"
        return
    if output.count is not None:
        source = _source(method, output.count)
        count = f"len({source})" if output.count.length else source
    else:
        first = _source(method, method.function.arguments[0])
        count = f"int(C.tn_{output.count_query}(c.pass({first})))"
    yield from (f"\t{name}, err := room({count})", "\tif err != nil {", *_fail(method))


def _output_arguments(output: Output) -> list[str]:
    name = variable(output.name)
    if not output.is_array:
        return [f"&{name}"]
    return [f"(*C.tn_tensor)(pointer({name}))"] + [f"C.size_t(len({name}))"] * bool(
        output.count_query
    )


def _value(kind: Type, name: str) -> str:
    if kind.category is Category.BOOL:
        return f"{name} != 0"
    return f"c.tensor({name})" if kind.name == "tensor" else f"{owned_type(kind)}({name})"


def _status(method: Method) -> str:
    """A call that computes for a scope can be cancelled, and its error then says why."""
    has_call = method.takes_scope or any(map(holds_handles, method.function.arguments))
    return "c.status" if has_call and method.function.blocking else "status"


def _returned(method: Method) -> tuple[str, str]:
    """What goes before and after a call that has no outputs."""
    kind, name = method.function.returns, method.function.name
    if method.carries_error:
        return "return c.tensor(", ")"
    match kind.category:
        case Category.HANDLE if kind.name == "error":
            return f"return {_status(method)}(", ")"
        case Category.HANDLE if kind.name in ("tensor", "variable", "text"):
            return f"return c.checked{exported(kind.name)}(", ")"
        case Category.HANDLE:
            return f"return adopt[{exported(kind.name)}](&c, ", ")"
        case Category.BOOL:
            return f'return c.truth("{name}", ', ")"
        case Category.NUMBER | Category.ENUM:
            return f'return answer(&c, "{name}", {owned_type(kind)}(', "))"
        case Category.STRING:
            return "return C.GoString(", "), nil"
        case Category.POINTER:
            return "return unsafe.Pointer(", "), nil"
        case _:
            return "", ""


def _call_with_outputs(method: Method, passed: list[str]) -> Iterator[str]:
    outputs = method.function.outputs
    for output in outputs:
        yield from _room(method, output)
        passed += _output_arguments(output)
    yield from listing(f"outcome := C.{method.function.c_name}", passed, "")
    spread = [variable(each.name) + "..." * each.is_array for each in outputs]
    handles = [name for name, x in zip(spread, outputs, strict=True) if x.type.name == "tensor"]
    yield f"\tif err := {_status(method)}({', '.join(['outcome', *handles])}); err != nil {{"
    yield from _fail(method)
    values = [
        f"c.tensors({variable(each.name)})"
        if each.is_array
        else _value(each.type, variable(each.name))
        for each in outputs
    ]
    yield f"\treturn {', '.join(values)}, nil"


def body(method: Method) -> Iterator[str]:
    """The lines between the braces, after the options are known."""
    function = method.function
    passed = ["c.owner()"] if function.has_owner else []
    for each in function.arguments:
        passed += c_arguments(each, _source(method, each))
        if each.type.category is Category.STRING:
            yield f'\t{passed[-1]}, err := cString("{each.name}", {_source(method, each)})'
            yield from ("\tif err != nil {", *_fail(method))
    yield from _begin(method)
    if function.outputs:
        yield from _call_with_outputs(method, passed)
        return
    before, after = _returned(method)
    yield from listing(f"{before}C.{function.c_name}", passed, after)
    if not before:
        yield "\treturn nil"
