"""The best split of one column at one node: count, order, sweep."""

import math
from typing import Any

import numpy as np

from explorer.algorithms.kernels import signed, step, unsigned
from explorer.algorithms.random_keys import derive, draw
from explorer.algorithms.trees.buckets import Buckets, bucket_weight, clear, count_rows, last_code
from explorer.algorithms.trees.level_order import (
    FEW_LEVELS,
    levels_differ,
    order_at_random,
    order_by_mean,
    order_by_subset,
)
from explorer.algorithms.trees.nodes import FIRST, HEAVIEST, LAST, SPREAD
from explorer.algorithms.trees.sweep import TIE, score_branches, sweep, xlogx
from explorer.algorithms.trees.workspace import C45, CART, ID3, Rules, Scratch, Summary, Table

WEKA_TIE = 1e-6  # C4.5 compares weights and bits as Weka's J48 does


@step
def search_column(
    rows: np.ndarray, node: Summary, split: Any, table: Table, rules: Rules, s: Scratch
) -> None:
    """Complete `split`, which names the column and, if the user forced one, the cut."""
    column = table.columns[split.column]
    exact = rules.n_drawn == 0 or column.is_category
    buckets = count_rows(rows, node, table, split.column, exact, split.cut, s)
    # Rounding must not let a side of no weight pass.
    min_leaf = max(rules.min_leaf - WEKA_TIE if split.cut < 0 else 0.0, node.weight * 1e-12)
    split.gain, split.gaps = -np.inf, HEAVIEST
    if buckets.n_occupied >= 2:
        if rules.algorithm != CART:
            _by_information(node, split, buckets, min_leaf, table, rules, s)
        elif column.is_category:
            codes = s.codes if buckets.renumbered else table.codes[split.column]
            _best_subset(rows, codes, node, split, buckets, min_leaf, column, rules.n_drawn > 0, s)
        else:
            _best_cut(node, split, buckets, min_leaf, column.n_distinct, s)
    clear(s.counts, buckets.n_used * node.n_slots)


@step
def _best_cut(
    node: Summary, split: Any, buckets: Buckets, min_leaf: float, gap: int, s: Scratch
) -> None:
    """CART on a number. The gaps' bucket is tried at the end of the order, then at its start."""
    order, tolerance = s.order[: buckets.n_occupied], TIE * node.impurity
    for turn in range(1 + buckets.has_gaps):
        if turn:
            gaps = order[-1]
            for i in range(len(order) - 1, 0, -1):
                order[i] = order[i - 1]
            order[0] = gaps
        gains = s.gains[turn * len(order) :]
        gain, place = sweep(order, node, node.weight, min_leaf, False, s, gains)
        if gain > split.gain + tolerance and place >= turn:
            split.gain = gain
            split.cut = min(last_code(buckets, s.names, order[place]), gap - 1)
            if buckets.has_gaps:
                split.gaps = FIRST if turn else LAST


@step
def _best_subset(
    rows: np.ndarray,
    codes: np.ndarray,
    node: Summary,
    split: Any,
    buckets: Buckets,
    min_leaf: float,
    column: Any,
    in_forest: bool,
    s: Scratch,
) -> None:
    """CART on a category, where a gap is one more level."""
    n, tolerance = buckets.n_occupied, TIE * node.impurity
    order = s.order[:n]
    present, sides = s.levels[column.first_level :], s.sides[column.first_level :]
    for i in range(n):
        present[i] = order[i]
    try_all = not in_forest and n <= FEW_LEVELS and (node.n_slots > 2 or min_leaf > 1)
    n_orders = 1 << (n - 1) if try_all else 1 if in_forest or node.n_slots <= 2 else node.n_slots
    key = derive(node.key, -2 - split.column)
    for turn in range(n_orders):
        slot = node.n_slots - 1 - turn
        if in_forest and node.n_slots > 2:  # one order only, by the class of a random row
            slot = signed(rows[draw(key, 0, len(rows))].slot)
        is_risky = in_forest and column.n_distinct > FEW_LEVELS
        if try_all:
            order_by_subset(order, present, 2 * turn + 1)
        elif is_risky and not levels_differ(rows, node, codes, order, slot, s.gains):
            order_at_random(order, key)
        else:
            order_by_mean(order, s.gains, s.counts, node, slot)
        gain, place = sweep(order, node, node.weight, min_leaf, False, s, s.gains)
        if gain > split.gain + tolerance:
            split.gain = gain
            flipped = False  # the earliest level always goes left
            for i in range(place + 1, n):
                flipped |= order[i] == present[0]
            for i in range(n):
                sides[unsigned(last_code(buckets, s.names, order[i]))] = (i > place) != flipped
    split.cut = n - buckets.has_gaps
    for i in range(split.cut):
        present[i] = last_code(buckets, s.names, present[i])
    if buckets.has_gaps:
        split.gaps = LAST if sides[column.n_distinct] else FIRST


@step
def _by_information(
    node: Summary,
    split: Any,
    buckets: Buckets,
    min_leaf: float,
    table: Table,
    rules: Rules,
    s: Scratch,
) -> None:
    """ID3 makes gaps a level. C4.5 scores the known rows, and discounts by the unknown share."""
    column = table.columns[split.column]
    set_aside = rules.algorithm == C45 and buckets.has_gaps
    order = s.order[: buckets.n_occupied - set_aside]
    gap_bucket = s.order[buckets.n_occupied - 1]
    unknown = bucket_weight(s.counts, node, gap_bucket) * set_aside
    known = node.weight - unknown
    for slot in range(node.n_slots):
        s.totals[slot] -= s.counts[gap_bucket * node.n_slots + slot] * set_aside

    penalty = 0.0
    if column.is_category:
        gain, parts = score_branches(order, node, known, min_leaf, s)
    else:
        if split.cut < 0:
            min_leaf = max(min_leaf, min(0.1 * known / rules.n_classes, 25.0) - WEKA_TIE)
        if len(order) > 1:
            sweep(order, node, known, min_leaf, True, s, s.gains)
        values, step_size = table.distinct[column.start :], column.min_step * (split.cut < 0)
        gain, parts, n_cuts, weight_left = -np.inf, 0.0, 0, 0.0
        for place in range(len(order) - 1):
            weight_left += bucket_weight(s.counts, node, order[place])
            code = last_code(buckets, s.names, order[place])
            if values[code] + step_size >= values[last_code(buckets, s.names, order[place + 1])]:
                s.gains[place] = -np.inf
            n_cuts += s.gains[place] > -np.inf
            if (s.gains[place] - gain) * known / node.weight > WEKA_TIE:
                gain, split.cut = s.gains[place], code
                parts = xlogx(weight_left) + xlogx(known - weight_left)
        penalty = math.log2(max(n_cuts, 1)) / node.weight  # the bits that name the cut

    for slot in range(node.n_slots):
        s.totals[slot] += s.counts[gap_bucket * node.n_slots + slot] * set_aside
    split.gain = gain * known / node.weight - penalty
    split.split_info = (xlogx(node.weight) - parts - xlogx(unknown)) / node.weight
    split.gaps = SPREAD if rules.algorithm != ID3 else LAST if column.has_gaps else HEAVIEST
