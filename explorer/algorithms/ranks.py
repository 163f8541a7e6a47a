"""Columns as ranks, computed once, so that the split search can count instead of sort."""

from typing import NamedTuple

import numpy as np

from explorer.algorithms.kernels import kernel, unsigned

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

    def code_up_to(self, column: int, value: float) -> int:
        """The code of the column's largest value that does not exceed this one, or -1."""
        return int(np.searchsorted(self.values_of(column), value, side="right")) - 1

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
    codes, distinct = np.empty((n_columns, n_rows), np.uint32), np.empty(values.size)
    n_distinct, has_gaps = np.empty(n_columns, np.int64), np.empty(n_columns, bool)
    width, used = max(1, CELLS_PER_BLOCK // n_rows), 0
    for first in range(0, n_columns, width):
        part = slice(first, first + width)
        # As infinity a gap comes last, and spares the sort its slow way with NaN.
        block = np.fmin(values[:, part].T, np.inf, order="C")
        outputs = codes[part], n_distinct[part], has_gaps[part], distinct[used:]
        used += _number(block, np.argsort(block), *outputs)
    distinct.resize(used, refcheck=False)
    return Ranks(codes, n_distinct, has_gaps, distinct, np.cumsum(n_distinct) - n_distinct)


@kernel
def _number(
    block: np.ndarray,
    orders: np.ndarray,
    codes: np.ndarray,
    n_distinct: np.ndarray,
    has_gaps: np.ndarray,
    distinct: np.ndarray,
) -> int:
    """Walk each column in order, and return how many distinct values were listed."""
    used = 0
    for j in range(len(block)):
        code, previous = -1, -np.inf
        for row in orders[j]:
            value = block[j, unsigned(row)]
            code += value != previous
            codes[j, unsigned(row)], distinct[unsigned(used + code)], previous = code, value, value
        has_gaps[j] = previous == np.inf
        n_distinct[j] = code + 1 - has_gaps[j]
        used += n_distinct[j]
    return used
