"""Sequences, and lists of them, as arrays of numbers."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from yoke import _arrays
from yoke._errors import InputError
from yoke._reading import Content, Reader, is_unordered
from yoke._results import Array


@dataclass
class Sequences:
    """A list. With no `starts`, each row of `values` is one sequence."""

    values: Array
    starts: Array | None = None

    def __len__(self) -> int:
        return len(self.values) if self.starts is None else len(self.starts) - 1

    @property
    def point_shape(self) -> tuple[int, ...]:
        return tuple(self.values.shape[2 if self.starts is None else 1 :])

    @property
    def total_length(self) -> int:
        return math.prod(self.values.shape[: 2 if self.starts is None else 1])

    @property
    def longest(self) -> int:
        if self.starts is None:
            return int(self.values.shape[1]) if len(self) > 0 else 0
        return int(np.diff(self.starts).max(initial=0))

    def lend(self) -> tuple[object, Array | None]:
        arrange = _arrays.packed_rows if self.starts is None else _arrays.packed
        return _arrays.lend(arrange(self.values)), self.starts


def _many(reader: Reader, name: str, value: Any) -> Sequences:
    if not isinstance(value, list):
        array = _arrays.take(name, value)
        is_of_numbers = _arrays.dtype_of(array).kind in "biuf"
        if array.ndim == 0 or (
            is_of_numbers and not 2 <= array.ndim <= (2 if reader.content == "letters" else 3)
        ):
            raise InputError(
                f"{name} has the shape {tuple(array.shape)}, which is not that of a list of sequences"
            )
        return Sequences(array) if reader.keeps(array) else _many(reader, name, array.tolist())
    if reader.content != "numbers" and value and set(map(type, value)) in ({str}, {bytes}):
        return Sequences(reader.one(name, value[0][:0].join(value)), _starts(value))
    arrays = [reader.one(f"{name}[{k}]", item) for k, item in enumerate(value)]
    filled = [array for array in arrays if len(array) > 0] or arrays or [np.empty(0, np.int32)]
    if len({array.shape[1:] for array in filled}) > 1:
        raise InputError(f"the sequences of {name} have points of different sizes")
    return Sequences(_arrays.joined(filled, reader.common_dtype(filled)), _starts(arrays))


def _lists(reader: Reader, given: Mapping[str, Any]) -> list[Sequences]:
    lists = [_many(reader, name, value) for name, value in given.items()]
    values = reader.comparable([each.values for each in lists])
    return [Sequences(own, each.starts) for own, each in zip(values, lists, strict=True)]


def _starts(sequences: list[Any]) -> Array:
    starts = np.zeros(len(sequences) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, sequences), np.int64, len(sequences)), out=starts[1:])
    return starts


def singles(content: Content, has_matrix: bool = False, /, **given: Any) -> list[Array]:
    """Each sequence as an array. Unless it has letters alone, it may have a second axis, for points."""
    reader = Reader(content, has_matrix)
    arrays = reader.run(lambda: reader.comparable([reader.one(name, value) for name, value in given.items()]))
    return list(map(_arrays.packed, arrays))


def _listed(name: str, value: Any) -> Any:
    if isinstance(value, str | bytes | bytearray):
        raise TypeError(f"{name} must be a list of sequences: for one string, write [{name}]")
    if hasattr(value, "shape") or hasattr(value, "__dlpack__"):
        return value
    if is_unordered(value) or not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a list of sequences, not {type(value).__name__}")
    return list(value)


class Pairs:
    """One list or two, which pairs of them a call has, and where its results go."""

    def __init__(self, content: Content, a: Any, b: Any, zipped: bool, has_matrix: bool = False) -> None:
        given = {"a": _listed("a", a)} | ({} if b is None else {"b": _listed("b", b)})
        reader = Reader(content, has_matrix)
        self.home = _arrays.Home(*given.values())
        self.lists = reader.run(lambda: _lists(reader, given))
        self.zipped = zipped

    def lend(self) -> tuple[object, object, bool]:
        return self.lists[0].lend(), self.lists[1].lend() if len(self.lists) == 2 else None, self.zipped

    def shape(self, top: int | None = None) -> tuple[int, ...]:
        """Of a result's arrays."""
        first, second = len(self.lists[0]), len(self.lists[-1])
        if len(self.lists) == 1:
            return (first * (first - 1) // 2,)
        return (first,) if self.zipped else (first, second if top is None else min(top, second))

    def cells(self) -> float:
        """Roughly how many all their tables have."""
        first, second = (each.total_length / max(len(each), 1) for each in (self.lists[0], self.lists[-1]))
        return first * second * math.prod(self.shape())
