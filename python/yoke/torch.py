"""Soft-DTW as a loss for PyTorch. No other part of yoke imports PyTorch."""

import math
from typing import Any, NoReturn

import torch

from yoke import _soft_dtw
from yoke._context import Context, Device
from yoke._errors import InputError

__all__ = ["soft_dtw", "soft_dtw_from_costs"]


class _SoftDtw(torch.autograd.Function):  # type: ignore[misc]
    """Gives the values, and the cells, through which the gradient depends on the costs."""

    @staticmethod
    def forward(
        ctx: Any, costs: torch.Tensor, gamma: float, options: dict[str, Any]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        cells, _ = _soft_dtw.forward(costs, gamma, ctx.needs_input_grad[0], **options)
        ctx.set_materialize_grads(False)
        ctx.save_for_backward(cells)
        ctx.options = options
        return cells[:, -1, :, -1, 0].clone(), cells

    @staticmethod
    def backward(ctx: Any, outer: torch.Tensor | None, _: None) -> tuple[torch.Tensor | None, None, None]:
        gradient = None if outer is None else _Gradient.apply(*ctx.saved_tensors, outer, ctx.options)
        return gradient, None, None


class _Gradient(torch.autograd.Function):  # type: ignore[misc]
    """Refuses a second derivative. With `once_differentiable`, the alignment would pass for a constant."""

    @staticmethod
    def forward(ctx: Any, cells: torch.Tensor, outer: torch.Tensor, options: dict[str, Any]) -> torch.Tensor:
        shares, _ = _soft_dtw.backward(cells, **options)
        outer = outer.masked_fill(cells[:, -1, :, -1, 0] == math.inf, 0)  # no path leads past the walls
        return shares.mul_(outer[:, None, :, None])

    @staticmethod
    def backward(ctx: Any, outer: torch.Tensor) -> NoReturn:
        raise NotImplementedError("soft-DTW can be differentiated only once")


def _widened(**tensors: torch.Tensor) -> list[torch.Tensor]:
    for name, tensor in tensors.items():
        if not isinstance(tensor, torch.Tensor) or tensor.is_complex():
            raise TypeError(f"{name} must be a tensor of real numbers")
    is_double = any(tensor.dtype == torch.float64 for tensor in tensors.values())
    return [tensor.to(torch.float64 if is_double else torch.float32) for tensor in tensors.values()]


def _in_a_grid(costs: torch.Tensor) -> torch.Tensor:
    """Near to a square, which has the fewest steps that wait for each other. Zeros fill its last row."""
    count, (rows, columns) = math.prod(costs.shape[:-2]), costs.shape[-2:]
    across = max(1, min(count, math.isqrt(count * rows // columns)))
    tables = costs.reshape(count, rows, columns)
    if count % across != 0:
        tables = torch.cat([tables, tables.new_zeros(-count % across, rows, columns)])
    return tables.reshape(len(tables) // across, across, rows, columns).transpose(1, 2)


def soft_dtw_from_costs(
    costs: torch.Tensor, *, gamma: float = 1.0, device: Device | None = None, context: Context | None = None
) -> torch.Tensor:
    """Soft-DTW over costs of your own, of the shape (..., m, n). An infinite cost is a wall.

    The result has the shape (...), and can be differentiated once. It is float64 if the costs are, or else
    float32.
    """
    [costs] = _widened(costs=costs)
    if costs.ndim < 2 or 0 in costs.shape[-2:]:
        raise InputError(
            f"costs has the shape {tuple(costs.shape)}, and not (..., m, n), with m and n above 0"
        )
    options = {"device": device, "context": context}
    values, _ = _SoftDtw.apply(_in_a_grid(costs), _soft_dtw.checked_gamma(gamma), options)
    return values.flatten()[: math.prod(costs.shape[:-2])].reshape(costs.shape[:-2])


def soft_dtw(
    a: torch.Tensor,
    b: torch.Tensor,
    *,
    gamma: float = 1.0,
    device: Device | None = None,
    context: Context | None = None,
) -> torch.Tensor:
    """`yoke.soft_dtw` of series of the shapes (..., m, dimensions) and (..., n, dimensions), for autograd.

    The leading axes are a batch, and are broadcast. A tensor with one axis is one series of numbers, and
    a batch of those has the shape (batch, m, 1).
    """
    a, b = (series[:, None] if series.ndim == 1 else series for series in _widened(a=a, b=b))
    if min(a.ndim, b.ndim) < 2 or a.shape[-1] != b.shape[-1] or a.shape[-1] == 0:
        raise InputError(
            f"soft_dtw: the shapes are {tuple(a.shape)} and {tuple(b.shape)}, "
            "and not (..., m, dimensions) and (..., n, dimensions)"
        )
    with torch.autocast(a.device.type, enabled=False):
        costs = _soft_dtw.squared_distances(a, b)
    return soft_dtw_from_costs(costs, gamma=gamma, device=device, context=context)
