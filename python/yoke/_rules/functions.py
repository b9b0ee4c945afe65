"""The functions that a rule may call. Each takes plain numbers too."""

import builtins
import functools
import math
from collections.abc import Callable, Iterable
from typing import Any

from yoke._errors import RuleError
from yoke._letters import code_of
from yoke._rules.values import Value, apply, node_of


def _number(value: Any) -> Any:
    node_of(value)  # refuses anything else
    return value


def _call(op: str, plain: Callable[..., Any], *operands: Any) -> Any:
    if any(isinstance(operand, Value) for operand in operands):
        return apply(op, *operands)
    return plain(*(_number(code_of(x)) for x in operands))


def _listed(name: str, values: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(values) == 1 and isinstance(values[0], Iterable) and not isinstance(values[0], Value):
        values = tuple(values[0])
    if not values:
        raise RuleError(f"yoke.{name} needs at least one value")
    return values


def min(*values: Any) -> Any:
    """The least of some values, or of one iterable's. A path follows the first of equals."""
    return functools.reduce(functools.partial(_call, "min", builtins.min), _listed("min", values))


def max(*values: Any) -> Any:
    """The greatest of some values, or of one iterable's. A path follows the first of equals."""
    return functools.reduce(functools.partial(_call, "max", builtins.max), _listed("max", values))


def where(condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no`, for numbers or for tuples. Both sides are computed."""
    if not isinstance(condition, Value):
        return yes if _number(condition) else no
    if isinstance(yes, tuple) and isinstance(no, tuple) and len(yes) == len(no):
        chosen = [where(condition, *pair) for pair in zip(yes, no, strict=True)]
        return getattr(yes, "_make", getattr(no, "_make", tuple))(chosen)
    return apply("where", condition, yes, no)


def exp(x: Any) -> Any:
    """e to the power of x, the same to the bit on every device."""
    return _call("exp", lambda x: math.inf if x > 709.782712893384 else math.exp(x), x)


def log(x: Any) -> Any:
    """The natural logarithm, the same to the bit on every device. That of 0 is minus infinity."""
    return _call("log", lambda x: math.log(x) if x > 0 else -math.inf if x == 0 else math.nan, x)


def sqrt(x: Any) -> Any:
    """The square root."""
    return _call("root", lambda x: math.sqrt(x) if x >= 0 else math.nan, x)


def fma(a: Any, b: Any, c: Any) -> Any:
    """a * b + c as floats, with one rounding in a rule. Nothing else is fused."""
    return _call("fma", lambda a, b, c: float(a) * b + c, a, b, c)


def logaddexp(*values: Any) -> Any:
    """log(exp(a) + exp(b) + ...), with no overflow. Minus infinity stands for a chance of 0."""
    values = _listed("logaddexp", values)
    most = max(values)
    base = where(abs(most) < math.inf, most, 0.0)
    return base + log(functools.reduce(lambda a, b: a + b, (exp(value - base) for value in values)))
