"""Sequences, and lists of them, as arrays of numbers."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, TypeVar

import numpy as np

from yoke import _arrays
from yoke._errors import InputError
from yoke._results import Array

Content = Literal["letters", "numbers", "either"]
"""Letters are only ever compared. Where a sequence may hold letters, anything hashable can be one."""

_Converted = TypeVar("_Converted")
_CODE_POINTS = 0x110000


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

    def lend(self) -> tuple[object, Array | None]:
        arrange = _arrays.packed_rows if self.starts is None else _arrays.packed
        return _arrays.lend(arrange(self.values)), self.starts


class _NeedsCodesError(Exception):
    """Some letters are not numbers."""


class _Reader:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._codes: dict[Hashable, int] | None = None

    def each(self, read: Callable[[str, Any], _Converted], given: Mapping[str, Any]) -> list[_Converted]:
        try:
            return [read(name, value) for name, value in given.items()]
        except _NeedsCodesError:
            self._codes = {}
            return [read(name, value) for name, value in given.items()]

    def one(self, name: str, value: Any) -> Array:
        if self._content != "numbers" and isinstance(value, str):
            return self._text(value)
        if self._content != "numbers" and isinstance(value, bytes):
            return np.frombuffer(value, np.uint8)
        if isinstance(value, Set | Mapping) or not (
            hasattr(value, "__len__") or hasattr(value, "__dlpack__")
        ):
            raise TypeError(f"{name} must be a sequence, not {type(value).__name__}")
        if self._codes is not None:
            return self._coded(name, value)
        array = _arrays.numbers(name, value) if self._content == "numbers" else self._letters(name, value)
        if not 1 <= array.ndim <= (1 if self._content == "letters" else 2):
            raise InputError(f"{name} has the shape {tuple(array.shape)}, which is not that of one sequence")
        return array

    def _text(self, text: str) -> Array:
        if self._content == "letters" and text.isascii():
            return np.frombuffer(text.encode(), np.uint8)
        return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)

    def _letters(self, name: str, value: Any) -> Array:
        is_plain = isinstance(value, list | tuple)
        if is_plain and not value:
            return np.empty(0, np.uint8 if self._content == "letters" else np.int32)
        if is_plain and isinstance(
            value[0], str | bytes | tuple if self._content == "letters" else str | bytes
        ):
            raise _NeedsCodesError
        try:
            array = _arrays.take(name, value)
        except InputError:
            if is_plain and self._content == "letters":
                raise _NeedsCodesError from None
            raise
        kind = _arrays.dtype_of(array).kind
        if kind == "c":
            raise TypeError(f"{name} has complex numbers")
        if kind not in ("biu" if self._content == "letters" else "biuf") and array.ndim == 1:
            raise _NeedsCodesError
        return array

    def _coded(self, name: str, value: Any) -> Array:
        letters = value.tolist() if hasattr(value, "tolist") else value
        try:
            return np.fromiter(map(self._code, letters), np.int32)
        except TypeError as error:
            raise TypeError(f"{name} has a letter that cannot be compared: {error}") from None

    def _code(self, letter: Any) -> int:
        assert self._codes is not None
        if isinstance(letter, str) and len(letter) == 1:
            return ord(letter)
        if isinstance(letter, Real) and 0 <= float(letter) < _CODE_POINTS and letter % 1 == 0:
            return int(float(letter))
        return self._codes.setdefault(letter, _CODE_POINTS + len(self._codes))

    def many(self, name: str, value: Any) -> Sequences:
        if not isinstance(value, list):
            if self._codes is not None:
                return self.many(name, list(value))
            return self._matrix(name, value)
        if self._content != "numbers" and value and set(map(type, value)) in ({str}, {bytes}):
            return Sequences(self.one(name, value[0][:0].join(value)), _starts(value))
        arrays = [self.one(f"{name}[{k}]", item) for k, item in enumerate(value)]
        filled = [array for array in arrays if len(array) > 0] or arrays or [np.empty(0, np.int32)]
        if len({array.shape[1:] for array in filled}) > 1:
            raise InputError(f"the sequences of {name} have points of different sizes")
        return Sequences(_arrays.joined(filled, self.common_dtype(filled)), _starts(arrays))

    def _matrix(self, name: str, value: Any) -> Sequences:
        array = _arrays.take(name, value)
        if _arrays.dtype_of(array).kind not in ("biu" if self._content == "letters" else "biuf"):
            return self.many(name, array.tolist())
        if not 2 <= array.ndim <= (2 if self._content == "letters" else 3):
            raise InputError(
                f"{name} has the shape {tuple(array.shape)}, which is not that of a list of sequences"
            )
        return Sequences(array)

    def common_dtype(self, arrays: Iterable[Array]) -> _arrays.DType:
        dtypes = set(map(_arrays.dtype_of, arrays))
        common: _arrays.DType = np.result_type(*dtypes)
        return np.dtype(np.int64) if common.kind == "f" and self._content == "letters" else common

    def comparable(self, arrays: list[Array]) -> list[Array]:
        """The library takes letters as unsigned, so a negative one must have the same width everywhere."""
        if self._content != "letters" or all(_arrays.dtype_of(array).kind != "i" for array in arrays):
            return arrays
        common = self.common_dtype(arrays)
        return [
            array if _arrays.dtype_of(array) == common else _arrays.packed(array, common) for array in arrays
        ]


def _starts(sequences: list[Any]) -> Array:
    starts = np.zeros(len(sequences) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, sequences), np.int64, len(sequences)), out=starts[1:])
    return starts


def singles(content: Content, **given: Any) -> list[Array]:
    """Each sequence as an array. Unless it has letters alone, it may have a second axis, for points."""
    reader = _Reader(content)
    return [_arrays.packed(array) for array in reader.comparable(reader.each(reader.one, given))]


def _listed(name: str, value: Any) -> Any:
    if isinstance(value, str | bytes | bytearray):
        raise TypeError(f"{name} must be a list of sequences: for one string, write [{name}]")
    if hasattr(value, "shape") or hasattr(value, "__dlpack__"):
        return value
    if isinstance(value, Set | Mapping) or not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a list of sequences, not {type(value).__name__}")
    return list(value)


class Pairs:
    """One list or two, which pairs of them a call has, and where its results go."""

    def __init__(self, content: Content, a: Any, b: Any, zipped: bool) -> None:
        given = {"a": _listed("a", a)} | ({} if b is None else {"b": _listed("b", b)})
        reader = _Reader(content)
        self.home = _arrays.Home(*given.values())
        self.lists = reader.each(reader.many, given)
        for each, values in zip(
            self.lists, reader.comparable([each.values for each in self.lists]), strict=True
        ):
            each.values = values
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
