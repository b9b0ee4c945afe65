"""A character stands for its code point."""

from typing import Any


def code_of(value: Any) -> Any:
    """Anything but one character is returned as it is."""
    return ord(value) if isinstance(value, str | bytes) and len(value) == 1 else value
