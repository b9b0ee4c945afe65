"""A rule's parameters: numbers and tables whose values each call brings."""

import inspect
import numbers
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from yoke import _arrays
from yoke._errors import InputError, RuleError
from yoke._rules import kinds

_MOST_ENTRIES = 2**31 - 1


class Argument(NamedTuple):
    name: str
    value: Any  # a Python number, or a NumPy array
    kind: str
    axes: int


def _table(name: str, array: Any) -> Argument:
    if not 0 < array.size <= _MOST_ENTRIES:
        raise InputError(f"the table {name} has {array.size} entries, and may have 1 to {_MOST_ENTRIES}")
    if array.dtype.name in ("bool", "uint32", "uint64", "float32"):
        kind = array.dtype.name
    else:
        kind = kinds.join(*map(kinds.of_number, _arrays.limits(array)))
    return Argument(name, array, kind, array.ndim)


def _argument(name: str, value: Any, is_real: bool) -> Argument:
    if isinstance(value, str | bytes) and len(value) == 1:
        value = ord(value)
    if type(value) not in (bool, int, float):
        array = _arrays.to_host(_arrays.numbers(f"the parameter {name}", value))
        if array.ndim > 0:
            return _table(name, array)
        value = array.item()
    if is_real:
        value = float(value)
    elif isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise InputError(f"the parameter {name} does not fit 64 bits")
    return Argument(name, value, kinds.of_number(value), 0)


class Parameters:
    """Those that a rule takes by keyword alone."""

    def __init__(self, rule: Callable[..., Any], reserved: Collection[str]) -> None:
        found = inspect.signature(rule).parameters.values()
        self._own = {each.name: each for each in found if each.kind is each.KEYWORD_ONLY}
        self.names = tuple(self._own)
        if taken := [name for name in self.names if name in reserved]:
            raise RuleError(f"the parameter {taken[0]!r} has the name of a call's option: give it another")
        if loose := [
            each.name for each in found if each.name not in self._own and each.default is not each.empty
        ]:
            raise RuleError(f"{loose[0]!r} has a default, as a parameter may: write a * before it")

    def bind(self, given: Mapping[str, Any]) -> list[Argument]:
        for name in given.keys() - self._own.keys():
            raise TypeError(
                f"{name!r} is neither an option nor one of the rule's parameters, which are "
                f"{list(self.names)}"
            )
        arguments = []
        for name, own in self._own.items():
            value = given.get(name, own.default)
            if value is own.empty:
                raise TypeError(f"the rule's parameter {name!r} needs a value")
            has_real_default = isinstance(own.default, numbers.Real) and not isinstance(
                own.default, numbers.Integral
            )
            arguments.append(_argument(name, value, has_real_default or own.annotation in (float, "float")))
        return arguments


def table_in(argument: Argument, dtype: str) -> Any:
    with np.errstate(over="ignore"):
        return _arrays.packed(argument.value, dtype).reshape(-1)
