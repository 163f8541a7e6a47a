"""Step one of the split search: count a node's rows into buckets, for a hand of columns at once.

This is the innermost loop of all. One pass for four columns reads each row once, and no sum has to
wait for the one before it.
"""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import ONE, prefetch, signed, step, unsigned
from explorer.algorithms.trees.growth.workspace import SHELF, Rules, Scratch, Summary, Table

AHEAD = 40  # rows
Addend = tuple[int, float, float]  # a row's slot, weight, and weight × distance from the mean


@step
def count_hand(
    rows: np.ndarray, node: Summary, hand: np.ndarray, table: Table, rules: Rules, scratch: Scratch
) -> None:
    """Fill a shelf of `scratch.counts` for each split in `hand`, and set its `occupied`."""
    a, b = table.coarse[_start(hand, 0, table) :], table.coarse[_start(hand, 1, table) :]
    c, d = table.coarse[_start(hand, 2, table) :], table.coarse[_start(hand, 3, table) :]
    in_a = in_b = in_c = in_d = unsigned(0)
    for i in range(len(rows)):
        if rules.looks_ahead:
            look_ahead(rows, i, a)
            look_ahead(rows, i, b)
            look_ahead(rows, i, c)
            look_ahead(rows, i, d)
        at, addend = rows[i].at, addend_of(rows[i], node, scratch)
        in_a |= count(addend, 0, a[at], node, scratch.counts)
        if len(hand) > 1:
            in_b |= count(addend, SHELF, b[at], node, scratch.counts)
        if len(hand) > 2:
            in_c |= count(addend, 2 * SHELF, c[at], node, scratch.counts)
        if len(hand) > 3:
            in_d |= count(addend, 3 * SHELF, d[at], node, scratch.counts)
    for k, occupied in enumerate((in_a, in_b, in_c, in_d)):
        if k < len(hand):
            hand[k].occupied = occupied


@step
def _start(hand: np.ndarray, k: int, table: Table) -> int:
    """Where the coarse buckets of the hand's column k begin."""
    return table.columns[unsigned(hand[unsigned(min(k, len(hand) - 1))].column)].first_cell


@step
def look_ahead(rows: np.ndarray, i: int, column: np.ndarray) -> None:
    """Ask early for a later row's cell, which in a large table is seldom in the cache."""
    later = signed(i) + AHEAD
    if later < len(rows):
        prefetch(column, unsigned(rows[unsigned(later)].at))


@step
def addend_of(row: Any, node: Summary, scratch: Scratch) -> Addend:
    slot = 0 if node.is_numeric else scratch.slot_of[row.label]
    return unsigned(slot), row.weight, row.weight * (row.target - node.value)


@step
def count(addend: Addend, shelf: int, bucket: int, node: Summary, counts: np.ndarray) -> int:
    """Add one row to a bucket, and return that bucket's bit."""
    (slot, weight, distance), cell = addend, unsigned(shelf) + unsigned(bucket)
    counts[slot, cell] += weight
    if node.is_numeric:
        counts[1, cell] += distance
    return ONE << (unsigned(bucket) & unsigned(63))


@step
def cell_weight(counts: np.ndarray, node: Summary, cell: int) -> float:
    weight = counts[0, cell] + (0.0 if node.is_numeric else counts[1, cell])
    for slot in range(unsigned(2), unsigned(node.n_slots)):
        weight += counts[slot, cell]
    return weight


@step
def clear(counts: np.ndarray, node: Summary, shelf: int, n_buckets: int) -> None:
    for slot in range(node.n_slots):
        for bucket in range(n_buckets):
            counts[slot, unsigned(shelf + bucket)] = 0.0
