"""Soft-DTW, from "Soft-DTW: a Differentiable Loss Function for Time-Series".

The forward pass is DTW with a soft minimum. It also keeps the weight of each neighbour in that minimum, where
the paper's backward pass works them out again from differences of large sums, and loses digits. The backward
pass hands each cell's share of the alignment to its neighbours by those weights.

The tables of a batch are laid out as a grid in one, whose row and column inputs mark where each begins.
"""

import math
import numbers
from typing import Any

import numpy as np

from yoke import _arrays, _sequences, _series
from yoke._context import Context, Device
from yoke._core import Report
from yoke._errors import InputError
from yoke._results import Array, SoftDtw
from yoke._rules import functions as rule
from yoke._rules.recurrence import recurrence
from yoke._rules.tracing import Neighbours

_FEW_DIMENSIONS = 8


def _soft_min(diagonal: Any, north: Any, west: Any, gamma: Any) -> tuple[Any, Any, Any]:
    """With the weights of `north` and `west` in it."""
    least = rule.min(diagonal, north, west)
    base = rule.where(least < math.inf, least, 0.0)
    shares = [rule.exp((base - value) * (1 / gamma)) for value in (diagonal, north, west)]
    total = shares[0] + shares[1] + shares[2]
    scale = rule.where(total == 0, 0.0, 1 / total)
    return base - gamma * rule.log(total), shares[1] * scale, shares[2] * scale


@recurrence(border=lambda i, j: rule.where(i + j == 0, 0, math.inf))
def _value_alone(at: Neighbours, p: Any, q: Any, *, gamma: float) -> Any:
    squares = [(x - y) ** 2 for x, y in zip(p, q, strict=True)]
    return sum(squares[1:], squares[0]) + _soft_min(at.north_west, at.north, at.west, gamma)[0]


@recurrence(border=(math.inf, 0.0, 0.0))
def _forward(at: Neighbours, is_top: Any, is_left: Any, cost: Any, *, gamma: float) -> Any:
    diagonal = rule.where(is_top | is_left, rule.where(is_top & is_left, 0, math.inf), at.north_west[0])
    above, left = rule.where(is_top, math.inf, at.north[0]), rule.where(is_left, math.inf, at.west[0])
    least, north, west = _soft_min(diagonal, above, left, gamma)
    return cost + least, north, west


@recurrence(border=(0.0, 0.0, 0.0, 0.0))
def _backward(at: Neighbours, is_bottom: Any, is_right: Any, forward: Any) -> Any:
    diagonal = rule.where(is_bottom | is_right, is_bottom & is_right, at.south_east[1])
    share = diagonal + rule.where(is_bottom, 0, at.south[2]) + rule.where(is_right, 0, at.east[3])
    _, north, west = forward
    return share, share * rule.max(1 - north - west, 0), share * north, share * west


def checked_gamma(gamma: float) -> float:
    if not isinstance(gamma, numbers.Real):
        raise TypeError(f"gamma must be a number, not {type(gamma).__name__}")
    if not 1e-30 <= gamma <= 1e30:
        raise InputError(f"soft_dtw: gamma must be from 1e-30 to 1e30, not {gamma!r}")
    return float(gamma)


def _by_a_product(a: Array, b: Array) -> Array:
    """As a² + b² - 2ab. For near points that cancels, so it is taken about their mean, and in float64."""
    x, y = (_arrays.packed(series, np.float64) for series in (a, b))
    centre = x.mean(-2)[..., None, :]
    x, y = x - centre, y - centre
    costs = (x * x).sum(-1)[..., :, None] + (y * y).sum(-1)[..., None, :] - (2 * x) @ y.swapaxes(-1, -2)
    return _arrays.packed(costs, _arrays.dtype_of(a))


def squared_distances(a: Array, b: Array) -> Array:
    """From (..., m, d) and (..., n, d) to (..., m, n)."""
    if a.shape[-1] > _FEW_DIMENSIONS:
        return _by_a_product(a, b)
    costs = (a[..., :, None, 0] - b[..., None, :, 0]) ** 2
    for k in range(1, a.shape[-1]):
        costs = costs + (a[..., :, None, k] - b[..., None, :, k]) ** 2
    return costs


def _as_one_table(grid: Array, place: int) -> tuple[Array, Array, Array]:
    """Marks of one row and one column of each table, and then the cells."""
    down, rows, across, columns, *fields = grid.shape
    marks = (
        np.arange(count * side) % side == place % side for count, side in ((down, rows), (across, columns))
    )
    return next(marks), next(marks), grid.reshape(down * rows, across * columns, *fields)


def forward(costs: Array, gamma: float, keeps_weights: bool, **options: Any) -> tuple[Array, Report]:
    """From a grid of costs (down, m, across, n): each cell's value, and perhaps its weights."""
    field = None if keeps_weights else 0
    solution = _forward(*_as_one_table(costs, 0), table=True, field=field, gamma=gamma, **options)
    table: Array = solution.table
    return table.reshape(*costs.shape, 3 if keeps_weights else 1), solution.report


def backward(cells: Array, **options: Any) -> tuple[Array, Report]:
    """From what `forward` gave, the gradient of each table's value by its costs."""
    solution = _backward(*_as_one_table(cells, -1), table=True, field=0, **options)
    table: Array = solution.table
    return table.reshape(cells.shape[:-1]), solution.report


def soft_dtw(
    a: Array,
    b: Array,
    *,
    gamma: float = 1.0,
    gradient: bool = False,
    device: Device | None = None,
    context: Context | None = None,
) -> SoftDtw:
    """DTW with a soft minimum, which makes it differentiable. For PyTorch's autograd, see `yoke.torch`.

    The value is a soft minimum of the paths' sums of squared differences, with no root, and may be negative.
    It is made of Python recurrences, so the first call needs a C++ compiler.

    Args:
        a, b: Series as `dtw` takes them. The sums are in float32 if both are.
        gamma: How soft the minimum is. Toward 0, the value goes to the square of `dtw`'s distance.
        gradient: Find the gradients and the alignment too, which takes six numbers for each cell.

    >>> round(soft_dtw([0, 1], [0, 1], gamma=0.01).value, 6)
    0.0
    """
    gamma, home = checked_gamma(gamma), _arrays.Home(a, b)
    given = _sequences.singles("numbers", a=a, b=b)
    if any(0 in array.shape for array in given):
        raise InputError("soft_dtw: a series is empty")
    dtype, dimensions = _series.precision_of(given), _series.dimensions_of(array.shape[1:] for array in given)
    x, y = (_arrays.packed(home.move(array), dtype).reshape(len(array), dimensions) for array in given)
    if not all(math.isfinite(limit) for array in (x, y) for limit in _arrays.limits(array)):
        raise InputError("soft_dtw: a series has a NaN or an infinity")
    if not gradient and dimensions <= _FEW_DIMENSIONS:
        solution = _value_alone(x, y, gamma=gamma, device=device, context=context)
        return SoftDtw(solution.last, None, None, None, solution.report)

    with _arrays.on_device_of(x):
        costs = squared_distances(x, y)[None, :, None, :]
        cells, report = forward(costs, gamma, gradient, device=device, context=context)
        value = cells[0, -1, 0, -1, 0].item()
        if not gradient:
            return SoftDtw(value, None, None, None, report)
        grid, later = backward(cells, device=device, context=context)
        shares, centre = grid[0, :, 0, :], x.mean(0)
        x, y = x - centre, y - centre
        a_gradient = 2 * (x * shares.sum(1)[:, None] - shares @ y)
        b_gradient = 2 * (y * shares.sum(0)[:, None] - shares.T @ x)
    gradients = home.give(a_gradient, tuple(given[0].shape)), home.give(b_gradient, tuple(given[1].shape))
    return SoftDtw(value, *gradients, home.give(shares), report + later)
