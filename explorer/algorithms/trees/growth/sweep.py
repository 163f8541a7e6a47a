"""Step two of the split search: score the ways to part a list of buckets."""

import math

import numpy as np

from explorer.algorithms.kernels import step, unsigned
from explorer.algorithms.trees.growth.buckets import bucket_weight
from explorer.algorithms.trees.growth.workspace import TIE, Scratch, Summary


@step
def xlogx(x: float) -> float:
    return x * math.log2(x) if x > 0 else 0.0


@step
def sweep(
    order: np.ndarray,
    node: Summary,
    weight: float,
    min_leaf: float,
    by_entropy: bool,
    scratch: Scratch,
    gains: np.ndarray,
) -> tuple[float, int]:
    """Move the buckets left one by one, and return the best gain and the place that it follows.

    With L and R the slots on each side and T their totals, weight × the fall in Gini or in
    variance is ΣL²/W_left + ΣR²/W_right - ΣT²/W. The gain of every cut goes to `gains`: -inf where
    a side would be too light. Of tied cuts the first wins.
    """
    totals, left, per_weight = scratch.totals[: node.n_slots], scratch.left, 1 / weight
    # Most nodes have two slots, which so live in registers. In regression the first is a weight.
    left0, left1, total0, total1 = 0.0, 0.0, totals[0], totals[1]
    as_class = 0.0 if node.is_numeric else 1.0
    for slot in range(2, len(totals)):
        left[slot] = 0.0
    unsplit = as_class * (1 - node.impurity)
    best_place, to_beat, tolerance = 0, -np.inf, TIE * node.impurity
    for place in range(len(order) - 1):
        cell = unsigned(order[place] * len(totals))
        left0 += scratch.counts[cell]
        left1 += scratch.counts[cell + unsigned(1)]
        weight_left = left0 + as_class * left1
        squares_left = as_class * left0**2 + left1**2
        squares_right = as_class * (total0 - left0) ** 2 + (total1 - left1) ** 2
        for slot in range(unsigned(2), unsigned(len(totals))):
            amount = left[slot] = left[slot] + scratch.counts[cell + slot]
            weight_left += amount
            squares_left += amount**2
            squares_right += (totals[slot] - amount) ** 2
        weight_right = weight - weight_left
        both = squares_left * weight_right + squares_right * weight_left
        gain = both / (weight_left * weight_right) * per_weight - unsplit
        if by_entropy:
            left[0], left[1] = left0, left1
            gain = _information(totals, left, weight, weight_left) * per_weight
        gain = gain if min(weight_left, weight_right) >= min_leaf else -np.inf
        gains[place] = gain
        best_place = place if gain > to_beat else best_place
        to_beat = max(to_beat, gain + tolerance)
    return gains[best_place], best_place


@step
def _information(totals: np.ndarray, left: np.ndarray, weight: float, weight_left: float) -> float:
    """Weight × information gain, using W × entropy = W log W - Σ w log w."""
    bits = xlogx(weight) - xlogx(weight_left) - xlogx(weight - weight_left)
    for slot in range(len(totals)):
        bits += xlogx(left[slot]) + xlogx(totals[slot] - left[slot]) - xlogx(totals[slot])
    return bits


@step
def score_branches(
    order: np.ndarray, node: Summary, weight: float, min_leaf: float, scratch: Scratch
) -> tuple[float, float]:
    """The information gain of a branch per bucket, and Σ W log W over the branches."""
    parts, cells, n_heavy = 0.0, 0.0, 0
    for bucket in order:
        branch_weight = bucket_weight(scratch.counts, node, bucket)
        parts += xlogx(branch_weight)
        n_heavy += branch_weight >= min_leaf
        for slot in range(node.n_slots):
            cells += xlogx(scratch.counts[bucket * node.n_slots + slot])
    bits = xlogx(weight) - parts + cells
    for slot in range(node.n_slots):
        bits -= xlogx(scratch.totals[slot])
    return (bits / weight if n_heavy >= 2 else -np.inf), parts
