"""The one router: which way a value goes at a node, and where rows end up."""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import kernel, prefetch, signed, step, unsigned
from explorer.algorithms.trees.nodes import CUT, FIRST, LAST, LEVELS, RANGES, SPREAD, SUBSET

EVERY_BRANCH = -1
BLOCK = 64
QUICK_STEPS = 4
TRAVELLER = np.dtype([("place", "u4"), ("node", "u4"), ("row_start", "u8")], align=True)


@step
def branch(nodes: np.ndarray, entries: np.ndarray, node: Any, value: float) -> int:
    """Which of an inner node's children a value goes to, or EVERY_BRANCH."""
    if np.isnan(value):
        if node.gaps in (FIRST, LAST):
            return (node.n_children - 1) * node.gaps
    elif node.kind == CUT:
        return signed(value > node.threshold)
    elif node.kind == SUBSET and node.threshold > 0 and value >= 0:
        return (int(node.threshold) >> int(value)) & 1
    elif node.kind == LEVELS:
        if value >= 0:
            return int(value)
    else:
        place, size = signed(node.first_entry), signed(node.n_entries)
        # Find the first entry whose key is not below the value, or else the last.
        while size > 1:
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
    for first in range(0, len(rows), BLOCK):
        moving = block[: min(BLOCK, len(rows) - first)]
        for k in range(len(moving)):
            moving[k].place, moving[k].node = first + k, at[first + k]
            moving[k].row_start = start = rows[first + k] * width
            for column in range(0, min(width, 32), 8):
                prefetch(cells, start + column)
        while len(moving):
            for _ in range(0 if one_step else QUICK_STEPS):
                _follow_cuts(nodes, cells, moving)
            n = unsigned(0)
            for k in range(len(moving)):
                place, here, start = moving[k].place, moving[k].node, moving[k].row_start
                node, way = nodes[here], EVERY_BRANCH
                if node.n_children:
                    way = branch(nodes, entries, node, cells[start + node.column])
                at[place] = here = here if way == EVERY_BRANCH else node.first_child + way
                moving[n].place, moving[n].node, moving[n].row_start = place, here, start
                n += unsigned(way != EVERY_BRANCH)
            moving = moving[: 0 if one_step else signed(n)]


@step
def _follow_cuts(nodes: np.ndarray, cells: np.ndarray, moving: np.ndarray) -> None:
    """The commonest step, a number at a cut, with no jump to mispredict. Other rows wait."""
    for k in range(len(moving)):
        here = moving[k].node
        node = nodes[here]
        value = cells[moving[k].row_start + node.column]
        goes = np.uint32((node.kind == CUT) & (not np.isnan(value)))
        moving[k].node = here + goes * (node.first_child + (value > node.threshold) - here)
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
