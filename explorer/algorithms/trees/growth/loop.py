"""The one growth loop: take a waiting node, sum it up, choose a split, queue its children."""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import kernel, signed, step, unsigned
from explorer.algorithms.random_keys import derive
from explorer.algorithms.trees.growth.choice import choose_split
from explorer.algorithms.trees.growth.partition import part_in_two, part_many_ways
from explorer.algorithms.trees.growth.recording import set_thresholds, write_leaf, write_test
from explorer.algorithms.trees.growth.summary import sum_classes, sum_numbers
from explorer.algorithms.trees.growth.workspace import (
    CART,
    NONE,
    WEKA_TIE,
    Growth,
    Rules,
    Scratch,
    Summary,
    Table,
)
from explorer.algorithms.trees.nodes import (
    EMPTY,
    FORCED_LEAF,
    NO_SPLIT,
    PURE,
    TOO_DEEP,
    TOO_SMALL,
    TOO_WEAK,
)

GO_ON = -1
OUT_OF_ROOM = -1


@kernel
def grow_trees(
    weights: np.ndarray,
    keys: np.ndarray,
    roots: np.ndarray,
    table: Table,
    rules: Rules,
    scratch: Scratch,
    growth: Growth,
) -> tuple[int, int]:
    """Grow a tree for each row of `weights`, and return the number of nodes and entries used."""
    n_nodes, n_entries = 0, 0
    for tree in range(len(keys)):
        root, first = n_nodes, growth.waiting[0]
        first.node, first.start, first.depth, first.key = root, 0, 0, keys[tree]
        first.end = _list_rows(weights[tree], table.y, growth.rows)
        roots[tree], n_nodes, n_waiting, root_impurity = root, n_nodes + 1, 1, 0.0
        while n_waiting:
            n_waiting -= 1
            job = growth.waiting[n_waiting]
            node, rows = growth.nodes[job.node], growth.rows[job.start : job.end]
            if rules.n_classes:
                summary = sum_classes(rows, job.key, scratch.totals, growth.classes)
            else:
                summary = sum_numbers(rows, job.key, scratch.totals)
            root_impurity = root_impurity or summary.impurity * summary.weight
            node.value, node.weight, node.first_entry = summary.value, summary.weight, n_entries

            stop, best = _decide(rows, summary, job.depth, table, rules, scratch, growth)
            if stop == GO_ON:
                split, beside = growth.splits[best], growth.beside[job.node - root]
                node.gain, node.first_child = split.gain * summary.weight / root_impurity, n_nodes
                fits = write_test(
                    node, rows, split, table, rules, scratch, beside, growth.entries[n_entries:]
                )
                fits = fits and _queue_children(
                    node, split, n_waiting, table, rules, scratch, growth
                )
            else:
                fits = write_leaf(node, stop, summary, scratch, growth)
            if not fits:
                return OUT_OF_ROOM, 0
            n_nodes += node.n_children
            n_waiting += node.n_children
            n_entries += node.n_entries
        set_thresholds(root, n_nodes, table, growth)
    return n_nodes, n_entries


@step
def _list_rows(weights: np.ndarray, y: np.ndarray, rows: np.ndarray) -> int:
    n = 0
    for i in range(len(weights)):
        row = rows[unsigned(n)]
        row.id, row.slot, row.weight, row.target = i, 0, weights[i], y[i]
        n += weights[i] > 0
    return n


@step
def _decide(
    rows: np.ndarray,
    node: Summary,
    depth: int,
    table: Table,
    rules: Rules,
    scratch: Scratch,
    growth: Growth,
) -> tuple[int, int]:
    """Why the node is a leaf; or else GO_ON, and the place of its split in `growth.splits`."""
    if node.impurity <= 0:
        return (PURE if node.weight else EMPTY), NONE
    is_forced, column, cut = False, NONE, NONE
    for choice in growth.forced:
        if choice.key == node.key and not is_forced:
            is_forced, column, cut = True, choice.column, choice.cut
    if is_forced:  # the user's own choice overrules the limits
        if column == NONE:
            return FORCED_LEAF, NONE
    elif depth >= rules.max_depth:
        return TOO_DEEP, NONE
    elif node.weight < rules.min_split - WEKA_TIE:
        return TOO_SMALL, NONE
    best = choose_split(
        rows, node, (column, cut), table, rules, scratch, growth.deck, growth.splits
    )
    if best == NONE:
        return NO_SPLIT, NONE
    least_gain = rules.min_gain * (node.impurity if node.is_numeric else 1.0)
    return (TOO_WEAK if growth.splits[best].gain < least_gain and not is_forced else GO_ON), best


@step
def _queue_children(
    node: Any, split: Any, top: int, table: Table, rules: Rules, scratch: Scratch, growth: Growth
) -> bool:
    """The children replace their parent at the `top` of the stack, the first child uppermost."""
    n, parent = signed(node.n_children), growth.waiting[top]
    if top + n > len(growth.waiting) or node.first_child + n >= len(growth.nodes):
        return False
    start, size, depth, key = parent.start, parent.end - parent.start, parent.depth, parent.key
    children, rows = growth.waiting[top : top + n], growth.rows[start:]
    column, codes = table.columns[split.column], table.codes[split.column]
    weights = scratch.gains[len(scratch.gains) - n :]  # clear of the gains that a replay reads
    if rules.algorithm == CART:
        middle = part_in_two(rows[:size], growth.spare, codes, column, split, scratch.sides)
        children[0].start, children[0].end = 0, middle
        children[1].start, children[1].end = middle, size
    elif not part_many_ways(rows, size, growth.spare, codes, column, split, children, weights):
        return False
    for i in range(n):
        child, branch = children[i], n - 1 - i
        child.node, child.depth = node.first_child + branch, depth + 1
        child.key = derive(key, branch)
        child.start, child.end = start + child.start, start + child.end
    return True
