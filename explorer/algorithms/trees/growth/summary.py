"""A node's rows in a few numbers: its slot totals, its impurity and what it would predict."""

import numpy as np

from explorer.algorithms.kernels import step, unsigned
from explorer.algorithms.trees.growth.buckets import clear
from explorer.algorithms.trees.growth.workspace import LANES, NONE, Summary


@step
def sum_classes(rows: np.ndarray, key: int, totals: np.ndarray, classes: np.ndarray) -> Summary:
    """Only the classes present get a slot, so a deep node sweeps two or three, not all K."""
    slot_of, n_slots = classes[len(classes) // 2 :], 0
    for i in range(len(rows)):
        label = np.uint32(rows[i].target)
        if slot_of[label] == NONE:
            slot_of[label], classes[unsigned(n_slots)] = n_slots, label
            clear(totals[LANES * n_slots :], LANES)
            n_slots += 1
        rows[i].slot = slot_of[label]
        totals[unsigned(LANES * slot_of[label] + (i & (LANES - 1)))] += rows[i].weight
    weight, squares, most, heaviest = 0.0, 0.0, 0.0, 0
    for slot in range(n_slots):
        total, label = 0.0, classes[slot]
        for lane in range(LANES):
            total += totals[LANES * slot + lane]
        totals[slot], slot_of[unsigned(label)] = total, NONE
        weight, squares = weight + total, squares + total * total
        if (total > most) | ((total == most) & (label < heaviest)):
            most, heaviest = total, label
    gini = max(1 - squares / (weight * weight), 1e-300) if n_slots > 1 else 0.0
    return Summary(n_slots, False, weight, gini, float(heaviest), key)


@step
def sum_numbers(rows: np.ndarray, key: int, totals: np.ndarray) -> Summary:
    """Targets are measured from the first row's, so that large numbers keep their precision."""
    origin, weight, total, squares = rows[0].target, 0.0, 0.0, 0.0
    for i in range(len(rows)):
        z = rows[i].target - origin
        weight += rows[i].weight
        total += rows[i].weight * z
        squares += rows[i].weight * z * z
    shift = total / weight
    mean = origin + shift
    totals[0] = weight
    totals[1] = total - weight * (mean - origin)  # 0, but for the mean's rounding
    return Summary(2, True, weight, squares / weight - shift * shift, mean, key)
