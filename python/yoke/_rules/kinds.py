"""The types of a rule's values.

A kind is a dtype's name, or one of the loose kinds of Python's own numbers, which take the type of what they
meet: "int", "long" for an integer beyond 32 bits, and "float".
"""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from yoke._errors import RuleError

FLOATS = ("float", "float32", "float64")
SETTLED = {"int": "int32", "long": "int64", "float": "float64"}
"""What a loose kind becomes if it meets nothing."""

_DTYPES = ("bool", "int32", "int64", "uint32", "uint64", "float32", "float64")


def declared(dtype: DTypeLike) -> str:
    try:
        name = np.dtype(dtype).name
    except TypeError:
        name = str(dtype).removeprefix("torch.")
    if name not in _DTYPES:
        raise RuleError(f"a rule's types are {', '.join(_DTYPES)}, and not {name}")
    return _DTYPES[_DTYPES.index(name)]


def of_input(dtype: np.dtype[Any]) -> str:
    return dtype.name if dtype.name in _DTYPES else "int32"


def of_scalar(dtype: np.dtype[Any]) -> str | None:
    """One of NumPy's keeps its type, unless that is a narrow integer, which is as one of Python's."""
    return dtype.name if dtype.name in _DTYPES[2:] else None


def of_number(number: float) -> str:
    if isinstance(number, bool):
        return "bool"
    if isinstance(number, float):
        return "float"
    if number >= 2**63:
        return "uint64"
    return "int" if -(2**31) <= number < 2**31 else "long"


def join(a: str, b: str) -> str:
    """The kind in which two values are added."""
    both = {a, b} - {"bool"}
    if len(both) < 2:
        return both.pop() if both else "bool"
    for kind in ("float64", "float32", "float"):
        if kind in both:
            return kind
    if "int" in both:
        return (both - {"int"}).pop()
    if "long" in both:
        return "int64" if "int32" in both else (both - {"long"}).pop()
    if "uint64" not in both:
        return "int64"
    if "uint32" in both:
        return "uint64"
    raise RuleError("the rule mixes uint64 with a signed integer: convert one of them with .astype()")
