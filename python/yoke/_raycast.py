"""Direct volume rendering of tetrahedral meshes."""

import operator
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from yoke import _arrays, _core
from yoke._context import Context, Device, native
from yoke._core import Report
from yoke._errors import InputError
from yoke._results import Array, _Result, public

_MOST_SIDE = 65536


@public
@dataclass(frozen=True, slots=True)
class OrbitCamera:
    """It looks at the centre of the mesh's bounding box, with z upward. Angles are in degrees.

    Attributes:
        azimuth: Around z: 0 looks from +x, and 90 from +y.
        elevation: 90 looks from +z.
        zoom: At 1, the mesh's bounding sphere just fits the image.
        perspective: The angle that the sphere fills, up to 120. With 0, the rays are parallel.
        pan: Moves the image's centre to the right and up, in the sphere's radii.
    """

    azimuth: float = -55
    elevation: float = 25
    zoom: float = 1
    perspective: float = 0
    pan: tuple[float, float] = (0, 0)


@public
@dataclass(slots=True, eq=False)
class Rendered(_Result):
    """A picture of a mesh. The reports count tiles of 16 x 16 rays.

    Attributes:
        pixels: Of the shape (height, width, 3), or with alpha as a fourth channel.
        entry_report: Of finding where each ray enters the mesh.
        walk_report: Of following the rays from cell to cell.
    """

    pixels: Array
    entry_report: Report
    walk_report: Report
    report: Report


@public
@dataclass(slots=True, eq=False)
class LineIntegrals(_Result):
    """An X-ray of a mesh. The reports are as in Rendered.

    Attributes:
        pixels: The field's integral along each ray, as float32 of the shape (height, width).
        integral: Their sum times `pixel_area`: the field's integral over the volume in view.
    """

    pixels: Array
    integral: float
    pixel_area: float
    entry_report: Report
    walk_report: Report
    report: Report


def _reals(name: str, value: Any, count: int) -> list[float]:
    array = _arrays.to_host(_arrays.numbers(name, value))
    if array.shape != (count,):
        raise InputError(f"{name} must be {count} numbers")
    return [float(number) for number in array]


def _lent(array: Array, dtype: DTypeLike) -> object:
    return _arrays.lend(_arrays.packed(array, dtype).reshape(-1))


def _shape(size: int | tuple[int, int]) -> tuple[int, ...]:
    shape = tuple(map(operator.index, size if isinstance(size, Sequence) else (size, size)))
    if len(shape) != 2 or not all(1 <= side <= _MOST_SIDE for side in shape):
        raise InputError(f"size is {size}, and must be a side or (height, width), from 1 to {_MOST_SIDE}")
    return shape


def _camera(camera: OrbitCamera | None) -> list[float]:
    own = OrbitCamera() if camera is None else camera
    if not isinstance(own, OrbitCamera):
        raise TypeError(f"camera must be an OrbitCamera, not {type(own).__name__}")
    names = ("azimuth", "elevation", "zoom", "perspective")
    return [_arrays.real(name, getattr(own, name)) for name in names] + _reals("pan", own.pan, 2)


class RaycastScene:
    """A mesh and a field on it, laid out for many frames. It stays on a GPU between them.

    It keeps a copy of the arrays, and its images are of their library and device. Any thread may use it, but
    no other process.

    Args:
        points: Of the shape (count, 3).
        cells: Of the shape (count, 4): the indices of each tetrahedron's points, in any order.
        values: One for each point or cell. By default the field is 1 everywhere.
        field_on: A field on the points is linear in each cell, and one on the cells constant.
        device: For frames that name none.

    Attributes:
        cell_count: Without those that repeat a point or another cell.
        centre, radius: Of the sphere that the camera fits into the image.
        range: The field's least and greatest value.

    >>> scene = RaycastScene([[0, 0, 0], [6, 0, 0], [0, 6, 0], [0, 0, 6]], [[0, 1, 2, 3]], [0, 1, 2, 5])
    >>> round(scene.volume), round(scene.integrate(200).integral)
    (36, 72)
    """

    def __init__(
        self,
        points: Array,
        cells: Array,
        values: Array | None = None,
        *,
        field_on: Literal["points", "cells"] = "points",
        device: Device | None = None,
        context: Context | None = None,
    ) -> None:
        places, corners = _arrays.table("points", points, 3), _arrays.table("cells", cells, 4)
        if _arrays.dtype_of(corners).kind not in "iu":
            raise TypeError(f"cells must be integers, not {_arrays.dtype_of(corners)}")
        if not _arrays.is_within(corners, 0, len(places) - 1):
            raise InputError(f"cells must be indices of points, from 0 to {len(places) - 1}")
        field = None if values is None else _arrays.numbers("values", values)
        needed = len(corners if field_on == "cells" else places)
        if field is not None and tuple(field.shape) not in ((needed,), (needed, 1)):
            raise InputError(f"values has the shape {tuple(field.shape)}, and there are {needed} {field_on}")
        self._home, self._device, self._context = _arrays.Home(points, cells, values), device, native(context)
        self._process = os.getpid()
        lent = (
            _lent(places, np.float64),
            _lent(corners, np.int32),
            None if field is None else _lent(field, np.float64),
        )
        self._scene, count, volume, centre, radius, ends = _core.make_scene(
            self._context, device, *lent, field_on
        )
        self.cell_count: int = count
        self.volume: float = volume
        self.centre: tuple[float, float, float] = tuple(centre)
        self.radius: float = radius
        self.range: tuple[float, float] = tuple(ends)

    def __repr__(self) -> str:
        return f"<RaycastScene of {self.cell_count} cells>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a RaycastScene cannot be pickled: make one from the arrays in each process")

    def _frame(self, draw: Any, device: Device | None, pixels: Array, *options: object) -> tuple[Any, ...]:
        if os.getpid() != self._process:
            raise InputError(
                "RaycastScene: a scene does not survive a fork; make it in the process that uses it"
            )
        chosen = self._device if device is None else device
        rest = draw(self._context, chosen, self._scene, _arrays.lend(pixels), *options)
        return self._home.give(pixels), *rest

    def render(
        self,
        size: int | tuple[int, int] = 1024,
        *,
        camera: OrbitCamera | None = None,
        transfer: Array | None = None,
        range: tuple[float, float] | None = None,
        opacity: float = 1,
        background: tuple[float, float, float] | None = (0, 0, 0),
        dtype: DTypeLike = np.uint8,
        device: Device | None = None,
    ) -> Rendered:
        """Emission and absorption along each ray.

        Args:
            size: The side of a square, or (height, width).
            transfer: Rows of (value, red, green, blue, extinction) by rising value, with colours from 0 to 1
                and the extinction for each unit of length. By default from a faint blue to a dense red.
            range: The values at the ends of the default colours; by default the field's own.
            opacity: Multiplies the extinction.
            background: Red, green and blue from 0 to 1. With None there is alpha, which is not premultiplied.
            dtype: uint8, or float32 from 0 to 1.
        """
        if np.dtype(dtype) not in (np.uint8, np.float32):
            raise InputError(f"dtype must be uint8 or float32, not {np.dtype(dtype)}")
        options = (
            _camera(camera),
            [] if transfer is None else _arrays.table("transfer", transfer, 5).tolist(),
            None if range is None else _reals("range", range, 2),
            _arrays.real("opacity", opacity),
            [0, 0, 0] if background is None else _reals("background", background, 3),
        )
        pixels = self._home.empty((*_shape(size), 4 if background is None else 3), dtype)
        return Rendered(*self._frame(_core.render_scene, device, pixels, *options))

    def integrate(
        self,
        size: int | tuple[int, int] = 1024,
        *,
        camera: OrbitCamera | None = None,
        device: Device | None = None,
    ) -> LineIntegrals:
        """An X-ray: the field's integral along each ray. The camera's rays must be parallel."""
        pixels = self._home.empty(_shape(size), np.float32)
        return LineIntegrals(*self._frame(_core.integrate_scene, device, pixels, _camera(camera)))


def raycast(
    points: Array,
    cells: Array,
    values: Array | None = None,
    *,
    size: int | tuple[int, int] = 1024,
    field_on: Literal["points", "cells"] = "points",
    camera: OrbitCamera | None = None,
    transfer: Array | None = None,
    range: tuple[float, float] | None = None,
    opacity: float = 1,
    background: tuple[float, float, float] | None = (0, 0, 0),
    dtype: DTypeLike = np.uint8,
    device: Device | None = None,
    context: Context | None = None,
) -> Rendered:
    """One picture of a field on tetrahedra. The arguments are those of `RaycastScene` and its `render`.

    >>> raycast([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 1, 2, 3]], size=(30, 40)).pixels.shape
    (30, 40, 3)
    """
    scene = RaycastScene(points, cells, values, field_on=field_on, device=device, context=context)
    return scene.render(
        size,
        camera=camera,
        transfer=transfer,
        range=range,
        opacity=opacity,
        background=background,
        dtype=dtype,
    )
