"""Minimum expected error pruning (Niblett and Bratko 1986)."""

from explorer.algorithms.pruning.record import Pruning, prune_bottom_up
from explorer.algorithms.trees.statistics import NodeStats
from explorer.algorithms.trees.tree import Tree


def prune_by_expected_error(tree: Tree, stats: NodeStats) -> Pruning:
    """Costs are rows × the Laplace error rate, so a sum over children is the backed-up error."""
    n_classes = len(tree.schema.classes)
    rate = (stats.loss + n_classes - 1) / (stats.weight + n_classes)
    return prune_bottom_up("expected-error", tree, stats, stats.weight * rate)
