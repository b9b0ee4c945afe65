"""Calls a user's functions with traced values, and checks what they return."""

import inspect
import itertools
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from yoke._errors import RuleError
from yoke._rules.values import Node, Value, apply, node_of, reachable

ROLES = ("rows", "columns", "cells")
MOST_FIELDS = 16
_REACH = 2

Offset = tuple[int, int]


class Structure(NamedTuple):
    """All that a trace depends on."""

    inputs: tuple[tuple[int, ...] | None, ...]  # by role: the shape of one element, if the input is given
    axes: tuple[int, ...]  # of each parameter


def _neighbour(down: int, right: int, doc: str) -> Any:
    return property(lambda self: self[down, right], doc=doc)


def _index(axis: int) -> Value:
    return Value(Node("index", data=axis))


class Neighbours:
    """A rule's first argument: the cells around the one that it computes, and that cell's place.

    `at[down, right]` is the cell so many rows down and columns to the right, each from -2 to 2. The nearest
    eight have names. A neighbour is a tuple if the border is one.
    """

    def __init__(self, cell_of: Callable[[Offset], Any]) -> None:
        self._cell_of = cell_of

    def __getitem__(self, offset: Offset) -> Any:
        is_pair = isinstance(offset, tuple) and len(offset) == 2
        if not is_pair or not all(
            isinstance(step, numbers.Integral) and abs(step) <= _REACH for step in offset
        ):
            raise RuleError("a neighbour is at[down, right], with two constants from -2 to 2")
        if offset == (0, 0):
            raise RuleError("at[0, 0] is the cell that the rule computes, so it cannot be read")
        return self._cell_of((int(offset[0]), int(offset[1])))

    west = _neighbour(0, -1, "at[0, -1]")
    north_west = _neighbour(-1, -1, "at[-1, -1]")
    north = _neighbour(-1, 0, "at[-1, 0]")
    north_east = _neighbour(-1, 1, "at[-1, 1]")
    east = _neighbour(0, 1, "at[0, 1]")
    south_east = _neighbour(1, 1, "at[1, 1]")
    south = _neighbour(1, 0, "at[1, 0]")
    south_west = _neighbour(1, -1, "at[1, -1]")

    @property
    def i(self) -> Value:
        """The cell's row as the border counts it: from 1."""
        return _index(0)

    @property
    def j(self) -> Value:
        """Its column, from 1."""
        return _index(1)

    @property
    def row(self) -> Value:
        """Its row as arrays count it: from 0."""
        return self.i - 1

    @property
    def column(self) -> Value:
        """Its column, from 0."""
        return self.j - 1


class _Table:
    """A parameter that is an array, perhaps with its first indices given."""

    def __init__(self, number: int, axes: int, indices: tuple[object, ...] = ()) -> None:
        self._number, self._axes, self._indices = number, axes, indices

    def _side(self, axis: int) -> Value:
        return Value(Node("side", data=(self._number, axis)))

    @property
    def shape(self) -> tuple[Value, ...]:
        return tuple(map(self._side, range(len(self._indices), self._axes)))

    def __getitem__(self, key: object) -> "Value | _Table":
        indices = self._indices + (key if isinstance(key, tuple) else (key,))
        if len(indices) > self._axes:
            raise RuleError(f"a table with {self._axes} axes is given {len(indices)} indices")
        if len(indices) < self._axes:
            return _Table(self._number, self._axes, indices)
        place = apply("place", indices[0], self._side(0))
        for axis in range(1, self._axes):
            place = place * self._side(axis) + apply("place", indices[axis], self._side(axis))
        return apply("lookup", place, data=self._number)

    def __iter__(self) -> Any:
        raise RuleError("a table's size is not known when a rule is traced: index it, or use its .shape")

    __len__ = __iter__


@dataclass(frozen=True)
class Trace:
    """Each list has a node for each field of a cell."""

    make_cell: Callable[[Any], Any] | None  # from its fields, unless it is one number
    names: tuple[str, ...]  # of a named tuple's fields
    rule: list[Node]
    border: list[Node]
    outside: list[Node] | None
    origin: list[Node]
    reads: list[Offset]


@dataclass(frozen=True)
class Functions:
    """As the user gave them. `border` and `outside` may be constants."""

    rule: Callable[..., Any]
    border: Any
    outside: Any
    origin: Callable[..., Any] | None
    parameters: tuple[str, ...]


def _call(what: str, function: Any, arguments: list[Any], parameters: Mapping[str, Any]) -> Any:
    """Passes a function those of the parameters that it names."""
    if not callable(function):
        return function
    signature = inspect.signature(function)
    named = {
        name: parameters[name] for name in list(signature.parameters)[len(arguments) :] if name in parameters
    }
    try:
        signature.bind(*arguments, **named)
    except TypeError:
        raise RuleError(
            f"{what}, and then any of the rule's keyword-only parameters, but it takes {signature}"
        ) from None
    try:
        return function(*arguments, **named)
    except TypeError as error:
        if "in <string>" in str(error):
            raise RuleError('for `x in "AG"`, write (x == "A") | (x == "G")') from error
        raise


def _fields(what: str, cell: Any, count: int | None) -> list[Node]:
    if cell is None:
        raise RuleError(f"{what} returns None, and not a cell")
    own = len(cell) if isinstance(cell, tuple | list) else None
    if own != count:
        gives, has = (f"a tuple of {size}" if size is not None else "one number" for size in (own, count))
        raise RuleError(f"{what} gives {gives}, but the border gives {has}: both must give a whole cell")
    return [node_of(cell)] if own is None else list(map(node_of, cell))


def _has_sweep(reads: list[Offset]) -> bool:
    return any(
        all((down * rows, right * columns)[::order] < (0, 0) for down, right in reads)
        for rows, columns, order in itertools.product((1, -1), repeat=3)
    )


def _inputs(structure: Structure) -> list[Any]:
    def part(role: int, component: int | None) -> Value:
        return Value(Node("input", data=(role, component)))

    return [
        tuple(part(role, k) for k in range(shape[0])) if shape else part(role, None)
        for role, shape in enumerate(structure.inputs)
        if shape is not None
    ]


def trace(functions: Functions, structure: Structure) -> Trace:
    parameters = {
        name: _Table(number, axes) if axes else Value(Node("parameter", data=number))
        for number, (name, axes) in enumerate(zip(functions.parameters, structure.axes, strict=True))
    }
    edge = _call("the border must take (i, j)", functions.border, [_index(0), _index(1)], parameters)
    count = len(edge) if isinstance(edge, tuple | list) else None
    if count is not None and not 1 <= count <= MOST_FIELDS:
        raise RuleError(f"a cell may have 1 to {MOST_FIELDS} fields, and the border gives {count}")
    make_cell = None if count is None else getattr(edge, "_make", tuple)

    def cell_of(offset: Offset) -> Any:
        values = [Value(Node("neighbour", data=(offset, field))) for field in range(count or 1)]
        return values[0] if make_cell is None else make_cell(values)

    def traced(what: str, function: Callable[..., Any]) -> list[Node]:
        given = [role for role, shape in zip(ROLES, structure.inputs, strict=True) if shape is not None]
        listed = " and ".join(given) or "no input"
        takes = f"the call gives {listed}, so {what} must take the neighbours and {len(given)} more"
        return _fields(
            what, _call(takes, function, [Neighbours(cell_of), *_inputs(structure)], parameters), count
        )

    border = _fields("the border", edge, count)
    rule = traced("the rule", functions.rule)
    origin = rule if functions.origin is None else traced("the origin", functions.origin)
    outside = None
    if functions.outside is not None:
        outside = _fields(
            "outside", _call("outside must take nothing", functions.outside, [], parameters), count
        )
    reads = sorted({node.data[0] for node in reachable(rule + origin) if node.op == "neighbour"})
    if not _has_sweep(reads):
        listed = ", ".join(f"at[{down}, {right}]" for down, right in reads)
        raise RuleError(
            f"the rule reads {listed}, and no sweep by rows or by columns meets all of these before the "
            "cell, as when they form a cycle. Split it into a forward and a backward recurrence, and give "
            "the first's table to the second as its cells"
        )
    return Trace(make_cell, getattr(edge, "_fields", ()), rule, border, outside, origin, reads or [(-1, 0)])
