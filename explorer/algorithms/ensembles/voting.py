"""How the answers of several trees become one."""

from collections.abc import Iterator

import numpy as np


def vote_totals(votes: np.ndarray, weights: np.ndarray, n_classes: int) -> Iterator[np.ndarray]:
    """One (rows, classes) array, after each row of the (trees, rows) votes is added to it."""
    totals, rows = np.zeros((votes.shape[1], n_classes)), np.arange(votes.shape[1])
    for vote, weight in zip(votes, weights, strict=True):
        totals[rows, vote.astype(np.intp)] += weight
        yield totals


def staged_plurality(votes: np.ndarray, weights: np.ndarray, n_classes: int) -> np.ndarray:
    """(trees, rows): the class that the first 1, 2, 3, ... trees elect, the earliest on a tie."""
    return np.array([totals.argmax(axis=1) for totals in vote_totals(votes, weights, n_classes)])


def staged_mean(votes: np.ndarray) -> np.ndarray:
    return np.cumsum(votes, axis=0) / np.arange(1, len(votes) + 1)[:, None]


def weighted_median(votes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Per row, the lowest vote that has half of the weight at or below it."""
    order, rows = np.argsort(votes, axis=0), np.arange(votes.shape[1])
    middle = (np.cumsum(weights[order], axis=0) >= weights.sum() / 2).argmax(axis=0)
    return votes[order[middle, rows], rows]
