"""Peer: RapidFuzz's edit distance and LCS against yoke's, on one core.

    python3 bench/rapidfuzz_peer.py build/yoke [SIZE]

It needs the rapidfuzz and numpy packages. SIZE is the long pairs' length, and the number of short pairs.
yoke's time includes printing its results.
"""

import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Levenshtein

from peer import race, run_yoke

SOURCE = random.Random(1)


def dna(length: int) -> str:
    return "".join(SOURCE.choices("ACGT", k=length))


def mutated(text: str, rate: float) -> str:
    """In equal parts by substitution, insertion and deletion."""

    def edited(letter: str) -> str:
        return SOURCE.choice([SOURCE.choice("ACGT".replace(letter, "")), dna(1) + letter, ""])

    return "".join(edited(letter) if SOURCE.random() < rate else letter for letter in text)


def compare(
    yoke: str, title: str, metric: str, a: list[str], b: list[str], peer: Callable[[], list[float]]
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "a.txt"), Path(folder, "b.txt")
        for file, strings in zip(files, (a, b), strict=True):
            file.write_text("\n".join(strings) + "\n")

        def with_yoke() -> tuple[float, list[float]]:
            seconds, output = run_yoke(yoke, "distance", *files, "--zip", "--metric", metric)
            header, *rows = (line.split("\t") for line in output.splitlines())
            column = header.index("length" if metric == "lcs" else "distance")
            return seconds, [int(row[column]) for row in rows]

        cells = sum(len(x) * len(y) for x, y in zip(a, b, strict=True))
        race(f"{metric}, {title}", cells, with_yoke, "RapidFuzz", peer)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    yoke, size = sys.argv[1], int(sys.argv[2]) if len(sys.argv) == 3 else 100_000
    a, b = dna(size), dna(size)
    compare(yoke, f"{size} unrelated", "levenshtein", [a], [b], lambda: [Levenshtein.distance(a, b)])
    compare(yoke, f"{size} unrelated", "lcs", [a], [b], lambda: [LCSseq.similarity(a, b)])

    near = mutated(a, 0.05)
    compare(yoke, f"{size} 5% apart", "levenshtein", [a], [near], lambda: [Levenshtein.distance(a, near)])

    def with_hint() -> list[float]:
        return [Levenshtein.distance(a, near, score_hint=size // 20)]

    compare(yoke, f"{size} 5% apart, with a hint for RapidFuzz", "levenshtein", [a], [near], with_hint)

    first, second = ([dna(150) for _ in range(size)] for _ in range(2))

    def in_one_call() -> list[float]:
        distances: list[float] = process.cpdist(
            first, second, scorer=Levenshtein.distance, workers=1
        ).tolist()
        return distances

    compare(yoke, f"{size} pairs of 150", "levenshtein", first, second, in_one_call)


if __name__ == "__main__":
    main()
