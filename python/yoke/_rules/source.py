"""Writes a recurrence in C++.

The text is made of this file's own words and of numbers. Nothing that a user has named gets this far:
parameters, fields and inputs are known by their places.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from yoke._rules import kinds
from yoke._rules.inference import Kinds, Types
from yoke._rules.lowering import Lowering, Step, Varies
from yoke._rules.origins import follow
from yoke._rules.tracing import Structure, Trace
from yoke._rules.values import Node

_OPERATORS = {
    "divide": "/",
    "and": "&",
    "or": "|",
    "xor": "^",
    "less": "<",
    "at_most": "<=",
    "equal": "==",
    "unequal": "!=",
}
_COSTS = {
    "constant": 0,
    "neighbour": 0,
    "input": 0,
    "divide": 8,
    "root": 8,
    "exp": 20,
    "log": 30,
    "floor_divide": 30,
    "modulo": 30,
}
_HEAVY = 30
_INPUT_NAMES = ("x", "y", "c")


class Form(NamedTuple):
    """What a call keeps of its table."""

    fields: tuple[int, ...]  # those that the results show; the first is the one that is ranked
    table: str | None = None  # its dtype
    best: str | None = None
    banded: bool = False
    traced: bool = False


class Source(NamedTuple):
    text: str  # defines yoke::python::Form
    passed: list[int]  # the fields that the last cell and the last row have
    numbers: list[Step]  # the parameters and the tables' sides, in the order in which the code takes them
    tables: list[tuple[int, str]]  # likewise each table's parameter, and the type that it is read in
    narrowed: set[tuple[int, str]]  # parameters that must fit a type


def stored(dtype: str) -> str:
    return "int32" if dtype == "bool" else dtype


def _type(dtype: str) -> str:
    return dtype.capitalize()


def _constant(number: float, dtype: str) -> str:
    if dtype not in kinds.FLOATS:
        return f"{_type(dtype)}({int(number) % 2**64:#x}UL)"
    if math.isnan(number):
        return f"{_type(dtype)}(detail::bits_as<float>(0x7fc00000))"
    if math.isinf(number):
        return f"{'highest' if number > 0 else 'lowest'}<{_type(dtype)}>"
    return f"{_type(dtype)}({float(number).hex()})"


def _declare(name: str, fields: Mapping[int, str]) -> str:
    """One number stays a number, which the kernels handle best."""
    if len(fields) == 1:
        return f"using {name} = {_type(*fields.values())};"
    return f"struct {name} {{ {' '.join(f'{_type(dtype)} f{k:d};' for k, dtype in fields.items())} }};"


def _field(owner: str, field: int, count: int) -> str:
    return owner if count == 1 else f"{owner}.f{field:d}"


def _made(values: Sequence[str]) -> str:
    return values[0] if len(values) == 1 else f"{{{', '.join(values)}}}"


def _of_cell(name: str, returns: str, value: str) -> str:
    function = f"YOKE_HD {returns} operator()(const Rule::Cell& cell) const {{ return {value}; }}"
    return f"struct {name} {{ {function} }};"


class _Writer:
    def __init__(
        self, trace: Trace, structure: Structure, types: Types, fields: Sequence[str], form: Form
    ) -> None:
        self._trace, self._structure, self._types, self._fields, self._form = (
            trace,
            structure,
            types,
            fields,
            form,
        )
        known = Kinds(types, fields)
        lowering = Lowering(known)

        def lowered(nodes: Iterable[Node], dtypes: Iterable[str] = fields) -> list[int]:
            return [lowering.lower(node, dtype) for node, dtype in zip(nodes, dtypes, strict=False)]

        self._rule, self._border = lowered(trace.rule), lowered(trace.border)
        self._outside = lowered(trace.outside or [] if form.banded else [])
        self._origin = lowered(trace.origin if form.traced else [])
        self._steps, self.narrowed = lowering.steps, lowering.narrowed_parameters()
        from_other_rows = {
            step.data[1] for step in self._steps if step.op == "neighbour" and step.data[0][0] != 0
        }
        self.passed = sorted(from_other_rows | set(form.fields))
        self.numbers = [step for step in self._steps if step.op in ("parameter", "side")]
        self.tables = sorted({(step.data, step.type) for step in self._steps if step.op == "lookup"})

        # What a call settles becomes a member, and what a row or a column settles is prepared.
        self._members = self._handed_on(Varies.BY_CALL)
        self._prepared = [
            self._worth_preparing(role, by) for role, by in enumerate((Varies.BY_ROW, Varies.BY_COLUMN))
        ]
        self._in_rule = {k: f"u{k}" for k in self._members}
        for name, prepared in zip(_INPUT_NAMES, self._prepared, strict=False):
            self._in_rule |= {k: _field(name, k, len(prepared)) for k in prepared}

    def _handed_on(self, varies: Varies) -> list[int]:
        used = {k for step in self._steps if step.varies != varies for k in step.args}
        used.update(self._rule, self._border, self._outside, self._origin)
        return sorted(k for k in used if self._steps[k].varies == varies)

    def _worth_preparing(self, role: int, varies: Varies) -> list[int]:
        """The inputs themselves, if the results would take more registers, or differ in width."""
        inputs = [k for k, step in enumerate(self._steps) if step.op == "input" and step.data[0] == role]
        results = self._handed_on(varies)
        widths = {self._steps[k].type[-2:] for k in results}
        return results if len(results) <= len(inputs) + 1 and len(widths) == 1 else inputs

    def _leaf(self, step: Step) -> str:
        match step.op:
            case "constant":
                return _constant(step.data, step.type)
            case "index":
                return f"{_type(step.type)}({'ij'[step.data]})"
            case "input":
                role, component = step.data
                count = math.prod(self._structure.inputs[role] or ())
                return f"{_type(step.type)}({_field(_INPUT_NAMES[role], component or 0, count)})"
            case "neighbour":
                (down, right), field = step.data
                return _field(
                    f"neighbour<{down:d}, {right:d}>(at)", field, len(self.passed if down else self._fields)
                )
        member = "real" if step.type in kinds.FLOATS else "whole"
        return f"{_type(step.type)}(given[{self.numbers.index(step)}].{member})"

    def _expression(self, step: Step) -> str:
        args = [f"v{k}" for k in step.args]
        if not args:
            return self._leaf(step)
        if step.op in _OPERATORS:
            return f"{args[0]} {_OPERATORS[step.op]} {args[1]}"
        match step.op:
            case "invert":
                return f"{'!' if step.type == 'bool' else '~'}{args[0]}"
            case "cast":
                return f"cast<{_type(step.type)}>({args[0]})"
            case "lookup":
                return f"t{self.tables.index((step.data, step.type))}.at<{_type(step.type)}>({args[0]})"
        return f"{step.op}({', '.join(args)})"

    def _needed(self, roots: Iterable[int], at_hand: Mapping[int, str]) -> list[int]:
        needed = set(roots)
        for k in reversed(range(len(self._steps))):
            if k in needed and k not in at_hand:
                needed.update(self._steps[k].args)
        return sorted(needed)

    def _body(self, roots: Iterable[int], at_hand: Mapping[int, str]) -> list[str]:
        return [
            f"const {_type(self._steps[k].type)} v{k} = {at_hand.get(k) or self._expression(self._steps[k])};"
            for k in self._needed(roots, at_hand)
        ]

    def _returning(self, roots: Sequence[int], at_hand: Mapping[int, str]) -> list[str]:
        values = [f"{_type(stored(self._steps[k].type))}(v{k})" for k in roots]
        return [*self._body(roots, at_hand), f"return {_made(values or ['0'])};"]

    def _origins(self) -> list[str]:
        needed = self._needed(self._origin, self._in_rule)
        choices, origins = follow(self._steps, needed, self._origin, self._form.fields[0])
        lines = [*self._body(self._origin, self._in_rule), *choices]
        for field, origin in origins.items():
            value = _field("cell", field, len(self._fields))
            ends = (
                f"!(absolute({value}) < highest<{_type(self._fields[field])}>)"
                if self._fields[field] in kinds.FLOATS
                else "false"
            )
            lines.append(f"if (part == {field}) return {ends} ? no_path : {origin};")
        return [*lines, "return no_path;"]

    def _functions(self) -> Iterable[tuple[str, list[str]]]:
        members = {k: f"u{k}" for k in self._members}
        taking = [f"t{k} = tables[{k}];" for k in range(len(self.tables))]
        keeping = [f"u{k} = v{k};" for k in self._members]
        yield (
            "void take(const Parameter* given, const LookupTable* tables)",
            [*taking, *self._body(self._members, {}), *keeping],
        )
        yield "YOKE_HD Cell border(Index i, Index j) const", self._returning(self._border, members)
        if self._form.banded:
            yield "YOKE_HD Cell outside() const", self._returning(self._outside, members)
        if len(self.passed) < len(self._fields):
            yield (
                "YOKE_HD South south(const Cell& cell) const",
                [f"return {_made([f'cell.f{k}' for k in self.passed])};"],
            )
        for role, signature in enumerate(("XData prepare(const X& x)", "YData prepare_column(const Y& y)")):
            if self._structure.inputs[role] is not None:
                yield f"YOKE_HD {signature} const", self._returning(self._prepared[role], members)
        taken = ("const XData& x", "const YData& y", "const C& c")
        inputs = "".join(
            f", {taken[role]}" for role, shape in enumerate(self._structure.inputs) if shape is not None
        )
        place = "const Index i = at.i(), j = at.j();"
        yield (
            f"YOKE_HD Cell operator()(const auto& at{inputs}) const",
            [place, *self._returning(self._rule, self._in_rule)],
        )
        if self._form.traced:
            origin = ["#ifndef __CUDACC_RTC__", place, *self._origins(), "#endif"]
            yield f"auto origin(const auto& at, const Cell& cell, int part{inputs}) const", origin

    def _types_of_inputs(self) -> Iterable[str]:
        for role, name in enumerate("XYC"):
            shape, dtype = self._structure.inputs[role], self._types.inputs[role]
            if shape is None or dtype is None:
                yield f"using {name} = detail::None;"
                continue
            yield _declare(
                name, dict.fromkeys(range(math.prod(shape)), "uint8" if dtype == "bool" else dtype)
            )
            if role < len(self._prepared):
                yield _declare(
                    f"{name}Data", {k: self._steps[k].type for k in self._prepared[role]} or {0: "int32"}
                )

    def _kept(self) -> Iterable[str]:
        form, count = self._form, len(self._fields)
        if form.table is None:
            yield "using Projection = detail::None;"
        else:
            dtype = "uint8" if form.table == "bool" else form.table
            values = _made([f"{_type(dtype)}({_field('cell', k, count)})" for k in form.fields])
            yield _declare("Output", dict.fromkeys(form.fields, dtype))
            yield _of_cell("Projection", "Output", values)
        if form.best is None:
            yield "using Rank = detail::NoRanking;"
        else:
            key = _field("cell", form.fields[0], count)
            yield _of_cell("Key", "auto", key)
            yield f"using Rank = detail::Ranking<Key, {form.best == 'max':d}>;"
        flags = f"{form.banded:d}, {form.traced:d}"
        yield f"using Program = detail::Program<Rule, X, Y, C, Projection, Rank, {flags}>;"
        yield "using Form = detail::Form<Program, X, Y, false>;"

    def text(self) -> str:
        cell = dict(enumerate(map(stored, self._fields)))
        per_cell = (self._steps[k] for k in self._needed(self._rule, self._in_rule) if k not in self._in_rule)
        is_heavy = sum(_COSTS.get(step.op, 1) for step in per_cell) >= _HEAVY
        reads = ", ".join(f"offset({down:d}, {right:d})" for down, right in self._trace.reads)
        inside = [
            _declare("Cell", cell),
            _declare("South", {k: cell[k] for k in self.passed}),
            f"using Reads = yoke::Reads<{reads}>;",
            f"static constexpr bool is_heavy = {is_heavy:d};",
            *(f"LookupTable t{k};" for k in range(len(self.tables))),
            *(f"{_type(self._steps[k].type)} u{k};" for k in self._members),
        ]
        for signature, body in self._functions():
            inside += [signature + " {", *(f"  {line}" for line in body), "}"]
        rule = ["struct Rule {", *(f"  {line}" for line in inside), "};"]
        return "\n".join(
            ["namespace yoke::python {", *self._types_of_inputs(), *rule, *self._kept(), "}", ""]
        )


def write(trace: Trace, structure: Structure, types: Types, fields: Sequence[str], form: Form) -> Source:
    writer = _Writer(trace, structure, types, fields, form)
    return Source(writer.text(), writer.passed, writer.numbers, writer.tables, writer.narrowed)
