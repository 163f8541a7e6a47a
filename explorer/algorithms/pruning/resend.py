"""Sending rows through a test anew, as subtree raising needs.

More rows reach a raised subtree than it grew on, so where a row without a usable value goes (down
every branch in proportion, or down the heaviest) must follow from the new weights.
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.kernels import kernel, signed
from explorer.algorithms.trees.nodes import HEAVIEST, SPREAD
from explorer.algorithms.trees.routing import EVERY_BRANCH, branch

ROW = np.dtype([("id", "u4"), ("way", "i4"), ("weight", "f8")])
JOB = np.dtype(
    [
        ("node", "i8"),
        ("start", "i8"),  # its rows are rows[start:end]
        ("end", "i8"),
        ("top", "i8"),  # rows[top:] is free
        ("weight", "f8"),  # of its rows that have a value for the parent's test
        ("heaviest", "i8"),  # its heaviest child, once its rows are sent on; until then 0
        ("heaviest_start", "i8"),
        ("heaviest_end", "i8"),
    ]
)


class Router(NamedTuple):
    nodes: np.ndarray
    undecided: np.ndarray  # the same nodes, but leaving to us each row without a usable value
    entries: np.ndarray
    values: np.ndarray
    rows: np.ndarray  # ROW, a stack


@kernel
def send_on(r: Router, node: int, start: int, end: int, top: int, children: np.ndarray) -> bool:
    """Fill in the `children` jobs, whose `weight` is what they hold already. False if out of room.

    They part rows[start:end] among them, unless rows are shared out: then they get copies.
    """
    test, n_open = r.nodes[node], 0
    for way in range(len(children)):
        children[way].node, children[way].end = signed(test.first_child) + way, 0
        children[way].heaviest = 0
    for row in r.rows[start:end]:
        value = r.values[row.id, test.column]
        is_settled_gap = np.isnan(value) and test.gaps != HEAVIEST
        row.way = branch(r.nodes, r.entries, test if is_settled_gap else r.undecided[node], value)
        if row.way == EVERY_BRANCH:
            n_open += 1
        else:
            children[row.way].end += 1
            children[row.way].weight += row.weight

    known, heaviest = 0.0, 0
    for way in range(len(children)):
        known += children[way].weight
        heaviest = way if children[way].weight > children[heaviest].weight else heaviest
    shares_out, free = n_open > 0 and test.gaps == SPREAD and known > 0, top
    for way in range(len(children)):
        child: Any = children[way]
        size = child.end + n_open * (child.weight > 0 if shares_out else way == heaviest)
        child.start, child.end = free, free
        free += size
    if free > len(r.rows):
        return False

    for row in r.rows[start:end]:
        is_shared = shares_out and row.way == EVERY_BRANCH
        only = heaviest if row.way == EVERY_BRANCH else row.way
        for way in range(0 if is_shared else only, len(children) if is_shared else only + 1):
            share = children[way].weight / known if is_shared else 1.0
            if share > 0:
                copy = r.rows[children[way].end]
                copy.id, copy.weight = row.id, row.weight * share
                children[way].end += 1

    shift = 0 if shares_out else top - start
    for i in range(top, top if shares_out else free):
        r.rows[i - shift] = r.rows[i]
    for child in children:
        child.start, child.end = child.start - shift, child.end - shift
        child.top = free if shares_out else top
    return True
