"""Writing a decided node into the tree's arrays."""

from typing import Any

from explorer.algorithms.kernels import step, unsigned
from explorer.algorithms.trees.growth.workspace import (
    CART,
    ID3,
    Growth,
    Rules,
    Scratch,
    Summary,
    Table,
)
from explorer.algorithms.trees.masks import mask_room, mask_size
from explorer.algorithms.trees.nodes import CUT, LEVELS, SUBSET


@step
def write_leaf(node: Any, reason: int, summary: Summary, scratch: Scratch, growth: Growth) -> bool:
    """Like `write_test`, returns False if there is no room for the node's entries."""
    entries = growth.entries[node.first_entry :]
    node.kind, node.n_children, node.gain = reason, 0, 0.0
    node.column, node.first_child, node.gaps = 0, 0, 0
    node.n_entries = summary.n_slots if summary.n_slots > 1 and not summary.is_numeric else 0
    for slot in range(min(node.n_entries, len(entries))):
        entries[slot].key, entries[slot].value = (
            scratch.classes[slot],
            scratch.totals[slot] / summary.weight,
        )
    return node.n_entries <= len(entries)


@step
def write_test(
    node: Any,
    split: Any,
    table: Table,
    rules: Rules,
    scratch: Scratch,
    growth: Growth,
) -> bool:
    """All but the threshold and the mask, which wait until the tree is grown."""
    column = table.columns[unsigned(split.column)]
    node.column, node.gaps = split.column, split.gaps
    node.n_children, node.n_entries = 2, 0
    if not column.is_category:
        node.kind = CUT
    elif rules.algorithm == CART:
        node.kind, node.n_entries = SUBSET, split.cut
        node.first_entry += mask_room(mask_size(column.n_levels, split.cut))
        entries = growth.entries[node.first_entry :]
        for i in range(min(split.cut, len(entries))):
            code = scratch.levels[unsigned(column.first_level + i)]
            entries[i].key = table.distinct[unsigned(column.start + code)]
            entries[i].value = scratch.sides[unsigned(column.first_level + code)]
    else:
        node.kind = LEVELS
        node.n_children = column.n_distinct + (column.has_gaps and rules.algorithm == ID3)
    return node.first_entry + node.n_entries <= len(growth.entries)
