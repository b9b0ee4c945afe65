"""One sequence of Python's, as an array of numbers."""

import numbers
from collections.abc import Callable, Hashable, KeysView, Mapping, Sequence, Set, ValuesView
from typing import Any, Literal, TypeVar

import numpy as np

from yoke import _arrays
from yoke._errors import InputError
from yoke._letters import code_of
from yoke._results import Array

Content = Literal["letters", "numbers", "either"]
"""Letters are only compared, so anything hashable can be one. With "either", numbers keep their values."""

_Read = TypeVar("_Read")
_CODE_POINTS = 0x110000


class _NeedsCodesError(Exception):
    """Some letters are not integers of one type, so all of a call's must be read again, as codes."""


def is_unordered(value: object) -> bool:
    """A set, or a dict, of which the keys or the values might be meant."""
    return isinstance(value, Set | Mapping) and not isinstance(value, KeysView)


class Reader:
    """For the sequences of one call, which share their codes."""

    def __init__(self, content: Content, has_matrix: bool) -> None:
        self.content = content
        self._has_matrix = has_matrix
        self._codes: dict[Hashable, int] = {}
        self._codes_all = False

    def run(self, read: Callable[[], _Read]) -> _Read:
        """`read` calls the other methods."""
        try:
            return read()
        except _NeedsCodesError:
            self._codes_all = True
            return read()

    def keeps(self, array: Array) -> bool:
        """Whether an array's values can stand as they are."""
        return not self._codes_all and _arrays.dtype_of(array).kind in (
            "biu" if self.content == "letters" else "biuf"
        )

    def one(self, name: str, value: Any) -> Array:
        if self.content != "numbers" and isinstance(value, str | bytes):
            return self._text(value)
        if isinstance(value, KeysView | ValuesView):
            value = list(value)
        if is_unordered(value) or not (hasattr(value, "__len__") or hasattr(value, "__dlpack__")):
            raise TypeError(f"{name} must be a sequence, not {type(value).__name__}")
        if self.content == "numbers":
            array = _arrays.numbers(name, value)
        elif isinstance(value, list | tuple):
            array = self._from_list(name, value)
        else:
            array = _arrays.take(name, value)
            if _arrays.dtype_of(array).kind == "c":
                raise TypeError(f"{name} has complex numbers")
            if array.ndim == 1 and not self.keeps(array):
                array = self._coded(name, array.tolist())
            elif array.ndim == 2 and self.content == "either":
                array = _arrays.numbers(name, array)
        if not 1 <= array.ndim <= (1 if self.content == "letters" else 2):
            raise InputError(f"{name} has the shape {tuple(array.shape)}, which is not that of one sequence")
        return array

    def _text(self, text: str | bytes) -> Array:
        if isinstance(text, bytes) or (self.content == "letters" and text.isascii()):
            return np.frombuffer(text if isinstance(text, bytes) else text.encode(), np.uint8)
        return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)

    def _from_list(self, name: str, items: Sequence[Any]) -> Array:
        if not items:
            return np.empty(0, np.uint8 if self.content == "letters" else np.int32)
        are_letters = self.content == "letters"
        if isinstance(items[0], str | bytes) or (are_letters and isinstance(items[0], tuple)):
            return self._coded(name, items)
        try:
            array = _arrays.take(name, items)
        except InputError:
            if not are_letters:
                raise
            return self._coded(name, items)
        return array if self.keeps(array) else self._coded(name, items)

    def _coded(self, name: str, letters: Sequence[Any]) -> Array:
        if self.content == "letters" and not self._codes_all:
            raise _NeedsCodesError
        if self.content == "either" and any(isinstance(letter, numbers.Number) for letter in letters):
            raise TypeError(f"{name} must hold numbers of up to 64 bits alone, or no numbers")
        try:
            return np.fromiter(map(self._code, letters), np.int32)
        except TypeError as error:
            raise TypeError(f"{name} has a letter that cannot be compared: {error}") from None

    def _code(self, letter: Any) -> int:
        if getattr(letter, "ndim", None) == 0:
            letter = letter.item()
        letter = code_of(letter)
        if isinstance(letter, int | float) and 0 <= letter < _CODE_POINTS and letter % 1 == 0:
            return int(letter)
        if self._has_matrix:
            raise InputError(f"with a matrix, letters must be characters or whole numbers, not {letter!r}")
        return self._codes.setdefault(letter, _CODE_POINTS + len(self._codes))

    def common_dtype(self, arrays: Sequence[Array]) -> _arrays.DType:
        """One that holds every integer of them all."""
        dtypes = set(map(_arrays.dtype_of, arrays))
        common: _arrays.DType = np.result_type(*dtypes)
        if common.kind != "f" or self.content == "numbers" or any(dtype.kind == "f" for dtype in dtypes):
            return common
        for dtype in (np.int64, np.uint64):
            if all(_arrays.is_within(array, np.iinfo(dtype).min, np.iinfo(dtype).max) for array in arrays):
                return np.dtype(dtype)
        if self.content == "letters":
            raise _NeedsCodesError
        raise InputError("a list has negative integers and some beyond 63 bits, and no type holds both")

    def comparable(self, arrays: list[Array]) -> list[Array]:
        """The library takes letters as unsigned, so a negative one must have the same width everywhere."""
        if self.content != "letters" or all(_arrays.dtype_of(array).kind != "i" for array in arrays):
            return arrays
        common = self.common_dtype(arrays)
        return [
            array if _arrays.dtype_of(array) == common else _arrays.packed(array, common) for array in arrays
        ]
