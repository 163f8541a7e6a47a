"""The one router: which way a value goes at a node, and where rows end up."""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import either, kernel, prefetch, signed, step, unsigned
from explorer.algorithms.trees.masks import read_mask
from explorer.algorithms.trees.nodes import CUT, FIRST, LAST, LEVELS, PURE, RANGES, SPREAD, SUBSET

EVERY_BRANCH = -1
BLOCK = 128
QUICK_STEPS = 3
TRAVELLER = np.dtype([("place", "u4"), ("node", "u4"), ("row_start", "u8")], align=True)


@step
def branch(nodes: np.ndarray, entries: np.ndarray, node: Any, value: float) -> int:
    """Which of an inner node's children a value goes to, or EVERY_BRANCH."""
    if np.isnan(value):
        if node.gaps in (FIRST, LAST):
            return (node.n_children - 1) * node.gaps
    elif node.kind == CUT:
        return signed(value > node.threshold)
    elif node.kind == SUBSET and node.threshold != 0 and value >= 0:
        return read_mask(node, value, entries)
    elif node.kind == LEVELS:
        if value >= 0:
            return int(value)
    else:
        place, size = signed(node.first_entry), signed(node.n_entries)
        # Find the first entry whose key is not below the value, or else the last.
        while size > 1:
            half = size >> 1
            place = either(entries[unsigned(place + half - 1)].key < value, place + half, place)
            size -= half
        if node.kind == RANGES or entries[place].key == value:
            return int(entries[place].value)
    if node.gaps == SPREAD:
        return EVERY_BRANCH
    heaviest = 0
    for child in range(1, node.n_children):
        weight = nodes[unsigned(node.first_child + child)].weight
        heaviest = either(
            weight > nodes[unsigned(node.first_child + heaviest)].weight, child, heaviest
        )
    return heaviest


def descend(
    nodes: np.ndarray,
    entries: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    starts: np.ndarray,
    one_step: bool = False,
) -> np.ndarray:
    """The node where row `rows[i]` of `values` stops when it starts at node `starts[i]`.

    That is a leaf, unless it takes `one_step` only, or C4.5 would send it down every branch.
    """
    at = starts.astype(np.uint32)
    values, rows = np.require(values, float, ["C", "W"]), np.require(rows, np.uint32, ["C", "W"])
    _descend(
        nodes,
        entries,
        values.ravel(),
        values.shape[1],
        rows,
        at,
        one_step,
        np.empty(BLOCK, TRAVELLER),
    )
    return at


@kernel
def _descend(
    nodes: np.ndarray,
    entries: np.ndarray,
    cells: np.ndarray,
    width: int,
    rows: np.ndarray,
    at: np.ndarray,
    one_step: bool,
    block: np.ndarray,
) -> None:
    # A block of rows goes down together, a step at a time, so that their waits on memory overlap.
    n_moving, n_started = 0, 0
    while n_moving or n_started < len(rows):
        joining = block[n_moving : n_moving + len(rows) - n_started]
        for k in range(len(joining)):
            place = unsigned(n_started + k)
            joining[k].place, joining[k].node = place, at[place]
            joining[k].row_start = start = rows[place] * width
            for column in range(0, min(width, 32), 8):
                prefetch(cells, start + column)
        moving, n_started = block[: n_moving + len(joining)], n_started + len(joining)
        for _ in range(0 if one_step else QUICK_STEPS):
            _follow_cuts(nodes, cells, moving)
        n_moving = _take_stock(nodes, entries, cells, moving, at)
        n_moving = 0 if one_step else n_moving


@step
def _take_stock(
    nodes: np.ndarray, entries: np.ndarray, cells: np.ndarray, moving: np.ndarray, at: np.ndarray
) -> int:
    """Move the rows that wait, note where all are, and keep and count those with further to go."""
    n = unsigned(0)
    for k in range(len(moving)):
        place, here, start = moving[k].place, moving[k].node, moving[k].row_start
        node = nodes[here]
        goes_on, has_moved = node.n_children > 0, unsigned(here != at[place])
        # An inner node, and not a cut just reached. Two tests would be mispredicted, so this one
        # relies on the order of the kinds, and on CUT - 1 wrapping round.
        if node.kind - has_moved < unsigned(PURE) - has_moved:
            way = branch(nodes, entries, node, cells[start + node.column])
            goes_on = way != EVERY_BRANCH
            here = np.uint32(node.first_child + way) if goes_on else here
        at[place] = here
        moving[n].place, moving[n].node, moving[n].row_start = place, here, start
        n += unsigned(goes_on)
    return signed(n)


@step
def _follow_cuts(nodes: np.ndarray, cells: np.ndarray, moving: np.ndarray) -> None:
    """The commonest step, a number at a cut, with no jump to mispredict. Other rows wait."""
    for k in range(len(moving)):
        here = moving[k].node
        node = nodes[here]
        value = cells[moving[k].row_start + node.column]
        child = np.uint32(node.first_child + (value > node.threshold))
        moving[k].node = child if (node.kind == CUT) & (not np.isnan(value)) else here
        prefetch(nodes, signed(moving[k].node))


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
