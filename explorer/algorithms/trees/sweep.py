"""Step two of the split search: score the ways to part a list of buckets."""

import math

import numpy as np

from explorer.algorithms.kernels import step, unsigned
from explorer.algorithms.trees.workspace import Scratch


@step
def xlogx(x: float) -> float:
    return x * math.log2(x) if x > 0 else 0.0


@step
def sweep(
    order: np.ndarray,
    n_slots: int,
    weight: float,
    min_leaf: float,
    by_entropy: bool,
    tolerance: float,
    s: Scratch,
    gains: np.ndarray,
) -> tuple[float, int]:
    """Move the buckets left one by one, and return the best gain and the bucket it follows.

    The gain of every cut goes to `gains`: -inf where a side would be too light.
    """
    totals, left = s.totals[:n_slots], s.left
    for slot in range(n_slots):
        left[slot] = 0.0
    best, best_place, weight_left, per_weight = -np.inf, 0, 0.0, 1 / weight
    for place in range(len(order) - 1):
        cell = order[place] * (n_slots + 1)
        weight_left += s.counts[unsigned(cell)]
        weight_right, share_left = weight - weight_left, weight_left * per_weight
        # The fall in Gini or in variance is |left - its fair share|² / (W_left × W_right).
        surprise = 0.0
        for slot in range(n_slots):
            left[slot] += s.counts[unsigned(cell + 1 + slot)]
            excess = left[slot] - share_left * totals[slot]
            surprise += excess * excess
        gain = surprise / (weight_left * weight_right)
        if by_entropy:
            gain = _information(totals, left, weight, weight_left) * per_weight
        if min(weight_left, weight_right) < min_leaf:
            gain = -np.inf
        gains[place] = gain
        if gain > best + tolerance:
            best, best_place = gain, place
    return best, best_place


@step
def _information(totals: np.ndarray, left: np.ndarray, weight: float, weight_left: float) -> float:
    """Weight × information gain, using W × entropy = W log W - Σ w log w."""
    bits = xlogx(weight) - xlogx(weight_left) - xlogx(weight - weight_left)
    for slot in range(len(totals)):
        bits += xlogx(left[slot]) + xlogx(totals[slot] - left[slot]) - xlogx(totals[slot])
    return bits


@step
def score_branches(
    order: np.ndarray, n_slots: int, weight: float, min_leaf: float, s: Scratch
) -> tuple[float, float]:
    """The information gain of a branch per bucket, and Σ W log W over the branches."""
    parts, cells, n_heavy = 0.0, 0.0, 0
    for bucket in order:
        cell = bucket * (n_slots + 1)
        parts += xlogx(s.counts[cell])
        n_heavy += s.counts[cell] >= min_leaf
        for slot in range(n_slots):
            cells += xlogx(s.counts[cell + 1 + slot])
    bits = xlogx(weight) - parts + cells
    for slot in range(n_slots):
        bits -= xlogx(s.totals[slot])
    return (bits / weight if n_heavy >= 2 else -np.inf), parts
