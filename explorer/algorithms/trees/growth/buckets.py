"""Counting a column again, more finely, where its coarse buckets will not do.

In a single tree a bucket is one value. In a forest, the buckets of a number zoom in on the node's
own range when its rows crowd together. The resolution so grows with depth and ends exact.
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.kernels import ONE, bits_above, lowest_bit, signed, step, unsigned
from explorer.algorithms.trees.growth.counting import addend_of, clear, count, look_ahead
from explorer.algorithms.trees.growth.lens import UNIT, Lens, bucket_of, coarse_lens, zoomed
from explorer.algorithms.trees.growth.workspace import (
    HAND,
    NONE,
    SHELF,
    Rules,
    Scratch,
    Summary,
    Table,
)

FEWEST_SPANNED = 16  # zoom in if the rows span fewer buckets than this
LONG_SHELF = HAND * SHELF  # for a column with a bucket for each of many values


class Buckets(NamedTuple):
    """One column's counts at one node. Bucket b is the cell `shelf + b` of each slot."""

    shelf: int
    lens: Lens
    occupied: int  # a bit for each bucket that holds a row; unless ...
    n_renumbered: int  # ... each of the node's codes has a bucket, and there are this many
    has_gaps: bool


@step
def focus(
    rows: np.ndarray,
    node: Summary,
    split: Any,
    shelf: int,
    table: Table,
    rules: Rules,
    scratch: Scratch,
) -> Buckets:
    """The buckets to search for `split`, whose coarse counts are on `shelf`."""
    column = table.columns[unsigned(split.column)]
    # The best cuts for a wild row set a few rows apart, and so lie inside a bucket.
    lens, exact = coarse_lens(column), (rules.n_drawn == 0) | column.is_category | node.has_wild_row
    if split.cut != NONE or (exact and lens.scale != UNIT):
        split.occupied = 0
        return _count_exactly(
            rows, node, table.codes[column.first_cell :], lens, split.cut, scratch
        )
    buckets = _on_shelf(shelf, lens, split.occupied)
    enough = min(FEWEST_SPANNED, 2 * len(rows) - 3)  # a few rows need few buckets to part them
    while True:
        known = known_buckets(buckets)
        first, last = signed(lowest_bit(known)), 63 - signed(bits_above(known))
        if (buckets.lens.scale == UNIT) | (known == 0) | (last - first >= enough):
            return buckets
        buckets = zoom(rows, node, split, buckets, first, last, table, rules, scratch)


@step
def zoom(
    rows: np.ndarray,
    node: Summary,
    split: Any,
    buckets: Buckets,
    first: int,
    last: int,
    table: Table,
    rules: Rules,
    scratch: Scratch,
) -> Buckets:
    """Lay the buckets again, over the codes that `first` to `last` of them held."""
    lens = zoomed(buckets.lens, first, last)
    codes = table.codes[table.columns[unsigned(split.column)].first_cell :]
    clear(scratch.counts, node, buckets.shelf, SHELF)
    occupied = split.occupied = unsigned(0)
    for i in range(len(rows)):
        if rules.looks_ahead:
            look_ahead(rows, i, codes)
        addend, bucket = addend_of(rows[i], node, scratch), bucket_of(lens, codes[rows[i].at])
        occupied |= count(addend, buckets.shelf, bucket, node, scratch.counts)
    return _on_shelf(buckets.shelf, lens, occupied)


@step
def _on_shelf(shelf: int, lens: Lens, occupied: int) -> Buckets:
    return Buckets(shelf, lens, occupied, 0, occupied >> unsigned(lens.gap_bucket) != 0)


@step
def known_buckets(buckets: Buckets) -> int:
    """A bit for each occupied bucket but that of the gaps."""
    return buckets.occupied & ~(ONE << unsigned(buckets.lens.gap_bucket))


@step
def _count_exactly(
    rows: np.ndarray, node: Summary, codes: np.ndarray, lens: Lens, cut: int, scratch: Scratch
) -> Buckets:
    """A bucket for each code at this node. A forced `cut` leaves no other cut to find."""
    if cut != NONE:
        for row in rows:
            code = codes[row.at]
            scratch.codes[row.at] = lens.gap if code == lens.gap else cut + (code > cut)
        codes = scratch.codes
    n = _renumber(rows, codes, lens.gap, scratch)
    for i in range(len(rows)):
        bucket = scratch.numbers[codes[rows[i].at]]
        count(addend_of(rows[i], node, scratch), LONG_SHELF, bucket, node, scratch.counts)
    return Buckets(LONG_SHELF, lens, unsigned(0), n, scratch.names[n - 1] == lens.gap)


@step
def _renumber(rows: np.ndarray, codes: np.ndarray, gap: int, scratch: Scratch) -> int:
    """Number the node's distinct codes 0, 1, 2, ... and return how many there are.

    Setting a bit per code and reading the bits back sorts them with no comparisons. A second
    layer of bits, one per word of the first, lets a small node skip the empty words.
    """
    words, used_words = (
        scratch.marks[: len(scratch.marks) // 2],
        scratch.marks[len(scratch.marks) // 2 :],
    )
    for i in range(len(rows)):
        code = codes[rows[i].at]
        words[code >> 6] |= ONE << unsigned(code & 63)
        used_words[code >> 12] |= ONE << unsigned((code >> 6) & 63)
    n = unsigned(0)
    for top in range((gap >> 12) + 1):
        used, used_words[top] = used_words[top], 0
        while used:
            word = unsigned(top * 64) + lowest_bit(used)
            bits, words[word] = words[word], 0
            while bits:
                found = word * unsigned(64) + lowest_bit(bits)
                scratch.names[n], scratch.numbers[found] = found, n
                bits &= bits - ONE
                n += ONE
            used &= used - ONE
    return signed(n)


@step
def list_cells(buckets: Buckets, order: np.ndarray) -> int:
    """List the occupied cells, ascending and so with that of the gaps last, and count them."""
    n, unlisted = unsigned(buckets.n_renumbered), buckets.occupied
    for bucket in range(buckets.n_renumbered):
        order[bucket] = buckets.shelf + bucket
    while unlisted:
        order[n] = buckets.shelf + signed(lowest_bit(unlisted))
        unlisted &= unlisted - ONE
        n += ONE
    return signed(n)


@step
def code_in(cell: int, buckets: Buckets, names: np.ndarray) -> int:
    """For buckets that hold one code each."""
    bucket = unsigned(cell - buckets.shelf)
    return signed(names[bucket] if buckets.n_renumbered else bucket)
