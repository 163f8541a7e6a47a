"""Counting a column again, more finely, where its coarse buckets will not do.

In a single tree a bucket is one value, as it is for a category or at a node with a wild row.
Otherwise a forest's buckets zoom in: on the node's own range when its rows crowd together, so that
resolution grows with depth, and on a cut that sets a tail apart.
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.kernels import ONE, bits_above, lowest_bit, signed, step, unsigned
from explorer.algorithms.trees.growth.counting import look_ahead
from explorer.algorithms.trees.growth.lens import UNIT, Lens, bucket_of, coarse_lens, zoomed
from explorer.algorithms.trees.growth.shelves import (
    Shelf,
    addend_of,
    clear_short,
    count,
    long_shelf,
)
from explorer.algorithms.trees.growth.workspace import NONE, Rules, Scratch, Summary, Table

FEWEST_SPANNED = 16  # zoom in if the rows span fewer buckets than this


class Buckets(NamedTuple):
    """One column's counts at one node."""

    shelf: Shelf
    lens: Lens
    occupied: int  # a bit for each bucket that holds a row; unless ...
    n_listed: int  # ... they are too many for that, and `scratch.order` lists this many
    has_gaps: bool


@step
def needs_long_shelf(node: Summary, split: Any, table: Table, rules: Rules) -> bool:
    """Whether every code must have a bucket, and the coarse ones cannot give it that."""
    column = table.columns[unsigned(split.column)]
    # The best cuts for a wild row set a few rows apart, and so lie inside a bucket.
    exact = (rules.n_drawn == 0) | column.is_category | node.has_wild_row
    return (split.cut != NONE) | (exact & (column.scale != UNIT))


@step
def focus(
    rows: np.ndarray,
    node: Summary,
    split: Any,
    shelf: Shelf,
    table: Table,
    rules: Rules,
    scratch: Scratch,
) -> Buckets:
    """The buckets to search for `split`, whose coarse counts are on `shelf`."""
    column = table.columns[unsigned(split.column)]
    lens = coarse_lens(column)
    if needs_long_shelf(node, split, table, rules):
        split.occupied = 0  # the coarse buckets will not tell which side a row goes to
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
    clear_short(buckets.shelf, node)
    split.occupied = 0  # the coarse buckets will not tell which side a row goes to
    occupied = unsigned(0)
    for i in range(len(rows)):
        if rules.looks_ahead:
            look_ahead(rows, i, codes)
        addend, bucket = addend_of(rows[i], node, scratch), bucket_of(lens, codes[rows[i].at])
        occupied |= count(addend, buckets.shelf, bucket, node)
    return _on_shelf(buckets.shelf, lens, occupied)


@step
def _on_shelf(shelf: Shelf, lens: Lens, occupied: int) -> Buckets:
    return Buckets(shelf, lens, occupied, 0, occupied >> unsigned(lens.gap_bucket) != 0)


@step
def known_buckets(buckets: Buckets) -> int:
    """A bit for each occupied bucket but that of the gaps."""
    return buckets.occupied & ~(ONE << unsigned(buckets.lens.gap_bucket))


@step
def _count_exactly(
    rows: np.ndarray, node: Summary, codes: np.ndarray, lens: Lens, cut: int, scratch: Scratch
) -> Buckets:
    """A bucket for each code. A forced `cut` leaves no other cut to find.

    Setting a bit per code and reading the bits back sorts them with no comparisons. A second
    layer of bits, one per word of the first, lets a small node skip the empty words.
    """
    shelf, only_word = long_shelf(node, scratch), unsigned(0)
    for i in range(len(rows)):
        code = signed(codes[rows[i].at])
        if cut != NONE and code != lens.gap:
            code = cut + (code > cut)
        bit = count(addend_of(rows[i], node, scratch), shelf, code, node)
        scratch.marks[unsigned(code >> 6)] |= bit
        word_bit = ONE << unsigned((code >> 6) & 63)
        if lens.gap >> 12:
            scratch.marked_words[unsigned(code >> 12)] |= word_bit
        else:  # one word is the whole layer, and a register is quicker than memory
            only_word |= word_bit
    scratch.marked_words[0] |= only_word
    n = unsigned(0)
    for top in range((lens.gap >> 12) + 1):
        words, scratch.marked_words[top] = scratch.marked_words[top], 0
        while words:
            word = unsigned(top * 64) + lowest_bit(words)
            n = _list_bits(scratch.marks[word], signed(word) * 64, scratch.order, n)
            scratch.marks[word] = 0
            words &= words - ONE
    has_gaps = scratch.order[n - ONE] == lens.gap
    return Buckets(shelf, lens, unsigned(0), signed(n), has_gaps)


@step
def list_buckets(buckets: Buckets, order: np.ndarray) -> int:
    """List the occupied buckets, ascending and so with that of the gaps last, and count them."""
    return signed(_list_bits(buckets.occupied, 0, order, unsigned(buckets.n_listed)))


@step
def _list_bits(bits: int, first: int, order: np.ndarray, n: int) -> int:
    """Add a bucket for each bit to the `n` in `order`, and return how many it then holds."""
    while bits:
        order[n] = first + signed(lowest_bit(bits))
        bits &= bits - ONE
        n += ONE
    return n
