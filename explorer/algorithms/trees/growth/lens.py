"""A lens lays at most 63 buckets evenly over a stretch of a column's codes."""

from typing import Any, NamedTuple

from explorer.algorithms.kernels import kernel, signed, step, unsigned
from explorer.algorithms.trees.growth.workspace import BUCKETS, Table

UNIT = 1 << 32  # scales are fixed-point numbers; at this one a bucket is a single code


class Lens(NamedTuple):
    """Puts a code in bucket (code - lowest) × scale, and a gap in a last bucket of its own."""

    lowest: int
    scale: int
    gap: int
    gap_bucket: int


@step
def _lens(lowest: int, span: int, gap: int) -> Lens:
    scale = UNIT if span <= BUCKETS else BUCKETS * UNIT // span
    return Lens(lowest, scale, gap, min(span, BUCKETS))


@step
def coarse_lens(column: Any) -> Lens:
    """The one that takes in the whole column."""
    return Lens(0, column.scale, column.n_distinct, min(column.n_distinct, BUCKETS))


@step
def zoomed(lens: Lens, first: int, last: int) -> Lens:
    """The one that takes in these buckets alone."""
    lowest = _end(lens, first - 1) + 1 if first else lens.lowest
    return _lens(lowest, _end(lens, last) + 1 - lowest, lens.gap)


@step
def bucket_of(lens: Lens, code: int) -> int:
    """A code outside the lens's stretch falls in the nearest bucket."""
    bucket = min(max(((code - lens.lowest) * lens.scale) >> 32, 0), lens.gap_bucket - 1)
    return lens.gap_bucket if code == lens.gap else bucket


@step
def highest_code(lens: Lens, bucket: int) -> int:
    return lens.gap - 1 if bucket >= lens.gap_bucket - 1 else min(_end(lens, bucket), lens.gap - 1)


@step
def _end(lens: Lens, bucket: int) -> int:
    """The highest code that the scale puts in this bucket."""
    return lens.lowest + signed(unsigned((bucket + 1) * UNIT - 1) // unsigned(lens.scale))


@kernel
def coarsen(table: Table) -> None:
    """Complete the table with its `coarse` buckets and each column's `scale`."""
    for column in table.columns:
        column.scale = _lens(0, column.n_distinct, column.n_distinct).scale
    for first in range(0, len(table.y), 1024):  # so few rows stay in the cache for all columns
        for column in table.columns:
            lens, last = coarse_lens(column), min(first + 1024, len(table.y))
            for row in range(first, last):
                cell = column.first_cell + unsigned(row * table.row_step)
                table.coarse[cell] = bucket_of(lens, table.codes[cell])
