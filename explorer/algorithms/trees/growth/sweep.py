"""Step two of the split search: score the ways to part a column's buckets.

A sweep moves the buckets from right to left one by one. Of tied cuts the first wins.
"""

import math
from typing import NamedTuple

import numpy as np

from explorer.algorithms.kernels import ONE, lowest_bit, signed, step, unsigned
from explorer.algorithms.trees.growth.shelves import Shelf, amount_in, weight_in
from explorer.algorithms.trees.growth.workspace import TIE, Scratch, Summary


class Left(NamedTuple):
    """What lies left of the cut. Most nodes have two slots, which so live in registers; any
    further ones are in `scratch.left`."""

    first: float
    second: float
    weight: float
    gain: float  # the fall in Gini impurity or in variance


@step
def sweep(
    shelf: Shelf,
    order: np.ndarray,
    node: Summary,
    weight: float,
    min_leaf: float,
    by_entropy: bool,
    scratch: Scratch,
    gains: np.ndarray,
) -> tuple[float, int]:
    """Return the best gain, and the place in `order` that its cut follows.

    The gain of every cut goes to `gains`: -inf where a side would be too light.
    """
    left, best_place, to_beat = _nothing_left(node, scratch), 0, -np.inf
    for place in range(len(order) - 1):
        left = _move_left(left, shelf, order[place], node, scratch)
        gain = _information(left, node, weight, scratch) if by_entropy else left.gain
        gain = gain if min(left.weight, weight - left.weight) >= min_leaf else -np.inf
        gains[place] = gain
        best_place = place if gain > to_beat else best_place
        to_beat = max(to_beat, gain + TIE * node.impurity)
    return (gains[best_place] if len(order) > 1 else -np.inf), best_place


@step
def sweep_ascending(
    shelf: Shelf, occupied: int, node: Summary, scratch: Scratch
) -> tuple[float, int]:
    """A forest's usual sweep needs no list and no record. Return the best gain and its bucket."""
    left, best_bucket, to_beat = _nothing_left(node, scratch), unsigned(0), -np.inf
    unmoved = occupied
    while unmoved & (unmoved - ONE):
        bucket = lowest_bit(unmoved)
        unmoved &= unmoved - ONE
        left = _move_left(left, shelf, bucket, node, scratch)
        best_bucket = bucket if left.gain > to_beat else best_bucket
        to_beat = max(to_beat, left.gain + TIE * node.impurity)
    return to_beat - TIE * node.impurity, signed(best_bucket)


@step
def _nothing_left(node: Summary, scratch: Scratch) -> Left:
    for slot in range(unsigned(2), unsigned(node.n_slots)):
        scratch.left[slot] = 0.0
    return Left(0.0, 0.0, 0.0, 0.0)


@step
def _move_left(left: Left, shelf: Shelf, bucket: int, node: Summary, scratch: Scratch) -> Left:
    """With L and R the slots on each side, T their totals and W their weights, W × the fall in
    impurity is ΣL²/W_left + ΣR²/W_right - ΣT²/W."""
    first, second = (
        left.first + amount_in(shelf, bucket, 0),
        left.second + amount_in(shelf, bucket, 1),
    )
    weight, totals = first if node.is_numeric else first + second, scratch.totals
    if node.n_slots == 2:  # the same, rearranged; two classes contribute alike
        fall = fall_in_variance(weight, second, node)
        return Left(first, second, weight, fall if node.is_numeric else 2 * fall)
    squares_left = first**2 + second**2
    squares_right = (totals[0] - first) ** 2 + (totals[1] - second) ** 2
    for slot in range(unsigned(2), unsigned(node.n_slots)):
        amount = scratch.left[slot] = scratch.left[slot] + amount_in(shelf, bucket, slot)
        weight += amount
        squares_left += amount**2
        squares_right += (totals[slot] - amount) ** 2
    weight_right = node.weight - weight
    both = squares_left * weight_right + squares_right * weight
    purity = both / (weight * weight_right * node.weight)
    return Left(first, second, weight, purity - (1 - node.impurity))


@step
def fall_in_variance(weight: float, total: float, node: Summary) -> float:
    """For a cut with this weight, and this total of the second slot, on its left."""
    excess = total - weight * node.second_share
    return excess**2 / (weight * (node.weight - weight))


@step
def xlogx(x: float) -> float:
    return x * math.log2(x) if x > 0 else 0.0


@step
def _information(left: Left, node: Summary, weight: float, scratch: Scratch) -> float:
    """The information gain, using W × entropy = W log W - Σ w log w."""
    scratch.left[0], scratch.left[1] = left.first, left.second
    bits = xlogx(weight) - xlogx(left.weight) - xlogx(weight - left.weight)
    for slot in range(node.n_slots):
        amount, total = scratch.left[slot], scratch.totals[slot]
        bits += xlogx(amount) + xlogx(total - amount) - xlogx(total)
    return bits / weight


@step
def score_branches(
    shelf: Shelf, order: np.ndarray, node: Summary, weight: float, min_leaf: float, scratch: Scratch
) -> tuple[float, float]:
    """The information gain of a branch per bucket, and Σ W log W over the branches."""
    parts, amounts, n_heavy = 0.0, 0.0, 0
    for bucket in order:
        branch_weight = weight_in(shelf, bucket, node)
        parts += xlogx(branch_weight)
        n_heavy += branch_weight >= min_leaf
        for slot in range(node.n_slots):
            amounts += xlogx(amount_in(shelf, bucket, slot))
    bits = xlogx(weight) - parts + amounts
    for slot in range(node.n_slots):
        bits -= xlogx(scratch.totals[slot])
    return (bits / weight if n_heavy >= 2 else -np.inf), parts
