"""CART's best binary split of a counted column: a cut of a number, or a subset of levels."""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import signed, step, unsigned
from explorer.algorithms.random_keys import derive, draw
from explorer.algorithms.trees.growth.buckets import Buckets, last_code
from explorer.algorithms.trees.growth.level_order import (
    FEW_LEVELS,
    levels_differ,
    order_at_random,
    order_by_mean,
    order_by_subset,
)
from explorer.algorithms.trees.growth.sweep import sweep
from explorer.algorithms.trees.growth.workspace import NONE, TIE, Scratch, Summary
from explorer.algorithms.trees.nodes import FIRST, LAST


@step
def best_cut(
    node: Summary, split: Any, buckets: Buckets, min_leaf: float, gap: int, scratch: Scratch
) -> None:
    """CART on a number. The gaps' bucket is tried at the end of the order, then at its start."""
    order, tolerance = scratch.order[: buckets.n_occupied], TIE * node.impurity
    is_forced = split.cut != NONE
    for turn in range(1 + buckets.has_gaps):
        if turn:
            gaps = order[-1]
            for i in range(len(order) - 1, 0, -1):
                order[i] = order[i - 1]
            order[0] = gaps
        gains = scratch.gains[turn * len(order) :]
        gain, place = sweep(order, node, node.weight, min_leaf, False, scratch, gains)
        if is_forced:  # not the cut between the gaps and the rest, even if that is better
            gain, place = (gains[turn] if len(order) - buckets.has_gaps == 2 else -np.inf), turn
        if gain > split.gain + tolerance and place >= turn:
            split.gain = gain
            split.cut = min(last_code(buckets, scratch.names, order[place]), gap - 1)
            if buckets.has_gaps:
                split.gaps = FIRST if turn else LAST


@step
def best_subset(
    rows: np.ndarray,
    codes: np.ndarray,
    node: Summary,
    split: Any,
    buckets: Buckets,
    min_leaf: float,
    column: Any,
    in_forest: bool,
    scratch: Scratch,
) -> None:
    """CART on a category, where a gap is one more level."""
    n, tolerance = buckets.n_occupied, TIE * node.impurity
    order = scratch.order[:n]
    present, sides = scratch.levels[column.first_level :], scratch.sides[column.first_level :]
    for i in range(n):
        present[i] = order[i]
    # An order by mean holds the best subset only for two slots and no limit on leaf size.
    try_all = not in_forest and n <= FEW_LEVELS and (node.n_slots > 2 or min_leaf > 1)
    if try_all:
        n_orders = 1 << (n - 1)
    elif in_forest or node.n_slots <= 2:
        n_orders = 1
    else:
        n_orders = node.n_slots
    key = derive(node.key, -2 - split.column)
    slot, label = node.n_slots - 1, np.inf
    for turn in range(n_orders):
        if not (in_forest or try_all or node.is_numeric):
            slot, label = _class_before(rows, label)
        if in_forest and node.n_slots > 2:  # one order only, by the class of a random row
            slot = signed(rows[draw(key, 0, len(rows))].slot)
        is_risky = in_forest and column.n_distinct > FEW_LEVELS
        if try_all:
            order_by_subset(order, present, 2 * turn + 1)
        elif is_risky and not levels_differ(rows, node, codes, order, slot, scratch.gains):
            order_at_random(order, key)
        else:
            order_by_mean(order, scratch.gains, scratch.counts, node, slot)
        gain, place = sweep(order, node, node.weight, min_leaf, False, scratch, scratch.gains)
        if gain > split.gain + tolerance:
            split.gain = gain
            flipped = False  # the earliest level always goes left
            for i in range(place + 1, n):
                flipped |= order[i] == present[0]
            for i in range(n):
                sides[unsigned(last_code(buckets, scratch.names, order[i]))] = (
                    i > place
                ) != flipped
    split.cut = n - buckets.has_gaps
    for i in range(split.cut):
        present[i] = last_code(buckets, scratch.names, present[i])
    if buckets.has_gaps:
        split.gaps = LAST if sides[column.n_distinct] else FIRST


@step
def _class_before(rows: np.ndarray, label: float) -> tuple[int, float]:
    """Its slot and label. Slots follow the order of the rows, which must not decide a tie."""
    slot, found = 0, -1.0
    for row in rows:
        if found < row.target < label:
            slot, found = signed(row.slot), row.target
    return slot, found
