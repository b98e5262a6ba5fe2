"""The API description as typed values. bindings/api/README.md explains each field."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass

Value = bool | int | float | str | tuple[int | float | str, ...]


def c_prefix(companion: str) -> str:
    """What a library's names begin with in C."""
    return f"tn_{companion}_" if companion else "tn_"


class Category(enum.Enum):
    """What sort of thing a type is. Emitters branch on this, and seldom on a type's name."""

    HANDLE = "handle"
    NUMBER = "number"  # int32, int64, uint32, uint64, size and double.
    BOOL = "bool"
    ENUM = "enum"
    STRING = "string"
    ARRAY = "array"  # A pointer and a count of `element`.
    BYTES = "bytes"  # A pointer and a size.
    POINTER = "pointer"
    CALLBACK = "callback"
    VOID = "void"


@dataclass(frozen=True)
class Constant:
    """One value of an enumeration."""

    name: str
    c_name: str
    value: int
    doc: str


@dataclass(frozen=True)
class Type:
    """The type of an argument or a result."""

    name: str
    category: Category
    c_name: str  # For an array or bytes, that of one element.
    cpp_name: str = ""
    doc: str = ""
    element: "Type | None" = None  # Of an array.
    constants: tuple[Constant, ...] = ()  # Of an enumeration, counting from 0.
    header: str = ""  # Where an enumeration's C++ form goes, under lib/.
    parameters: "tuple[Argument, ...]" = ()  # Of a callback, which returns nothing.

    @property
    def c_parameters(self) -> "tuple[Parameter, ...]":
        """A callback's parameters in C."""
        return tuple(each for one in self.parameters for each in _argument_parameters(one))

    def constant(self, name: Value) -> Constant:
        """The constant that a default or an example names."""
        return next(constant for constant in self.constants if constant.name == name)


@dataclass(frozen=True)
class Argument:
    """Something that the caller supplies."""

    name: str
    type: Type
    optional: bool = False
    default: Value | None = None
    example: Value | None = None
    out: bool = False
    length: str = ""  # The C name of the count of an array or bytes. See conventions.py.
    poisons: bool = False
    symbolic: bool = False  # Whether it holds dimensions, and not only plain numbers.


def holds_handles(argument: Argument) -> bool:
    """Whether it is a handle or an array of them."""
    return (argument.type.element or argument.type).category is Category.HANDLE


@dataclass(frozen=True)
class Output:
    """A result that comes back through a pointer: one value, or an array of tensors."""

    name: str
    type: Type
    count: Argument | None = None  # An array or an int64 that says how many there are.
    count_query: str = ""  # Or the function that says so, given the first argument.
    length: str = ""  # The C name of the count that goes with `count_query`.
    symbolic: bool = False

    @property
    def is_array(self) -> bool:
        """Whether the number of values varies from call to call."""
        return self.count is not None or bool(self.count_query)


class Owner(enum.Enum):
    """Who must release the handles that a function gives."""

    SCOPE = "scope"  # The one that comes before its arguments.
    CALLER = "caller"
    BORROWED = "borrowed"  # Nobody: the handle is not a new one.


class Role(enum.Enum):
    """Why a C function has a parameter."""

    OWNER = "owner"
    ARGUMENT = "argument"
    COUNT = "count"  # Of the array or bytes before it.
    OUTPUT = "output"


@dataclass(frozen=True)
class Parameter:
    """One parameter of a C function."""

    name: str
    c_type: str
    role: Role
    source: Argument | Output | None  # None for the owner.


@dataclass(frozen=True)
class Function:
    """One function of the ABI."""

    name: str
    doc: str
    arguments: tuple[Argument, ...]
    returns: Type  # The handle type "error" for a function that gives only outputs, or nothing.
    outputs: tuple[Output, ...]
    owner: Owner
    blocking: bool
    wrapped: bool
    has_shim: bool
    call: str
    takes_device: bool
    takes_choices: bool
    keeps_history: bool
    companion: str  # The library that it is in, if that is not libtenon.

    @property
    def c_name(self) -> str:
        """The exported symbol."""
        return f"{c_prefix(self.companion)}{self.name}"

    @property
    def has_owner(self) -> bool:
        """Whether a scope comes before the arguments."""
        return self.owner is Owner.SCOPE

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The C function's parameters, in order."""
        owner = [Parameter("scope", "tn_scope", Role.OWNER, None)] if self.has_owner else []
        return (
            *owner,
            *(each for argument in self.arguments for each in _argument_parameters(argument)),
            *(each for output in self.outputs for each in _output_parameters(output)),
        )


def _argument_parameters(argument: Argument) -> Iterator[Parameter]:
    """The one or two C parameters that carry an argument."""
    if argument.length:
        c_type = f"{'' if argument.out else 'const '}{argument.type.c_name}*"
        yield Parameter(argument.name, c_type, Role.ARGUMENT, argument)
        yield Parameter(argument.length, "size_t", Role.COUNT, argument)
    else:
        yield Parameter(argument.name, argument.type.c_name, Role.ARGUMENT, argument)


def _output_parameters(output: Output) -> Iterator[Parameter]:
    yield Parameter(output.name, f"{output.type.c_name}*", Role.OUTPUT, output)
    if output.count_query:
        yield Parameter(output.length, "size_t", Role.COUNT, output)


@dataclass(frozen=True)
class Family:
    """One file of the description."""

    name: str
    title: str
    doc: str
    headers: tuple[str, ...]
    types: tuple[Type, ...]  # The handles, enumerations and callbacks that it declares.
    functions: tuple[Function, ...]


@dataclass(frozen=True)
class Api:
    """The whole description."""

    version: tuple[int, int, int]
    families: tuple[Family, ...]  # Of libtenon.
    companions: tuple[Family, ...] = ()  # Each is an optional library of its own.

    @property
    def functions(self) -> tuple[Function, ...]:
        """Every function, in the order of the families."""
        return tuple(function for family in self.families for function in family.functions)

    def types(self, category: Category) -> tuple[Type, ...]:
        """The declared handles, enumerations or callbacks."""
        declared = (each for family in self.families for each in family.types)
        return tuple(each for each in declared if each.category is category)
