"""Splits forced by hand: their arithmetic, and repeating them on other rows."""

from dataclasses import replace

import numpy as np

from explorer.algorithms.dataset import Dataset
from explorer.algorithms.trees.grow import grow
from explorer.algorithms.trees.grower import Grown
from explorer.algorithms.trees.replay import Replay
from explorer.algorithms.trees.settings import Force, TreeSettings
from explorer.algorithms.trees.tree import Tree
from explorer.algorithms.trees.working import Working, work_out
from explorer.algorithms.trees.workspace import FORCED


def _forced_threshold(tree: Tree, node: int, column: int) -> float | None:
    """The threshold that was set by hand for this column at this node, if one was."""
    here = [force for force in tree.settings.forced if tree.node_at(force.path) == node]
    return here[-1].threshold if here and here[-1].column == tree.schema.names[column] else None


def work_out_as_edited(tree: Tree, data: Dataset, node: int, column: int) -> Working | None:
    """As `work_out`, but a threshold that was set by hand takes the place of the best one."""
    working, threshold = work_out(tree, data, node, column), _forced_threshold(tree, node, column)
    if working is None or threshold is None:
        return working
    if (split := _ReplayAtCut(tree, data, node, threshold).candidate(column)) is None:
        return working
    split.stump.nodes["threshold"][0] = threshold
    force = Force((), tree.schema.names[column], threshold)
    stump = replace(split.stump, settings=replace(tree.settings, forced=(force,)))
    return replace(working, best=replace(split, stump=stump))


def is_by_hand(working: Working) -> bool:
    return bool(working.best.stump.settings.forced)


def grow_with_edits(
    data: Dataset, settings: TreeSettings, weights: np.ndarray | None = None
) -> Tree:
    """For a fold, which may lack the rows on one side of a threshold: that edit is left out."""

    def fits(force: Force) -> bool:
        if force.column is None or force.threshold is None:
            return True
        values = data.ranks.values_of(data.schema.position(force.column))
        return len(values) > 1 and bool(values[0] <= force.threshold < values[-1])

    return grow(data, replace(settings, forced=tuple(filter(fits, settings.forced))), weights)


class _ReplayAtCut(Replay):
    def __init__(self, tree: Tree, data: Dataset, node: int, threshold: float) -> None:
        super().__init__(tree, data, node)
        self.threshold = threshold

    def _only(self, column: int) -> Grown:
        cut = np.searchsorted(self.data.ranks.values_of(column), self.threshold, side="right") - 1
        return self._grow(np.array([(self.key, column, cut)], FORCED))
