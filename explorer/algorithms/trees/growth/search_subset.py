"""CART's best subset of a counted category's levels. A gap is one more level."""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import signed, step, unsigned
from explorer.algorithms.random_keys import derive, draw
from explorer.algorithms.trees.growth.buckets import Buckets, list_buckets
from explorer.algorithms.trees.growth.level_order import (
    FEW_LEVELS,
    levels_differ,
    order_at_random,
    order_by_mean,
    order_by_subset,
)
from explorer.algorithms.trees.growth.sweep import sweep
from explorer.algorithms.trees.growth.workspace import TIE, Rules, Scratch, Summary, Table
from explorer.algorithms.trees.nodes import FIRST, LAST


@step
def best_subset(
    rows: np.ndarray,
    node: Summary,
    split: Any,
    buckets: Buckets,
    min_leaf: float,
    table: Table,
    rules: Rules,
    scratch: Scratch,
) -> None:
    """Leaves the node's levels and the side of each in the column's part of the scratch."""
    order = scratch.order[: list_buckets(buckets, scratch.order)]
    n, in_forest = len(order), rules.n_drawn > 0
    if n < 2:
        return
    column = table.columns[unsigned(split.column)]
    codes, start = table.codes[column.first_cell :], unsigned(column.first_level)
    present, sides = scratch.levels[start:], scratch.sides[start:]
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
    is_risky = in_forest and column.n_distinct > FEW_LEVELS
    for turn in range(n_orders):
        if try_all:
            order_by_subset(order, present, 2 * turn + 1)
        elif n > 2:
            slot = _chance_slot(rows, node, key, scratch) if in_forest else node.n_slots - 1 - turn
            if is_risky and not levels_differ(rows, node, codes, order, slot, scratch):
                order_at_random(order, key)
            else:
                order_by_mean(order, scratch.gains, buckets.shelf, node, slot)
        gain, place = sweep(
            buckets.shelf, order, node, node.weight, min_leaf, False, scratch, scratch.gains
        )
        if gain > split.gain + TIE * node.impurity:
            split.gain = gain
            split.right = _set_sides(order, place, present[0], sides)
    split.cut = n - buckets.has_gaps
    if buckets.has_gaps:
        split.gaps = LAST if sides[column.n_distinct] else FIRST


@step
def _chance_slot(rows: np.ndarray, node: Summary, key: int, scratch: Scratch) -> int:
    """A forest tries one order only, by the class of a random row. Of two classes either serves."""
    if node.is_numeric:
        return 1
    if node.n_slots == 2:
        return 1 - signed(scratch.slot_of[rows[0].label])
    return signed(scratch.slot_of[rows[draw(key, 0, len(rows))].label])


@step
def _set_sides(order: np.ndarray, place: int, earliest: int, sides: np.ndarray) -> int:
    """Cut `order` after `place`, with the earliest level on the left. Return the sides as bits."""
    flipped, right = False, unsigned(0)
    for i in range(len(order)):
        flipped |= (i > place) & (order[i] == earliest)
    for i in range(len(order)):
        code = unsigned(order[i])
        sides[code] = (i > place) != flipped
        right |= unsigned(sides[code]) << (code & unsigned(63))
    return right
