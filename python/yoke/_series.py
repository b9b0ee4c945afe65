"""Dynamic time warping."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from yoke import _arrays, _core, _sequences
from yoke._context import Context, Device, native
from yoke._errors import InputError
from yoke._results import Array, Dtw, DtwDistances
from yoke._sequences import Sequences


def precision_of(arrays: Iterable[Array]) -> type[np.floating]:
    return np.float32 if all(_arrays.dtype_of(array) == np.float32 for array in arrays) else np.float64


def dimensions_of(point_shapes: Iterable[tuple[int, ...]]) -> int:
    sizes = [math.prod(shape) for shape in point_shapes] or [1]
    if sizes[0] != sizes[-1]:
        raise InputError(f"the points of a have {sizes[0]} dimensions, and those of b {sizes[-1]}")
    return sizes[0]


def _flatten(lists: Sequence[Sequences]) -> int:
    """Lays each series' points one after another, in one precision. Returns their dimensions."""
    filled = [each for each in lists if each.total_length > 0]
    dimensions = dimensions_of(each.point_shape for each in filled)
    dtype = precision_of(each.values for each in filled)
    for each in lists:
        if each.starts is None:
            values = _arrays.packed_rows(each.values, dtype)
            each.values = values.reshape(len(values), math.prod(values.shape[1:]))
        else:
            each.values, each.starts = (
                _arrays.packed(each.values, dtype).reshape(-1),
                each.starts * dimensions,
            )
    return dimensions


def dtw(
    a: Array,
    b: Array,
    *,
    window: int | None = None,
    search: bool = False,
    path: bool = False,
    device: Device | None = None,
    context: Context | None = None,
) -> Dtw:
    """How near two series are if either may wait for the other.

    A series has the shape (points,) or (points, dimensions). Sums are in float32 if both are of that type and
    of one dimension, and otherwise in float64.

    Args:
        window: Pair only points with |i - j| <= window, widened toward the longer series by the difference.
        search: Compare `a` with the part of `b` that is nearest to it.
        path: Find which points are paired too.

    >>> dtw([4, 7], [4, 4, 4, 8]).distance
    1.0
    """
    lists = [Sequences(array[None]) for array in _sequences.singles("numbers", a=a, b=b)]
    options = (_flatten(lists), window, search, path)
    found, _, b_part, paths, report = _core.dtw_distances(
        native(context), device, lists[0].lend(), lists[1].lend(), True, None, options
    )
    return Dtw(
        found.item(),
        None if b_part is None else slice(*b_part.tolist()),
        None if paths is None else _arrays.Home(a, b).give(paths[0], (-1, 2)),
        report,
    )


def dtw_distances(
    a: Iterable[Array],
    b: Iterable[Array] | None = None,
    *,
    zipped: bool = False,
    top: int | None = None,
    window: int | None = None,
    search: bool = False,
    path: bool = False,
    device: Device | None = None,
    context: Context | None = None,
) -> DtwDistances:
    """`dtw` for many pairs, which are those of `distances`.

    A list of series may be one array, of the shape (series, points) or (series, points, dimensions). With
    `top`, each row has only its so many nearest pairs, the nearest first, and `index` says which they are.

    >>> dtw_distances([[0, 1]], [[5, 5], [0, 0, 1]], top=1).index.tolist()
    [[1]]
    """
    pairs = _sequences.Pairs("numbers", a, b, zipped)
    options = (_flatten(pairs.lists), window, search, path)
    found, index, b_part, paths, report = _core.dtw_distances(
        native(context), device, *pairs.lend(), top, options
    )
    give, shape = pairs.home.give, pairs.shape(top)
    return DtwDistances(
        give(found, shape),
        give(index, shape),
        give(b_part, (*shape, 2)),
        _arrays.objects(paths and [give(steps, (-1, 2)) for steps in paths], shape),
        report,
    )
