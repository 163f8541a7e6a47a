"""The best split of one counted column at one node: focus, order, sweep."""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import step, unsigned
from explorer.algorithms.trees.growth.buckets import focus
from explorer.algorithms.trees.growth.search_cut import best_cut
from explorer.algorithms.trees.growth.search_entropy import score_by_entropy
from explorer.algorithms.trees.growth.search_subset import best_subset
from explorer.algorithms.trees.growth.shelves import Shelf, clear_long
from explorer.algorithms.trees.growth.workspace import (
    CART,
    NONE,
    WEKA_TIE,
    Rules,
    Scratch,
    Summary,
    Table,
)
from explorer.algorithms.trees.nodes import HEAVIEST


@step
def search_column(
    rows: np.ndarray,
    node: Summary,
    split: Any,
    shelf: Shelf,
    table: Table,
    rules: Rules,
    scratch: Scratch,
) -> None:
    """Complete `split`, which names the column and, if the user forced one, the cut."""
    buckets = focus(rows, node, split, shelf, table, rules, scratch)
    # Rounding must not let a side of no weight pass.
    min_leaf = max(rules.min_leaf - WEKA_TIE if split.cut == NONE else 0.0, node.weight * 1e-12)
    split.gaps = HEAVIEST
    if rules.algorithm != CART:
        score_by_entropy(node, split, buckets, min_leaf, table, rules, scratch)
    elif table.columns[unsigned(split.column)].is_category:
        best_subset(rows, node, split, buckets, min_leaf, table, rules, scratch)
    else:
        best_cut(rows, node, split, buckets, min_leaf, table, rules, scratch)
    if buckets.n_listed:
        clear_long(buckets.shelf, scratch.order[: buckets.n_listed], node)
