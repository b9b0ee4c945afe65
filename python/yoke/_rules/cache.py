"""Compiled code in the user's cache folder, which any number of processes may share.

An entry is named by the hash of all that went into it. It appears by a rename, and ends with the hash of its
contents, which a loader ignores. One that fails that check is made again.
"""

import atexit
import contextlib
import fcntl
import functools
import hashlib
import os
import shutil
import stat
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

from yoke import _core

INCLUDE = Path(__file__).parent.parent / "include"
_FORMAT = "rules-1"
_SEAL_BYTES = 32
_ROOM_SECONDS = 24 * 3600


@functools.cache
def _engine() -> bytes:
    digest = hashlib.sha256(_core.version.encode())
    for header in sorted(path for path in INCLUDE.rglob("*") if path.suffix in (".hpp", ".cuh")):
        digest.update(header.read_bytes())
    return digest.digest()


def key_of(source: str, target: str) -> str:
    return hashlib.sha256(_engine() + f"\0{target}\0{source}".encode()).hexdigest()[:40]


@functools.cache
def _stand_in() -> Path:
    path, owner = tempfile.mkdtemp(prefix="yoke-"), os.getpid()

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:
            shutil.rmtree(path, ignore_errors=True)

    return Path(path)


def folder() -> Path:
    """Code is run from it, so nobody else may be able to write there."""
    try:
        shared = Path(os.environ.get("XDG_CACHE_HOME", ""))
        base = (
            os.environ.get("YOKE_CACHE_DIR")
            or (shared if shared.is_absolute() else Path.home() / ".cache") / "yoke"
        )
        path = Path(base).absolute() / _FORMAT
        path.mkdir(0o700, parents=True, exist_ok=True)
        status = path.stat()
        if status.st_uid != os.geteuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
            raise PermissionError(f"another user can write to {path}")
        if not os.access(path, os.W_OK):
            raise PermissionError(f"{path} cannot be written")
    except (OSError, RuntimeError) as error:
        message = f"yoke cannot keep compiled code ({error}): set YOKE_CACHE_DIR to a folder of your own"
        warnings.warn(message, RuntimeWarning, stacklevel=1)
        return _stand_in()
    return path


def is_whole(entry: Path) -> bool:
    try:
        contents = entry.read_bytes()
    except OSError:
        return False
    return hashlib.sha256(contents[:-_SEAL_BYTES]).digest() == contents[-_SEAL_BYTES:]


def store(made: Path, entry: Path) -> None:
    """`made` is in the same file system."""
    contents = made.read_bytes()
    made.write_bytes(contents + hashlib.sha256(contents).digest())
    made.replace(entry)


def room_in(shared: Path) -> tempfile.TemporaryDirectory[str]:
    """For a compiler's files. It also clears away the rooms that killed processes have left."""
    for old in shared.glob("room-*"):
        with contextlib.suppress(OSError):
            if time.time() - old.stat().st_mtime > _ROOM_SECONDS:
                shutil.rmtree(old)
    return tempfile.TemporaryDirectory(prefix="room-", dir=shared)


@contextlib.contextmanager
def turn_at(entry: Path) -> Iterator[None]:
    """Keeps others from making the same entry meanwhile. That only saves work, so a lock may fail."""
    path = entry.with_suffix(".lock")
    with path.open("a") as lock:
        with contextlib.suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                fcntl.flock(lock, fcntl.LOCK_UN)  # a forked child may have the file open too
