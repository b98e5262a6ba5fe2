"""Writes the methods, enumerations and kinds of handle of the safe Rust crate."""

from collections.abc import Iterator, Sequence

from .methods import Home, Method, generated_kinds, methods_of, offered_enums
from .model import Api, Argument, Category, Family, Function, Output, Type, holds_handles
from .rust_text import (
    OPENING,
    STEP,
    behind_feature,
    doc,
    enclose,
    identifier,
    index,
    let,
    unsafe_call,
    variable,
)
from .rust_values import (
    c_arguments,
    is_raw,
    literal,
    owned_type,
    parameter_type,
    preparation,
    type_name,
)
from .text import join, pascal_case, spaced, wrap

FOLDER = "bindings/rust/tenon/src/generated"

_HANDLE = """\
#[derive(Clone, Debug)]
pub struct {name}(Handle);

impl Holder for {name} {{
    fn from_handle(handle: Handle) -> Self {{
        Self(handle)
    }}

    fn handle(&self) -> &Handle {{
        &self.0
    }}
}}"""

_ENUM = """\
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum {name} {{
{variants}
}}

impl Constant for {name} {{
    fn from_raw(raw: i32) -> Option<Self> {{
        match raw {{
{arms}
            _ => None,
        }}
    }}
}}"""

# What stands for `?` in a method that gives a bare tensor.
_CARRIED = """\
let {name} = match {value} {{
    Ok({name}) => {name},
    Err(error) => return error.into_tensor(),
}};"""

# The method of `Query` that turns each sort of answer into a `Result`.
_ANSWERS = {Category.NUMBER: "number", Category.BOOL: "flag", Category.ENUM: "constant"}


def _enum(kind: Type) -> list[str]:
    variants, arms = [], []
    for constant in kind.constants:
        name = pascal_case(constant.name)
        variants += [*doc(constant.doc, STEP), f"{STEP}{name} = sys::{constant.c_name},"]
        arms.append(f"{STEP * 3}sys::{constant.c_name} => Some(Self::{name}),")
    text = _ENUM.format(
        name=type_name(kind.name), variants="\n".join(variants), arms="\n".join(arms)
    )
    return [*doc(kind.doc), text]


def _options_name(method: Method) -> str:
    return f"{pascal_case(method.function.name)}Options"


def _options_type(method: Method, lifetime: str) -> str:
    borrows = any("&" in parameter_type(each) for each in method.defaulted)
    return _options_name(method) + (f"<{lifetime}>" if borrows else "")


def _field_type(argument: Argument) -> str:
    if argument.symbolic:
        return "Dim"
    return parameter_type(argument, "'a ").replace("impl AsRef<", "").replace(">]", "]")


def _setter(argument: Argument) -> Iterator[str]:
    name = variable(argument.name)
    yield f"{STEP}/// Changes `{name}`."
    given = parameter_type(argument) if argument.symbolic else _field_type(argument)
    yield from enclose(STEP, f"pub fn {name}(", ["self", f"{name}: {given}"], ") -> Self {")
    if argument.symbolic:
        yield f"{STEP * 2}let {name} = {name}.into();"
    yield f"{STEP * 2}Self {{ {name}, ..self }}"
    yield f"{STEP}}}"


def _field_default(argument: Argument) -> str:
    value = literal(argument.default, argument.type)
    return f"Dim::from({value})" if argument.symbolic else value


def _options(method: Method) -> Iterator[str]:
    yield from doc(
        f"What [`{_path(method)}_with`] takes besides the required arguments. "
        "Start from `default()`."
    )
    yield from ("#[derive(Clone, Copy, Debug)]", "#[must_use]", "#[non_exhaustive]")
    yield "pub struct " + _options_type(method, "'a") + " {"
    for each in method.defaulted:
        yield f"{STEP}/// `{literal(each.default, each.type)}` by default."
        yield f"{STEP}pub {variable(each.name)}: {_field_type(each)},"
    yield "}\n"
    generics = _options_type(method, "'a").removeprefix(_options_name(method))
    yield f"impl{generics} {_options_name(method)}{generics} {{"
    yield from spaced(map(_setter, method.defaulted))
    yield "}\n"
    yield "impl Default for " + _options_type(method, "'_") + " {"
    yield f"{STEP}fn default() -> Self {{"
    values = [f"{variable(x.name)}: {_field_default(x)}" for x in method.defaulted]
    yield from enclose(STEP * 2, "Self { ", values, " }")
    yield f"{STEP}}}\n}}"


def _path(method: Method) -> str:
    return f"{type_name(method.kind)}::{method.name}" if method.kind else method.name


def _output_type(output: Output) -> str:
    return f"Vec<{owned_type(output.type)}>" if output.is_array else owned_type(output.type)


def _tuple(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"({', '.join(items)})"


def _result_type(method: Method) -> str:
    returns = method.function.returns
    if method.carries_error:
        return "Tensor"
    if returns.name in ("error", "void"):
        return f"Result<{_tuple([_output_type(each) for each in method.function.outputs])}>"
    return "Result<String>" if returns.name == "text" else f"Result<{owned_type(returns)}>"


def _is_unsafe(function: Function) -> bool:
    return any(is_raw(each.type) for each in function.arguments)


def _signature(method: Method, indent: str, text: str, long: bool) -> Iterator[str]:
    unsafe = "unsafe " if _is_unsafe(method.function) else ""
    safety = f"\n\n# Safety\n\nThe pointers must be as `{method.function.c_name}` requires."
    yield from doc(text + (safety if unsafe else ""), indent)
    parameters = ["&self"] if method.home in (Home.SUBJECT, Home.SCOPE) else []
    parameters += ["scope: &Scope"] if method.takes_scope and not parameters else []
    listed = method.arguments if long and not method.has_options else method.required
    parameters += [f"{variable(each.name)}: {parameter_type(each)}" for each in listed]
    if long and method.has_options:
        parameters.append("options: " + _options_type(method, "'_"))
    name = f"{method.name}_with" if long else identifier(method.name)
    yield from enclose(
        indent, f"pub {unsafe}fn {name}(", parameters, f") -> {_result_type(method)} {{"
    )


def _short_form(method: Method, indent: str) -> Iterator[str]:
    values = [f"`{each.name} = {literal(each.default, each.type)}`" for each in method.defaulted]
    text = f"{method.doc('self')}\n\n[`{_path(method)}_with`] overrides {', '.join(values)}."
    yield from _signature(method, indent, text, long=False)
    passed = ["scope"] if method.takes_scope and method.home is Home.CONSTRUCTOR else []
    for each in method.required if method.has_options else method.arguments:
        passed.append(
            variable(each.name) if each.default is None else literal(each.default, each.type)
        )
    passed += [f"{_options_name(method)}::default()"] if method.has_options else []
    before = {Home.FREE: "", Home.CONSTRUCTOR: "Self::"}.get(method.home, "self.")
    yield from enclose(indent + STEP, f"{before}{method.name}_with(", passed, ")")
    yield f"{indent}}}"


class _Body:
    """The statements that call one C function."""

    def __init__(self, method: Method, indent: str) -> None:
        self.method, self.function, self.indent = method, method.function, indent
        self.lines: list[str] = []
        self.passed = ["owner.raw()"] if self.function.has_owner else []
        self.sources = {each.name: self._prepare(each) for each in self.function.arguments}
        self._find_owner()
        self._call([self._make_room(output) for output in self.function.outputs])

    def _let(self, name: str, value: str) -> None:
        self.lines += let(self.indent, name, value, [], "")

    def _let_prepared(self, name: str, value: str) -> None:
        if not (value.endswith("?") and self.method.carries_error):
            self._let(name, value)
            return
        lines = _CARRIED.format(name=name, value=value.removesuffix("?")).splitlines()
        self.lines += (self.indent + line for line in lines)

    def _prepare(self, argument: Argument) -> str:
        name = source = variable(argument.name)
        is_option = self.method.has_options and argument.default is not None
        if is_option:
            source = f"options.{name}"
        if argument is self.method.subject:
            source = "self"
        elif is_option and argument.symbolic:
            source += ".raw()"
        elif prepared := preparation(argument, source):
            self._let_prepared(name, prepared)
            source = name
        self.passed += c_arguments(argument, source)
        return source

    def _find_owner(self) -> None:
        if self.method.takes_scope:
            self._let("owner", f"{'self' if self.method.home is Home.SCOPE else 'scope'}.owning()")
        elif self.function.has_owner:
            operands = filter(holds_handles, self.function.arguments)
            owners = [f"{self.sources[each.name]}.owner()" for each in operands]
            if len(owners) == 1:
                self._let("owner", owners[0])
            else:
                self.lines += let(self.indent, "owner", "Owner::among([", owners, "])")

    @property
    def _owner(self) -> str:
        return "owner" if self.function.has_owner else "Owner::OPERANDS"

    def _count(self, output: Output) -> str:
        if output.count is not None:
            source = self.sources[output.count.name]
            return f"{source}.len()" if output.count.length else source
        first = self.sources[self.function.arguments[0].name]
        self._let(output.length, f"unsafe {{ sys::tn_{output.count_query}({first}.raw()) }}")
        return output.length

    def _make_room(self, output: Output) -> str:
        """Returns the expression that then gives the result."""
        name = variable(output.name)
        if output.is_array:
            self._let(f"mut {name}", f"Outputs::new({self._owner}, {self._count(output)})?")
            self.passed += [
                f"{name}.as_mut_ptr()",
                *([f"{name}.len()"] if output.count_query else []),
            ]
            return f"{name}.into_tensors()"
        if output.type.category is Category.HANDLE:
            self._let(f"mut {name}", f"{self._owner}.adopt::<Handle>(0)")
            self.passed.append(f"{name}.as_mut_ptr()")
            return f"{name}.into_object()"
        self._let(
            f"mut {name}", "std::ptr::null_mut()" if is_raw(output.type) else "Default::default()"
        )
        self.passed.append(f"&mut {name}")
        converted = {Category.BOOL: f"{name} != 0", Category.ENUM: f"known({name})"}
        return converted.get(output.type.category, name)

    def _conversion(self) -> str:
        """The function that turns what C returns into the method's result."""
        returns = self.function.returns
        if returns.category in _ANSWERS:
            handles = (x for x in self.function.arguments if x.type.category is Category.HANDLE)
            first = next((f"{self.sources[each.name]}.raw()" for each in handles), "0")
            self._let("query", f'Query::new("{self.function.name}", {first})')
            return f"query.{_ANSWERS[returns.category]}"
        if returns.name in ("error", "text", "string"):
            return {"error": "status", "text": "text", "string": "copy_string"}[returns.name]
        if returns.category is Category.HANDLE:
            return f"{self._owner}.{'adopt' if self.method.carries_error else 'try_adopt'}"
        return "Ok" if is_raw(returns) else "done"

    def _call(self, results: Sequence[str]) -> None:
        around, name = self._conversion(), f"sys::{self.function.c_name}"
        if around == "done":
            self.lines += [f"{self.indent}unsafe {{"]
            self.lines += enclose(self.indent + STEP, f"{name}(", self.passed, ");")
            self.lines += [f"{self.indent}}}", f"{self.indent}Ok(())"]
            return
        self.lines += unsafe_call(self.indent, around, name, self.passed, "?;" if results else "")
        if len(results) > 1:
            self.lines += enclose(self.indent, "Ok((", results, "))")
        elif results:
            may_fail = self.function.outputs[0].type.category is Category.ENUM
            self.lines.append(self.indent + (results[0] if may_fail else f"Ok({results[0]})"))


def _forms(method: Method, indent: str) -> Iterator[list[str]]:
    text, long = method.doc("self"), bool(method.defaulted)
    if long:
        yield list(_short_form(method, indent))
        text = f"[`{_path(method)}`] without its defaults."
    body = _Body(method, indent + STEP).lines
    yield [*_signature(method, indent, text, long), *body, f"{indent}}}"]


def _items(api: Api, family: Family) -> list[list[str]]:
    """What the family adds to the crate's root."""
    methods = methods_of(family)
    items = [_enum(kind) for kind in offered_enums(family)]
    for kind in generated_kinds(api, family):
        items.append([*doc(kind.doc), _HANDLE.format(name=type_name(kind.name))])
    items += [list(_options(method)) for method in methods if method.has_options]
    return items + [form for each in methods if not each.kind for form in _forms(each, "")]


def _implementations(family: Family) -> Iterator[list[str]]:
    methods = methods_of(family)
    for kind in dict.fromkeys(method.kind for method in methods if method.kind):
        forms = (form for each in methods if each.kind == kind for form in _forms(each, STEP))
        yield [f"impl {type_name(kind)} {{", *spaced(forms), "}"]


def _module(family: Family, blocks: Sequence[list[str]]) -> dict[str, str]:
    opening = [OPENING, *wrap(family.doc, "//! "), "", "use crate::support::*;", ""]
    return {f"{FOLDER}/{identifier(family.name)}.rs": join([*opening, *spaced(blocks)])}


def emit(api: Api) -> dict[str, str]:
    """The files to write, by their paths in the repository."""
    files: dict[str, str] = {}
    modules, exported = [], []
    for family in api.families:
        items = _items(api, family)
        if blocks := [*items, *_implementations(family)]:
            files |= _module(family, blocks)
            modules.append(family.name)
            exported += [family.name] if items else []
    lines = index(modules, exported)
    for family in api.companions:
        files |= _module(family, _items(api, family))
        lines += behind_feature(family.name, f"pub mod {family.name};")
    return files | {f"{FOLDER}/mod.rs": join(lines)}
