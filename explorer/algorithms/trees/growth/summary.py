"""A node's rows in a few numbers: its slot totals, its impurity and what it would predict."""

import numpy as np

from explorer.algorithms.kernels import ONE, lowest_bit, signed, step, unsigned
from explorer.algorithms.trees.growth.workspace import LANES, Rules, Scratch, Summary

WILD = 10.0  # standard deviations from the mean


@step
def sum_classes(rows: np.ndarray, key: int, scratch: Scratch) -> Summary:
    """Only the classes present get a slot, so a deep node sweeps two or three, not all K."""
    lanes, present = scratch.lanes, unsigned(0)
    for i in range(len(rows)):
        label = unsigned(rows[i].label)
        lanes[label * unsigned(LANES) + unsigned(i & (LANES - 1))] += rows[i].weight
        present |= ONE << (label & unsigned(63))
    n_slots, weight, squares, most, heaviest = unsigned(0), 0.0, 0.0, 0.0, 0
    for first in range(0, len(scratch.slot_of), 64):  # classes 64 apart share a bit
        unseen = present
        while unseen:
            label = unsigned(first) + lowest_bit(unseen)
            unseen &= unseen - ONE
            total = _empty_lanes(lanes, label)
            scratch.slot_of[label], scratch.classes[n_slots] = n_slots, label
            scratch.totals[n_slots] = total
            n_slots += unsigned(total > 0)
            weight, squares = weight + total, squares + total * total
            heaviest, most = (signed(label) if total > most else heaviest), max(most, total)
    gini = max(1 - squares / (weight * weight), 1e-300) if n_slots > ONE else 0.0
    share = scratch.totals[1] / weight
    return Summary(signed(n_slots), False, weight, gini, float(heaviest), share, key, False)


@step
def _empty_lanes(lanes: np.ndarray, label: int) -> float:
    total = 0.0
    for lane in range(LANES):
        cell = label * unsigned(LANES) + unsigned(lane)
        total, lanes[cell] = total + lanes[cell], 0.0
    return total


@step
def sum_numbers(rows: np.ndarray, key: int, rules: Rules, totals: np.ndarray) -> Summary:
    """Targets are measured from the first row's, so that large numbers keep their precision."""
    origin, weight, total, squares = rows[0].target, 0.0, 0.0, 0.0
    for i in range(len(rows)):
        z = rows[i].target - origin
        weight += rows[i].weight
        total += rows[i].weight * z
        squares += rows[i].weight * z * z
    shift = total / weight
    mean, variance = origin + shift, squares / weight - shift * shift
    totals[0] = weight
    totals[1] = total - weight * (mean - origin)  # 0, but for the mean's rounding
    has_wild_row = rules.n_drawn > 0 and _has_wild_row(rows, mean, variance)
    return Summary(2, True, weight, variance, mean, totals[1] / weight, key, has_wild_row)


@step
def _has_wild_row(rows: np.ndarray, mean: float, variance: float) -> bool:
    """WILD² rows or fewer cannot hold one, repeats aside."""
    found = False
    for i in range(len(rows) if len(rows) > WILD**2 else 0):
        found |= (rows[i].target - mean) ** 2 > WILD**2 * variance
    return found
