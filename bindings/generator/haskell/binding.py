"""How a function appears in Haskell: whether it is pure, and what it takes in what order."""

import re
from dataclasses import dataclass

from ..methods import MOST_POSITIONAL_DEFAULTS
from ..model import Argument, Category, Function, Type, holds_handles

# These are the methods of Num, Fractional and Floating.
_METHODS = re.compile(r"add|sub|mul|div|neg|abs|sign|reciprocal|pow|sqrt|exp|log|a?(sin|cos|tan)h?")
# Their results are literals, which are on no device.
_LITERALS = frozenset({"scalar", "scalar_int"})
# Its one operand is usually a literal, and so cannot say where the result goes.
_ON_A_DEVICE = frozenset({"full"})
# Two calls with equal arguments give results that must not be confused.
_DISTINCT = frozenset({"placeholder"})
# Its answer changes when a watch ends.
_CHANGING = frozenset({"is_constant"})
# These are in Tenon.Program, for speed, and in Tenon.Interrupt, which has the only scopes.
_BY_HAND = frozenset({"run", "scope_cancel"})

# Calls that take one of these may update variables, and so may `backward`.
_STATEFUL = frozenset({"variable", "updates", "optimizer", "program", "store"})

_PLAIN = (Category.NUMBER, Category.BOOL, Category.ENUM, Category.STRING, Category.BYTES)


@dataclass(frozen=True)
class Binding:
    """A function as users call it: `nameWith options device required`."""

    function: Function
    is_pure: bool
    takes_device: bool
    required: tuple[Argument, ...]
    options: tuple[Argument, ...]

    @property
    def has_record(self) -> bool:
        """Whether the options come as one record."""
        return len(self.options) > MOST_POSITIONAL_DEFAULTS


def _element(kind: Type) -> Type:
    return kind.element or kind


def _is_tensor(kind: Type) -> bool:
    return _element(kind).name == "tensor"


def _is_value(kind: Type) -> bool:
    return _is_tensor(kind) or _element(kind).category in _PLAIN


def _is_pure(function: Function) -> bool:
    results = [output.type for output in function.outputs] or [function.returns]
    # A companion's ops have effects, whose order laziness would leave to chance.
    if (
        function.companion
        or function.name in _DISTINCT | _CHANGING
        or any(each.out for each in function.arguments)
    ):
        return False
    if not all(map(_is_value, [*results, *(each.type for each in function.arguments)])):
        return False
    if not any(map(_is_tensor, results)):
        return not function.blocking
    # One that keeps history works with watches, and one that blocks with no operand reads a file.
    has_operand = any(_is_tensor(each.type) for each in function.arguments)
    return not function.keeps_history and (has_operand or not function.blocking)


def _takes_device(function: Function) -> bool:
    placed = any(holds_handles(each) and not each.optional for each in function.arguments)
    needs_one = function.name in _ON_A_DEVICE or not (placed or function.name in _LITERALS)
    return function.has_owner and needs_one


def _argument_kinds(function: Function) -> set[str]:
    return {_element(each.type).name for each in function.arguments}


def gives_tensors(function: Function) -> bool:
    """Whether its results are tensors."""
    return any(map(_is_tensor, [function.returns, *(each.type for each in function.outputs)]))


def may_wait(function: Function) -> bool:
    """Whether it blocks, or reads a variable, which waits for an update in place."""
    reads_state = gives_tensors(function) and bool(_argument_kinds(function) & _STATEFUL)
    return function.blocking or reads_state


def admission(function: Function) -> str:
    """The function of Tenon.Internal.Nesting that admits a call, if it may run a custom op."""
    kinds = _argument_kinds(function)
    if not function.blocking:
        return ""
    if kinds & _STATEFUL or function.name == "backward":
        return "updating"
    return "reading" if "tensor" in kinds or function.name == "synchronize" else ""


def is_generated(function: Function) -> bool:
    """Whether a function has a binding of its own, and not one by hand."""
    return function.wrapped and not (_METHODS.fullmatch(function.name) or function.name in _BY_HAND)


def bind(function: Function) -> Binding:
    """The Haskell form of a function."""
    options = [each for each in function.arguments if each.default is not None]
    required = [each for each in function.arguments if each not in options]
    is_pure = _is_pure(function)
    if is_pure:
        # Tensors come last, so that ops compose: `relu . reshape [2, 3]`.
        required.sort(key=lambda each: _is_tensor(each.type))
    return Binding(function, is_pure, _takes_device(function), tuple(required), tuple(options))
