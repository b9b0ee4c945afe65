"""Peer: SciPy's connected components and Floyd-Warshall against yoke's, on one core.

    python3 bench/scipy_graphs.py

It needs SciPy and the yoke package. Both sides take the same CSR matrix of float64, and are timed as Python
calls them.
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

import yoke

RUNS = 3
ONE_CORE = yoke.Context(device="cpu", threads=1)


def rmat(levels: int, per_row: int) -> Any:
    """With Graph500's chances, and its vertices shuffled."""
    random = np.random.default_rng(1)
    size = 1 << levels
    ends = np.zeros((2, size * per_row), np.int32)
    for level in range(levels):
        quarter = np.repeat(np.arange(4, dtype=np.int32), [57, 19, 19, 5])[
            random.integers(100, size=ends.shape[1], dtype=np.uint8)
        ]
        ends[0] |= (quarter >> 1) << level
        ends[1] |= (quarter & 1) << level
    rows, columns = random.permutation(size).astype(np.int32)[ends]
    return sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), (size, size))


def cube(side: int) -> Any:
    """A mesh of 7 points."""
    line = sparse.diags([1.0, 1.0, 1.0], [-1, 0, 1], (side, side))
    return sparse.kronsum(sparse.kronsum(line, line), line, "csr")


def race(
    title: str, ours: Callable[[], Any], theirs: Callable[[], Any], agree: Callable[[Any, Any], bool]
) -> None:
    seconds: dict[str, list[float]] = {"yoke": [], "SciPy": []}
    for _ in range(RUNS):
        answers = []
        for times, run in zip(seconds.values(), (ours, theirs), strict=True):
            start = time.perf_counter()
            answers.append(run())
            times.append(time.perf_counter() - start)
        if not agree(*answers):
            sys.exit(f"{title}: yoke and SciPy disagree")
    parts = [
        f"{who} {statistics.median(times):.3f} s ({min(times):.3f} to {max(times):.3f})"
        for who, times in seconds.items()
    ]
    ratio = statistics.median(seconds["SciPy"]) / statistics.median(seconds["yoke"])
    print(f"{title}: {', '.join(parts)}, ratio {ratio:.1f}", flush=True)


def race_components(name: str, graph: Any) -> None:
    race(
        f"components, {name} of {graph.nnz}",
        lambda: yoke.components(graph, context=ONE_CORE).labels,
        lambda: csgraph.connected_components(graph, directed=False)[1],
        lambda ours, theirs: np.array_equal(np.unique(ours, return_inverse=True)[1], theirs),
    )


def race_paths(size: int, per_row: int, is_whole: bool) -> None:
    graph = sparse.random(size, size, per_row / size, "csr", random_state=1)
    graph.data = np.ceil(1000 * graph.data) / (1 if is_whole else 8)
    race(
        f"apsp, {size} vertices of {per_row} arcs, {'whole' if is_whole else 'fractional'} weights",
        lambda: yoke.apsp(graph, context=ONE_CORE).distances,
        lambda: csgraph.floyd_warshall(graph),
        np.array_equal,
    )


def main() -> None:
    race_components("R-MAT", rmat(22, 16))
    race_components("7-point mesh", cube(200))
    for is_whole in (True, False):
        race_paths(2048, 32, is_whole)


if __name__ == "__main__":
    main()
