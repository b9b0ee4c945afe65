"""Refuses an index beyond a table, where that can be known before a rule runs."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from yoke import _arrays
from yoke._errors import InputError
from yoke._rules.inputs import Input
from yoke._rules.parameters import Argument
from yoke._rules.tracing import ROLES, Trace
from yoke._rules.values import Node, in_every_cell


class IndexUse(NamedTuple):
    """A constant, an input or the cell's place, which indexes a table in every cell once `shift` is added."""

    op: str
    data: Any
    shift: int
    parameter: int
    axis: int


def _without_constants(index: Node) -> tuple[Node, int]:
    if index.op in ("add", "subtract"):
        first, second = index.args[:: -1 if index.op == "add" and index.args[0].op == "constant" else 1]
        if second.op == "constant":
            inner, shift = _without_constants(first)
            return inner, shift + (second.data if index.op == "add" else -second.data)
    return index, 0


def _uses(roots: list[Node], ops: tuple[str, ...]) -> Iterator[IndexUse]:
    for node in in_every_cell(roots):
        if node.op == "place":
            index, shift = _without_constants(node.args[0])
            if index.op in ops:
                yield IndexUse(index.op, index.data, shift, *node.args[1].data)


def uses_in(trace: Trace) -> list[IndexUse]:
    """The border's places are left out: which of them are read depends on the sweep."""
    around = trace.border + (trace.outside or [])
    uses = [*_uses(trace.rule, ("constant", "input", "index")), *_uses(around, ("constant",))]
    return list(dict.fromkeys(uses))


def check(
    use: IndexUse, inputs: Sequence[Input | None], longest: tuple[int, int], arguments: Sequence[Argument]
) -> None:
    """`longest` has the most rows and the most columns of any table."""
    if 0 in longest:
        return
    if use.op == "constant":
        what, limits = "constants", (use.data, use.data)
    elif use.op == "index":
        what, limits = f"places of the {ROLES[use.data]}", (1.0, float(longest[use.data]))
    else:
        role, component = use.data
        given = inputs[role]
        assert given is not None
        if 0 in given.array.shape:
            return
        what, limits = (
            ROLES[role],
            _arrays.limits(given.array if component is None else given.array[..., component]),
        )
    (low, high), table = (int(limit) + use.shift for limit in limits), arguments[use.parameter]
    side = table.value.shape[use.axis]
    if low < 0 or high >= side:
        raise InputError(
            f"the {what} index the table {table.name} from {low} to {high}, "
            f"but its axis {use.axis} goes from 0 to {side - 1}"
        )
