"""The values that a rule is traced with. Each records how it was made, and has no type yet."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from yoke._errors import RuleError
from yoke._letters import code_of
from yoke._rules import kinds

_MOST_POWER = 64
_TABLE_HINT = (
    "a traced value cannot index a list, a dict or an array, or be a count. For a look-up, make the array a "
    "parameter of the rule: def rule(at, x, y, *, scores=SCORES), and then scores[x, y]"
)


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    op: str
    args: tuple[Node, ...] = ()
    data: Any = None


def reachable(
    roots: Iterable[Node], through: Callable[[Node], Iterable[Node]] = lambda node: node.args
) -> list[Node]:
    found: dict[Node, None] = {}
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        if node not in found:
            found[node] = None
            waiting.extend(through(node))
    return list(found)


def in_every_cell(roots: Iterable[Node]) -> list[Node]:
    """Those that no `where` may pass over."""
    return reachable(roots, lambda node: node.args[:1] if node.op == "where" else node.args)


def node_of(value: object) -> Node:
    """Of a constant, only its number is kept."""
    if isinstance(value, Value):
        return value._node
    if isinstance(value, np.generic) and (kind := kinds.of_scalar(value.dtype)):
        return Node("cast", (node_of(value.item()),), kind)
    value = code_of(value)
    if isinstance(value, bool | np.bool_):
        return Node("constant", data=bool(value))
    if isinstance(value, numbers.Integral):
        return Node("constant", data=int(value))
    if isinstance(value, numbers.Real):
        return Node("constant", data=float(value))
    if isinstance(value, tuple):
        raise RuleError("a tuple is used as a number: take one of its fields, as in at.west[0]")
    if hasattr(value, "shape"):
        raise RuleError(
            "an array is used as a number: make it a parameter, and give it an index for each axis"
        )
    raise RuleError(
        f"a rule computes with numbers and single characters, and not with {type(value).__name__}"
    )


def apply(op: str, *operands: object, data: object = None) -> Value:
    return Value(Node(op, tuple(map(node_of, operands)), data))


def _binary(op: str) -> Callable[[Value, Any], Value]:
    return lambda self, other: apply(op, self, other)


def _swapped(op: str) -> Callable[[Value, Any], Value]:
    return lambda self, other: apply(op, other, self)


class Value:
    """A number in a rule that is being traced: a neighbour, an input, a parameter, or a result of those.

    It has Python's operators, with `&`, `|` and `~` for `and`, `or` and `not`.
    """

    __slots__ = ("_node",)

    def __init__(self, node: Node) -> None:
        self._node = node

    __add__, __radd__ = _binary("add"), _swapped("add")
    __sub__, __rsub__ = _binary("subtract"), _swapped("subtract")
    __mul__, __rmul__ = _binary("multiply"), _swapped("multiply")
    __truediv__, __rtruediv__ = _binary("divide"), _swapped("divide")
    __floordiv__, __rfloordiv__ = _binary("floor_divide"), _swapped("floor_divide")
    __mod__, __rmod__ = _binary("modulo"), _swapped("modulo")
    __lshift__, __rlshift__ = _binary("shift_left"), _swapped("shift_left")
    __rshift__, __rrshift__ = _binary("shift_right"), _swapped("shift_right")
    __and__, __rand__ = _binary("and"), _swapped("and")
    __or__, __ror__ = _binary("or"), _swapped("or")
    __xor__, __rxor__ = _binary("xor"), _swapped("xor")
    __lt__, __gt__ = _binary("less"), _swapped("less")
    __le__, __ge__ = _binary("at_most"), _swapped("at_most")
    __eq__, __ne__ = _binary("equal"), _binary("unequal")  # type: ignore[assignment]

    def __neg__(self) -> Value:
        return apply("negate", self)

    def __pos__(self) -> Value:
        return self

    def __abs__(self) -> Value:
        return apply("absolute", self)

    def __invert__(self) -> Value:
        return apply("invert", self)

    def __pow__(self, power: float) -> Value:
        if isinstance(power, numbers.Real) and power == 0.5:
            return apply("root", self)
        if not isinstance(power, numbers.Real) or power % 1 != 0 or abs(power) > _MOST_POWER:
            self.__rpow__(power)
        if power < 0:
            return 1 / self**-power
        base = self if isinstance(power, numbers.Integral) else self * 1.0
        if power < 2:
            return base if power == 1 else apply("where", True, 1, base)
        half = base ** int(power // 2)
        return half * half * base if power % 2 else half * half

    def __rpow__(self, base: object) -> NoReturn:
        raise RuleError(
            "a power must be a small whole constant, or 0.5: write yoke.exp(power * yoke.log(base))"
        )

    def astype(self, dtype: DTypeLike) -> Value:
        """This value as a bool, or a number of 32 or 64 bits. A float goes to an integer toward zero."""
        return apply("cast", self, data=kinds.declared(dtype))

    def __bool__(self) -> NoReturn:
        raise RuleError(
            "a rule is traced once, so Python cannot decide by its values. For `if`, write "
            "yoke.where(condition, yes, no); for min and max, yoke.min and yoke.max; and for `and`, `or`, "
            "`not`, `in`, a < b < c and a comparison of tuples, write &, | and ~ with each comparison in "
            "brackets"
        )

    def __float__(self) -> NoReturn:
        raise RuleError(
            "a traced value is not a Python number. Use yoke.exp, yoke.log and yoke.sqrt in place of the "
            "math module's, and value.astype(float) or value.astype(int) to convert it"
        )

    __int__ = __round__ = __trunc__ = __floor__ = __ceil__ = __float__

    def __index__(self) -> NoReturn:
        raise RuleError(_TABLE_HINT)

    __hash__ = __index__

    def __array__(self, *args: object, **kwargs: object) -> NoReturn:
        raise RuleError(_TABLE_HINT)

    def __getitem__(self, *key: object) -> NoReturn:
        raise RuleError(
            "a traced number is used as a tuple. Neighbours are tuples if the border is one, inputs if "
            "their array has a further axis, and a parameter can be indexed if it is an array"
        )

    __iter__ = __len__ = __getitem__

    def __call__(self, *args: object) -> NoReturn:
        raise RuleError("a traced value cannot be called: write at.west, and not at.west()")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: object, **options: object) -> Value:
        """For the operators of NumPy's scalars."""
        name = ufunc.__name__
        if name in ("greater", "greater_equal"):
            name, inputs = name.replace("greater", "less"), inputs[::-1]
        if method != "__call__" or options or name not in _UFUNCS:
            _refuse_numpy(name)
        return apply(
            _UFUNCS[name], *(x[()] if isinstance(x, np.ndarray) and x.ndim == 0 else x for x in inputs)
        )

    def __array_function__(self, function: Callable[..., object], *rest: object) -> NoReturn:
        _refuse_numpy(function.__name__)

    def __repr__(self) -> str:
        return f"<traced {self._node.op}>"


def _refuse_numpy(name: str) -> NoReturn:
    raise RuleError(
        f"numpy.{name} cannot be traced: use Python's operators and abs, or yoke's where, min, max, exp, "
        "log, logaddexp or sqrt"
    )


_UFUNCS = {
    name: name for name in ("add", "subtract", "multiply", "divide", "floor_divide", "less", "equal")
} | {
    "remainder": "modulo",
    "left_shift": "shift_left",
    "right_shift": "shift_right",
    "bitwise_and": "and",
    "bitwise_or": "or",
    "bitwise_xor": "xor",
    "less_equal": "at_most",
    "not_equal": "unequal",
}
