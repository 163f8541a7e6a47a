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
    cut, gap, gaps_go_right = split.cut, column.n_distinct, split.gaps == LAST
    is_category, first_level = column.is_category, column.first_level
    n_left, n_right = unsigned(0), unsigned(0)
    for i in range(len(rows)):
        row, weight = rows[i].id, rows[i].weight
        code = codes[row]
        if is_category:
            right = sides[unsigned(first_level + code)] > 0
        else:
            right = (code > cut) & ((code != gap) | gaps_go_right)
        # Writing to both sides and advancing one is cheaper than a branch that nobody can predict.
        rows[n_right].id, rows[n_right].weight = row, weight
        spare[n_left].id, spare[n_left].weight = row, weight
        n_right += unsigned(right)
        n_left += unsigned(not right)
    for i in range(n_left):
        rows[n_right + unsigned(i)].id = spare[i].id
        rows[n_right + unsigned(i)].weight = spare[i].weight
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
                target = rows[children[place].end]
                target.id = row.id
                target.weight = row.weight * (weights[place] / known if is_shared else 1.0)
                children[place].end += 1
    return True


@step
def midpoint(rows: np.ndarray, codes: np.ndarray, cut: int, values: np.ndarray) -> float:
    """Halfway between the node's two values beside the cut; infinite if only gaps lie above."""
    below, above = 0, len(values)
    for i in range(len(rows)):
        code = signed(codes[rows[i].id])
        below = max(below, code if code <= cut else 0)
        above = min(above, code if code > cut else len(values))
    if above == len(values):
        return np.inf
    middle = (values[below] + values[above]) / 2
    return middle if middle < values[above] else values[below]  # adjacent floats have no middle
