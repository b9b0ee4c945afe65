"""The jobs on images against OpenCV on the same threads, and convolution on a GPU against PyTorch and CuPy.

python3 bench/filters_peers.py [SIDE [THREADS]]
"""

import functools
import importlib
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import yoke

RADIUS = 7
WINDOW = 2 * RADIUS + 1


def race(
    title: str, ours: Callable[[], Any], name: str, theirs: Callable[[], Any], runs: int
) -> tuple[Any, Any]:
    """Runs the two in turns after a warm-up, prints their times, and returns their results."""
    results = ours(), theirs()
    times: list[list[float]] = [[], []]
    for _ in range(runs):
        for own, job in zip(times, (ours, theirs), strict=True):
            start = time.perf_counter()
            job()
            own.append(1e3 * (time.perf_counter() - start))
    shown = [f"{statistics.median(own):.2f} ms ({min(own):.2f} to {max(own):.2f})" for own in times]
    ratio = statistics.median(times[1]) / statistics.median(times[0])
    print(f"{title}: yoke {shown[0]}, {name} {shown[1]}, ratio {ratio:.2f}", flush=True)
    return results


def require_near(results: tuple[Any, Any], most: float, measure: Callable[[Any], Any] = np.max) -> None:
    if not measure(np.abs(results[0].astype(np.float32).ravel() - results[1].ravel())) <= most:
        sys.exit("the two disagree")


def against_opencv(grey: Any, colour: Any, kernel: Any, threads: int) -> None:
    """OpenCV's bilateral window is round, of 149 pixels to yoke's 225, so the two only nearly agree."""
    cv2 = importlib.import_module("cv2")
    cv2.setNumThreads(threads)
    context = yoke.Context(device="cpu", threads=threads)
    turned = kernel[::-1, ::-1].copy()

    def one(title: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> tuple[Any, Any]:
        return race(f"{title}, {threads} threads", ours, "OpenCV", theirs, 3)

    def convolved(image: Any, weights: Any, **options: Any) -> Callable[[], Any]:
        return lambda: yoke.convolve(image, weights, **options, context=context).pixels

    def smoothed(image: Any) -> Callable[[], Any]:
        return lambda: yoke.bilateral(image, sigma_range=25, radius=RADIUS, context=context).pixels

    theirs = functools.partial(cv2.calcHist, [grey], [0], None, [256], [0, 256])
    require_near(one("histogram", lambda: yoke.count_levels(grey, context=context).counts, theirs), 0)
    for image in (grey, grey.astype(np.float32)):
        theirs = functools.partial(cv2.filter2D, image, -1, turned)
        require_near(one(f"convolve, {image.dtype}", convolved(image, kernel), theirs), 1)
    theirs = functools.partial(cv2.GaussianBlur, grey, (WINDOW, WINDOW), 2.3)
    require_near(one("blur", convolved(grey, "blur", sigma=2.3), theirs), 2)
    for name, image in (("grey", grey), ("colour", colour)):
        theirs = functools.partial(cv2.bilateralFilter, image, WINDOW, 25, 3)
        require_near(one(f"bilateral, {name}", smoothed(image), theirs), 1, np.mean)


def against_gpu_libraries(image: Any, kernel: Any) -> None:
    """conv2d pads with zeros here, which spares it a mirrored copy, and picks its quickest method."""
    torch, cupy = importlib.import_module("torch"), importlib.import_module("cupy")
    ndimage = importlib.import_module("cupyx.scipy.ndimage")
    torch.backends.cudnn.benchmark = True
    pixels = torch.from_numpy(image).cuda()
    turned = torch.from_numpy(kernel[::-1, ::-1].copy()).cuda()[None, None]
    same_pixels, weights = cupy.asarray(pixels), cupy.asarray(kernel)

    def finished(result: Any) -> Any:
        torch.cuda.synchronize()
        return cupy.asarray(result).reshape(image.shape)

    peers: dict[str, Callable[[], Any]] = {
        "PyTorch": lambda: finished(torch.nn.functional.conv2d(pixels[None, None], turned, padding=RADIUS)),
        "CuPy": lambda: finished(ndimage.convolve(same_pixels, weights, mode="mirror")),
    }
    inside = np.s_[RADIUS:-RADIUS, RADIUS:-RADIUS]
    for name, theirs in peers.items():
        ours, found = race(
            "convolve, on the GPU", lambda: finished(yoke.convolve(pixels, kernel).pixels), name, theirs, 15
        )
        require_near((ours[inside].get(), found[inside].get()), 0.2)  # PyTorch may round to TF32


def main() -> None:
    side = int(sys.argv[1]) if len(sys.argv) > 1 else 8192
    random = np.random.default_rng(1)
    grey, colour = (random.integers(0, 256, shape, np.uint8) for shape in ((side, side), (side, side, 3)))
    kernel = ((random.random((WINDOW, WINDOW)) - 0.2) / (0.3 * WINDOW**2)).astype(np.float32)
    against_opencv(
        grey, colour, kernel, int(sys.argv[2]) if len(sys.argv) > 2 else len(os.sched_getaffinity(0))
    )
    if yoke.gpu_problem() is None:
        against_gpu_libraries(grey.astype(np.float32), kernel)


if __name__ == "__main__":
    main()
