"""Peer: Pillow's Floyd-Steinberg dithering against yoke's, on one core.

    python3 bench/pillow.py build/yoke [SIDE]

It needs the Pillow package. Both sides dither noise in memory. For black and white, a file through
`yoke dither` checks that they make the same pixels. For a palette they do not: Pillow looks a colour up by
six bits of each channel, and has only the one kernel.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image

RUNS = 5
PANEL = "000000 ffffff 00ff00 0000ff ff0000 ffff00 ff8000"  # the colours of `yoke bench dither-palette`


def check_same_pixels(yoke: str, image: Image.Image) -> None:
    with tempfile.TemporaryDirectory() as folder:
        grey, dithered = Path(folder, "grey.pgm"), Path(folder, "dithered.pbm")
        image.save(grey)
        subprocess.run([yoke, "dither", grey, dithered], check=True, stdout=subprocess.DEVNULL)
        with Image.open(dithered) as ours:
            if ours.tobytes() != image.convert("1").tobytes():
                sys.exit("yoke and Pillow disagree")


def noise(mode: str, side: int) -> Image.Image:
    source = random.Random(1)
    row_bytes = side * Image.getmodebands(mode)
    return Image.frombytes(mode, (side, side), b"".join(source.randbytes(row_bytes) for _ in range(side)))


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def yoke_seconds(yoke: str, job: str, side: int) -> float:
    options = ["--size", str(side), "--device", "cpu", "--threads", "1", "--runs", "1", "--json"]
    command = [yoke, "bench", job, "--schedule", "strips", *options]
    rows = [
        json.loads(line)
        for line in subprocess.run(command, check=True, capture_output=True).stdout.splitlines()
    ]
    return next(float(row["seconds"]) for row in rows if row["device"] == "cpu")


def compare(yoke: str, job: str, side: int, with_pillow: Callable[[], object]) -> None:
    ours, theirs = zip(
        *((yoke_seconds(yoke, job, side), seconds_of(with_pillow)) for _ in range(RUNS)), strict=True
    )
    print(f"{job}, {side} x {side}")
    for name, seconds in (("yoke", ours), ("Pillow", theirs)):
        rates = [side * side / 1e6 / one for one in seconds]
        print(f"{name:<7}{statistics.median(rates):7.0f} Mpixel/s ({min(rates):.0f} to {max(rates):.0f})")
    print(f"ratio  {statistics.median(theirs) / statistics.median(ours):7.2f}")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    yoke, side = sys.argv[1], int(sys.argv[2]) if len(sys.argv) == 3 else 8192
    Image.MAX_IMAGE_PIXELS = None
    grey = noise("L", side)
    check_same_pixels(yoke, grey)
    compare(yoke, "dither", side, lambda: grey.convert("1"))

    colours, palette = noise("RGB", side // 2), Image.new("P", (1, 1))
    palette.putpalette(bytes.fromhex(PANEL))
    compare(yoke, "dither-palette", side // 2, lambda: colours.quantize(palette=palette))


if __name__ == "__main__":
    main()
