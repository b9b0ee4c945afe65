"""Relaxation, held to a cubic that the stencil solves exactly."""

import pickle

import numpy as np
import pytest

import yoke

Y, X = np.mgrid[:13, :18] / 8
CUBIC, SOURCE = X**3 + 2 * Y**2, 6 * X + 4
OPTIONS = {"spacing": 1 / 8, "threshold": 1e-11}


@pytest.fixture
def grid():
    return np.where(np.pad(np.ones((11, 16)), 1), 0, CUBIC)


@pytest.mark.parametrize("method", ["red_black", "jacobi", "lexicographic"])
def test_each_method_solves_poissons_equation(on, grid, method):
    before = grid.copy()
    found = yoke.sor(grid, SOURCE, method=method, check_every=7, **OPTIONS, **on)
    assert found.grid == pytest.approx(CUBIC, abs=1e-8)
    assert (found.converged, found.sweeps % 7, found.omega == 1) == (True, 0, method == "jacobi")
    assert found.change <= 1e-11
    assert np.array_equal(grid, before)


def test_types_and_a_constant_source():
    bowl = [[0, 1, 4], [1, 99, 5], [4, 5, 8]]
    found = yoke.sor(bowl, 4, omega=1).grid
    assert (found[1, 1], found.dtype) == (2, np.float64)
    assert yoke.sor(np.float32(bowl), np.full((3, 3), 4)).grid.dtype == np.float32
    assert yoke.sor(bowl, dtype="float32").grid.dtype == np.float32


def test_results_are_of_the_inputs_library(library, grid):
    expected = yoke.sor(grid, SOURCE, **OPTIONS).grid
    given, source = library.array(grid), library.array(SOURCE)
    for pair in ((given, source), (given, SOURCE), (grid, source)):
        assert np.array_equal(library.back(yoke.sor(*pair, **OPTIONS).grid), expected)
    assert np.array_equal(library.back(yoke.sor(given, 4).grid), yoke.sor(grid, 4).grid)
    assert np.array_equal(library.back(given), grid)


def test_out_gets_the_answer(library, grid):
    expected = yoke.sor(grid, SOURCE, **OPTIONS).grid
    given, source, wide = library.array(grid), library.array(SOURCE), library.array(np.zeros((20, 20)))
    turned = library.array(np.zeros((18, 13))).T
    for out in (wide[2:15, 1:19], turned, np.empty_like(grid), given):
        assert yoke.sor(given, source, out=out, **OPTIONS).grid is out
        assert np.array_equal(out if isinstance(out, np.ndarray) else library.back(out), expected)
    assert np.array_equal(library.back(wide), np.pad(expected, ((2, 5), (1, 1))))
    assert np.array_equal(library.back(yoke.sor(grid, source, out=source, **OPTIONS).grid), expected)


def test_not_converging_is_an_error_unless_it_is_allowed(grid):
    with pytest.raises(yoke.ConvergenceError, match="did not converge: sweep 3") as caught:
        yoke.sor(grid, max_sweeps=3)
    allowed = yoke.sor(grid, max_sweeps=3, must_converge=False)
    assert (allowed.converged, allowed.sweeps) == (False, 3)
    assert np.array_equal(pickle.loads(pickle.dumps(caught.value)).result.grid, allowed.grid)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"grid": [1, 2, 3]}, yoke.InputError, r"not \(rows, columns\)"),
        ({"grid": np.full((4, 4), np.nan)}, yoke.InputError, "finite"),
        ({"grid": np.full((4, 4), 1e300), "dtype": np.float32}, yoke.InputError, "finite"),
        ({"source": SOURCE[0]}, yoke.InputError, "source has the shape"),
        ({"method": "multigrid"}, yoke.InputError, "method must be one of"),
        ({"omega": 2}, yoke.InputError, "omega"),
        ({"max_sweeps": 1e6}, TypeError, "max_sweeps"),
        ({"out": CUBIC.tolist()}, TypeError, "out must be an array"),
        ({"out": np.zeros((13, 18), np.float16)}, yoke.InputError, "float32 or float64"),
        ({"out": np.zeros((13, 18)), "dtype": np.float32}, yoke.InputError, "but dtype is float32"),
        ({"out": np.zeros((18, 13))}, yoke.InputError, "out has the shape"),
        ({"out": np.broadcast_to(0.0, (13, 18))}, yoke.InputError, "read-only"),
    ],
)
def test_mistakes_are_named(grid, change, error, message):
    with pytest.raises(error, match=message):
        yoke.sor(**{"grid": grid} | change)
