import math

import numpy as np
import pytest

import plain
import yoke


def finite_differences(function, array, step=1e-5):
    slopes = np.empty_like(array)
    for place in np.ndindex(array.shape):
        change = np.zeros_like(array)
        change[place] = step
        slopes[place] = (function(array + change) - function(array - change)) / (2 * step)
    return slopes


@pytest.mark.parametrize(("point", "gamma"), [((), 1.0), ((2,), 0.1), ((9,), 5)])
def test_the_value_and_its_gradient(on, random, point, gamma):
    a, b = random.normal(size=(6, *point)), random.normal(size=(5, *point))
    found = yoke.soft_dtw(a, b, gamma=gamma, gradient=True, **on)
    assert found.value == pytest.approx(plain.soft_warping(a, b, gamma), rel=1e-12)
    assert found.report.device == on["device"]
    if point != (2,):
        assert yoke.soft_dtw(a, b, gamma=gamma, **on).value == pytest.approx(found.value, rel=1e-12)
    np.testing.assert_allclose(
        found.a_gradient, finite_differences(lambda x: plain.soft_warping(x, b, gamma), a), atol=1e-6
    )
    np.testing.assert_allclose(
        found.b_gradient, finite_differences(lambda y: plain.soft_warping(a, y, gamma), b), atol=1e-6
    )


def test_single_precision_holds_for_long_series_and_a_small_gamma(on, random):
    a, b = (random.normal(size=length).astype(np.float32) for length in (1500, 1300))
    found = yoke.soft_dtw(a, b, gamma=0.01, gradient=True, **on)
    exact = yoke.soft_dtw(a.astype(float), b, gamma=0.01, gradient=True)
    assert found.alignment.dtype == np.float32
    assert found.alignment[0, 0] == pytest.approx(1, abs=1e-3)
    assert np.linalg.norm(found.a_gradient - exact.a_gradient) < 2e-3 * np.linalg.norm(exact.a_gradient)
    assert np.array_equal(
        found.alignment, yoke.soft_dtw(a, b, gamma=0.01, gradient=True, device="cpu").alignment
    )
    assert yoke.soft_dtw(a.astype(float), b, gamma=1e-9).value == pytest.approx(
        yoke.dtw(a.astype(float), b).distance ** 2
    )


@pytest.mark.parametrize("dimensions", [8, 9])
def test_single_precision_holds_for_series_that_are_nearly_equal(library, random, dimensions):
    a = random.normal(0, 30, (200, dimensions)).cumsum(0).astype(np.float32)
    b = a + np.float32(0.01)
    found = yoke.soft_dtw(library.array(a), library.array(b), gamma=0.01, gradient=True)
    assert found.value == pytest.approx(((a.astype(float) - b) ** 2).sum(), rel=1e-4)
    assert library.back(found.a_gradient) == pytest.approx(2 * (a - b), rel=0.02)


def test_it_answers_in_the_library_of_its_inputs(library, random):
    a, b = random.normal(size=(6, 2)), random.normal(size=(5, 2))
    found, expected = yoke.soft_dtw(library.array(a), b, gradient=True), yoke.soft_dtw(a, b, gradient=True)
    for field in ("a_gradient", "b_gradient", "alignment"):
        np.testing.assert_allclose(library.back(getattr(found, field)), getattr(expected, field), atol=1e-12)


@pytest.mark.parametrize(
    ("a", "gamma", "words"),
    [
        ([1], 0, "gamma"),
        ([1], math.nan, "gamma"),
        ([], 1, "empty"),
        ([1, math.nan], 1, "NaN"),
        ([[1, 2]], 1, "dimensions"),
    ],
)
def test_bad_input_is_explained(a, gamma, words):
    with pytest.raises(yoke.InputError, match=words):
        yoke.soft_dtw(a, [1], gamma=gamma)


@pytest.fixture(params=["cpu", "gpu"])
def tensor(request):
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    torch = pytest.importorskip("torch")
    pytest.importorskip("yoke.torch")
    return lambda array: torch.tensor(
        array, device="cuda" if request.param == "gpu" else "cpu", requires_grad=True
    )


@pytest.mark.parametrize("dimensions", [2, 9])
def test_autograd_matches_finite_differences(tensor, random, dimensions):
    import torch

    a, b = random.normal(size=(5, 5, dimensions)), random.normal(size=(4, dimensions))
    values = yoke.torch.soft_dtw(tensor(a), tensor(b), gamma=0.5)
    assert values.tolist() == pytest.approx([plain.soft_warping(x, b, 0.5) for x in a])
    assert torch.autograd.gradcheck(lambda x, y: yoke.torch.soft_dtw(x, y, gamma=0.5), (tensor(a), tensor(b)))
    with torch.no_grad():
        assert yoke.torch.soft_dtw(tensor(a[0, :, 0]), tensor(b[:, 0])).item() == pytest.approx(
            plain.soft_warping(a[0, :, 0], b[:, 0], 1)
        )
        assert yoke.torch.soft_dtw(tensor(a[:0]), tensor(b)).shape == (0,)


def test_a_second_derivative_is_refused(tensor):
    import torch

    a, b = tensor([0.0, 1.0, 2.0]), tensor([0.0, 2.0])
    [gradient] = torch.autograd.grad(yoke.torch.soft_dtw(a, b), b, create_graph=True)
    assert gradient.tolist() == pytest.approx([-1.1835, 1.1835], abs=1e-4)
    with pytest.raises(NotImplementedError, match="only once"):
        gradient.square().sum().backward()


def test_walls_and_nans_stay_in_their_own_table(tensor, random):
    costs = np.full((9, 4, 4), math.nan)  # all around the fifth, in their grid
    costs[4] = np.where(np.eye(4), random.random(4), math.inf)
    costs[8] = [[1], [math.inf], [1], [1]]
    given = tensor(costs)
    values = yoke.torch.soft_dtw_from_costs(given)
    values.sum().backward()
    assert values[4].item() == pytest.approx(np.trace(costs[4]))
    assert np.array_equal(given.grad[4].cpu(), np.eye(4))
    assert (values.isnan().sum(), values[8], given.grad[8].abs().sum()) == (7, math.inf, 0)
