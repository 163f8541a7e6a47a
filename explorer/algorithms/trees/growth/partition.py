"""Sending a node's rows to its children.

The `rows` array holds two stacks. The node being split is on top of one, and sends rows to the top
of the other, so that no row is moved twice. Rows keep their order, which the cache likes.
"""

from typing import Any

import numpy as np

from explorer.algorithms.kernels import ONE, copy_record, lowest_bit, signed, step, unsigned
from explorer.algorithms.trees.growth.counting import look_ahead
from explorer.algorithms.trees.growth.lens import UNIT, bucket_of, coarse_lens
from explorer.algorithms.trees.growth.thresholds import find_beside
from explorer.algorithms.trees.growth.workspace import Growth, Rules, Table
from explorer.algorithms.trees.nodes import FIRST, LAST, SPREAD

SHARED = -1


@step
def part_by_buckets(job: Any, split: Any, table: Table, rules: Rules, growth: Growth) -> int:
    """For a split between coarse buckets, which are far likelier to be in the cache than codes.

    The first child's rows move to `job.free`. The second's stay; return where they end.
    """
    rows, coarse = growth.rows, table.coarse[table.columns[unsigned(split.column)].first_cell :]
    right_buckets, near_buckets = _sides_of_buckets(job, split, table, growth)
    left, right, n_near = job.free, job.start, unsigned(0)
    for i in range(job.start, job.end):
        if rules.looks_ahead:
            look_ahead(rows, i, coarse)
        bucket = unsigned(coarse[rows[i].at] & 63)
        growth.near[n_near] = rows[i].at
        n_near += near_buckets >> bucket & ONE
        left, right = _send(rows, i, right_buckets >> bucket & ONE, left, right)
    if n_near:
        find_beside(job, split, n_near, table, growth)
    return right


@step
def _sides_of_buckets(job: Any, split: Any, table: Table, growth: Growth) -> tuple[int, int]:
    """A bit for each bucket that goes right, and for each that hides a code beside the cut."""
    column = table.columns[unsigned(split.column)]
    if column.is_category:
        return split.right, unsigned(0)
    lens = coarse_lens(column)
    last_left = ONE << unsigned(bucket_of(lens, split.cut) & 63)
    above = split.occupied & -(last_left + last_left)
    right = above & ~(unsigned(split.gaps == FIRST) << unsigned(lens.gap_bucket))
    if lens.scale != UNIT:
        return right, last_left | (above & -above)
    growth.beside[job.number, 0], growth.beside[job.number, 1] = split.cut, lowest_bit(above)
    return right, unsigned(0)


@step
def part_by_codes(job: Any, split: Any, table: Table, sides: np.ndarray, growth: Growth) -> int:
    """The same for any other split in two."""
    column = table.columns[unsigned(split.column)]
    codes = table.codes[column.first_cell :]
    rows, sides, left, right = growth.rows, sides[column.first_level :], job.free, job.start
    # The codes that go right are one stretch: from above the cut to the gaps, or short of them.
    first, stretch = split.cut + 1, unsigned(column.n_distinct - split.cut - (split.gaps != LAST))
    for i in range(job.start, job.end):
        code, growth.near[i - job.start] = codes[rows[i].at], rows[i].at
        side = sides[code] if column.is_category else unsigned(code - first) < stretch
        left, right = _send(rows, i, unsigned(side), left, right)
    if not column.is_category:
        find_beside(job, split, job.end - job.start, table, growth)
    return right


@step
def _send(rows: np.ndarray, i: int, side: int, left: int, right: int) -> tuple[int, int]:
    """Counting on by 0 or 1 is cheaper than a branch that nobody can predict."""
    copy_record(rows, i, right if side else left)
    return left + ONE - side, right + side


@step
def part_many_ways(
    job: Any, split: Any, table: Table, children: np.ndarray, weights: np.ndarray, growth: Growth
) -> bool:
    """Set `start` and `end` of `children`, listed last first. False if their stack is too short."""
    column = table.columns[split.column]
    codes = table.codes[column.first_cell :]
    rows, top, half = growth.rows[job.start : job.end], job.free, len(growth.rows) // 2
    limit = half if signed(top) < half else len(growth.rows)
    for i in range(len(children)):
        children[i].end, weights[i] = 0, 0.0
    n_shared, known = unsigned(0), 0.0
    for i, row in enumerate(rows):
        growth.near[i] = row.at
        place = _place(codes[row.at], column, split, len(children))
        if place == SHARED:
            n_shared += ONE
        else:
            children[place].end += ONE
            weights[place] += row.weight
            known += row.weight
    if not column.is_category:
        find_beside(job, split, len(rows), table, growth)
    for child in children:
        size = child.end + (n_shared if child.end else unsigned(0))
        child.start, child.end = top, top
        top += size
    if signed(top) >= limit:
        return False
    for row in rows:
        own = _place(codes[row.at], column, split, len(children))
        for place in range(max(own, 0), len(children) if own == SHARED else own + 1):
            if weights[place] > 0:
                copy = growth.rows[children[place].end]
                copy.at, copy.label, copy.target = row.at, row.label, row.target
                copy.weight = row.weight * (weights[place] / known if own == SHARED else 1.0)
                children[place].end += ONE
    return True


@step
def _place(code: int, column: Any, split: Any, n_children: int) -> int:
    """Of the child that takes this code; or SHARED, when C4.5 shares a row among them all."""
    if code == column.n_distinct and split.gaps == SPREAD:
        return SHARED
    return n_children - 1 - (code if column.is_category else code > split.cut)
