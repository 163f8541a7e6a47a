"""Step one of the split search: count a node's rows into buckets, for a hand of columns at once.

This is the innermost loop of all. One pass for four columns reads each row once, and no sum has to
wait for the one before it.
"""

import numpy as np

from explorer.algorithms.kernels import prefetch, signed, step, unsigned
from explorer.algorithms.trees.growth.shelves import addend_of, count, short_shelf
from explorer.algorithms.trees.growth.workspace import Rules, Scratch, Summary, Table

AHEAD = 40  # rows


@step
def count_hand(
    rows: np.ndarray, node: Summary, hand: np.ndarray, table: Table, rules: Rules, scratch: Scratch
) -> None:
    """Fill a short shelf for each split in `hand`, and set its `occupied`."""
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
        in_a |= count(addend, short_shelf(0, scratch), a[at], node)
        if len(hand) > 1:
            in_b |= count(addend, short_shelf(1, scratch), b[at], node)
        if len(hand) > 2:
            in_c |= count(addend, short_shelf(2, scratch), c[at], node)
        if len(hand) > 3:
            in_d |= count(addend, short_shelf(3, scratch), d[at], node)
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
