"""What the Python peers on pairs share: a race against the yoke program, on one core."""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path


def run_yoke(*command: str | Path) -> tuple[float, str]:
    """The job's seconds by its report, which leaves out starting and reading, and the standard output."""
    options = ["--device", "cpu", "--threads", "1", "--report"]
    done = subprocess.run([*command, *options], check=False, capture_output=True, text=True)
    report = re.search(r"^cpu in ([\d.]+) (m?s):", done.stderr, re.MULTILINE)
    if done.returncode != 0 or report is None:
        sys.exit(done.stderr)
    return float(report[1]) / (1000 if report[2] == "ms" else 1), done.stdout


def race(
    title: str,
    cells: int,
    with_yoke: Callable[[], tuple[float, list[float]]],
    name: str,
    with_peer: Callable[[], list[float]],
    peer_share: float = 1,
    runs: int = 5,
) -> None:
    """Runs the two in turns. The peer may do only a share of the cells, and give only the first answers."""
    ours, theirs = [], []
    for _ in range(runs):
        seconds, found = with_yoke()
        ours.append(seconds)
        start = time.perf_counter()
        expected = with_peer()
        theirs.append((time.perf_counter() - start) / peer_share)
        pairs = zip(found if peer_share == 1 else found[: len(expected)], expected, strict=True)
        if not all(abs(x - y) <= 1e-9 * abs(y) for x, y in pairs):
            sys.exit(f"{title}: yoke and {name} disagree")
    print(title)
    for who, times in (("yoke", ours), (name, theirs)):
        median, work = statistics.median(times), cells / 1e9
        spread = f"{work / max(times):.2f} to {work / min(times):.2f}"
        print(f"  {who:<32}{1e3 * median:9.1f} ms {work / median:8.2f} GCUPS ({spread})")
    print(f"  ratio {statistics.median(theirs) / statistics.median(ours):.2f}", flush=True)
