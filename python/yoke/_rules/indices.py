"""Refuses an index beyond a table, where that can be known before a rule runs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from yoke import _arrays
from yoke._errors import InputError
from yoke._rules.inputs import Input
from yoke._rules.parameters import Argument
from yoke._rules.tracing import ROLES
from yoke._rules.values import Node, reachable


class IndexUse(NamedTuple):
    """An input or the cell's place, which indexes a table in every cell once `shift` is added."""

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


def uses_in(rule: list[Node]) -> set[IndexUse]:
    uses = set()
    for node in reachable(rule, lambda node: node.args[:1] if node.op == "where" else node.args):
        if node.op == "place":
            index, shift = _without_constants(node.args[0])
            if index.op in ("input", "index"):
                uses.add(IndexUse(index.op, index.data, shift, *node.args[1].data))
    return uses


def check(
    use: IndexUse, inputs: Sequence[Input | None], longest: tuple[int, int], arguments: Sequence[Argument]
) -> None:
    """`longest` has the most rows and the most columns of any table."""
    if 0 in longest:
        return
    if use.op == "index":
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
