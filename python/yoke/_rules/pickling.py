"""A recurrence is pickled as a function is: by its name, or by cloudpickle with its code."""

import functools
import sys
from collections.abc import Callable
from typing import Any


class _Recipe:
    """Gives the recurrence. If this has been pickled, it makes a new one."""

    def __init__(self, recurrence: Any) -> None:
        self._recurrence = recurrence

    def __call__(self) -> Any:
        return self._recurrence

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial, (type(self._recurrence), *self._recurrence._definition)


def _name_of(recurrence: Any) -> str | None:
    """In the module of its rule, if that holds it."""
    module = sys.modules.get(recurrence.__module__)
    for name in (getattr(recurrence, "__qualname__", ""), *getattr(module, "__dict__", ())):
        if (
            functools.reduce(lambda owner, part: getattr(owner, part, None), name.split("."), module)
            is recurrence
        ):
            return name
    return None


def stand_in(recurrence: Any) -> Callable[[], Any]:
    """A function that returns the recurrence, and passes for one of its module's."""
    recipe = _Recipe(recurrence)

    def function() -> Any:
        return recipe()

    function.__module__, function.__qualname__ = recurrence.__module__, f"{_name_of(recurrence)}._stand_in"
    return function


def reduced(recurrence: Any) -> str | tuple[Any, ...]:
    """What `__reduce__` returns."""
    name = _name_of(recurrence)
    if name is None:
        return type(recurrence), recurrence._definition
    if sys.modules[recurrence.__module__] is not sys.modules.get("__main__"):
        return name
    # multiprocessing's workers have the script, and joblib's have not. Each pickles a function to suit.
    return recurrence._stand_in, ()
