"""The one growth loop: take a waiting node, sum it up, choose a split, queue its children."""

from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.kernels import kernel, signed, step, unsigned
from explorer.algorithms.random_keys import derive
from explorer.algorithms.trees.buckets import clear
from explorer.algorithms.trees.choice import NONE, choose_split
from explorer.algorithms.trees.nodes import (
    CUT,
    EMPTY,
    FORCED_LEAF,
    LEVELS,
    MASK_LEVELS,
    NO_SPLIT,
    PURE,
    SUBSET,
    TOO_DEEP,
    TOO_SMALL,
    TOO_WEAK,
)
from explorer.algorithms.trees.partition import codes_beside, part_in_two, part_many_ways
from explorer.algorithms.trees.search import WEKA_TIE
from explorer.algorithms.trees.workspace import CART, ID3, LANES, Rules, Scratch, Summary, Table

GO_ON = -1
OUT_OF_ROOM = -1


class Growth(NamedTuple):
    """What the loop reads and writes besides the search's scratch."""

    nodes: np.ndarray  # NODE
    entries: np.ndarray  # ENTRY
    beside: np.ndarray  # (nodes of one tree, 2): the codes on either side of each cut
    rows: np.ndarray  # ROW
    spare: np.ndarray  # ROW
    waiting: np.ndarray  # WAITING, a stack
    forced: np.ndarray  # FORCED
    splits: np.ndarray  # SPLIT, per column searched at the latest node
    deck: np.ndarray  # the column numbers, in order
    classes: np.ndarray  # the class of each slot, then the slot of each class or NONE


@kernel
def grow_trees(
    weights: np.ndarray,
    keys: np.ndarray,
    roots: np.ndarray,
    table: Table,
    rules: Rules,
    s: Scratch,
    g: Growth,
) -> tuple[int, int]:
    """Grow a tree for each row of `weights`, and return the number of nodes and entries used."""
    n_nodes, n_entries = 0, 0
    for tree in range(len(keys)):
        roots[tree], root = n_nodes, g.waiting[0]
        root.node, root.start, root.depth, root.key = n_nodes, 0, 0, keys[tree]
        root.end = _list_rows(weights[tree], table.y, g.rows)
        n_nodes, n_waiting, root_impurity = n_nodes + 1, 1, 0.0
        while n_waiting:
            n_waiting -= 1
            job = g.waiting[n_waiting]
            node, rows = g.nodes[job.node], g.rows[job.start : job.end]
            if rules.n_classes:
                summary = _sum_classes(rows, job.key, s.totals, g.classes)
            else:
                summary = _sum_numbers(rows, job.key, s.totals)
            root_impurity = root_impurity or summary.impurity * summary.weight
            node.value, node.weight, node.first_entry = summary.value, summary.weight, n_entries

            stop, forced = _reason_to_stop(summary, job.depth, rules, g.forced)
            best = NONE
            if stop == GO_ON:
                best = choose_split(rows, summary, forced, table, rules, s, g.deck, g.splits)
                unit = 1.0 if rules.n_classes else summary.impurity
                if best == NONE:
                    stop = NO_SPLIT
                elif forced[0] == NONE and g.splits[best].gain < rules.min_gain * unit:
                    stop = TOO_WEAK

            if stop != GO_ON:
                has_room = _make_leaf(
                    node, stop, summary, s.totals, g.classes, g.entries[n_entries:]
                )
            else:
                split = g.splits[best]
                node.gain = split.gain * summary.weight / root_impurity
                node.first_child = n_nodes
                beside = g.beside[job.node - roots[tree]]
                has_room = _make_test(
                    node, rows, split, table, rules, s, beside, g.entries[n_entries:]
                )
                has_room = has_room and _queue_children(node, split, n_waiting, table, rules, s, g)
                n_nodes += node.n_children
                n_waiting += node.n_children
            n_entries += node.n_entries
            if not has_room:
                return OUT_OF_ROOM, 0
        _set_thresholds(signed(roots[tree]), n_nodes, table, g)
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
def _sum_classes(rows: np.ndarray, key: int, totals: np.ndarray, classes: np.ndarray) -> Summary:
    """Only the classes present get a slot, so a deep node sweeps two or three, not all K."""
    slot_of, n_slots = classes[len(classes) // 2 :], 0
    for i in range(len(rows)):
        label = np.uint32(rows[i].target)
        if slot_of[label] == NONE:
            slot_of[label], classes[unsigned(n_slots)] = n_slots, label
            clear(totals[LANES * n_slots :], LANES)
            n_slots += 1
        rows[i].slot = slot_of[label]
        totals[unsigned(LANES * slot_of[label] + (i & (LANES - 1)))] += rows[i].weight
    weight, squares, most, heaviest = 0.0, 0.0, 0.0, 0
    for slot in range(n_slots):
        total, label = 0.0, classes[slot]
        for lane in range(LANES):
            total += totals[LANES * slot + lane]
        totals[slot], slot_of[unsigned(label)] = total, NONE
        weight, squares = weight + total, squares + total * total
        if (total > most) | ((total == most) & (label < heaviest)):
            most, heaviest = total, label
    gini = max(1 - squares / (weight * weight), 1e-300) if n_slots > 1 else 0.0
    return Summary(n_slots, False, weight, gini, float(heaviest), key)


@step
def _sum_numbers(rows: np.ndarray, key: int, totals: np.ndarray) -> Summary:
    """Targets are measured from the first row's, so that large numbers keep their precision."""
    origin, weight, total, squares = rows[0].target, 0.0, 0.0, 0.0
    for i in range(len(rows)):
        z = rows[i].target - origin
        weight += rows[i].weight
        total += rows[i].weight * z
        squares += rows[i].weight * z * z
    shift = total / weight
    mean = origin + shift
    totals[0], totals[1] = (
        weight,
        total - weight * (mean - origin),
    )  # 0, but for the mean's rounding
    return Summary(2, True, weight, squares / weight - shift * shift, mean, key)


@step
def _reason_to_stop(
    node: Summary, depth: int, rules: Rules, forced: np.ndarray
) -> tuple[int, tuple[int, int]]:
    """Also returns the column and cut that the user forced here, which overrule the limits."""
    if node.impurity <= 0:
        return (PURE if node.weight else EMPTY), (NONE, NONE)
    for choice in forced:
        if choice.key == node.key:
            return (FORCED_LEAF if choice.column == NONE else GO_ON), (choice.column, choice.cut)
    if depth >= rules.max_depth:
        return TOO_DEEP, (NONE, NONE)
    return (TOO_SMALL if node.weight < rules.min_split - WEKA_TIE else GO_ON), (NONE, NONE)


@step
def _make_leaf(
    node: Any,
    reason: int,
    summary: Summary,
    totals: np.ndarray,
    classes: np.ndarray,
    entries: np.ndarray,
) -> bool:
    node.kind, node.n_children, node.gain = reason, 0, 0.0
    node.column, node.threshold, node.first_child, node.gaps = 0, 0.0, 0, 0
    node.n_entries = summary.n_slots if summary.n_slots > 1 and not summary.is_numeric else 0
    for slot in range(min(node.n_entries, len(entries))):
        entries[slot].key, entries[slot].value = classes[slot], totals[slot] / summary.weight
    return node.n_entries <= len(entries)


@step
def _make_test(
    node: Any,
    rows: np.ndarray,
    split: Any,
    table: Table,
    rules: Rules,
    s: Scratch,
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
            code = s.levels[column.first_level + i]
            entries[i].key, entries[i].value = values[code], s.sides[column.first_level + code]
    else:
        node.kind = LEVELS
        node.n_children = column.n_distinct + (column.has_gaps and rules.algorithm == ID3)
    return node.n_entries <= len(entries)


@step
def _set_thresholds(root: int, end: int, table: Table, g: Growth) -> None:
    """This comes last, so that the waits for the values beside the cuts overlap."""
    for i in range(end - root):
        node = g.nodes[unsigned(root + i)]
        column = table.columns[node.column]
        if node.kind == CUT:
            node.threshold = np.inf  # if only gaps lie above
            if g.beside[i, 1] < column.n_distinct:
                below = table.distinct[unsigned(column.start + g.beside[i, 0])]
                above = table.distinct[unsigned(column.start + g.beside[i, 1])]
                middle = (below + above) / 2
                node.threshold = middle if middle < above else below  # adjacent floats
        elif node.kind == SUBSET and column.has_few_levels:
            second_is_heavier = (
                g.nodes[node.first_child + 1].weight > g.nodes[node.first_child].weight
            )
            mask = ((1 << MASK_LEVELS) - 1) * second_is_heavier  # for levels that it never met
            for entry in g.entries[node.first_entry : node.first_entry + node.n_entries]:
                mask ^= (int(entry.value) ^ second_is_heavier) << int(entry.key)
            node.threshold = mask


@step
def _queue_children(
    node: Any, split: Any, top: int, table: Table, rules: Rules, s: Scratch, g: Growth
) -> bool:
    """The children replace their parent at the `top` of the stack, the first child uppermost."""
    n, parent = signed(node.n_children), g.waiting[top]
    if top + n > len(g.waiting) or node.first_child + n >= len(g.nodes):
        return False
    start, size, depth, key = parent.start, parent.end - parent.start, parent.depth, parent.key
    children, rows = g.waiting[top : top + n], g.rows[start:]
    column, codes = table.columns[split.column], table.codes[split.column]
    weights = s.gains[len(s.gains) - n :]  # clear of the gains that a replay reads
    if rules.algorithm == CART:
        middle = part_in_two(rows[:size], g.spare, codes, column, split, s.sides)
        children[0].start, children[0].end = 0, middle
        children[1].start, children[1].end = middle, size
    elif not part_many_ways(rows, size, g.spare, codes, column, split, children, weights):
        return False
    for i in range(n):
        child, branch = children[i], n - 1 - i
        child.node, child.depth, child.key = (
            node.first_child + branch,
            depth + 1,
            derive(key, branch),
        )
        child.start, child.end = start + child.start, start + child.end
    return True
