"""Finds the kind of each value of a trace, and the types of its cell."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yoke._errors import RuleError
from yoke._rules import kinds
from yoke._rules.tracing import Trace
from yoke._rules.values import Node

COMPARISONS = ("less", "at_most", "equal", "unequal")
BITWISE = ("and", "or", "xor", "invert")
_SHIFTS = ("shift_left", "shift_right")
_OF_FLOATS = ("divide", "root", "exp", "log", "fma")
_OF_INTEGERS = (*BITWISE, *_SHIFTS, "floor_divide", "modulo", "place")


class Types(NamedTuple):
    """What a call gives."""

    inputs: tuple[str | None, ...]  # by role: the array's dtype
    parameters: tuple[str, ...]  # the kind of each, or of its entries


class Kinds:
    """Of any node, once the fields of a cell have these."""

    def __init__(self, types: Types, fields: Sequence[str]) -> None:
        self._types, self._fields = types, fields
        self._known: dict[Node, str] = {}

    def __getitem__(self, node: Node) -> str:
        if node not in self._known:
            self._known[node] = self._of_operation(node) if node.args else self._of_leaf(node)
        return self._known[node]

    def common(self, nodes: Sequence[Node], least: str = "bool") -> str:
        return functools.reduce(kinds.join, [self[node] for node in nodes], least)

    def _of_leaf(self, node: Node) -> str:
        match node.op:
            case "constant":
                return kinds.of_number(node.data)
            case "parameter":
                return self._types.parameters[int(node.data)]
            case "input":
                return kinds.of_input(np.dtype(self._types.inputs[node.data[0]]))
            case "neighbour":
                return self._fields[int(node.data[1])]
        return "int"

    def _of_operation(self, node: Node) -> str:
        op = node.op
        if op in _OF_INTEGERS and any(self[operand] in kinds.FLOATS for operand in node.args):
            raise RuleError(
                "//, %, bit operations and a table's indices need integers: convert with .astype(int)"
            )
        if op in COMPARISONS:
            return "bool"
        if op in _SHIFTS:
            return self.common(node.args[:1], "int")
        match op:
            case "cast":
                return str(node.data)
            case "place":
                return "int32"
            case "lookup":
                return self._types.parameters[int(node.data)]
            case "where":
                return self.common(node.args[1:])
        return self.common(
            node.args, "float" if op in _OF_FLOATS else "bool" if op in (*BITWISE, "min", "max") else "int"
        )


def field_types(trace: Trace, types: Types, declared: Sequence[str] | None) -> list[str]:
    """The narrowest that hold the border and whatever the rule makes of them, unless the user has said."""
    sources = {"the border": trace.border, "outside": trace.outside or [], "the rule": trace.rule}
    if declared is not None:
        fields = list(declared) * len(trace.rule) if len(declared) == 1 else list(declared)
        if len(fields) != len(trace.rule):
            raise RuleError(f"dtype names {len(fields)} types, but a cell has {len(trace.rule)} fields")
        known = Kinds(types, fields)
        for what, nodes in sources.items():
            for field, node in zip(fields, nodes, strict=False):
                if known[node] in kinds.FLOATS and field not in kinds.FLOATS:
                    raise RuleError(
                        f"{what} gives a float, but dtype is {field}. Write a large integer for infinity, "
                        "and convert other floats with .astype()"
                    )
        return fields

    fields = ["int" if _is_number(node, types) else "bool" for node in trace.border]
    while True:
        known = Kinds(types, fields)
        wider = [
            known.common([nodes[k] for nodes in sources.values() if nodes], kind)
            for k, kind in enumerate(fields)
        ]
        if wider == fields:
            wider = [kinds.SETTLED.get(kind, kind) for kind in fields]
        if wider == fields:
            return fields
        fields = wider


def _is_number(border: Node, types: Types) -> bool:
    return Kinds(types, ())[border] != "bool"
