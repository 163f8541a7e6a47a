"""Step one of the split search: count a node's rows into a bucket-by-slot table.

In a single tree a bucket is one value. In a forest, 63 buckets divide a numeric column's ranks,
and zoom in on the node's own range when its rows crowd together. The resolution so grows with
depth and ends exact: unlike fixed bins, these buckets can isolate a rare tail.
"""

from typing import NamedTuple

import numpy as np

from explorer.algorithms.kernels import bits_above, kernel, lowest_bit, signed, step, unsigned
from explorer.algorithms.trees.growth.workspace import BUCKETS, LANES, NONE, Scratch, Summary, Table

ONE = unsigned(1)
UNIT = 1 << 32  # scales are fixed-point numbers
CROWDED = 4  # rows per cell
FEWEST_SPANNED = 16  # zoom in if the rows span fewer buckets than this


class Buckets(NamedTuple):
    """A code lies in bucket (code - lowest) × scale, unless the codes were renumbered."""

    n_occupied: int  # they are listed in `order`, ascending, with the gaps' bucket last
    n_used: int  # no bucket from this one on was written
    has_gaps: bool
    lowest: int
    scale: int
    renumbered: bool


class Lens(NamedTuple):
    """Puts a code in bucket (code - lowest) × scale, and a gap in a last bucket of its own."""

    lowest: int
    scale: int
    gap: int
    gap_bucket: int


@step
def _lens(lowest: int, span: int, gap: int) -> Lens:
    if span <= BUCKETS:
        return Lens(lowest, UNIT, gap, span)
    return Lens(lowest, BUCKETS * UNIT // span, gap, BUCKETS)


@step
def _bucket(lens: Lens, code: int) -> int:
    return lens.gap_bucket if code == lens.gap else ((code - lens.lowest) * lens.scale) >> 32


@kernel
def coarsen(codes: np.ndarray, n_distinct: np.ndarray, coarse: np.ndarray) -> None:
    for j in range(len(codes)):
        lens = _lens(0, n_distinct[j], n_distinct[j])
        for row in range(codes.shape[1]):
            coarse[j, row] = _bucket(lens, codes[j, row])


@step
def count_rows(
    rows: np.ndarray,
    node: Summary,
    table: Table,
    column: int,
    exact: bool,
    cut: int,
    scratch: Scratch,
) -> Buckets:
    """Fill the scratch's `counts` and `order`. A forced `cut` leaves no other cut to find."""
    codes, gap = table.codes[column], table.columns[column].n_distinct
    if cut != NONE:
        for row in rows:
            scratch.codes[row.id] = gap if codes[row.id] == gap else cut + (codes[row.id] > cut)
        codes = scratch.codes
    if cut != NONE or (exact and gap > BUCKETS):
        n = _renumber(rows, codes, gap, scratch)
        _fill(rows, node, scratch.codes, None, n, scratch.counts)
        return Buckets(n, n, scratch.names[n - 1] == gap, 0, UNIT, True)

    lens = _lens(0, gap, gap)
    occupied = _fill(rows, node, table.coarse[column], None, lens.gap_bucket + 1, scratch.counts)
    while True:
        known = occupied & ~(ONE << unsigned(lens.gap_bucket))
        first, last = signed(lowest_bit(known)), 63 - signed(bits_above(known))
        enough = min(FEWEST_SPANNED, 2 * len(rows) - 3)  # a few rows need few buckets to part them
        if lens.scale == UNIT or not known or last - first >= enough:
            break
        clear(scratch.counts, (BUCKETS + 1) * node.n_slots)
        below = (first * UNIT + lens.scale - 1) // lens.scale
        lens = _lens(lens.lowest + below, ((last + 1) * UNIT - 1) // lens.scale + 1 - below, gap)
        occupied = _fill(rows, node, codes, lens, lens.gap_bucket + 1, scratch.counts)

    n, has_gaps = 0, occupied != known
    while occupied:
        scratch.order[unsigned(n)] = lowest_bit(occupied)
        occupied &= occupied - ONE
        n += 1
    return Buckets(n, lens.gap_bucket + 1, has_gaps, lens.lowest, lens.scale, False)


@step
def _fill(
    rows: np.ndarray,
    node: Summary,
    codes: np.ndarray,
    lens: Lens | None,
    n_buckets: int,
    counts: np.ndarray,
) -> int:
    """The innermost loop of all. Returns a bit for each of the first 64 buckets that it met."""
    # Where many rows share few cells, they take turns among copies of the table.
    size, occupied = n_buckets * node.n_slots, unsigned(0)
    stride = size if n_buckets <= BUCKETS + 1 and len(rows) >= CROWDED * size else 0
    for i in range(len(rows)):
        row, code = rows[i], signed(codes[rows[i].id])
        bucket = unsigned(code if lens is None else _bucket(lens, code))
        cell = bucket * unsigned(node.n_slots) + unsigned((i & (LANES - 1)) * stride) + row.slot
        counts[cell] += row.weight
        if node.is_numeric:
            counts[cell + ONE] += row.weight * (row.target - node.value)
        occupied |= ONE << (bucket & unsigned(63))
    for first in range(stride):
        for lane in range(1, LANES):
            counts[first] += counts[unsigned(first + lane * stride)]
            counts[unsigned(first + lane * stride)] = 0.0
    return occupied


@step
def _renumber(rows: np.ndarray, codes: np.ndarray, gap: int, scratch: Scratch) -> int:
    """Number the node's distinct codes 0, 1, 2, ... into `scratch.codes`, and count them.

    Setting a bit per code and reading the bits back sorts them with no comparisons. A second
    layer of bits, one per word of the first, lets a small node skip the empty words.
    """
    words, used_words = (
        scratch.marks[: len(scratch.marks) // 2],
        scratch.marks[len(scratch.marks) // 2 :],
    )
    bucket_of = scratch.names[len(scratch.names) // 2 :]
    for i in range(len(rows)):
        code = codes[rows[i].id]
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
                scratch.order[n], scratch.names[n], bucket_of[found] = n, found, n
                bits &= bits - ONE
                n += ONE
            used &= used - ONE
    for i in range(len(rows)):
        scratch.codes[rows[i].id] = bucket_of[codes[rows[i].id]]
    return signed(n)


@step
def last_code(buckets: Buckets, names: np.ndarray, bucket: int) -> int:
    """The highest code that falls in a bucket."""
    if buckets.renumbered:
        return signed(names[bucket])
    if buckets.scale == UNIT:
        return buckets.lowest + bucket
    return buckets.lowest + ((bucket + 1) * UNIT - 1) // buckets.scale


@step
def bucket_weight(counts: np.ndarray, node: Summary, bucket: int) -> float:
    weight = 0.0
    for slot in range(1 if node.is_numeric else node.n_slots):
        weight += counts[unsigned(bucket * node.n_slots + slot)]
    return weight


@step
def clear(counts: np.ndarray, n_cells: int) -> None:
    for cell in range(n_cells):
        counts[cell] = 0.0
