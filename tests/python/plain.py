"""Plain loops that the package is held to."""

import math

import numpy as np


def fill(rows, columns, border, rule, backward=False, by_columns=False):
    """A dict of every cell by (i, j). `rule(cell, i, j)` reads any other cell as `cell(i, j)`."""
    cells = {}

    def cell(i, j):
        return cells[i, j] if 1 <= i <= rows and 1 <= j <= columns else border(i, j)

    places = [(i, j) for i in range(1, rows + 1) for j in range(1, columns + 1)]
    for i, j in sorted(places, key=lambda place: place[:: -1 if by_columns else 1], reverse=backward):
        cells[i, j] = rule(cell, i, j)
    return cell


def table(rows, columns, border, rule, **order):
    cell = fill(rows, columns, border, rule, **order)
    return np.array([[cell(i + 1, j + 1) for j in range(columns)] for i in range(rows)])


def edits(a, b, metric="levenshtein", gap=1):
    def rule(cell, i, j):
        unequal = 2 if metric == "lcs" else 1
        least = min(
            cell(i - 1, j - 1) + unequal * (a[i - 1] != b[j - 1]), cell(i - 1, j) + gap, cell(i, j - 1) + gap
        )
        swaps = metric == "osa" and min(i, j) > 1 and (a[i - 1], a[i - 2]) == (b[j - 2], b[j - 1])
        return min(least, cell(i - 2, j - 2) + 1) if swaps else least

    return fill(len(a), len(b), lambda i, j: (i + j) * gap, rule)(len(a), len(b))


def alignment(a, b, score, first, more, is_local=False):
    """`first` is what a gap's first letter costs."""

    def border(i, j):
        return (0 if is_local or i + j == 0 else -first - (i + j - 1) * more, -math.inf, -math.inf)

    def rule(cell, i, j):
        down = max(cell(i - 1, j)[0] - first, cell(i - 1, j)[1] - more)
        across = max(cell(i, j - 1)[0] - first, cell(i, j - 1)[2] - more)
        best = max(cell(i - 1, j - 1)[0] + score(a[i - 1], b[j - 1]), down, across)
        return (max(best, 0) if is_local else best, down, across)

    cell = fill(len(a), len(b), border, rule)
    if is_local:
        return max(cell(i, j)[0] for i in range(len(a) + 1) for j in range(len(b) + 1))
    return cell(len(a), len(b))[0]


def warping(a, b, combine=lambda cost, before: cost + min(before), window=math.inf):
    """With no root."""
    a, b = np.asarray(a, float), np.asarray(b, float)
    low, high = min(0, len(b) - len(a)) - window, max(0, len(b) - len(a)) + window

    def rule(cell, i, j):
        before = cell(i - 1, j - 1), cell(i - 1, j), cell(i, j - 1)
        return (
            combine(float(np.sum((a[i - 1] - b[j - 1]) ** 2)), before) if low <= j - i <= high else math.inf
        )

    return fill(len(a), len(b), lambda i, j: 0 if i + j == 0 else math.inf, rule)(len(a), len(b))


def soft_warping(a, b, gamma):
    return warping(a, b, lambda cost, before: cost - gamma * np.logaddexp.reduce(-np.array(before) / gamma))


def floyd_steinberg(grey):
    def rule(cell, i, j):
        carried = (
            7 * cell(i, j - 1)[1] + cell(i - 1, j - 1)[1] + 5 * cell(i - 1, j)[1] + 3 * cell(i - 1, j + 1)[1]
        )
        value = min(max(int(grey[i - 1][j - 1]) + int(carried / 16), 0), 255)
        pixel = 255 if value > 128 else 0
        return pixel, value - pixel

    return table(*np.shape(grey), lambda i, j: (0, 0), rule)[..., 0]


def cheapest_cost(costs):
    totals = [0] * len(costs[0])
    for row in np.asarray(costs).tolist():
        totals = [cost + min(totals[max(j - 1, 0) : j + 2]) for j, cost in enumerate(row)]
    return min(totals)


def text(random, length, letters="ACGT"):
    return "".join(random.choice(list(letters), length))
