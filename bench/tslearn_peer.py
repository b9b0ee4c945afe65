"""Peer: tslearn's matrix of DTW distances against yoke's, on one core.

    python3 bench/tslearn_peer.py build/yoke A.ts B.ts [ROWS]

It needs the tslearn package, and two labelled .ts files, such as OSULeaf's from the UCR archive. With ROWS,
tslearn does only the first so many series of A, and its time is scaled up by the cells.
"""

import sys
import tempfile
from pathlib import Path

import numba
import numpy
from tslearn.metrics import cdist_dtw
from tslearn.utils import to_time_series_dataset

from peer import race, run_yoke


def read_ts(path: str) -> list[list[tuple[float, ...]]]:
    """Each series as a list of points."""
    lines = (line for line in Path(path).read_text().splitlines() if line.strip() and line[0] not in "#%@")
    return [
        list(zip(*(map(float, part.split(",")) for part in line.split(":")[:-1]), strict=True))
        for line in lines
    ]


def main() -> None:
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    yoke, *files = sys.argv[1:4]
    a, b = map(read_ts, files)
    timed = a[: int(sys.argv[4])] if len(sys.argv) == 5 else a
    first, second = to_time_series_dataset(timed), to_time_series_dataset(b)
    numba.set_num_threads(1)
    cdist_dtw(first[:1], second[:1])  # compiles it

    def with_tslearn() -> list[float]:
        distances: list[float] = cdist_dtw(first, second).ravel().tolist()
        return distances

    def with_yoke() -> tuple[float, list[float]]:
        with tempfile.TemporaryDirectory() as folder:
            matrix = Path(folder, "distances.npy")
            seconds, _ = run_yoke(yoke, "dtw", *files, "-o", matrix)
            return seconds, numpy.load(matrix).ravel().tolist()

    rows, columns = sum(map(len, a)), sum(map(len, b))
    share = sum(map(len, timed)) / rows
    name = "tslearn" if share == 1 else f"tslearn, scaled from {len(timed)} rows"
    race(f"DTW, {len(a)} x {len(b)} series", rows * columns, with_yoke, name, with_tslearn, share, runs=3)


if __name__ == "__main__":
    main()
