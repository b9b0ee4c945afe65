"""Python recurrences beside the same ones in C++, and beside Numba.

    python3 bench/python_rules.py cpu|gpu [SIDE]

It needs the packages yoke and numba, and for a GPU numba-cuda. The CPU runs on one thread. A Python rule's
time is that of the whole call, and a C++ rule's is what `yoke bench` gives. They run by turns.
"""

import json
import operator
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import cuda

import yoke

TURNS = 7
NUMBA_TURNS = 3


@yoke.recurrence(border=lambda i, j: i + j)
def levenshtein(at: yoke.Neighbours, x: Any, y: Any) -> Any:
    return yoke.where(x == y, at.north_west, yoke.min(at.north_west, at.west, at.north) + 1)


def affine_border(i: Any, j: Any) -> Any:
    best = yoke.where(i + j == 0, 0, -4 - (i + j) * 2)
    return best, best - 4, best - 4


@yoke.recurrence(border=affine_border)
def affine(at: yoke.Neighbours, x: Any, y: Any) -> Any:
    down = yoke.max(at.north[1] - 2, at.north[0] - 6)
    across = yoke.max(at.west[2] - 2, at.west[0] - 6)
    return yoke.max(at.north_west[0] + yoke.where(x == y, 2, -4), across, down), down, across


@yoke.recurrence(border=lambda i, j: yoke.where(i + j == 0, 0, np.inf))
def dtw(at: yoke.Neighbours, x: Any, y: Any) -> Any:
    return yoke.fma(x - y, x - y, yoke.min(at.west, at.north_west, at.north))


def row_by_row(a: Any, b: Any) -> Any:
    above = np.arange(len(b) + 1).astype(np.int32)
    row = np.empty_like(above)
    for i in range(len(a)):
        x, west = a[i], np.int32(i + 1)
        row[0] = west
        for j in range(len(b)):
            west = np.int32(min(min(above[j] + (x != b[j]), above[j + 1] + 1), west + 1))
            row[j + 1] = west
        above, row = row, above
    return above[-1]


def one_diagonal(a: Any, b: Any, older: Any, old: Any, new: Any, diagonal: int, first: int, end: int) -> None:
    i = first + cuda.grid(1)
    if i < end:
        j = diagonal - i
        if i == 0 or j == 0:
            new[i] = diagonal
        else:
            new[i] = min(older[i - 1] + (a[i - 1] != b[j - 1]), old[i - 1] + 1, old[i] + 1)


def by_diagonals(kernel: Any, a: Any, b: Any) -> Any:
    x, y = cuda.to_device(a), cuda.to_device(b)
    older, old, new = (cuda.device_array(len(a) + 1, np.int32) for _ in range(3))
    for diagonal in range(len(a) + len(b) + 1):
        first, end = max(0, diagonal - len(b)), min(len(a), diagonal) + 1
        kernel[(end - first + 255) // 256, 256](x, y, older, old, new, diagonal, first, end)
        older, old, new = old, new, older
    return old[len(a)]


def timed(call: Callable[[], Any], expected: Any) -> float:
    start = time.perf_counter()
    found = call()
    seconds = time.perf_counter() - start
    if not np.allclose(found, expected, rtol=1e-6, atol=0):
        sys.exit(f"an answer is {found}, and not {expected}")
    return seconds


def in_cpp(job: str, device: str, *options: str) -> float:
    fixed = [
        "--schedule",
        "strips",
        "--memory",
        "pageable",
        "--json",
        "--threads",
        "1" if device == "cpu" else "1024",
    ]
    command = [sys.executable, "-m", "yoke", "bench", job, "--device", device, *fixed, *options]
    lines = map(json.loads, subprocess.run(command, check=True, capture_output=True).stdout.splitlines())
    return float(next(line["seconds"] for line in lines if line["device"] == device))


def show(who: str, cells: int, times: list[float]) -> float:
    median, work = statistics.median(times), cells / 1e9
    print(
        f"  {who:<8}{work / median:10.2f} GCUPS ({work / max(times):.2f} to {work / min(times):.2f})",
        flush=True,
    )
    return median


def main() -> None:
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in ("cpu", "gpu"):
        sys.exit(__doc__)
    device: Any = sys.argv[1]
    side = int(sys.argv[2]) if len(sys.argv) == 3 else 65_536
    context = yoke.Context(device=device, threads=int(device == "cpu"))
    random = np.random.default_rng(1)
    a, b = random.integers(0, 4, (2, side), np.int32)
    x, y = random.random((2, side), np.float32)
    many = random.integers(
        0, 4, (side // 4 if device == "cpu" else side // 8, 256 if device == "cpu" else 1024), np.int32
    )
    runs = 1 if device == "cpu" else 5

    def race(job: str, cells: int, call: Callable[[], Any], expected: Any, *options: str) -> float:
        print(job)
        ours, theirs = [], []
        for _ in range(TURNS):
            theirs.append(in_cpp(job, device, *options, "--runs", str(runs)))
            timed(call, expected)  # the warm-up that `yoke bench` has too
            ours.append(statistics.median(timed(call, expected) for _ in range(runs)))
        seconds = show("Python", cells, ours)
        show("C++", cells, theirs)
        print(
            f"  ratio {statistics.median(map(operator.truediv, theirs, ours)):.2f}, the median of the turns'"
        )
        return seconds

    size = "--size", str(side)
    edits = yoke.distance(a, b).distance
    seconds = race("levenshtein", side**2, lambda: levenshtein(a, b, context=context).last, edits, *size)
    if side <= 65_536:
        compiled = numba.njit(row_by_row) if device == "cpu" else cuda.jit(one_diagonal)
        peer = compiled if device == "cpu" else lambda a, b: by_diagonals(compiled, a, b)
        peer(a[:9], b[:9])
        times = [timed(lambda: peer(a, b), edits) for _ in range(NUMBA_TURNS)]
        print(f"  ratio {show('Numba', side**2, times) / seconds:.1f}")
    race(
        "affine",
        side**2,
        lambda: affine(a, b, field=0, context=context).last,
        yoke.align(a, b, score_only=True).score,
        *size,
    )
    race("dtw", side**2, lambda: dtw(x, y, context=context).last ** 0.5, yoke.dtw(x, y).distance, *size)
    scores = yoke.alignments(many[:1], many, score_only=True).score
    shape = "--size", str(many.shape[1]), "--pairs", str(len(many))
    race(
        "affine-batch",
        many.size * many.shape[1],
        lambda: affine.batch(many[:1], many, field=0, context=context).last,
        scores,
        *shape,
    )


if __name__ == "__main__":
    main()
