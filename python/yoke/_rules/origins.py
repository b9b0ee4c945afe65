"""Where a cell's value came from, for paths: each field is followed back through the rule's own choices."""

from collections.abc import Iterable, Sequence

from yoke._errors import RuleError
from yoke._rules.inference import COMPARISONS
from yoke._rules.lowering import Step

_START = "path_start"
_MIXED = "several neighbours"


def follow(
    steps: Sequence[Step], needed: Iterable[int], roots: Sequence[int], last: int
) -> tuple[list[str], dict[int, str]]:
    """C++ statements for after the steps', and the Origin of each field that a path can reach from `last`."""
    lines = []
    leads_to: dict[int, set[int]] = {}  # the neighbours' fields
    came: dict[int, str] = {}
    for k in needed:
        step = steps[k]
        is_choice = step.op in ("min", "max", "where")
        operands = step.args[-2:] if is_choice else () if step.op in COMPARISONS else step.args
        sources = {came[arg] for arg in operands if arg in came}
        leads_to[k] = {field for arg in operands for field in leads_to.get(arg, ())}
        if step.op == "neighbour":
            (down, right), field = step.data
            came[k] = f"came_from(offset({down:d}, {right:d}), {field:d})"
            leads_to[k] = {field}
        elif sources and is_choice and _MIXED not in sources:
            first, second = (came.get(arg, _START) for arg in operands)
            came[k] = first if first == second else f"o{k}"
            test = f"v{step.args[0]}" + ("" if step.op == "where" else f" == v{k}")
            lines.append(f"const Origin o{k} = {test} ? {first} : {second};")
        elif sources:
            came[k] = sources.pop() if len(sources) == 1 else _MIXED
    reached = {last}
    for _ in roots:
        reached |= {later for field in reached for later in leads_to[roots[field]]}
    origins = {field: came.get(roots[field], _START) for field in sorted(reached)}
    if _MIXED in origins.values():
        raise RuleError(
            "the rule combines neighbours other than by min, max or where, so no single one is a cell's "
            "origin. For a path, give the recurrence an origin= function that chooses among them"
        )
    return lines, origins
