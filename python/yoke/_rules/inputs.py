"""The inputs of one table, and the options that choose its code."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, NamedTuple

from yoke import _arrays, _sequences
from yoke._errors import InputError
from yoke._results import Array


class Input(NamedTuple):
    array: Array
    element: tuple[int, ...]  # the shape of one


class Wanted(NamedTuple):
    """What a call keeps, as it was asked for."""

    field: int | str | None
    table: bool
    best: str | None
    banded: bool
    traced: bool


def wanted(field: int | str | None, table: object, best: str | None, band: object, path: object) -> Wanted:
    if band is not None and not isinstance(band, Integral):
        raise TypeError(f"band must be a whole number, not {type(band).__name__}")
    if best not in (None, "min", "max"):
        raise InputError(f"best must be 'min', 'max' or None, not {best!r}")
    if not callable(path) and path not in (None, False, True):
        raise TypeError(
            f"path must be True, False or a function, not {path!r}. A path ends in the `best` cell"
        )
    return Wanted(field, bool(table), best, band is not None, bool(path))


def read(rows: Any, columns: Any, cells: Any) -> list[Input | None]:
    given = {name: value for name, value in (("rows", rows), ("columns", columns)) if value is not None}
    arrays = dict(zip(given, _sequences.singles("either", **given), strict=True))
    sides = [
        Input(arrays[name], tuple(arrays[name].shape[1:])) if name in arrays else None
        for name in ("rows", "columns")
    ]
    if cells is None:
        return [*sides, None]
    array = _arrays.numbers("cells", cells)
    if array.ndim not in (2, 3):
        raise InputError(
            f"cells has the shape {tuple(array.shape)}, and not (rows, columns) or (rows, columns, fields)"
        )
    return [*sides, Input(_arrays.packed_rows(array), tuple(array.shape[2:]))]


def size_of(shape: Any, rows: Input | None, columns: Input | None, cells: Input | None) -> tuple[int, int]:
    """The library checks that the others agree."""
    if shape is not None:
        if not isinstance(shape, Sequence) or [isinstance(side, Integral) for side in shape] != [True, True]:
            raise TypeError("shape must be (rows, columns), in whole numbers")
        if min(shape) < 0:
            raise InputError("a shape cannot be negative")
        return int(shape[0]), int(shape[1])
    if cells is not None:
        return cells.array.shape[0], cells.array.shape[1]
    if rows is None or columns is None:
        raise InputError("nothing gives the table's size: pass rows and columns, or cells=, or shape=")
    return len(rows.array), len(columns.array)
