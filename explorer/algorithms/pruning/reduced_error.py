"""Reduced error pruning (Quinlan 1987)."""

from dataclasses import replace

import numpy as np

from explorer.algorithms.dataset import Dataset
from explorer.algorithms.pruning.held_out import node_losses
from explorer.algorithms.pruning.record import Pruning, prune_bottom_up
from explorer.algorithms.trees.statistics import NodeStats
from explorer.algorithms.trees.tree import Tree


def prune_by_reduced_error(tree: Tree, stats: NodeStats, validation: Dataset) -> Pruning:
    """Validation rows decide the cuts, but a leaf keeps the prediction of the growing rows."""
    arrivals = tree.route(validation.values)
    errors, _ = node_losses(tree, stats, arrivals, validation.y)
    rows = tree.sum_up(np.bincount(arrivals.leaves, arrivals.weights, tree.n_nodes))
    return replace(prune_bottom_up("reduced-error", tree, stats, errors), rows=rows, errors=errors)
