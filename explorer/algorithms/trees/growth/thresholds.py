"""Turning a tree's cuts, which speak of codes, into thresholds on values."""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import signed, step, unsigned
from explorer.algorithms.trees.growth.workspace import Growth, Table
from explorer.algorithms.trees.masks import mask_size, write_mask
from explorer.algorithms.trees.nodes import CUT, SUBSET


@step
def find_beside(job: Any, split: Any, n_near: int, table: Table, growth: Growth) -> None:
    """Of the rows listed in `near`, note the highest code up to the cut and the lowest above it."""
    # Counted from just above the cut, and wrapping round, they are the highest and lowest of all.
    codes, first = table.codes[table.columns[unsigned(split.column)].first_cell :], split.cut + 1
    lowest, highest = np.uint32(0xFFFFFFFF), np.uint32(0)
    for i in range(n_near):
        turned = np.uint32(codes[growth.near[i]] - first)
        lowest, highest = min(lowest, turned), max(highest, turned)
    growth.beside[job.number, 0], growth.beside[job.number, 1] = highest + first, lowest + first


@step
def set_thresholds(root: int, end: int, table: Table, growth: Growth) -> None:
    """Give each cut its midpoint, and each subset its mask.

    This comes last so that the waits for the values overlap. To the same end, other nodes look up
    code 0 rather than take a branch.
    """
    for number in range(unsigned(end - root)):
        node = growth.nodes[unsigned(root) + number]
        column, is_cut = table.columns[node.column], node.kind == CUT
        below, above = growth.beside[number, 0] * is_cut, growth.beside[number, 1] * is_cut
        middle = _midpoint(signed(below), signed(above), column, table.distinct)
        node.threshold = middle if is_cut else 0.0
        n_words = mask_size(column.n_levels, node.n_entries) if node.kind == SUBSET else 0
        if n_words:
            write_mask(node, n_words, growth.nodes, growth.entries)


@step
def _midpoint(below: int, above: int, column: Any, distinct: np.ndarray) -> float:
    if above == column.n_distinct:  # only gaps lie above
        return np.inf
    low, high = distinct[unsigned(column.start + below)], distinct[unsigned(column.start + above)]
    middle = (low + high) / 2
    return middle if middle < high else low  # adjacent floats have no middle
