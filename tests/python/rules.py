"""Recurrences that several files use, so that each is compiled once."""

import math

import yoke


@yoke.recurrence(border=lambda i, j, gap: (i + j) * gap, outside=1 << 30)
def edits(at, x, y, *, gap=1):
    return yoke.min(at.north_west + (x != y), at.north + gap, at.west + gap)


@yoke.recurrence(border=lambda i, j: yoke.where(i == 0, 0, math.inf))
def seam(at, cost):
    return cost + yoke.min(at.north, at.north_west, at.north_east)


@yoke.recurrence
def summed_area(at, value):
    return value + at.west + at.north - at.north_west
