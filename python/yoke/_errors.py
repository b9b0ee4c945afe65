"""The exceptions that yoke raises."""


class Error(Exception):
    """The base of yoke's exceptions."""


class InputError(Error, ValueError):
    """An input or an option that cannot be used."""


class DeviceError(Error, RuntimeError):
    """A device that is missing, out of memory or failing."""


class RuleError(Error, TypeError):
    """A Python function that cannot be a recurrence. The message says what to write instead."""


class CompileError(Error, RuntimeError):
    """A recurrence that could not be compiled or loaded, as when there is no compiler."""
