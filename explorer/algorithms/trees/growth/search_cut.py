"""CART's best cut of a counted number."""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import ONE, lowest_bit, signed, step, unsigned
from explorer.algorithms.trees.growth.buckets import Buckets, known_buckets, list_buckets, zoom
from explorer.algorithms.trees.growth.lens import UNIT, highest_code
from explorer.algorithms.trees.growth.sweep import sweep, sweep_ascending
from explorer.algorithms.trees.growth.workspace import (
    BUCKETS,
    NONE,
    TIE,
    Rules,
    Scratch,
    Summary,
    Table,
)
from explorer.algorithms.trees.nodes import FIRST, LAST

# Rows × the share of the impurity that a cut removes is about 1 for noise. Each row of a rare class
# adds about 63, if they all lie in one bucket.
BEYOND_CHANCE = 400


@step
def best_cut(
    rows: np.ndarray,
    node: Summary,
    split: Any,
    buckets: Buckets,
    min_leaf: float,
    table: Table,
    rules: Rules,
    scratch: Scratch,
) -> None:
    """If a forest's cut sets a tail apart, the buckets close in on it until it is exact."""
    is_plain = rules.n_drawn > 0 and rules.min_leaf == 0 and split.cut == NONE
    in_tail = False  # it stays true once set, since after a zoom the cut is no longer at an end
    while True:
        if is_plain and not (buckets.has_gaps or buckets.n_listed):
            split.gain, bucket = sweep_ascending(buckets.shelf, buckets.occupied, node, scratch)
        else:
            split.gain, bucket = _sweep_listed(node, split, buckets, min_leaf, scratch)
        in_tail |= _is_tail(buckets, bucket) & _is_beyond_chance(split.gain, node, len(rows))
        if not (in_tail & (buckets.lens.scale != UNIT) & (split.gain > 0)):
            break
        last = _next_occupied(buckets, bucket)
        buckets = zoom(rows, node, split, buckets, bucket, last, table, rules, scratch)
    split.cut = bucket if buckets.n_listed else highest_code(buckets.lens, bucket)


@step
def _next_occupied(buckets: Buckets, bucket: int) -> int:
    """But less than half of the buckets away, so that a zoom on both always closes in."""
    above = known_buckets(buckets) >> unsigned(bucket) >> ONE
    return bucket + 1 + (min(signed(lowest_bit(above)), BUCKETS // 2 - 1) if above else 0)


@step
def _is_tail(buckets: Buckets, bucket: int) -> bool:
    """Whether a cut after this bucket leaves a single bucket on one side."""
    known = known_buckets(buckets)
    left = known & ((unsigned(2) << unsigned(bucket & 63)) - ONE)
    right = known ^ left
    return (right != 0) & ((left & (left - ONE) == 0) | (right & (right - ONE) == 0))


@step
def _is_beyond_chance(gain: float, node: Summary, n_rows: int) -> bool:
    return n_rows * gain > BEYOND_CHANCE * node.impurity


@step
def _sweep_listed(
    node: Summary, split: Any, buckets: Buckets, min_leaf: float, scratch: Scratch
) -> tuple[float, int]:
    """The gaps' bucket, if there is one, is tried at the end of the order, then at its start."""
    order = scratch.order[: list_buckets(buckets, scratch.order)]
    best_gain, best_bucket = -np.inf, 0
    for turn in range(1 + buckets.has_gaps):
        if turn:
            gaps = order[-1]
            for i in range(len(order) - 1, 0, -1):
                order[unsigned(i)] = order[unsigned(i - 1)]
            order[0] = gaps
        gains = scratch.gains[turn * len(order) :]
        gain, place = sweep(
            buckets.shelf, order, node, node.weight, min_leaf, False, scratch, gains
        )
        if split.cut != NONE:  # forced: not the cut between gaps and the rest, even if it is better
            gain, place = (gains[turn] if len(order) - buckets.has_gaps == 2 else -np.inf), turn
        if gain > best_gain + TIE * node.impurity and place >= turn:
            best_gain, best_bucket = gain, order[unsigned(place)]
            if buckets.has_gaps:
                split.gaps = FIRST if turn else LAST
    return best_gain, best_bucket
