"""What the rows at each node look like. A tree does not store this: it is derived on demand."""

from dataclasses import dataclass

import numpy as np

from explorer.algorithms.dataset import Dataset
from explorer.algorithms.trees.tree import Arrivals, Tree


@dataclass(frozen=True, eq=False)
class NodeStats:
    """Arrays with a row per node. A node that no row reaches predicts as its parent does."""

    weight: np.ndarray
    value: np.ndarray  # the heaviest class, the earliest on a tie; or the mean
    loss: np.ndarray  # as a leaf: the weight misclassified, or the sum of squared errors
    counts: np.ndarray  # (nodes, classes) weights; no columns for regression
    shares: np.ndarray  # (nodes, classes)

    @property
    def spread(self) -> np.ndarray:
        """The standard deviation of a numeric target."""
        return np.sqrt(self.loss / np.where(self.weight > 0, self.weight, 1))


def node_stats(tree: Tree, data: Dataset) -> NodeStats:
    """Statistics of the rows that the tree grew on, with their bootstrap or boosting weights."""
    return arrival_stats(tree, _training_arrivals(tree, data), data)


def arrival_stats(tree: Tree, arrivals: Arrivals, data: Dataset) -> NodeStats:
    rows, leaves, weights = arrivals.rows, arrivals.leaves.astype(np.intp), arrivals.weights
    y = data.y.take(rows)
    if data.n_classes:
        counts = np.bincount(leaves * data.n_classes + y, weights, tree.n_nodes * data.n_classes)
        return class_stats(tree, tree.sum_up(counts.reshape(tree.n_nodes, -1)))

    weight = tree.sum_up(np.bincount(leaves, weights, tree.n_nodes))
    total = tree.sum_up(np.bincount(leaves, weights * y, tree.n_nodes))
    source = _nearest_with_rows(tree, weight)
    mean = total[source] / weight[source]
    # Squares within the leaves, plus squares between each node and its parent.
    within = np.bincount(leaves, weights * (y - mean[leaves]) ** 2, tree.n_nodes)
    parents = tree.parents[1:]
    between = np.bincount(parents, weight[1:] * (mean[1:] - mean[parents]) ** 2, tree.n_nodes)
    no_classes = np.empty((tree.n_nodes, 0))
    return NodeStats(weight, mean, tree.sum_up(within + between), no_classes, no_classes)


def class_stats(tree: Tree, counts: np.ndarray) -> NodeStats:
    weight = counts.sum(axis=1)
    source = _nearest_with_rows(tree, weight)
    shares = counts.take(source, axis=0) / weight[source, None]
    return NodeStats(
        weight, shares.round(9).argmax(axis=1), weight - counts.max(axis=1), counts, shares
    )


def node_weights(tree: Tree, data: Dataset, node: int) -> np.ndarray:
    """The weight with which each training row reaches a node: 0 if it does not."""
    rows, leaves, weights = _training_arrivals(tree, data)
    below = tree.sum_down(np.arange(tree.n_nodes) == node) > 0
    return np.bincount(rows, weights * below[leaves], data.n_rows)


def _training_arrivals(tree: Tree, data: Dataset) -> Arrivals:
    arrivals = tree.route(data.values)
    return arrivals if tree.weights is None else arrivals.weighted(tree.weights)


def _nearest_with_rows(tree: Tree, weight: np.ndarray) -> np.ndarray:
    source = np.arange(tree.n_nodes)
    while (empty := (weight[source] == 0) & (source > 0)).any():
        source[empty] = tree.parents[source[empty]]
    return source
