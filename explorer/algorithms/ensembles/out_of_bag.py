"""The out-of-bag estimate: each row is judged by the trees that never saw it."""

from dataclasses import dataclass

import numpy as np

from explorer.algorithms.kernels import kernel, unsigned
from explorer.algorithms.metrics import ratio


@dataclass(frozen=True, eq=False)
class OutOfBag:
    """Curves have a row per number of trees, and count only the rows that have a vote by then."""

    totals: np.ndarray  # (rows, classes) votes; for regression (rows, 1), the sum of predictions
    n_votes: np.ndarray  # (rows,)
    predicted: np.ndarray  # (rows,) the leading class, the earliest on a tie, or the mean; or NaN
    loss: np.ndarray  # (trees, classes or 1): the sum over the rows of each class ...
    scored: np.ndarray  # ... and how many of them have a vote
    tree_errors: np.ndarray  # (trees,) each tree's own error on the rows it left out

    @property
    def has_vote(self) -> np.ndarray:
        return self.n_votes > 0

    @property
    def curve(self) -> np.ndarray:
        return ratio(self.loss.sum(axis=1), self.scored.sum(axis=1))

    @property
    def class_curves(self) -> np.ndarray:
        return ratio(self.loss, self.scored)

    @property
    def mean_tree_curve(self) -> np.ndarray:
        """The tempting wrong calculation: it measures a single tree, however many there are."""
        return ratio(np.nancumsum(self.tree_errors), np.cumsum(~np.isnan(self.tree_errors)))


class Tally:
    """Counts out-of-bag votes as the trees arrive, in their order."""

    def __init__(self, y: np.ndarray, n_classes: int, n_trees: int) -> None:
        width = max(n_classes, 1)
        self.is_class, self.n_counted = n_classes > 0, 0
        self.y = y.astype(float)
        self.totals, self.n_votes = np.zeros((len(y), width)), np.zeros(len(y), np.int64)
        self.predicted = np.full(len(y), np.nan)
        self.steps = np.zeros((2, n_trees, width))  # each tree's change to the loss and the count
        self.own = np.zeros((2, n_trees))  # each tree's own loss and count

    def add(self, n_trees: int, trees: np.ndarray, rows: np.ndarray, votes: np.ndarray) -> None:
        """Of the next `n_trees`, tree `trees[i]` gives `votes[i]` to row `rows[i]`."""
        state = (self.totals, self.n_votes, self.predicted, self.steps, self.own)
        _count(self.n_counted, trees, rows, votes, self.y, self.is_class, *state)
        self.n_counted += n_trees

    def result(self) -> OutOfBag:
        loss, scored = np.cumsum(self.steps[:, : self.n_counted], axis=1)
        loss = np.maximum(loss, 0)  # a running sum of changes may round to just below 0
        state = (self.totals.copy(), self.n_votes.copy(), self.predicted.copy())
        return OutOfBag(*state, loss, scored, ratio(*self.own[:, : self.n_counted]))


@kernel
def _count(
    first_tree: int,
    trees: np.ndarray,
    rows: np.ndarray,
    votes: np.ndarray,
    y: np.ndarray,
    is_class: bool,
    totals: np.ndarray,
    n_votes: np.ndarray,
    predicted: np.ndarray,
    steps: np.ndarray,
    own: np.ndarray,
) -> None:
    for i in range(len(rows)):
        tree, row, vote = unsigned(first_tree + trees[i]), rows[i], votes[i]
        before, is_first, truth = predicted[row], n_votes[row] == 0, y[row]
        n_votes[row] += 1
        if is_class:
            choice, leader = np.uint32(vote), np.uint32(vote if is_first else before)
            totals[row, choice] += 1
            lead = totals[row, choice] - totals[row, leader] + 0.5 * (choice < leader)
            after = float(choice if lead > 0 else leader)
            losses = 1.0 * (before != truth), 1.0 * (after != truth), 1.0 * (vote != truth)
        else:
            totals[row, 0] += vote
            after = totals[row, 0] / n_votes[row]
            losses = (before - truth) ** 2, (after - truth) ** 2, (vote - truth) ** 2
        predicted[row], group = after, np.uint32(truth if is_class else 0)
        steps[0, tree, group] += losses[1] - (0.0 if is_first else losses[0])
        steps[1, tree, group] += is_first
        own[0, tree] += losses[2]
        own[1, tree] += 1
