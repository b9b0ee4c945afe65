"""What the jobs return.

An array in a result is of the inputs' kind: a PyTorch tensor or a CuPy array on their device, or else
NumPy's. A field that was not asked for is None.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from numbers import Number
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from yoke._core import Report

Array: TypeAlias = Any
"""Of NumPy, PyTorch or CuPy."""

Sparse: TypeAlias = Any
"""A sparse matrix or array of SciPy or CuPy."""

_Value = TypeVar("_Value")
_Place = TypeVar("_Place")


def public(kind: type[_Value]) -> type[_Value]:
    """For a class of a module that is imported on demand. A pickle would name that, and it is private."""
    kind.__module__ = "yoke"
    return kind


@dataclass(eq=False)
class _Result:
    __slots__ = ()
    __hash__: ClassVar[None]  # type: ignore[assignment]

    def __eq__(self, other: object) -> bool:
        # `yoke.distance(a, b) == 3` must not be false in silence.
        if isinstance(other, Number | _Result) and other is not self:
            raise TypeError(f"compare the result's .{fields(self)[0].name}, not the result")
        return self is other

    def __bool__(self) -> bool:
        raise TypeError(f"test the result's .{fields(self)[0].name}, not the result")


@dataclass(slots=True, eq=False)
class Distance(_Result):
    """The edit distance of two strings.

    Attributes:
        distance: The number of edits, or `max_distance` + 1.
        is_beyond: With `max_distance`: whether it is over that. The next three fields are then empty.
        length: With the metric "lcs": of a longest common subsequence.
        b_part: With `search`: the nearest part of `b`.
        cigar: With `cigar`: the edits, such as "1X3=1D". I takes a letter of `a`, and D one of `b`.
    """

    distance: int
    is_beyond: bool | None
    length: int | None
    b_part: slice | None
    cigar: str | None
    report: Report


@dataclass(slots=True, eq=False)
class Distances(_Result):
    """The fields of Distance, as arrays with an entry for each pair.

    `b_part` has a last axis of (start, stop), and `cigar` is always NumPy's.
    """

    distance: Array
    is_beyond: Array | None
    length: Array | None
    b_part: Array | None
    cigar: Array | None
    report: Report


@dataclass(slots=True, eq=False)
class Alignment(_Result):
    """The best alignment of two sequences. With `score_only`, the parts and the CIGAR are None.

    Attributes:
        a_part, b_part: What the CIGAR covers.
        cigar: Such as "3=1X2D". I takes a letter of `a`, and D one of `b`.
    """

    score: int
    a_part: slice | None
    b_part: slice | None
    cigar: str | None
    report: Report


@dataclass(slots=True, eq=False)
class Alignments(_Result):
    """The fields of Alignment, as arrays with an entry for each pair.

    With `top`, `index` has each pair's place in `b`. The parts have a last axis of (start, stop), and `cigar`
    is always NumPy's.
    """

    score: Array
    index: Array | None
    a_part: Array | None
    b_part: Array | None
    cigar: Array | None
    report: Report


@dataclass(slots=True, eq=False)
class AlignmentCost(_Result):
    """The least cost of a global alignment."""

    cost: int
    report: Report


@dataclass(slots=True, eq=False)
class Dtw(_Result):
    """The time-warping distance of two series.

    Attributes:
        distance: The root of the least sum of squared differences.
        b_part: With `search`: the nearest part of `b`.
        path: With `path`: a row (i, j) for each pair of points, in order.
    """

    distance: float
    b_part: slice | None
    path: Array | None
    report: Report


@dataclass(slots=True, eq=False)
class DtwDistances(_Result):
    """The fields of Dtw, as arrays with an entry for each pair.

    With `top`, `index` has each pair's place in `b`. `b_part` has a last axis of (start, stop), and `path` is
    a NumPy array of arrays.
    """

    distance: Array
    index: Array | None
    b_part: Array | None
    path: Array | None
    report: Report


@dataclass(slots=True, eq=False)
class SoftDtw(_Result):
    """The soft-DTW of two series. The arrays need `gradient`.

    Attributes:
        a_gradient, b_gradient: Of the value, in the series' shapes.
        alignment: For each point of `a` and each of `b`, the chance that the path pairs them.
    """

    value: float
    a_gradient: Array | None
    b_gradient: Array | None
    alignment: Array | None
    report: Report


@dataclass(slots=True, eq=False)
class Dithered(_Result):
    """A dithered image. Each of `pixels` is a byte: a grey, or an index into the palette."""

    pixels: Array
    report: Report


@dataclass(slots=True, eq=False)
class CheapestPath(_Result):
    """A way down a table. `columns` has its column in each row, or is empty if the cost is infinite."""

    cost: int | float
    columns: Array | None
    report: Report


@dataclass(slots=True, eq=False)
class Scanned(_Result):
    """Running sums, minima or maxima."""

    values: Array
    report: Report


@dataclass(slots=True, eq=False)
class Sorted(_Result):
    """Keys in order, and any values that came with them."""

    keys: Array
    values: Array | None
    report: Report


@dataclass(slots=True, eq=False)
class SortOrder(_Result):
    """Indices of int64, such that `keys[indices]` is sorted."""

    indices: Array
    report: Report


@dataclass(slots=True, eq=False)
class Histogram(_Result):
    """Counts in even bins.

    Attributes:
        counts: Of the values from each edge up to, and not including, the next. The last bin has both.
        edges: One more than there are bins.
        outside: How many values are in no bin, NaNs among them.
    """

    counts: Array
    edges: Array
    outside: int
    report: Report


@dataclass(slots=True, eq=False)
class LevelCounts(_Result):
    """The counts of an image's 256 or 65536 levels, with a row for each channel if it has that axis."""

    counts: Array
    report: Report


@dataclass(slots=True, eq=False)
class Convolved(_Result):
    """A convolved image. `separable` says whether the kernel was applied as a column, and then a row."""

    pixels: Array
    separable: bool
    report: Report


@dataclass(slots=True, eq=False)
class Smoothed(_Result):
    """An image after the bilateral filter."""

    pixels: Array
    report: Report


@dataclass(slots=True, eq=False)
class Product(_Result):
    """A sparse matrix times a vector, which is an array, or times another, which is CSR."""

    product: Array | Sparse
    report: Report


@dataclass(slots=True, eq=False)
class Components(_Result):
    """A graph's connected components. Each vertex's label is the least vertex of its component."""

    count: int
    labels: Array
    report: Report


@dataclass(slots=True, eq=False)
class Ranks(_Result):
    """Each node's distance from `head`, which is -1 in an empty list."""

    ranks: Array
    head: int
    report: Report


@dataclass(slots=True, eq=False)
class ShortestPaths(_Result):
    """Shortest paths between all pairs of vertices.

    Attributes:
        distances: Row u and column v has the least total weight of a path from u to v.
        no_route: The distance where there is none: infinity, or an integer type's greatest value.
    """

    distances: Array
    no_route: int | float
    report: Report
    _find_route: Callable[[Array, int, int], list[int]] = field(repr=False)

    def route(self, start: int, end: int) -> list[int]:
        """The vertices of a shortest path, both ends included, or none if there is no path."""
        return self._find_route(self.distances, start, end)


@dataclass(slots=True)
class Best(Generic[_Value, _Place]):
    """A table's best cell, and its place from 0. Of equals, it is the first that the sweep meets.

    In a table with no cells, the place is (-1, -1), and the value the worst of its type.
    """

    value: _Value
    row: _Place
    column: _Place


@dataclass(slots=True, eq=False)
class TablePath:
    """The cells through which an answer came about. Places count from 0, so the top border is row -1.

    Attributes:
        start: (row, column) of a cell of the border, or of one whose value came from no neighbour.
        steps: A row (row, column) for each cell after that, in order.
        fields: For each step, the field of its cell that the path goes through.
    """

    start: tuple[int, int]
    steps: Array
    fields: Array


@dataclass(slots=True, eq=False)
class Solution(_Result):
    """What a recurrence found. Where a cell is a tuple, arrays have a last axis for its fields.

    Attributes:
        last: The last cell of the sweep: a number, or a tuple.
        path: It is None too if no path leads to its end.
    """

    last: Any
    best: Best[Any, int] | None
    last_row: Array | None
    table: Array | None
    path: TablePath | None
    report: Report


@dataclass(slots=True, eq=False)
class Solutions(_Result):
    """What a recurrence found in a batch, as arrays with an entry for each pair."""

    last: Array
    best: Best[Array, Array] | None
    report: Report
