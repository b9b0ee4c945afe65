"""Ray casting, on a box whose chords are known."""

import itertools

import numpy as np
import pytest

import yoke

POINTS = np.array(list(itertools.product((0, 2), (0, 3), (0, 6))))  # 7 from corner to corner
CELLS = np.array([[0, a, a + b, 7] for a, b, _ in itertools.permutations((1, 2, 4))])
FROM_X = {"azimuth": 0, "elevation": 0}


def test_integrals(on):
    scene = yoke.RaycastScene(POINTS, CELLS, POINTS[:, 2], **on)
    assert (scene.cell_count, scene.centre, scene.range) == (6, (1, 1.5, 3), (0, 6))
    assert (scene.volume, scene.radius) == pytest.approx((36, 3.5))
    found = scene.integrate((28, 40), camera=yoke.OrbitCamera(**FROM_X))
    expected = np.zeros((28, 40))
    expected[2:26, 14:26] = 2 * np.arange(5.875, 0, -0.25)[:, None]
    np.testing.assert_allclose(found.pixels, expected, atol=1e-4)
    assert (found.integral, found.pixel_area) == pytest.approx((108, 1 / 16))
    assert {found.report.device, found.entry_report.device, found.walk_report.device} == {on["device"]}


def test_a_uniform_medium(on):
    options = {
        "size": 33,
        "camera": yoke.OrbitCamera(**FROM_X, perspective=30),
        "transfer": [[0, 1, 0, 0, 0.4]],
    }
    left = np.exp(-0.4 * 2)
    over_blue = yoke.raycast(POINTS, CELLS, background=(0, 0, 1), dtype=np.float32, **options, **on).pixels
    np.testing.assert_allclose(over_blue[16, 16], [1 - left, 0, left], atol=1e-5)
    clear = yoke.raycast(POINTS, CELLS, background=None, opacity=2, **options, **on).pixels
    assert clear[16, 16].tolist() == [255, 0, 0, round(255 * (1 - left**2))]
    assert clear[0, 0].tolist() == [0, 0, 0, 0]


def test_a_field_on_the_cells():
    scene = yoke.RaycastScene(POINTS, CELLS, range(6), field_on="cells")
    assert scene.integrate(200).integral == pytest.approx(6 * 15, rel=1e-3)
    red, _, blue = scene.render(20, range=(5, 10)).pixels.sum(axis=(0, 1))
    assert blue > 3 * red


def test_libraries(library):
    expected = yoke.raycast(POINTS, CELLS, POINTS[:, 0], size=20, device="cpu").pixels
    found = yoke.raycast(*map(library.array, (POINTS, CELLS, POINTS[:, 0])), size=20).pixels
    assert np.array_equal(library.back(found), expected)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"points": POINTS.T}, r"points has the shape \(3, 8\)"),
        ({"cells": CELLS + 2**32}, "from 0 to 7"),
        ({"values": []}, "there are 8 points"),
        ({"values": [np.nan] * 8}, "the field at point 0 is nan"),
        ({"field_on": "faces"}, "field_on"),
        ({"size": 0}, "size is 0"),
        ({"transfer": [[0, 1, 1, 1]]}, r"not \(count, 5\)"),
        ({"background": (1, 1)}, "background must be 3 numbers"),
        ({"camera": yoke.OrbitCamera(zoom=-1)}, "the zoom is -1"),
        ({"dtype": float}, "uint8 or float32"),
    ],
)
def test_mistakes(changes, message):
    with pytest.raises(yoke.InputError, match=message):
        yoke.raycast(**{"points": POINTS, "cells": CELLS, "size": 4} | changes)
