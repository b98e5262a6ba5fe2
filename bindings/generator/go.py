"""Writes the methods, constants and kinds of handle of the Go package, as gofmt would."""

import itertools
import re
from collections.abc import Iterator, Sequence

from .go_body import body, listing, parameter, receiver, result_types
from .go_values import constant_name, exported, literal, parameter_type, variable
from .methods import Home, Method, generated_kinds, methods_of, offered_enums
from .model import Api, Argument, Category, Family, Type
from .text import WIDTH, join, spaced, wrap

FILES = "bindings/go/**/*.gen.go"
MODULE = "example.com/tenon"
# For speed, in program.go.
_BY_HAND = ("tn_run",)

_OPENING = """\
// Code generated from bindings/api. DO NOT EDIT.

{doc}package {package}

// #include <{header}>
import "C"
"""

_HANDLE = """\
type {name} struct{{ object }}

func ({receiver} *{name}) held() *object {{
	if {receiver} == nil {{
		return nil
	}}
	return &{receiver}.object
}}"""

_STRING = """\
var {table} = []string{{
{names}
}}

func ({receiver} {name}) String() string {{
	return constantName("{name}", int({receiver}), {table})
}}"""


def _comment(name: str, text: str, verb: str) -> list[str]:
    """Go's comments open with the name, where the description's open with a verb or a noun."""
    first = text.split()[0]
    if first.rstrip(".,") == name:
        return wrap(text.replace("`", ""), "// ")
    opens_with_verb = re.fullmatch(r"[A-Z][a-z]+[^su]s,?", first) and verb != "is"
    common = opens_with_verb or re.fullmatch(r"An?|The|Whether|How|What|Which|Each|One|Any", first)
    text = text[0].lower() + text[1:] if common else text
    joint = " " if opens_with_verb else f" {verb} " if common or first[0] == "`" else ": "
    if joint == " returns " and first == "Whether":
        joint = " reports "
    return wrap(f"{name}{joint}{text}".replace("`", ""), "// ")


def _enum(kind: Type) -> Iterator[str]:
    name = exported(kind.name)
    yield from _comment(name, kind.doc, "is")
    yield from (f"type {name} int32", "", "const (")
    # gofmt aligns each run of lines that no comment interrupts.
    runs = itertools.accumulate(bool(constant.doc) for constant in kind.constants)
    for _, group in itertools.groupby(zip(runs, kind.constants, strict=True), lambda x: x[0]):
        names = {constant_name(kind, constant): constant for _, constant in group}
        for own, constant in names.items():
            yield from wrap(constant.doc.replace("`", ""), "\t// ", WIDTH - 3)
            yield f"\t{own.ljust(max(map(len, names)))} {name} = C.{constant.c_name}"
    yield ")\n"
    names_in_order = "\n".join(f'\t"{constant.name}",' for constant in kind.constants)
    table = variable(f"{kind.name}_names")
    yield _STRING.format(name=name, receiver=kind.name[0], table=table, names=names_in_order)


def _name(method: Method) -> str:
    if method.home is not Home.CONSTRUCTOR or method.name == method.function.name:
        return exported(method.name)
    verb, _, rest = method.name.partition("_")
    return exported(f"{verb}_{method.kind}_{rest}")


def _needs_an_axis(method: Method) -> bool:
    """Or `x.Sum()` would compile, and silently reduce nothing. The long form takes a slice."""
    required = [each.name for each in method.required]
    return required == ["axes"] and bool(method.defaulted) and not method.has_options


def _options_name(method: Method) -> str:
    return f"{exported(method.function.name)}Options"


def _options(method: Method) -> Iterator[str]:
    name = _options_name(method)
    text = f"{name} holds the arguments of {_name(method)} that have defaults."
    yield from wrap(text, "// ")
    yield f"type {name} struct {{"
    for each in method.defaulted:
        yield f"\t// {exported(each.name)} is {literal(each.default, each.type)} by default."
        yield f"\t{exported(each.name)} {parameter_type(each)}"
    yield "}"


def _signature(method: Method, name: str, arguments: Sequence[Argument]) -> list[str]:
    names = [parameter(method, each) for each in arguments]
    types = [parameter_type(each) for each in arguments]
    arrays = [each for each in arguments if each.type.element is not None and not each.out]
    if method.has_options:
        names, types = [*names, "changes"], [*types, f"...func(*{_options_name(method)})"]
    elif name == _name(method) and _needs_an_axis(method):
        names, types = ["axis", "more"], ["int", "...int"]
    elif name == _name(method) and arrays and arrays == list(arguments[-1:]):
        types[-1] = types[-1].replace("[]", "...")
    if method.takes_scope and method.home is Home.CONSTRUCTOR:
        names, types = ["owner", *names], ["Owner", *types]
    # Neighbours share a type, as in `a, b int`.
    parameters = [
        own if kind == following else f"{own} {kind}"
        for own, kind, following in zip(names, types, [*types[1:], ""], strict=False)
    ]
    results = result_types(method) + ([] if method.carries_error else ["error"])
    result = results[0] if len(results) == 1 else f"({', '.join(results)})"
    is_method = method.home in (Home.SUBJECT, Home.SCOPE)
    subject = f"({receiver(method)} *{exported(method.kind)}) " if is_method else ""
    return listing(f"func {subject}{name}", parameters, f" {result} {{", depth=0)


def _doc(method: Method) -> str:
    text = method.doc(receiver(method) if method.kind else "")
    for each in method.arguments:
        text = text.replace(f"`{each.name}`", parameter(method, each))
    optional = [parameter(method, each) for each in method.arguments if each.optional]
    return text + (f" Pass nil for no {' or '.join(optional)}." if optional else "")


def _forms(method: Method) -> Iterator[list[str]]:
    name = _name(method)
    comment = _comment(name, _doc(method), "returns" if result_types(method) else "does")
    if not method.defaulted:
        yield [*comment, *_signature(method, name, method.arguments), *body(method), "}"]
    elif method.has_options:
        yield list(_options(method))
        defaults = [f"{exported(x.name)}: {literal(x.default, x.type)}" for x in method.defaulted]
        options = [f"\toptions := {_options_name(method)}{{{', '.join(defaults)}}}"]
        options += ["\tchange(&options, changes)"]
        yield [*comment, *_signature(method, name, method.required), *options, *body(method), "}"]
    else:
        yield [*comment, *_short_form(method)]
        comment = [f"// {name}With is {name} without its defaults."]
        yield [*comment, *_signature(method, f"{name}With", method.arguments), *body(method), "}"]


def _short_form(method: Method) -> Iterator[str]:
    name = _name(method)
    values = [f"{parameter(method, x)} = {literal(x.default, x.type)}" for x in method.defaulted]
    yield "//"
    yield from wrap(f"{name}With overrides {' and '.join(values)}.", "// ")
    yield from _signature(method, name, method.required)
    passed = ["owner"] if method.takes_scope and method.home is Home.CONSTRUCTOR else []
    for each in method.arguments:
        given = each.default is None
        passed.append(parameter(method, each) if given else literal(each.default, each.type))
    if _needs_an_axis(method):
        passed[0] = "append([]int{axis}, more...)"
    subject = f"{receiver(method)}." if method.home in (Home.SUBJECT, Home.SCOPE) else ""
    yield from listing(f"return {subject}{name}With", passed, "")
    yield "}"


def _declarations(api: Api, family: Family) -> Iterator[list[str]]:
    for kind in generated_kinds(api, family):
        name = exported(kind.name)
        text = _HANDLE.format(name=name, receiver=kind.name[0])
        yield [*_comment(name, kind.doc, "is"), text]
    yield from (list(_enum(kind)) for kind in offered_enums(family))
    methods = (each for each in methods_of(family) if each.function.c_name not in _BY_HAND)
    yield from (form for method in methods for form in _forms(method))


def _companion(api: Api, family: Family) -> str:
    """A package of its own, whose call.go gives it the helpers that the bodies use."""
    doc = "".join(f"{line}\n" for line in _comment(f"Package {family.name}", family.doc, "is"))
    opening = _OPENING.format(doc=doc, package=family.name, header=f"tenon_{family.name}.h")
    kinds = "|".join(exported(kind.name) for kind in api.types(Category.HANDLE))
    foreign = re.compile(rf"(?<=\*)({kinds})\b|\bOperand\b")
    lines = (foreign.sub(r"tenon.\g<0>", line) for line in spaced(_declarations(api, family)))
    return join([opening, f'import "{MODULE}"\n', *lines])


def emit(api: Api) -> dict[str, str]:
    """The files to write, by their paths in the repository."""
    files = {f"bindings/go/{x.name}/{x.name}.gen.go": _companion(api, x) for x in api.companions}
    opening = _OPENING.format(doc="", package="tenon", header="tenon.h")
    for family in api.families:
        if lines := spaced(_declarations(api, family)):
            code = "\n".join(line for line in lines if not line.lstrip().startswith("//"))
            used = [f'\t"{name}"' for name in ("math", "unsafe") if f"{name}." in code]
            imports = ["import (", *used, ")\n"] if used else []
            files[f"bindings/go/{family.name}.gen.go"] = join([opening, *imports, *lines])
    return files
