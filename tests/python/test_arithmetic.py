"""A rule's operators are NumPy's, and the same to the bit on every device."""

import math

import numpy as np
import pytest

import yoke
from yoke._rules import inference, tracing


@yoke.recurrence(border=(0,) * 12)
def of_integers(at, x, y):
    return (
        x + y,
        x - y,
        x * y,
        x // y,
        x % y,
        x << y,
        x >> y,
        ~x & y | x ^ 5,
        abs(x),
        -(x**3),
        yoke.min(x, y, 7),
        (x < y) + 2 * (x >= 3) + 0 * x,
    )


@pytest.mark.parametrize("dtype", [np.int32, np.uint64])
def test_integers(on, dtype):
    limits = np.iinfo(dtype)
    some = {limits.min, limits.min + 1, -7, -1, 0, 1, 2, 3, 31, 32, 63, 64, 1000, limits.max}
    values = np.array(sorted(value for value in some if value >= limits.min), dtype)
    x, y = np.broadcast_arrays(values[:, None], values)
    with np.errstate(all="ignore"):
        expected = [
            x + y,
            x - y,
            x * y,
            x // y,
            x % y,
            x << y,
            x >> y,
            ~x & y | x ^ dtype(5),
            abs(x),
            -(x * x * x),
        ]
    expected += [np.minimum(np.minimum(x, y), dtype(7)), (x < y) + 2 * (x >= 3)]
    # A GPU takes a part of such a large cell for its table, so the last row is kept instead.
    for row, value in enumerate(values):
        found = of_integers(np.array([value]), values, last_row=True, **on).last_row
        assert found.T.tolist() == [field[row].tolist() for field in expected]


@yoke.recurrence(border=(0,) * 5)
def of_floats(at, x):
    return (
        yoke.exp(x),
        yoke.log(x),
        yoke.sqrt(x),
        yoke.fma(x, 3, 1) / (abs(x) + 0.1),
        x.astype(np.int32).astype(np.uint32) & 0xFFFF,
    )


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_floats(on, random, dtype):
    limits = np.finfo(dtype)
    special = [
        0,
        -0.0,
        1,
        -1,
        math.inf,
        -math.inf,
        math.nan,
        limits.max,
        limits.tiny,
        limits.smallest_subnormal,
        2**31,
        -(2**31),
    ]
    any_bits = np.frombuffer(random.bytes(20_000 * limits.bits // 8), dtype)
    spread = [random.uniform(-reach, reach, 20_000) for reach in (2, 110, 760)]
    x = np.concatenate([np.array(special, dtype), any_bits[np.isfinite(any_bits)], *spread], dtype=dtype)

    def run(**options):
        return of_floats(columns=x, shape=(1, len(x)), last_row=True, **options).last_row.T

    found = run(**on)
    assert np.array_equal(found, run(device="cpu"), equal_nan=True)
    with np.errstate(all="ignore"):
        for ours, function in zip(found, (np.exp, np.log, np.sqrt), strict=False):
            exact = function(x.astype(np.longdouble))
            rounded = exact.astype(dtype)
            assert np.all(
                (ours == rounded)
                | (abs(ours - exact) <= 2 * np.spacing(abs(rounded)))
                | (np.isnan(ours) & np.isnan(exact))
            )
    whole = np.nan_to_num(x.astype(np.float64)).clip(-(2**31), 2**31 - 1).astype(np.int64)
    assert np.array_equal(found[4], whole & 0xFFFF)


def test_loose_numbers_keep_their_values():
    """None of these fits the 32 bits in which it ends."""

    @yoke.recurrence(border=(0, 0, 0.0), dtype=(np.int32, np.int32, np.float32))
    def rule(at, *, small):
        large = at.i * 70_000 * 70_000
        return yoke.min(large, 5), large // 10**9 + (large > 2**31 - 1), 1e60 * small

    assert rule(shape=(1, 1), small=1e-60).last == (5, 5, 1)


def test_nothing_wraps_on_its_way_into_a_wide_cell():
    @yoke.recurrence(border=(np.int64(0), 0.0, np.float32(0), 0, 0))
    def rule(at, x, y, *, large, mask):
        return *[at.west[k] + (x - y) ** 2 for k in range(3)], at.west[3] + large[at.column], mask ^ 1

    samples = np.int16([32767] * 3)
    found = rule(samples[:1], -samples, large=np.full(3, 10**9), mask=2**64 - 1).last
    assert found == (3 * 65534**2, 3 * 65534**2, pytest.approx(3 * 65534**2), 3 * 10**9, 2**64 - 2)


@pytest.mark.parametrize(
    ("rule", "border", "dtype", "expected"),
    [
        (lambda at, x: at.west + (x == 1), 0, "int64", "int32"),
        (lambda at, x: at.west + x, 0, "uint8", "int32"),
        (lambda at, x: at.west + x, 0, "int64", "int64"),
        (lambda at, x: at.west + x, 2**40, "int32", "int64"),
        (lambda at, x: at.west ^ x, 0xFFFFFFFF, "uint32", "uint32"),
        (lambda at, x: at.west + x, math.inf, "int32", "float64"),
        (lambda at, x: at.west + 0.5 * x, math.inf, "float32", "float32"),
        (lambda at, x: at.west + x / 2, 0, "int32", "float64"),
        (lambda at, x: at.west + x**2.0, 0, "int32", "float64"),
        (lambda at, x: at.west | x, False, "bool", "bool"),
        (lambda at, x: at.west + x, False, "bool", "int32"),
        (lambda at, x: (at.west[1], at.west[0] + x), (0, 0), "float32", "float32"),
    ],
)
def test_the_type_of_a_cell(rule, border, dtype, expected):
    trace = tracing.trace(
        tracing.Functions(rule, border, None, None, ()), tracing.Structure((None, None, ()), ())
    )
    assert set(inference.field_types(trace, inference.Types((None, None, dtype), ()), None)) == {expected}


def test_the_functions_take_plain_numbers():
    assert (yoke.min(3, 1, 2), yoke.max([3, 1, 2]), yoke.where(0, 1, 2), yoke.fma(2, 3, 4)) == (1, 3, 2, 10)
    assert (yoke.exp(999), yoke.log(0), yoke.sqrt(9)) == (math.inf, -math.inf, 3)
    assert yoke.logaddexp(1000, 1000, -math.inf) == pytest.approx(1000 + math.log(2))
    assert yoke.logaddexp(-math.inf, -math.inf) == -math.inf
