"""Orders of a category's levels. The sweep then tries every cut of each order as a subset."""

import math

import numpy as np

from explorer.algorithms.kernels import step, unsigned
from explorer.algorithms.random_keys import draw
from explorer.algorithms.trees.growth.shelves import Shelf, amount_in, weight_in
from explorer.algorithms.trees.growth.workspace import Scratch, Summary

FEW_LEVELS = 10


@step
def order_by_mean(
    order: np.ndarray, keys: np.ndarray, shelf: Shelf, node: Summary, slot: int
) -> None:
    """By mean target, or by the share of one class. With two classes or a numeric target, the
    best subset is a cut of this order (Breiman, Friedman, Olshen and Stone, 1984)."""
    for i in range(len(order)):
        keys[i] = amount_in(shelf, order[i], slot) / weight_in(shelf, order[i], node)
    stride = len(order)
    while stride > 1:  # Shell sort, since kernels cannot allocate
        stride = stride // 3 if stride > 16 else 1
        for i in range(stride, len(order)):
            key, bucket, j = keys[i], order[i], i
            while j >= stride and keys[unsigned(j - stride)] > key:
                here, before = unsigned(j), unsigned(j - stride)
                keys[here], order[here] = keys[before], order[before]
                j -= stride
            keys[unsigned(j)], order[unsigned(j)] = key, bucket


@step
def order_by_subset(order: np.ndarray, buckets: np.ndarray, subset: int) -> None:
    """The buckets whose bit is set in `subset` first, then the others."""
    front, back = 0, len(order) - 1
    for i in range(len(order)):
        if subset >> i & 1:
            order[front] = buckets[i]
            front += 1
        else:
            order[back] = buckets[i]
            back -= 1


@step
def order_at_random(order: np.ndarray, key: int) -> None:
    for i in range(1, len(order)):
        j = draw(key, i, i + 1)
        order[i], order[j] = order[j], order[i]


@step
def levels_differ(
    rows: np.ndarray,
    node: Summary,
    codes: np.ndarray,
    order: np.ndarray,
    slot: int,
    scratch: Scratch,
) -> bool:
    """Do the levels' means differ by more than chance?

    Ordered by the target, a many-level column of noise beats every honest column. Without any
    effect, (N - 1) × between / total sum of squares is about chi-squared on G - 1 degrees of
    freedom; we ask for three standard deviations more. Bootstrap repeats are no new evidence, so
    each of the N rows counts once.
    """
    freedom = len(order) - 1
    by_chance = freedom + 3 * math.sqrt(2.0 * freedom)
    if len(rows) - 1 < by_chance:  # between cannot exceed total
        return False
    counts, amounts = scratch.gains, scratch.gains[len(scratch.gains) // 2 :]
    for code in order:
        counts[code], amounts[code] = 0.0, 0.0
    total, squares, label = 0.0, 0.0, scratch.classes[slot]
    for i in range(len(rows)):
        z = rows[i].target - node.value if node.is_numeric else 1.0 * (rows[i].label == label)
        code = codes[rows[i].at]
        counts[code], amounts[code] = counts[code] + 1.0, amounts[code] + z
        total, squares = total + z, squares + z * z
    between = 0.0
    for code in order:
        between += amounts[code] ** 2 / counts[code]
    level = total * total / len(rows)
    return (len(rows) - 1) * (between - level) / (squares - level) > by_chance
