"""The best split of one column at one node: count, order, sweep."""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import step
from explorer.algorithms.trees.growth.buckets import clear, count_rows
from explorer.algorithms.trees.growth.search_cart import best_cut, best_subset
from explorer.algorithms.trees.growth.search_entropy import score_by_entropy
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
    rows: np.ndarray, node: Summary, split: Any, table: Table, rules: Rules, scratch: Scratch
) -> None:
    """Complete `split`, which names the column and, if the user forced one, the cut."""
    column = table.columns[split.column]
    exact = rules.n_drawn == 0 or column.is_category
    buckets = count_rows(rows, node, table, split.column, exact, split.cut, scratch)
    # Rounding must not let a side of no weight pass.
    min_leaf = max(rules.min_leaf - WEKA_TIE if split.cut == NONE else 0.0, node.weight * 1e-12)
    split.gain, split.gaps = -np.inf, HEAVIEST
    if buckets.n_occupied >= 2:
        if rules.algorithm != CART:
            score_by_entropy(node, split, buckets, min_leaf, table, rules, scratch)
        elif column.is_category:
            codes = scratch.codes if buckets.renumbered else table.codes[split.column]
            best_subset(
                rows, codes, node, split, buckets, min_leaf, column, rules.n_drawn > 0, scratch
            )
        else:
            best_cut(node, split, buckets, min_leaf, column.n_distinct, scratch)
    clear(scratch.counts, buckets.n_used * node.n_slots)
