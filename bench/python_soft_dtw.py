"""Soft-DTW with its gradient in PyTorch, for batches of the shapes that training has.

    python3 bench/python_soft_dtw.py cpu|cuda

Beside it is the usual loop over anti-diagonals in PyTorch's own operations, on the same costs.
"""

import statistics
import sys
import time
from collections.abc import Callable

import torch

import yoke.torch


def by_diagonals(costs: torch.Tensor) -> torch.Tensor:
    count, rows, columns = costs.shape
    far = 1e9  # in place of infinity, whose gradient is NaN
    older, old = (costs.new_full((count, rows + 1), far) for _ in range(2))
    older[:, 0] = 0
    flipped = costs.flip(2)
    for diagonal in range(2, rows + columns + 1):
        first, end = max(1, diagonal - columns), min(rows, diagonal - 1) + 1
        before = torch.stack([older[:, first - 1 : end - 1], old[:, first - 1 : end - 1], old[:, first:end]])
        cells = flipped.diagonal(columns + 1 - diagonal, 1, 2) - torch.logsumexp(-before, 0)
        older, old = old, torch.nn.functional.pad(cells, (first, rows + 1 - end), value=far)
    return old[:, rows]


def step(loss: Callable[[torch.Tensor], torch.Tensor], costs: torch.Tensor) -> tuple[float, torch.Tensor]:
    start = time.perf_counter()
    [gradient] = torch.autograd.grad(loss(costs).sum(), costs)
    gradient[0, 0, 0].item()  # waits for a GPU
    return time.perf_counter() - start, gradient


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    torch.manual_seed(1)
    for count, side in ((256, 64), (32, 256), (8, 1024)):
        costs = torch.rand(count, side, side, device=sys.argv[1], requires_grad=True)
        gradients = []
        for name, loss, runs in (("yoke", yoke.torch.soft_dtw_from_costs, 9), ("PyTorch", by_diagonals, 3)):
            gradients.append(step(loss, costs)[1])
            times = [1e3 * step(loss, costs)[0] for _ in range(runs)]
            spread = f"({min(times):.1f} to {max(times):.1f})"
            print(f"{count:4} of {side:<6}{name:<8}{statistics.median(times):9.1f} ms {spread}", flush=True)
        if (gradients[0] - gradients[1]).norm() > 1e-2 * gradients[1].norm():
            sys.exit("the gradients differ")


if __name__ == "__main__":
    main()
