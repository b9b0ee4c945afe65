"""Each mistake in a rule or in its call is refused before anything is compiled, with what to do instead."""

import inspect
import math

import numpy as np
import pytest

import rules
import yoke
from yoke._rules import parameters

SCORES = np.eye(2)
ABOVE = yoke.recurrence(lambda at, value, *, low: value > low)
BY_PLACE = yoke.recurrence(lambda at, value, *, v=(1, 2): v[at.row] + v[1 + value])
BY_CONSTANT = yoke.recurrence(lambda at, *, v, w: at.west + v[2], border=lambda i, j, w: w[1])
FROM_THE_END = yoke.recurrence(lambda at, *, v=(1, 2): v[-1])


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (lambda at, x, y: at.west if x == y else at.north, r"yoke\.where\(condition, yes, no\)"),
        (lambda at, x, y: min(at.west, at.north), r"yoke\.min"),
        (lambda at, x, y: x > 0 and y > 0, r"&, \| and ~"),
        (lambda at, x, y: x in "AG", r'write \(x == "A"\)'),
        (lambda at, x, y: math.exp(at.west), r"yoke\.exp"),
        (lambda at, x, y: np.minimum(at.west, x), r"numpy\.minimum cannot be traced"),
        (lambda at, x, y: np.where(x, 1, 2), r"numpy\.where cannot be traced"),
        (lambda at, x, y: SCORES[x, y], "make the array a parameter"),
        (lambda at, x, y: [1, 2][x], "make the array a parameter"),
        (lambda at, x, y: {1: 2}[x], "make the array a parameter"),
        (lambda at, x, y: at.west + at.east, r"at\[0, -1\], at\[0, 1\].*cycle.*forward and a backward"),
        (lambda at, x, y: at.north + at.south_east + at.south_west, "no sweep"),
        (lambda at, x, y: at[0, 0], "the cell that the rule computes"),
        (lambda at, x, y: at[-3, 0], "from -2 to 2"),
        (lambda at, x, y: at[-1, x], "two constants"),
        (lambda at, x, y: at.west(), "write at.west"),
        (lambda at, x, y: at.west[0], "if the border is one"),
        (lambda at, x, y: (at.west, x), "a tuple of 2, but the border gives one number"),
        (lambda at, x, y: None, "returns None"),
        (lambda at, x, y: x == "AC", "single characters"),
        (lambda at, x, y: x**y, r"yoke\.exp\(power"),
        (lambda at, x, y: x / 2 % y, "need integers"),
        (lambda at, x, y: x.astype(np.uint64) + y, "mixes uint64"),
        (lambda at, x, y: x.astype(np.uint32) > -1, "-1 does not fit uint32"),
        (lambda at, x, y: x.astype("int8"), "not int8"),
        (lambda at, x: x, "the call gives rows and columns, so the rule must take the neighbours and 2 more"),
        (lambda at, x, y, gap=1: x, r"write a \* before it"),
        (lambda at, x, y, *, band=1: x, "name of a call's option"),
        (lambda at, x, y, *, scores=SCORES: scores[x, y, 0], "2 axes is given 3 indices"),
        (lambda at, x, y, *, scores=SCORES: scores[x], "an index for each axis"),
        (lambda at, x, y: sum(x * k for k in range(5000)), "too long"),
    ],
)
def test_a_rule(rule, words):
    with pytest.raises(yoke.RuleError, match=words):
        yoke.recurrence(rule)("a", "b")


@pytest.mark.parametrize(
    ("options", "call", "words"),
    [
        ({"border": lambda i: i}, {}, r"border must take \(i, j\)"),
        ({"border": lambda i, j: 0 if i + j == 0 else 1}, {}, r"yoke\.where"),
        ({"border": math.inf, "dtype": int}, {}, "the border gives a float, but dtype is int64"),
        ({"dtype": (int, int)}, {}, "2 types"),
        ({}, {"band": 1}, "outside="),
        ({"outside": 2**31 - 1}, {"band": 1}, "limit of int32.*use 1073741823"),
        ({"outside": np.int64(-(2**63))}, {"band": 1}, "limit of int64"),
        ({}, {"path": True}, "origin="),
    ],
)
def test_the_options_of_a_recurrence(options, call, words):
    with pytest.raises(yoke.RuleError, match=words):
        yoke.recurrence(lambda at, x, y: at.west + at.north, **options)("a", "b", **call)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: rules.edits("a", "b", gaps=2), TypeError, r"'gaps' is neither.*\['gap'\]"),
        (lambda: rules.edits("a", "b", gap="wide"), TypeError, "the parameter gap must be"),
        (lambda: rules.edits("a", [0.5, None]), TypeError, "columns must hold numbers"),
        (lambda: rules.edits("a", "b", path="max"), TypeError, "path must be"),
        (
            lambda: ABOVE(cells=np.uint32([[1]]), low=-1),
            yoke.InputError,
            "low is -1, which does not fit the uint32",
        ),
        (lambda: ABOVE(cells=np.uint32([[1]]), low=2**32), yoke.InputError, "does not fit the uint32"),
        (
            lambda: BY_PLACE(cells=[[0], [0], [0]]),
            yoke.InputError,
            "places of the rows index the table v from 0 to 2",
        ),
        (lambda: BY_PLACE(cells=[[1]]), yoke.InputError, "cells index the table v from 2 to 2"),
        (lambda: BY_CONSTANT(shape=(1, 1), v=[1, 2], w=[1, 2]), yoke.InputError, "table v from 2 to 2"),
        (lambda: BY_CONSTANT(shape=(1, 1), v=[1, 2, 3], w=[1]), yoke.InputError, "table w from 1 to 1"),
        (lambda: FROM_THE_END(shape=(1, 1)), yoke.InputError, "table v from -1 to -1"),
        (lambda: rules.edits.batch(["a"], ["b"], path=True), TypeError, "call the rule on one pair"),
        (lambda: rules.edits("a", "b", gap=2**64), yoke.InputError, "64 bits"),
        (lambda: rules.edits("a", "b", gap=[]), yoke.InputError, "0 entries"),
        (lambda: yoke.recurrence(lambda at, *, k: k)(shape=(1, 1)), TypeError, "'k' needs a value"),
        (lambda: rules.edits("a", "b", best="most"), yoke.InputError, "'min', 'max'"),
        (lambda: rules.edits("a", "b", field=1), yoke.InputError, r"one of \[0\]"),
        (lambda: rules.edits("a", "b", shape=(1, 2)), yoke.InputError, "1 columns, but shape"),
        (lambda: rules.edits("a", "b", shape=(-1, 1)), yoke.InputError, "negative"),
        (lambda: rules.edits("a", "b", shape=3), TypeError, "shape must be"),
        (lambda: rules.edits("a", "b", shape=(1.5, 1)), TypeError, "shape must be"),
        (lambda: rules.edits("a", "b", band="wide"), TypeError, "band must be a whole number"),
        (lambda: rules.edits.batch(["a"], ["a", "b"], zipped=True), yoke.InputError, "equally long"),
        (lambda: rules.seam(np.ones((2, 2))), yoke.InputError, "cells="),
        (lambda: rules.seam(cells=np.ones(2)), yoke.InputError, r"shape \(2,\)"),
        (lambda: rules.seam(cells=np.ones((2, 2, 99))), yoke.InputError, "99 numbers"),
    ],
)
def test_a_call(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_every_option_is_reserved():
    options = (
        inspect.signature(yoke.Recurrence.__call__).parameters
        | inspect.signature(yoke.Recurrence.batch).parameters
    )
    assert {name for name, each in options.items() if each.kind is each.KEYWORD_ONLY} <= parameters.RESERVED
