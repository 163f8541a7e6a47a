"""Columns as ranks, computed once, so that the split search can count instead of sort."""

from typing import NamedTuple

import numpy as np

CELLS_PER_BLOCK = 200_000  # sorting a block of columns at a time bounds the temporary memory


class Ranks(NamedTuple):
    """A cell's code is the rank of its value among its column's distinct values.

    Gaps come last: their code is the column's `n_distinct`. The distinct values of column j,
    in order, start at `distinct[starts[j]]`.
    """

    codes: np.ndarray  # (columns, rows) uint32
    n_distinct: np.ndarray  # (columns,) int64
    has_gaps: np.ndarray  # (columns,) bool
    distinct: np.ndarray  # float64
    starts: np.ndarray  # (columns,) int64

    def values_of(self, column: int) -> np.ndarray:
        start = self.starts[column]
        return self.distinct[start : start + self.n_distinct[column]]

    def select(self, columns: np.ndarray) -> "Ranks":
        return Ranks(
            self.codes[columns],
            self.n_distinct[columns],
            self.has_gaps[columns],
            self.distinct,
            self.starts[columns],
        )


def rank_columns(values: np.ndarray) -> Ranks:
    n_rows, n_columns = values.shape
    codes = np.empty((n_columns, n_rows), dtype=np.uint32)
    step = max(1, CELLS_PER_BLOCK // n_rows)
    blocks = [
        _rank_block(values[:, j : j + step].T.copy(), codes[j : j + step])
        for j in range(0, n_columns, step)
    ]
    distinct, n_distinct, has_gaps = (np.concatenate(part) for part in zip(*blocks, strict=True))
    return Ranks(codes, n_distinct, has_gaps, distinct, np.cumsum(n_distinct) - n_distinct)


def _rank_block(block: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, ...]:
    block[np.isnan(block)] = np.inf  # last in order, and NaN would slow the sort several times
    order = np.argsort(block, axis=1)
    ordered = np.take_along_axis(block, order, axis=1)
    is_new = np.ones(block.shape, dtype=bool)
    is_new[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    np.put_along_axis(codes, order, np.cumsum(is_new, axis=1, dtype=np.uint32) - 1, axis=1)
    is_new &= ordered != np.inf
    return ordered[is_new], is_new.sum(axis=1, dtype=np.int64), ordered[:, -1] == np.inf
