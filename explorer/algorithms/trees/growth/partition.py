"""Sending a node's rows to its children.

The node being split always has the topmost rows in the `rows` array. Its children's rows replace
them, the first child's on top, and take more room only when C4.5 shares out a row.
"""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import signed, step, unsigned
from explorer.algorithms.trees.nodes import LAST, SPREAD


@step
def part_in_two(
    rows: np.ndarray,
    spare: np.ndarray,
    codes: np.ndarray,
    column: Any,
    split: Any,
    sides: np.ndarray,
) -> int:
    """Return the size of the second child. Rows keep their order, which the cache likes."""
    n_left, n_right = unsigned(0), unsigned(0)
    is_category, sides = column.is_category, sides[column.first_level :]
    # The codes that go right are one stretch: from above the cut to the gaps, or short of them.
    first, stretch = split.cut + 1, unsigned(column.n_distinct - split.cut - (split.gaps != LAST))
    for i in range(len(rows)):
        code = codes[rows[i].id]
        right = unsigned(sides[code] if is_category else unsigned(code - first) < stretch)
        # Writing to both sides and advancing one is cheaper than a branch that nobody can predict.
        spare[n_left] = rows[i]
        rows[n_right] = rows[i]
        n_left, n_right = n_left + unsigned(1) - right, n_right + right
    for i in range(n_left):
        rows[n_right + unsigned(i)] = spare[i]
    return signed(n_right)


@step
def part_many_ways(
    rows: np.ndarray,
    n_rows: int,
    spare: np.ndarray,
    codes: np.ndarray,
    column: Any,
    split: Any,
    children: np.ndarray,
    weights: np.ndarray,
) -> bool:
    """Set `start` and `end` of `children`, listed last first. False if `rows` is too short."""
    for i in range(len(children)):
        children[i].end, weights[i] = 0, 0.0
    n_shared, known = 0, 0.0
    for i in range(n_rows):
        spare[i] = rows[i]
        code = codes[rows[i].id]
        if code == column.n_distinct and split.gaps == SPREAD:
            spare[i].slot = len(children)
            n_shared += 1
        else:
            place = len(children) - 1 - (code if column.is_category else code > split.cut)
            spare[i].slot = place
            children[place].end += 1
            weights[place] += rows[i].weight
            known += rows[i].weight
    top = 0
    for child in children:
        size = child.end + (n_shared if child.end else 0)
        child.start, child.end = top, top
        top += size
    if top > len(rows):
        return False
    for row in spare[:n_rows]:
        is_shared = row.slot == len(children)
        for place in range(
            0 if is_shared else row.slot, len(children) if is_shared else row.slot + 1
        ):
            if weights[place] > 0:
                copy = rows[children[place].end]
                copy.id, copy.target = row.id, row.target
                copy.weight = row.weight * (weights[place] / known if is_shared else 1.0)
                children[place].end += 1
    return True


@step
def codes_beside(rows: np.ndarray, codes: np.ndarray, cut: int) -> tuple[int, int]:
    """The node's highest code up to the cut, and its lowest above it."""
    # Counted from just above the cut, and wrapping round, they are the highest and the lowest of
    # all. As floats, min and max need no branch.
    lowest, highest = np.inf, 0.0
    for i in range(len(rows)):
        turned = float(np.uint32(codes[rows[i].id] - cut - 1))
        lowest, highest = min(lowest, turned), max(highest, turned)
    return (int(highest) + cut + 1) & 0xFFFFFFFF, int(lowest) + cut + 1
