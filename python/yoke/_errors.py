"""The exceptions that yoke raises."""


class Error(Exception):
    """The base of yoke's exceptions."""

    __module__ = "yoke"


class InputError(Error, ValueError):
    """An input or an option that cannot be used."""

    __module__ = "yoke"


class DeviceError(Error, RuntimeError):
    """A device that is missing, out of memory or failing."""

    __module__ = "yoke"


class RuleError(Error, TypeError):
    """A Python function that cannot be a recurrence. The message says what to write instead."""

    __module__ = "yoke"


class CompileError(Error, RuntimeError):
    """A recurrence that could not be compiled or loaded, as when there is no compiler."""

    __module__ = "yoke"
