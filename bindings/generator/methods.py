"""Where each function belongs in a language that has methods but no default arguments."""

import enum
import re
from dataclasses import dataclass

from .model import Api, Argument, Category, Family, Function, Type, holds_handles

# With more defaults than this, a caller names the ones that it changes, in a structure.
MOST_POSITIONAL_DEFAULTS = 2
# The kinds of handle whose types each wrapper writes by hand.
CORE_KINDS = ("handle", "scope", "device", "error", "text", "tensor", "variable")
# The enumerations that only the raw functions take or give.
RAW_ENUMS = ("kind", "role", "occasion")


class Home(enum.Enum):
    """What a function hangs on."""

    SUBJECT = "subject"  # A method of its first argument.
    SCOPE = "scope"  # A method of the scope, since no operand gives a device.
    CONSTRUCTOR = "constructor"  # Of the kind that it returns.
    FREE = "free"


@dataclass(frozen=True)
class Method:
    """A function as such a wrapper offers it."""

    function: Function
    home: Home
    kind: str  # Of the handle whose method or constructor it is.
    takes_scope: bool

    @property
    def name(self) -> str:
        """The function's name, without the kind that it hangs on."""
        name = self.function.name
        if self.home is Home.CONSTRUCTOR and name == self.kind:
            return "new"
        return name if self.home is Home.SCOPE else name.removeprefix(f"{self.kind}_")

    @property
    def subject(self) -> Argument | None:
        """The argument that comes before the dot."""
        return self.function.arguments[0] if self.home is Home.SUBJECT else None

    @property
    def arguments(self) -> tuple[Argument, ...]:
        """Those that come after it."""
        return self.function.arguments[self.home is Home.SUBJECT :]

    @property
    def required(self) -> tuple[Argument, ...]:
        """The arguments with no default."""
        return tuple(each for each in self.arguments if each.default is None)

    @property
    def defaulted(self) -> tuple[Argument, ...]:
        """The arguments that only the method's long form takes."""
        return tuple(each for each in self.arguments if each.default is not None)

    @property
    def has_options(self) -> bool:
        """Whether the long form takes those in a structure."""
        return len(self.defaulted) > MOST_POSITIONAL_DEFAULTS

    @property
    def carries_error(self) -> bool:
        """Whether it gives a bare tensor, as an op does. Fetching one by name fails at once."""
        types = [each.type.element or each.type for each in self.function.arguments]
        is_op = any(kind.name == "tensor" for kind in types)
        takes_name = not is_op and any(kind.category is Category.STRING for kind in types)
        return self.function.returns.name == "tensor" and not takes_name

    def doc(self, receiver: str) -> str:
        """The documentation, with the subject called `receiver`."""
        if self.subject is None:
            return self.function.doc
        word = re.compile(rf"\b{self.subject.name}\b")
        return re.sub(r"`[^`]*`", lambda code: word.sub(receiver, code[0]), self.function.doc)


def method_of(function: Function) -> Method:
    """Finds a function's home."""
    # A leading `value` is most often a plain number, which has neither methods nor a device.
    operands = [
        each
        for position, each in enumerate(function.arguments)
        if holds_handles(each) and not each.optional and (position, each.name) != (0, "value")
    ]
    takes_scope = function.has_owner and not operands
    if function.companion:  # Only libtenon's wrapper can give its types methods.
        return Method(function, Home.FREE, "", takes_scope)
    first = operands[0].type if operands and operands[0] is function.arguments[0] else None
    subject = first.name if first is not None and first.element is None else ""
    made = function.returns
    makes_object = made.category is Category.HANDLE and made.name not in ("error", "tensor", "text")
    if makes_object and subject in ("", "tensor"):
        return Method(function, Home.CONSTRUCTOR, made.name, takes_scope)
    if subject:
        return Method(function, Home.SUBJECT, subject, takes_scope)
    if takes_scope:
        return Method(function, Home.SCOPE, "scope", takes_scope)
    return Method(function, Home.FREE, "", takes_scope)


def methods_of(family: Family) -> list[Method]:
    """The family's functions that wrappers do not write by hand."""
    return [method_of(function) for function in family.functions if function.wrapped]


def generated_kinds(api: Api, family: Family) -> list[Type]:
    """The family's kinds of handle that generated methods need, and that nobody writes by hand."""
    used = {
        kind.name
        for function in api.functions
        if function.wrapped
        for kind in (
            function.returns,
            *(each.type for each in function.arguments),
            *(each.type for each in function.outputs),
        )
    }
    handles = (kind for kind in family.types if kind.category is Category.HANDLE)
    return [kind for kind in handles if kind.name in used and kind.name not in CORE_KINDS]


def offered_enums(family: Family) -> list[Type]:
    """The family's enumerations that a wrapper's users need."""
    enums = (kind for kind in family.types if kind.category is Category.ENUM)
    return [kind for kind in enums if kind.name not in RAW_ENUMS]


def float_literal(value: float) -> str:
    """A finite number as people write it: 1e-8, and not 1e-08."""
    return re.sub(r"e\+?(-?)0*", r"e\1", repr(value))
