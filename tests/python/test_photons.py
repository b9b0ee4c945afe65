"""Photon transport. Its physics is tested in C++."""

import math

import numpy as np
import pytest

import yoke

LAYERS = [(1.5, 0, 0, 0, 0.1), yoke.TissueLayer(1.4, 5, 60, 0.8, 0.05)]
GRID = yoke.PhotonGrid(depth_step=0.04, radius_step=0.05, depths=4, radii=3, angles=2)


def test_every_device_gives_the_same_bits(on):
    options = {"photons": 3001, "seed": 2**64 - 1, "grid": GRID}
    found = yoke.transport_photons(np.array(LAYERS), **options, **on)
    expected = yoke.transport_photons(LAYERS, **options, device="cpu")
    assert np.array_equal(found.absorbed.by_radius_and_depth, expected.absorbed.by_radius_and_depth)
    assert np.array_equal(found.diffuse.by_radius_and_angle, expected.diffuse.by_radius_and_angle)
    assert found.transmitted.error == expected.transmitted.error
    assert found.report.device == on["device"]


def test_each_field_is_in_its_place():
    found = yoke.transport_photons(LAYERS, photons=5000, grid=GRID, index_above=1.5, index_below=1.4)
    assert found.photons == 5000
    assert found.specular == pytest.approx((0.1 / 2.9) ** 2)
    assert found.transmitted.value > 2 * found.diffuse.value > 10 * found.diffuse.error > 0
    parts = found.specular, found.diffuse.value, found.absorbed.value, found.transmitted.value
    assert sum(parts) == pytest.approx(1)
    assert found.absorbed.by_layer.tolist() == [0, found.absorbed.value]
    assert (found.absorbed.by_depth > 0).tolist() == [False, False, True, True]
    areas = math.pi * np.diff((GRID.radius_step * np.arange(4)) ** 2)
    assert areas @ found.absorbed.by_radius_and_depth == pytest.approx(found.absorbed.by_depth)
    assert areas @ found.diffuse.by_radius == pytest.approx(found.diffuse.value)
    assert found.transmitted.by_radius_and_angle.shape == (3, 2)
    assert found.transmitted.by_angle.shape == (2,)


def test_endless_photons_are_unfinished():
    assert yoke.transport_photons([(1, 0, 10, 1, math.inf)], photons=10, max_steps=20).unfinished == 1


@pytest.mark.parametrize(
    ("layers", "options", "error", "words"),
    [
        (LAYERS[1], {}, yoke.InputError, r"layers\[0\] must be five numbers"),
        ([(1, 1, "1", 0, 1)], {}, TypeError, r"the scattering of layers\[0\]"),
        ([(1, -1, 1, 0, 1)], {}, yoke.InputError, "the absorption coefficient is -1"),
        (LAYERS, {"seed": -1}, yoke.InputError, "seed is -1"),
        (LAYERS, {"photons": 0.5}, TypeError, "photons must be a whole number"),
        (LAYERS, {"grid": yoke.PhotonGrid(radii=0)}, yoke.InputError, "the number of radii is 0"),
    ],
)
def test_mistakes(layers, options, error, words):
    with pytest.raises(error, match=words):
        yoke.transport_photons(layers, **options)
