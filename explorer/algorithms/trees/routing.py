"""The one router: which way a value goes at a node, and where rows end up."""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import kernel, signed, step, unsigned
from explorer.algorithms.trees.nodes import CUT, FIRST, LAST, LEVELS, RANGES, SPREAD

EVERY_BRANCH = -1
ALL_THE_WAY = 2**62
BLOCK = 256


@step
def branch(nodes: np.ndarray, entries: np.ndarray, node: Any, value: float) -> int:
    """Which of an inner node's children a value goes to, or EVERY_BRANCH."""
    if np.isnan(value):
        if node.gaps in (FIRST, LAST):
            return (node.n_children - 1) * node.gaps
    elif node.kind == CUT:
        return signed(value > node.threshold)
    elif node.kind == LEVELS:
        if value >= 0:
            return int(value)
    else:
        place, size = signed(node.first_entry), signed(node.n_entries)
        while size > 1:  # the first entry whose key is not below the value, or else the last
            half = size >> 1
            place += half * (entries[unsigned(place + half - 1)].key < value)
            size -= half
        if node.kind == RANGES or entries[place].key == value:
            return int(entries[place].value)
    if node.gaps == SPREAD:
        return EVERY_BRANCH
    heaviest = 0
    for child in range(1, node.n_children):
        if nodes[node.first_child + child].weight > nodes[node.first_child + heaviest].weight:
            heaviest = child
    return heaviest


def descend(
    nodes: np.ndarray,
    entries: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    starts: np.ndarray,
    steps: int = ALL_THE_WAY,
) -> np.ndarray:
    """The node where row `rows[i]` of `values` stops when it starts at node `starts[i]`.

    That is a leaf, unless `steps` run out or C4.5 would send the row down every branch.
    """
    at = starts.astype(np.uint32)
    values, rows = np.require(values, float, ["C", "W"]), np.require(rows, np.uint32, ["C", "W"])
    _descend(nodes, entries, values, rows, at, steps, np.empty(BLOCK, np.uint32))
    return at


@kernel
def _descend(
    nodes: np.ndarray,
    entries: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    at: np.ndarray,
    steps: int,
    moving: np.ndarray,
) -> None:
    # A block of rows goes down together, a step at a time, so that their waits on memory overlap.
    for first in range(0, len(rows), BLOCK):
        block_rows, block_at, n = rows[first : first + BLOCK], at[first : first + BLOCK], 0
        for i in range(len(block_rows)):
            moving[unsigned(n)] = i
            n += nodes[block_at[i]].n_children > 0
        for _ in range(steps):
            n_left = 0
            for k in range(n):
                i = moving[k]
                node = nodes[block_at[i]]
                way = branch(nodes, entries, node, values[block_rows[i], node.column])
                if way != EVERY_BRANCH:
                    child = unsigned(node.first_child + way)
                    block_at[i], moving[unsigned(n_left)] = child, i
                    n_left += nodes[child].n_children > 0
            n = n_left
            if n == 0:
                break


@kernel
def add_shares(
    nodes: np.ndarray,
    entries: np.ndarray,
    rows: np.ndarray,
    leaves: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Add weight × the class shares of `leaves[i]` to `totals[rows[i]]`."""
    for i in range(len(rows)):
        leaf = nodes[leaves[i]]
        if leaf.n_entries == 0:
            totals[rows[i], np.uint32(leaf.value)] += weights[i]
        for entry in entries[leaf.first_entry : leaf.first_entry + leaf.n_entries]:
            totals[rows[i], np.uint32(entry.key)] += weights[i] * entry.value
