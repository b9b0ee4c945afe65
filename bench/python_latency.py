"""What the Python package costs beside its work: importing, compiling, loading, and short calls.

    python3 bench/python_latency.py

Each of the first three is timed in a new process, with a cache folder of its own.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import timeit

import yoke

RULES = {
    "edit distance": """
@yoke.recurrence(border=lambda i, j: i + j)
def rule(at, x, y):
    return yoke.min(at.north_west + (x != y), at.north + 1, at.west + 1)
assert rule("kitten", "sitting", device=device).last == 3""",
    "affine, with its path": """
@yoke.recurrence(border=(0, -99, -99))
def rule(at, x, y):
    down, across = yoke.max(at.north[0] - 3, at.north[1] - 1), yoke.max(at.west[0] - 3, at.west[2] - 1)
    return yoke.max(0, at.north_west[0] + yoke.where(x == y, 2, -1), down, across), down, across
assert rule("kitten", "sitting", best="max", path=True, device=device).best.value == 7""",
    "soft-DTW": """
assert yoke.soft_dtw([0.0], [2.0], device=device).value == 4""",
}


def in_new_process(before: str, timed: str, cache: str) -> float:
    program = (
        f"import time\n{before}\nstart = time.perf_counter()\n{timed}\nprint(time.perf_counter() - start)"
    )
    environment = os.environ | {"YOKE_CACHE_DIR": cache}
    return float(
        subprocess.run(
            [sys.executable, "-c", program], env=environment, check=True, stdout=subprocess.PIPE
        ).stdout
    )


def show(what: str, times: list[float], unit: str = "s") -> None:
    print(
        f"{what:<64}{statistics.median(times):7.3f} {unit} ({min(times):.3f} to {max(times):.3f})", flush=True
    )


def main() -> None:
    show("import yoke", [in_new_process("", "import yoke", "") for _ in range(9)])
    show("import numpy", [in_new_process("", "import numpy", "") for _ in range(9)])
    for device in ("cpu", "gpu")[: 1 if yoke.gpu_problem() else 2]:
        before = f"import numpy, yoke\ndevice = {device!r}\nyoke.distance('a', 'b', device=device)"
        for name, rule in RULES.items():
            first, later = [], []
            for _ in range(3):
                with tempfile.TemporaryDirectory() as cache:
                    first.append(in_new_process(before, rule, cache))
                    later.append(in_new_process(before, rule, cache))
            show(f"{name} on the {device}: the first call", first)
            show("    in a later process", later)

    names = {"yoke": yoke, "device": "auto", "a": "kitten", "b": "sitting"}
    exec(RULES["edit distance"], names)
    for call in (
        "yoke.distance(a, b)",
        "yoke.distance(a, b, cigar=True)",
        "yoke.align(a, b)",
        "yoke.align(a, b, score_only=True)",
        "rule(a, b)",
    ):
        show(
            call,
            [seconds * 100 for seconds in timeit.repeat(call, globals=names, number=10_000, repeat=9)],
            "us",
        )


if __name__ == "__main__":
    main()
