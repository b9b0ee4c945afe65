"""The jobs on images and tables."""

from typing import Any, Literal

import numpy as np

from yoke import _arrays, _core
from yoke._context import Context, Device, native
from yoke._errors import InputError
from yoke._results import Array, CheapestPath, Dithered

DitherKernel = Literal[
    "floyd_steinberg", "jarvis", "stucki", "atkinson", "burkes", "sierra", "sierra_two_row", "sierra_lite"
]


def with_channels(array: Array) -> Array:
    """A view of the shape (height, width, channels)."""
    if array.ndim == 2:
        return array[:, :, None]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4:
        raise InputError(
            f"image has the shape {tuple(array.shape)}, and not (height, width) or that with up to 4 "
            "channels last"
        )
    return array


def samples_of(image: Any) -> Array:
    """Pillow may open a file's 16-bit greys as 32-bit integers."""
    array = _arrays.numbers("image", image)
    is_deep_grey = hasattr(image, "getbands") and (image.mode, image.format) in (("I", "PNG"), ("I", "PPM"))
    return _arrays.packed(array, np.uint16) if is_deep_grey else array


def _samples(image: Any) -> Array:
    """Bytes, of the shape (height, width, channels)."""
    if hasattr(image, "getbands") and not image.mode.startswith(("I", "F")):  # Pillow's may have a palette
        is_plain = image.mode in ("L", "RGB") and "transparency" not in image.info
        image = image if is_plain else image.convert("RGBA")
    array = with_channels(samples_of(image))
    dtype = _arrays.dtype_of(array)
    if dtype == np.uint8:
        return array
    if dtype == np.uint16:
        return (_arrays.packed(array, np.int32) + 128) // 257
    if dtype.kind in "bf":
        if not _arrays.is_within(array, 0, 1):
            raise InputError("an image of floats must have values from 0 to 1")
        return _arrays.packed(_arrays.packed(array, np.float32) * 255 + 0.5, np.uint8)
    if not _arrays.is_within(array, 0, 255):
        raise InputError(f"an image of {dtype} must have values from 0 to 255")
    return array


def _pixels(samples: Array, in_colour: bool) -> Array:
    """Greys or colours, by the arithmetic of the image readers."""
    with _arrays.on_device_of(samples):
        if samples.shape[2] in (2, 4):
            wide = _arrays.packed(samples, np.int32)
            alpha = wide[:, :, -1:]
            samples = (wide[:, :, :-1] * alpha + 255 * (255 - alpha) + 127) // 255
        if samples.shape[2] == 1:
            samples = samples[:, :, [0, 0, 0]] if in_colour else samples[:, :, 0]
        elif not in_colour:
            red, green, blue = (_arrays.packed(samples[:, :, k], np.int32) for k in range(3))
            samples = (19595 * red + 38470 * green + 7471 * blue + 32768) >> 16
    return _arrays.packed_rows(samples, np.uint8)


def _colours(palette: Array) -> Array:
    array = _arrays.to_host(_arrays.numbers("palette", palette))
    if array.shape[1:] != (3,) or array.dtype.kind not in "iu" or not _arrays.is_within(array, 0, 255):
        raise InputError(
            "a palette has a row (red, green, blue) for each colour, of whole numbers from 0 to 255"
        )
    return _arrays.packed(array, np.uint8)


def dither(
    image: Array,
    *,
    levels: int | None = None,
    palette: Array | None = None,
    kernel: DitherKernel = "floyd_steinberg",
    linear_light: bool = False,
    serpentine: bool = False,
    device: Device | None = None,
    context: Context | None = None,
) -> Dithered:
    """Error-diffusion dithering. By default it is Pillow's `convert("L").convert("1")`, pixel for pixel.

    Args:
        image: An array of the shape (height, width), or with up to 4 channels last, or an image of Pillow's.
            Values are from 0 to 255, but to 65535 in uint16, and to 1 in floats. Alpha is laid over white.
        levels: Evenly spaced greys, from 2, the default, to 256.
        palette: In place of `levels`: up to 256 rows of (red, green, blue). The pixels are then indices into
            it.
        kernel: How a pixel's error is divided among those after it.
        linear_light: Keep the mean of the light, instead of that of the sRGB numbers.
        serpentine: Scan every other row from right to left, on one CPU thread.

    >>> dither([[100, 100, 100]]).pixels.tolist()
    [[0, 255, 0]]
    """
    if levels is not None and palette is not None:
        raise InputError("dither: a palette takes the place of levels")
    colours = None if palette is None else _colours(palette)
    pixels = _pixels(_samples(image), colours is not None)
    home = _arrays.Home(image)
    output = home.empty(tuple(pixels.shape[:2]), np.uint8)
    lent = _arrays.lend(pixels), _arrays.lend(output), 2 if levels is None else levels, colours
    report = _core.dither(native(context), device, *lent, (kernel, linear_light, serpentine))
    return Dithered(home.give(output), report)


def _cost_dtype(costs: Array) -> type[np.generic]:
    dtype = _arrays.dtype_of(costs)
    if dtype == np.uint64 and not _arrays.is_within(costs, 0, 2**63 - 1):
        raise InputError("cheapest_path: a cost is so large that a sum might overflow")
    if dtype.kind == "f":
        return np.float64
    return next((known for known in (np.uint8, np.int32) if np.can_cast(dtype, known)), np.int64)


def cheapest_path(
    costs: Array,
    *,
    cost_only: bool = False,
    memory_bytes: int = 1 << 30,
    device: Device | None = None,
    context: Context | None = None,
) -> CheapestPath:
    """The cheapest way from a table's first row to its last, by steps down, down-left and down-right.

    Integer sums are exact. Floats are summed in float64, and an infinite cost is a wall.

    Args:
        cost_only: Leave out the columns.
        memory_bytes: The most that the path's checkpoints may take.

    >>> cheapest_path([[1, 5], [9, 2]]).columns.tolist()
    [0, 1]
    """
    table = _arrays.numbers("costs", costs)
    if table.ndim != 2:
        raise InputError(f"costs has the shape {tuple(table.shape)}, and not (rows, columns)")
    lent = _arrays.lend(_arrays.packed_rows(table, _cost_dtype(table)))
    cost, columns, report = _core.cheapest_path(native(context), device, lent, cost_only, memory_bytes)
    return CheapestPath(cost, _arrays.Home(costs).give(columns), report)
