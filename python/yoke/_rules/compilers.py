"""Runs the system's C++ compiler and NVRTC, each in a process of its own, on what the cache lacks."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from yoke import _core
from yoke._errors import CompileError
from yoke._rules import cache

_TABLE_MODULES = 3  # see gpu_module.cuh
_CPU_FLAGS = (
    "-std=c++20 -O3 -DNDEBUG -w -fPIC -shared -fvisibility=hidden "
    "-ffp-contract=off -fno-trapping-math -fno-math-errno"
)
_GPU_FLAGS = "-std=c++20 -w -fmad=false -default-device"
_SHOWN_LINES = 12

_CPU_SOURCE = """// For {library}
#include "yoke/python/arithmetic.hpp"
#include "yoke/python/cpu_module.hpp"
{rule}
extern "C" __attribute__((visibility("default"))) void yoke_describe(yoke::python::RuleModule& module) {{
  yoke::python::describe<yoke::python::Form, {is_batch:d}>(module);
}}
"""
_GPU_SOURCE = """// For CUDA {major}
#include "yoke/python/arithmetic.hpp"
#include "yoke/python/gpu_module.cuh"
{rule}
extern "C" __device__ const auto yoke_shape = yoke::python::module_shape<yoke::python::Form, {number}>();
constexpr auto yoke_entry() {{ return yoke::python::module_entry<yoke::python::Form, {number}>(); }}
"""


class Unit(NamedTuple):
    """One file to compile."""

    source: str
    flags: str
    suffix: str
    command: Callable[[], list[str]]  # which takes the flags, the source, "-o" and the output
    advice: str  # for when it fails

    def key(self) -> str:
        return cache.key_of(self.source, f"{os.uname().machine} {self.flags}")

    def entry(self, folder: Path) -> Path:
        return folder / (self.key() + self.suffix)


def _cxx() -> list[str]:
    named = shlex.split(os.environ.get("CXX", ""))
    for command in [named] if named else [["g++"], ["c++"], ["clang++"]]:
        if shutil.which(command[0]):
            return command
    problem = f"CXX names {named[0]!r}, which was not found" if named else "none was found on the PATH"
    raise CompileError(
        f"a recurrence needs a C++ compiler, and {problem}. Install g++ 12 or later (on Debian or Ubuntu: "
        "sudo apt install g++), or name one in CXX. The ready jobs need no compiler"
    )


def _nvrtc() -> list[str]:
    """With the places in which to look for it: PyPI's package, which PyTorch brings too, and the toolkits."""
    name = f"libnvrtc.so.{_core.cuda_major}"
    packages = [
        Path(root, "nvidia", part, "lib")
        for root in sys.path
        if root
        for part in (f"cu{_core.cuda_major}", "cuda_nvrtc")
    ]
    roots = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), sys.prefix, "/usr/local/cuda"]
    toolkits = [Path(root, part) for root in roots if root for part in ("lib64", "lib")]
    found = next((str(place / name) for place in packages + toolkits if (place / name).is_file()), name)
    return [
        sys.executable,
        "-I",
        "-S",
        str(Path(__file__).with_name("nvrtc.py")),
        os.environ.get("YOKE_NVRTC") or found,
    ]


def cpu_unit(rule: str, isa: str, is_batch: bool) -> Unit:
    library = os.confstr("CS_GNU_LIBC_VERSION") if "CS_GNU_LIBC_VERSION" in os.confstr_names else ""
    source = _CPU_SOURCE.format(library=library, rule=rule, is_batch=is_batch)
    advice = "It needs g++ 12 or later; name another compiler in CXX"
    return Unit(source, f"{_CPU_FLAGS} -DYOKE_ONLY_ISA={isa}", ".so", _cxx, advice)


def gpu_units(rule: str, architecture: str, is_batch: bool) -> list[Unit]:
    advice = (
        f"A GPU needs NVRTC {_core.cuda_major}: install the CUDA toolkit or PyPI's nvidia-cuda-nvrtc, name "
        "its library in YOKE_NVRTC, or pass device='cpu'"
    )
    return [
        Unit(
            _GPU_SOURCE.format(major=_core.cuda_major, rule=rule, number=number),
            f"{_GPU_FLAGS} -arch={architecture}",
            ".cubin",
            _nvrtc,
            advice,
        )
        for number in range(_TABLE_MODULES + is_batch)
    ]


def are_cached(units: Sequence[Unit]) -> bool:
    folder = cache.folder()
    return all(cache.is_whole(unit.entry(folder)) for unit in units)


def build(units: Sequence[Unit]) -> list[Path]:
    """The entries of these units. Those that are missing are compiled side by side."""
    folder = cache.folder()
    entries = [unit.entry(folder) for unit in units]
    missing = {entry: unit for entry, unit in zip(entries, units, strict=True) if not cache.is_whole(entry)}
    if missing:
        try:
            with cache.turn_at(next(iter(missing))), cache.room_in(folder) as room:
                _compile(
                    {entry: unit for entry, unit in missing.items() if not cache.is_whole(entry)}, Path(room)
                )
        except OSError as error:
            raise CompileError(f"a recurrence could not be compiled in {folder}: {error}") from error
    return entries


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _compile(missing: dict[Path, Unit], room: Path) -> None:
    with contextlib.ExitStack() as running:
        processes = []
        for entry, unit in missing.items():
            made = room / entry.name
            source = made.with_suffix(".cpp")
            source.write_text(unit.source)
            command = [
                *unit.command(),
                *unit.flags.split(),
                f"-I{cache.INCLUDE}",
                str(source),
                "-o",
                str(made),
            ]
            with made.with_suffix(".log").open("wb") as log:
                environment = os.environ | {"TMPDIR": str(room)}
                process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=environment,
                    start_new_session=True,
                )
            running.callback(_stop, process)
            processes.append((process, made))
        for (entry, unit), (process, made) in zip(missing.items(), processes, strict=True):
            if process.wait() != 0 or not made.exists():
                raise CompileError(_explain(unit, made.with_suffix(".log").read_text(errors="replace")))
            cache.store(made, entry)


def _explain(unit: Unit, log: str) -> str:
    if "too large for a GPU's shared memory" in log:
        return (
            "a cell's input and its entry in the table are too large for a GPU, which takes about 40 bytes "
            "of both. Keep one field with field=, use 32-bit types, or pass device='cpu'"
        )
    lines = [line for line in log.splitlines() if "error" in line] or log.splitlines()
    return "\n".join(
        [f"a recurrence failed to compile. {unit.advice}. The compiler said:", *lines[:_SHOWN_LINES]]
    )
