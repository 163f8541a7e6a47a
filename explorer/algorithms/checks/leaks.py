"""Columns that alone all but give the target away.

Sort the rows by one column. If it holds the answer, neighbouring rows have the same target; if it
holds nothing, they differ as much as any two rows do. This is the error of a one-nearest-neighbour
rule, so a column gains nothing from having many values, and a rare class counts in full.
"""

import numpy as np
import pandas as pd

from explorer.algorithms.dataset import Dataset

FEWEST_ROWS = 20
FEWEST_IN_MINORITY = 5
MOST_ROWS, MOST_CELLS = 50_000, 4_000_000


def find_leaks(data: Dataset) -> list[str]:
    rows = _sample(data)
    y = data.y[rows]
    if len(y) < FEWEST_ROWS or len(y) - pd.Series(y).value_counts().max() < FEWEST_IN_MINORITY:
        return []
    # Small clean tables often have one honest column that is nearly perfect, as iris does.
    limit = 0.97 if not data.n_classes else 0.9 if len(y) >= 500 else 0.95
    return [data.schema.names[j] for j in np.flatnonzero(_explained(data, rows) >= limit)]


def _sample(data: Dataset) -> np.ndarray:
    """Rows in random order, one per group where there are enough: a copy is no evidence."""
    rows = np.random.default_rng(0).permutation(data.n_rows)
    if data.groups is not None and data.groups.max() >= FEWEST_ROWS:
        rows = rows[~pd.Series(data.groups[rows]).duplicated().to_numpy()]
    return rows[: np.clip(MOST_CELLS // data.n_inputs, 1000, MOST_ROWS)]


def _explained(data: Dataset, rows: np.ndarray) -> np.ndarray:
    """Per input: 1 minus how much neighbours differ, as a share of how much any two rows do."""
    codes, y = data.ranks.codes.take(rows, axis=1), data.y[rows]
    order = np.argsort(codes, axis=1, kind="stable")
    if data.n_classes:
        differences = (np.diff(y.astype(np.int16)[order], axis=1) != 0).astype(np.float32)
        by_chance = 1 - np.sum((np.bincount(y) / len(y)) ** 2)
    else:
        y = pd.Series(y).rank(pct=True).to_numpy(np.float32)  # so that no outlier decides
        differences, by_chance = np.diff(y[order], axis=1) ** 2, 2 * y.var()

    # Levels have no order, so a neighbour from another level is as good as any row.
    is_category = data.schema.n_levels > 0
    crosses = np.diff(np.sort(codes[is_category], axis=1), axis=1) != 0
    differences[is_category] = np.where(crosses, by_chance, differences[is_category])
    unavoidable = max(data.n_classes - 1, 0)  # even a perfect order passes from class to class
    return 1 - (differences.sum(axis=1) - unavoidable) / (by_chance * (len(rows) - 1))
