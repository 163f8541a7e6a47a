"""Writing a decided node into the tree's arrays."""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import step, unsigned
from explorer.algorithms.trees.growth.partition import codes_beside
from explorer.algorithms.trees.growth.workspace import (
    CART,
    ID3,
    Growth,
    Rules,
    Scratch,
    Summary,
    Table,
)
from explorer.algorithms.trees.nodes import CUT, LEVELS, MASK_LEVELS, SUBSET


@step
def write_leaf(node: Any, reason: int, summary: Summary, scratch: Scratch, growth: Growth) -> bool:
    """Like `write_test`, returns False if there is no room for the node's entries."""
    entries = growth.entries[node.first_entry :]
    node.kind, node.n_children, node.gain = reason, 0, 0.0
    node.column, node.threshold, node.first_child, node.gaps = 0, 0.0, 0, 0
    node.n_entries = summary.n_slots if summary.n_slots > 1 and not summary.is_numeric else 0
    for slot in range(min(node.n_entries, len(entries))):
        entries[slot].key, entries[slot].value = (
            growth.classes[slot],
            scratch.totals[slot] / summary.weight,
        )
    return node.n_entries <= len(entries)


@step
def write_test(
    node: Any,
    rows: np.ndarray,
    split: Any,
    table: Table,
    rules: Rules,
    scratch: Scratch,
    beside: np.ndarray,
    entries: np.ndarray,
) -> bool:
    """Turn the split, which speaks of ranks, into a test on values."""
    column = table.columns[split.column]
    values = table.distinct[column.start : column.start + column.n_distinct]
    node.column, node.gaps, node.threshold = split.column, split.gaps, 0.0
    node.n_children, node.n_entries = 2, 0
    if not column.is_category:
        node.kind = CUT
        beside[0], beside[1] = codes_beside(rows, table.codes[split.column], split.cut)
    elif rules.algorithm == CART:
        node.kind, node.n_entries = SUBSET, split.cut
        for i in range(min(split.cut, len(entries))):
            code = scratch.levels[column.first_level + i]
            entries[i].key, entries[i].value = (
                values[code],
                scratch.sides[column.first_level + code],
            )
    else:
        node.kind = LEVELS
        node.n_children = column.n_distinct + (column.has_gaps and rules.algorithm == ID3)
    return node.n_entries <= len(entries)


@step
def set_thresholds(root: int, end: int, table: Table, growth: Growth) -> None:
    """This comes last, so that the waits for the values beside the cuts overlap."""
    for i in range(end - root):
        node = growth.nodes[unsigned(root + i)]
        column = table.columns[node.column]
        if node.kind == CUT:
            node.threshold = _midpoint(growth.beside[i], column, table.distinct)
        elif node.kind == SUBSET and column.has_few_levels:
            node.threshold = _level_mask(node, growth.nodes, growth.entries)


@step
def _midpoint(beside: np.ndarray, column: Any, distinct: np.ndarray) -> float:
    if beside[1] == column.n_distinct:  # only gaps lie above
        return np.inf
    below, above = distinct[column.start + beside[0]], distinct[column.start + beside[1]]
    middle = (below + above) / 2
    return middle if middle < above else below  # adjacent floats have no middle


@step
def _level_mask(node: Any, nodes: np.ndarray, entries: np.ndarray) -> int:
    """A bit for each level that goes right. One that the node never met takes the heavier side."""
    heavier = nodes[node.first_child + 1].weight > nodes[node.first_child].weight
    mask = ((1 << MASK_LEVELS) - 1) * heavier
    for entry in entries[node.first_entry : node.first_entry + node.n_entries]:
        mask ^= (int(entry.value) ^ heavier) << int(entry.key)
    return mask
