import math

import numpy as np
import pytest

import plain
import yoke


@pytest.mark.parametrize("point", [(), (1,), (3,)])
def test_dtw_matches_a_plain_loop(on, random, point):
    a = [random.normal(size=(length, *point)) for length in (1, 9, 30)]
    b = random.normal(size=(2, 17, *point))
    expected = np.sqrt([[plain.warping(x, y, window=3) for y in b] for x in a])
    many = yoke.dtw_distances(a, b, window=3, path=True, **on)
    np.testing.assert_allclose(many.distance, expected, rtol=1e-12)
    one = yoke.dtw(a[2], b[1], window=3, path=True, **on)
    assert one.distance == many.distance[2, 1]
    assert one.path.tolist() == many.path[2, 1].tolist()
    assert math.sqrt(np.sum((a[2][one.path[:, 0]] - b[1][one.path[:, 1]]) ** 2)) == pytest.approx(
        one.distance
    )


@pytest.mark.parametrize("dtype", ["?", "u1", "i2", ">i4", "u8", "f2", "f4", ">f8", "g"])
def test_a_series_may_have_any_dtype_and_strides(random, dtype):
    values = random.integers(0, 2 if dtype == "?" else 99, (6, 20)).astype(dtype)
    for series in (
        values,
        values.T,
        values[::-2, 1::3],
        values[1:, 2:9],
        np.broadcast_to(values[0], (3, 20)),
    ):
        expected = [math.sqrt(plain.warping(x, series[0])) for x in series]
        np.testing.assert_allclose(yoke.dtw_distances(series, series[:1]).distance[:, 0], expected, rtol=1e-6)
        assert yoke.dtw(series[1], series[0]).distance == pytest.approx(expected[1], rel=1e-6)


def test_the_precision_is_single_only_if_both_are():
    a, b = np.float32([1e-4, 1]), np.float32([0, 0])
    assert yoke.dtw(a, b).distance == 1
    assert yoke.dtw(a, [0, 0]).distance > 1


def test_search_top_and_empty_series():
    assert yoke.dtw([5, 6], [0, 0, 5, 6, 0], search=True).b_part == slice(2, 4)
    assert yoke.dtw_distances([[5, 6]], [[0, 5, 6]], search=True).b_part.tolist() == [[[1, 3]]]
    assert yoke.dtw_distances([[1], [9]], [[9], [2], [0]], top=2).index.tolist() == [[1, 2], [0, 1]]
    assert yoke.dtw_distances([[], [[1, 2]]], [[]]).distance.tolist() == [[0], [math.inf]]
    assert yoke.dtw([], np.ones((2, 3))).distance == math.inf
    assert yoke.dtw_distances([], [[1]], path=True).path.shape == (0, 1)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: yoke.dtw([1, math.nan], [1]), yoke.InputError, "NaN at point 1"),
        (lambda: yoke.dtw("abc", [1]), TypeError, "real numbers"),
        (lambda: yoke.dtw([1, None], [1]), TypeError, "real numbers"),
        (lambda: yoke.dtw([[1, 2], [3]], [1]), yoke.InputError, "a is not an array"),
        (
            lambda: yoke.dtw(np.ones((4, 2)), np.ones((4, 3))),
            yoke.InputError,
            "2 dimensions, and those of b 3",
        ),
        (lambda: yoke.dtw(np.ones((4, 0)), np.ones((4, 0))), yoke.InputError, "dimensions"),
        (lambda: yoke.dtw(np.ma.masked_invalid([1, math.nan]), [1]), yoke.InputError, "masked"),
        (lambda: yoke.dtw_distances(np.ones(4)), yoke.InputError, "list of sequences"),
        (lambda: yoke.dtw_distances([np.ones((4, 2)), np.ones(4)]), yoke.InputError, "different sizes"),
    ],
)
def test_bad_input_is_explained(call, error, words):
    with pytest.raises(error, match=words):
        call()
