"""Shows that a cost bound never falls as the error grows. Only the least error then needs checking on each season.

A bound is an arbitrary function, so no sample of its values can show that. A copy of it is run instead, on a stand-in
for all errors at once. The stand-in allows only operations that keep the order of errors: adding,
scaling by a positive number, `min` and `max`. Any other use of it raises, and then nothing is shown.

Rounding keeps the order too, unless one error is worked out exactly and the next in floats. The bound can then dip in a
float's last digit. Cancellation would magnify that, so a bound may subtract only a modest amount.

This is sound only if the copy can neither tell the stand-in from a number nor remember earlier calls. So it may use
only the instructions listed here, and of the names around it, only numbers, text, `math` and other such functions.
"""

import dis
import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from types import BuiltinFunctionType, CellType, FunctionType
from typing import Any, NoReturn

# Not among them: `is`, `try`, loops, imports, formatting, and assigning to anything but a local variable.
_PLAIN_INSTRUCTIONS = frozenset(
    {
        *("RESUME", "NOP", "NOT_TAKEN", "EXTENDED_ARG", "COPY_FREE_VARS", "PUSH_NULL", "POP_TOP", "COPY", "SWAP"),
        *("LOAD_CONST", "LOAD_SMALL_INT", "LOAD_GLOBAL", "LOAD_DEREF", "LOAD_FAST", "LOAD_FAST_CHECK"),
        *("LOAD_COMMON_CONSTANT", "LOAD_FAST_BORROW", "LOAD_FAST_LOAD_FAST", "LOAD_FAST_BORROW_LOAD_FAST_BORROW"),
        *("STORE_FAST", "STORE_FAST_LOAD_FAST", "STORE_FAST_STORE_FAST"),
        *("BINARY_OP", "UNARY_NEGATIVE", "UNARY_NOT", "COMPARE_OP", "TO_BOOL", "CALL", "CALL_KW", "RETURN_VALUE"),
        *("POP_JUMP_IF_TRUE", "POP_JUMP_IF_FALSE", "JUMP_FORWARD"),
    }
)
_MOST_SUBTRACTED = 100  # Times the cost in hindsight. A dip is then near 1e-14 of it, the slack of any float bound.
_MATH_NAMES = frozenset(name for name in vars(math) if not name.startswith("_"))


def never_falls(bound: Callable[[Any, Any], Any]) -> Callable[[Any], bool]:
    """A test of a cost in hindsight: whether `bound(best, error)` is shown never to fall as `error` grows from 0."""
    try:
        copy = _isolated(bound, {})
    except TypeError, ValueError, RecursionError:
        return lambda best: False

    def test(best: Any) -> bool:
        try:
            return bool(_subtracted(copy(best, _Rising())) <= _MOST_SUBTRACTED * best)
        except Exception:  # If the fault is the bound's own, it shows when the bound is called on numbers.
            return False

    return test


class _Rising:
    """A quantity that never falls as the error grows. `subtracted` is the size of all the negative terms in it."""

    def __init__(self, subtracted: float = 0) -> None:
        self.subtracted = subtracted

    def __add__(self, other: object) -> _Rising:
        return _Rising(self.subtracted + _subtracted(other))

    def __sub__(self, other: object) -> _Rising:
        return self.__add__(-_constant(other))

    def __mul__(self, other: object) -> _Rising:
        return _Rising(self.subtracted * _positive(other))

    def __truediv__(self, other: object) -> _Rising:
        return _Rising(self.subtracted / _positive(other))

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("this depends on which error it is")

    __radd__, __rmul__ = __add__, __mul__
    __bool__ = __eq__ = __hash__ = __repr__ = _refuse
    __array_ufunc__ = None  # Has a float64 leave the arithmetic to this class.


def _is_number(value: object) -> bool:
    """A subclass may redefine arithmetic, so it does not count, unless it is numpy's float64."""
    kind = type(value)
    return kind in (bool, int, float, Fraction) or (kind.__module__, kind.__name__) == ("numpy", "float64")


def _constant(value: Any) -> Any:
    if not _is_number(value) or not math.isfinite(value):
        raise TypeError("not a finite number")
    return value


def _positive(factor: object) -> Any:
    # Not 0 either, since 0 times an infinite error is nan.
    if _constant(factor) <= 0:
        raise TypeError("only a positive factor keeps the order")
    return factor


def _subtracted(value: object) -> float:
    """Raises TypeError unless the value never falls."""
    return value.subtracted if isinstance(value, _Rising) else float(max(0, -_constant(value)))


def _extreme(pick: Callable[..., object], first: object, second: object, *others: object) -> object:
    """`min` or `max`. Both never fall if none of their arguments does."""
    values = first, second, *others
    subtracted = max(map(_subtracted, values))
    return _Rising(subtracted) if any(isinstance(value, _Rising) for value in values) else pick(values)


def _isolated(value: Any, copies: dict[object, object]) -> Any:
    """What the copy gets in place of a value that the bound names. Raises TypeError if it may not have it.

    Each function has one entry in `copies`, so that those that were equal still are.
    """
    from_math = value is math or (isinstance(value, BuiltinFunctionType) and value.__self__ is math)
    if _is_number(value) or type(value) is str or from_math or value is Fraction:
        return value
    if value is min or value is max:
        return copies.setdefault(value, partial(_extreme, value))
    if type(value) is not FunctionType:
        raise TypeError("neither a number nor a plain function")
    if value not in copies:
        copies[value] = _copy_of(value, partial(_isolated, copies=copies))
    return copies[value]


def _copy_of(function: FunctionType, isolated: Callable[[Any], Any]) -> FunctionType:
    around = function.__builtins__ | function.__globals__
    names: dict[str, Any] = {"__builtins__": {}}
    for instruction in dis.get_instructions(function.__code__):
        kind, name = instruction.opname, instruction.argval
        if kind not in _PLAIN_INSTRUCTIONS and not (kind == "LOAD_ATTR" and name in _MATH_NAMES):
            raise TypeError("more than arithmetic")
        if kind == "BINARY_OP" and "%" in instruction.argrepr:
            raise TypeError("formatting could tell the copy from the bound")
        if kind == "LOAD_GLOBAL":
            names[name] = isolated(around.get(name))
    return FunctionType(
        function.__code__,
        names,
        argdefs=tuple(map(isolated, function.__defaults__ or ())),
        closure=tuple(CellType(isolated(cell.cell_contents)) for cell in function.__closure__ or ()),
        kwdefaults={name: isolated(default) for name, default in (function.__kwdefaults__ or {}).items()},
    )
