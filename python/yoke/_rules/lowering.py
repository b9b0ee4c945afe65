"""Turns a trace into a list of steps, each with one type, and none twice.

A loose value is computed in the type that its user wants, so `where(x == y, 2, -1)` beside 32-bit cells has
32 bits. Where that could change its value, it is computed in 64 bits, and then converted.
"""

import enum
from typing import Any, NamedTuple

import numpy as np

from yoke._errors import RuleError
from yoke._rules import kinds
from yoke._rules.inference import BITWISE, COMPARISONS, Kinds
from yoke._rules.values import Node

_IN_ANY_TYPE = ("constant", "index", "where", "add", "subtract", "multiply", "negate")
# An int32 that is about to be widened must not wrap first. A float32 would round a difference's operands.
_EXACT = ("where", "min", "max", "add", "subtract", "multiply", "negate", "absolute")
_WIDENED = {"int64": _EXACT, "float64": _EXACT, "float32": ("multiply",)}
_IN_ANY_WIDTH = (*BITWISE, "shift_left")


class Varies(enum.Flag):
    """What a step's value depends on."""

    NEVER = 0
    BY_CALL = 1
    BY_ROW = 2
    BY_COLUMN = 4
    BY_CELL = 8


_LEAVES = {
    "parameter": Varies.BY_CALL,
    "side": Varies.BY_CALL,
    "lookup": Varies.BY_CALL,
    "index": Varies.BY_CELL,
    "neighbour": Varies.BY_CELL,
}
_BY_ROLE = (Varies.BY_ROW, Varies.BY_COLUMN, Varies.BY_CELL)


class Step(NamedTuple):
    op: str
    type: str
    args: tuple[int, ...]  # earlier steps
    data: Any
    varies: Varies  # one flag: the slowest that is enough


def _slowest(varies: Varies) -> Varies:
    moving = varies & ~Varies.BY_CALL
    return varies if not moving else moving if moving in _BY_ROLE else Varies.BY_CELL


class Lowering:
    def __init__(self, known: Kinds) -> None:
        self.steps: list[Step] = []
        self._kinds = known
        self._numbers: dict[object, int] = {}
        self._lowered: dict[tuple[Node, str], int] = {}
        self._fixed: dict[Node, bool] = {}
        self._small: dict[Node, bool] = {}

    def lower(self, node: Node, wanted: str) -> int:
        """The step that has a node's value in a type."""
        if (node, wanted) not in self._lowered:
            step = self._compute(node, self._type_for(node, wanted))
            self._lowered[node, wanted] = self._cast(step, wanted)
        return self._lowered[node, wanted]

    def _add(self, op: str, dtype: str, *args: int, data: Any = None) -> int:
        key = (op, dtype, args, repr(data))
        if key not in self._numbers:
            varies = _BY_ROLE[data[0]] if op == "input" else _LEAVES.get(op, Varies.NEVER)
            for arg in args:
                varies |= self.steps[arg].varies
            if dtype == "bool" and varies & ~Varies.BY_CALL:
                varies = Varies.BY_CELL  # a stored bool would narrow the CPU's vectors
            self._numbers[key] = len(self.steps)
            self.steps.append(Step(op, dtype, args, data, _slowest(varies)))
        return self._numbers[key]

    def narrowed_parameters(self) -> set[tuple[int, str]]:
        """Each integer that is converted to another integer type, with that type."""
        casts = ((self.steps[step.args[0]], step.type) for step in self.steps if step.op == "cast")
        return {
            (given.data, to)
            for given, to in casts
            if given.op == "parameter" and "int" in given.type and "int" in to
        }

    def _cast(self, step: int, wanted: str) -> int:
        return step if self.steps[step].type == wanted else self._add("cast", wanted, step)

    def _is_fixed(self, node: Node) -> bool:
        if node not in self._fixed:
            is_leaf_fixed = node.op in ("constant", "parameter", "side")
            self._fixed[node] = all(map(self._is_fixed, node.args)) if node.args else is_leaf_fixed
        return self._fixed[node]

    def _fits_32_bits(self, node: Node) -> bool:
        if node not in self._small:
            if node.op in ("where", "min", "max"):
                self._small[node] = all(map(self._fits_32_bits, node.args[-2:]))
            else:
                is_given = node.op in ("constant", "parameter", "side")
                self._small[node] = self._kinds[node] == "bool" or (is_given and self._kinds[node] == "int")
        return self._small[node]

    def _exact_type(self, *nodes: Node) -> str:
        kind = self._kinds.common(nodes, "int")
        if kind == "int" and not all(map(self._fits_32_bits, nodes)):
            return "int64"
        return kinds.SETTLED.get(kind, kind)

    def _type_for(self, node: Node, wanted: str) -> str:
        kind = self._kinds[node]
        if kind == "int32" and node.op in _WIDENED.get(wanted, ()):
            return wanted
        if kind not in kinds.SETTLED:
            return kind
        if wanted == "bool" or (self._is_fixed(node) and node.op != "constant"):
            follows = False
        elif kind == "float":
            follows = wanted in kinds.FLOATS
        else:
            follows = node.op in _IN_ANY_TYPE or (node.op in _IN_ANY_WIDTH and wanted not in kinds.FLOATS)
        return wanted if follows else self._exact_type(node)

    def _constant(self, number: float, dtype: str) -> int:
        if dtype in kinds.FLOATS:
            with np.errstate(over="ignore"):
                number = float(np.dtype(dtype).type(float(number)))
        elif dtype != "bool" and not np.iinfo(dtype).min <= number <= np.iinfo(dtype).max:
            raise RuleError(
                f"the constant {number} does not fit {dtype}: choose another with dtype= or .astype()"
            )
        return self._add("constant", dtype, data=number)

    def _place(self, index: Node, side: Node) -> int:
        """The nearest that the table has, so that no cell reads outside it."""
        dtype = self._exact_type(index)
        last = self._add("subtract", dtype, self.lower(side, dtype), self._constant(1, dtype))
        raised = self._add("max", dtype, self.lower(index, dtype), self._constant(0, dtype))
        return self._add("min", dtype, raised, last)

    def _compute(self, node: Node, dtype: str) -> int:
        op, args = node.op, node.args
        stored = "int32" if dtype == "bool" else dtype
        if op == "constant":
            return self._constant(node.data, dtype)
        if op == "cast":
            return self.lower(args[0], dtype)
        if op == "place":
            return self._cast(self._place(*args), dtype)
        if op == "lookup":
            return self._cast(self._add(op, stored, self.lower(args[0], "int32"), data=node.data), dtype)
        if not args:
            return self._cast(self._add(op, stored, data=node.data), dtype)
        if op == "where":
            return self._add(
                op, dtype, self.lower(args[0], "bool"), *[self.lower(arg, dtype) for arg in args[1:]]
            )
        if op in ("min", "max") and dtype == "bool":
            op = "and" if op == "min" else "or"
        of_operands = self._exact_type(*args) if op in COMPARISONS else dtype
        return self._add(op, dtype, *[self.lower(arg, of_operands) for arg in args])
