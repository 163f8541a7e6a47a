"""Step one of the split search: count a node's rows into a bucket-by-slot table.

In a single tree a bucket is one value. In a forest the buckets of a numeric column divide the
node's own range of ranks, so the resolution grows with depth and ends exact: unlike fixed bins,
they can isolate a rare tail.
"""

from typing import NamedTuple

import numpy as np

from explorer.algorithms.kernels import lowest_bit, signed, step, unsigned
from explorer.algorithms.trees.workspace import FINE_BUCKETS, Scratch

COARSE_BUCKETS = 64  # one machine word can say which of these are occupied
ONE = unsigned(1)
UNIT = 1 << 32  # scales are fixed-point numbers


class Buckets(NamedTuple):
    """A code lies in bucket (code - lowest) × scale, unless the codes were renumbered."""

    n_occupied: int  # they are listed in `order`, ascending, with the gaps' bucket last
    has_gaps: bool
    lowest: int
    scale: int
    renumbered: bool


@step
def count_rows(
    rows: np.ndarray, column: np.ndarray, gap: int, exact: bool, cut: int, width: int, s: Scratch
) -> Buckets:
    """Fill `s.counts`, `width` numbers to a bucket, and leave each row's bucket in `s.codes`.

    A `cut` other than -1 makes two buckets only, which leaves no other cut to find.
    """
    codes = s.codes[: len(rows)]
    lowest, highest = gap, 0
    for i in range(len(rows)):
        code = signed(column[rows[i].id])
        codes[i] = code
        lowest, highest = min(lowest, code), max(highest, code if code != gap else 0)
    if cut >= 0:
        lowest, highest = cut, cut + 1
        for i in range(len(rows)):
            codes[i] = gap if codes[i] == gap else cut + (codes[i] > cut)

    span = max(highest - lowest + 1, 1)
    most = (FINE_BUCKETS if len(rows) >= FINE_BUCKETS else COARSE_BUCKETS) - 1
    renumbered = exact and span > most
    if renumbered:
        span = _renumber(codes, lowest, highest, gap, s.marks, s.names)
        lowest, gap, most = 0, span, span
    scale = UNIT if span <= most else most * UNIT // span
    gap_bucket = min(span, most)

    occupied = unsigned(0)
    for i in range(len(rows)):
        bucket = gap_bucket if codes[i] == gap else ((codes[i] - lowest) * scale) >> 32
        codes[i] = bucket
        cell = unsigned(bucket * width)
        s.counts[cell] += rows[i].weight
        s.counts[cell + ONE + rows[i].slot] += rows[i].amount
        occupied |= ONE << unsigned(bucket & 63)

    n = 0
    if gap_bucket < COARSE_BUCKETS:
        while occupied:
            s.order[unsigned(n)] = lowest_bit(occupied)
            occupied &= occupied - ONE
            n += 1
    else:
        for bucket in range(gap_bucket + 1):
            s.order[unsigned(n)] = bucket
            n += s.counts[unsigned(bucket * width)] > 0
    return Buckets(n, s.order[n - 1] == gap_bucket, lowest, scale, renumbered)


@step
def _renumber(
    codes: np.ndarray, lowest: int, highest: int, gap: int, marks: np.ndarray, names: np.ndarray
) -> int:
    """Number the node's distinct codes 0, 1, 2, ... in order, and return how many there are.

    Setting a bit per code and reading the bits back sorts them with no comparisons. A second
    layer of bits, one per word of the first, lets a small node skip the empty words.
    """
    words, used_words = marks[: len(marks) // 2], marks[len(marks) // 2 :]
    bucket_of = names[len(names) // 2 :]
    for code in codes:
        if code != gap:
            words[code >> 6] |= ONE << unsigned(code & 63)
            used_words[code >> 12] |= ONE << unsigned((code >> 6) & 63)
    n = 0
    for top in range(lowest >> 12, (highest >> 12) + 1):
        used, used_words[top] = used_words[top], 0
        while used:
            word = top * 64 + signed(lowest_bit(used))
            bits, words[word] = words[word], 0
            while bits:
                found = word * 64 + signed(lowest_bit(bits))
                names[unsigned(n)], bucket_of[unsigned(found)] = found, n
                bits &= bits - ONE
                n += 1
            used &= used - ONE
    names[n], bucket_of[gap] = gap, n
    for i in range(len(codes)):
        codes[i] = bucket_of[codes[i]]
    return n


@step
def last_code(buckets: Buckets, names: np.ndarray, bucket: int) -> int:
    """The highest code that falls in a bucket of known values."""
    if buckets.renumbered:
        return signed(names[bucket])
    return buckets.lowest + ((bucket + 1) * UNIT - 1) // buckets.scale


@step
def clear(counts: np.ndarray, order: np.ndarray, width: int) -> None:
    for offset in range(width):
        for bucket in order:
            counts[unsigned(bucket * width + offset)] = 0.0
