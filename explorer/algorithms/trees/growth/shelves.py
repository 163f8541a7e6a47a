"""A shelf holds one column's counts at one node: an amount for each bucket and slot.

Each column of a hand has a short shelf of 64 buckets. A column with a bucket for each of many codes
takes the one long shelf. All are empty between searches.
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.kernels import ONE, step, unsigned
from explorer.algorithms.trees.growth.workspace import SHORT_SHELF, SLOT_STEP, Scratch, Summary

Addend = tuple[int, float, float]  # a row's slot, weight, and weight × distance from the mean


class Shelf(NamedTuple):
    amounts: np.ndarray
    start: int
    bucket_step: int
    slot_step: int


@step
def short_shelf(k: int, scratch: Scratch) -> Shelf:
    """A slot's buckets lie together, which makes the least work of counting a row."""
    return Shelf(scratch.short_shelves, unsigned(k * SHORT_SHELF), ONE, unsigned(SLOT_STEP))


@step
def long_shelf(node: Summary, scratch: Scratch) -> Shelf:
    """A bucket's slots lie together, since its occupied buckets may be far apart."""
    return Shelf(scratch.long_shelf, unsigned(0), unsigned(node.n_slots), ONE)


@step
def _place(shelf: Shelf, bucket: int, slot: int) -> int:
    return shelf.start + unsigned(bucket) * shelf.bucket_step + unsigned(slot) * shelf.slot_step


@step
def amount_in(shelf: Shelf, bucket: int, slot: int) -> float:
    return shelf.amounts[_place(shelf, bucket, slot)]


@step
def weight_in(shelf: Shelf, bucket: int, node: Summary) -> float:
    weight = amount_in(shelf, bucket, 0) + (0.0 if node.is_numeric else amount_in(shelf, bucket, 1))
    for slot in range(2, node.n_slots):
        weight += amount_in(shelf, bucket, slot)
    return weight


@step
def addend_of(row: Any, node: Summary, scratch: Scratch) -> Addend:
    slot = 0 if node.is_numeric else scratch.slot_of[row.label]
    return unsigned(slot), row.weight, row.weight * (row.target - node.value)


@step
def count(addend: Addend, shelf: Shelf, bucket: int, node: Summary) -> int:
    """Add one row to a bucket, and return that bucket's bit."""
    slot, weight, distance = addend
    shelf.amounts[_place(shelf, bucket, slot)] += weight
    if node.is_numeric:
        shelf.amounts[_place(shelf, bucket, 1)] += distance
    return ONE << (unsigned(bucket) & unsigned(63))


@step
def clear_short(shelf: Shelf, node: Summary) -> None:
    for slot in range(node.n_slots):
        for bucket in range(SHORT_SHELF):
            shelf.amounts[shelf.start + unsigned(slot * SLOT_STEP + bucket)] = 0.0


@step
def clear_long(shelf: Shelf, buckets: np.ndarray, node: Summary) -> None:
    for bucket in buckets:
        shelf.amounts[_place(shelf, bucket, 0)] = shelf.amounts[_place(shelf, bucket, 1)] = 0.0
        for slot in range(2, node.n_slots):
            shelf.amounts[_place(shelf, bucket, slot)] = 0.0
