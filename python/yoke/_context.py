"""The processors that calls may use."""

import os
from dataclasses import dataclass
from typing import Literal

from yoke import _core
from yoke._errors import InputError

Device = Literal["auto", "cpu", "gpu", "hybrid"]

_PICKLE_VERSION = 1


@dataclass(frozen=True)
class DeviceInfo:
    """A processor. `processors` counts its threads or multiprocessors in use."""

    kind: str
    name: str
    processors: int
    memory_bytes: int
    architecture: str


class Context:
    """Threads, GPUs, reusable memory, and what has been measured of them.

    Calls that are given no context share one with the default options. Any thread may use a context, and so
    may a forked process, on the CPU. CUDA starts when it is first needed.

    Args:
        device: For calls that name none.
        threads: At most so many. 0 means every core that the process may use.
        gpu_sms: Multiprocessors to use on each GPU. 0 means all.
        gpu_memory: Bytes to take at most on each GPU. 0 means what is free.
        isa: The CPU's instruction set. By default it is YOKE_ISA, or else the best supported.
        profile: The file that `yoke tune` wrote, if not the usual one, or "" for none.
    """

    __slots__ = ("_native", "_options")

    def __init__(
        self,
        *,
        device: Device = "auto",
        threads: int = 0,
        gpu_sms: int = 0,
        gpu_memory: int = 0,
        isa: Literal["baseline", "avx2", "avx512"] | None = None,
        profile: str | os.PathLike[str] | None = None,
        _test_devices: int = 0,
    ) -> None:
        path = None if profile is None else os.fspath(profile)
        self._start((device, threads, gpu_sms, gpu_memory, isa, path, _test_devices))
        self._native.threads()  # checks the options

    def __getstate__(self) -> tuple[int, tuple[object, ...]]:
        return _PICKLE_VERSION, self._options

    def __setstate__(self, state: tuple[int, tuple[object, ...]]) -> None:
        if state[0] != _PICKLE_VERSION:
            raise InputError("a later yoke has pickled this context")
        self._start(state[1])

    def _start(self, options: tuple[object, ...]) -> None:
        self._options = options
        self._native = _core.Context(*options)

    def __repr__(self) -> str:
        return f"<Context {self._native.resolve(None)}: {self.threads} threads, {self.isa}>"

    @property
    def threads(self) -> int:
        """How many the CPU uses."""
        return self._native.threads()

    @property
    def isa(self) -> str:
        """The instruction set of the CPU's kernels."""
        return self._native.isa()

    def devices(self) -> list[DeviceInfo]:
        """The CPU, and then each usable GPU. This starts CUDA."""
        return [DeviceInfo(*fields) for fields in self._native.devices()]

    def gpu_problem(self) -> str | None:
        """Why no GPU can be used, or None if one can. This starts CUDA."""
        return self._native.gpu_problem()


# It starts at the first call, so that importing yoke starts nothing and cannot fail.
_default = Context.__new__(Context)
_default._start(("auto", 0, 0, 0, None, None, 0))


def native(context: Context | None) -> _core.Context:
    if context is None:
        return _default._native
    if not isinstance(context, Context):
        raise TypeError(f"context must be a yoke.Context, not {type(context).__name__}")
    return context._native


def devices() -> list[DeviceInfo]:
    """The CPU, and then each usable GPU. This starts CUDA."""
    return _default.devices()


def gpu_problem() -> str | None:
    """Why no GPU can be used, or None if one can. This starts CUDA."""
    return _default.gpu_problem()
