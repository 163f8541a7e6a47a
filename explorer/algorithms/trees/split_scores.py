"""Why this split: every column at one node, ranked by the algorithm's own measure."""

import numpy as np
import pandas as pd

from explorer.algorithms.arguments import whole_number
from explorer.algorithms.dataset import Dataset
from explorer.algorithms.messages import DataError
from explorer.algorithms.trees.growth.workspace import TIE, WEKA_TIE
from explorer.algorithms.trees.impurity import entropy, gini_of_split, information_gain
from explorer.algorithms.trees.nodes import CUT
from explorer.algorithms.trees.replay import Candidate, Replay, both_ways
from explorer.algorithms.trees.tree import Tree

CLASS_MEASURES = ["gain", "split_info", "gain_ratio", "gini", "gini_multiway", "gini_binary"]


def split_scores(tree: Tree, data: Dataset, node: int = 0) -> pd.DataFrame:
    """A row per column that the node searched, best first, indexed by name.

    `score` is what the algorithm maximises: gain, gain ratio, or the fall in Gini or variance.
    `gain`, `gain_ratio` and `gini` all describe the split that this algorithm would make of the
    column; a category also gets its m-way and its best binary Gini. `eligible` is false where
    C4.5 passes over a gain below the average. NaN means that a measure does not apply.
    """
    node = whole_number("node", node)
    if not 0 <= node < tree.n_nodes:
        raise DataError("The tree has no node {node}.", node=node)
    replay = Replay(tree, data, node)
    columns = replay.columns or list(range(data.n_inputs))
    found = [replay.candidate(j) for j in columns]
    table = pd.DataFrame(
        [_measures(candidate, tree.settings.algorithm) for candidate in found],
        index=pd.Index([data.schema.names[j] for j in columns], name="column"),
        columns=["score", "threshold", *(CLASS_MEASURES if data.n_classes else [])],
        dtype=float,
    )
    if data.n_classes:
        table.loc[table["score"].isna() & _is_constant(replay, columns), "gain"] = 0.0
        _add_other_gini(table, tree, data, node, columns)

    stump, tolerance = replay.stump, TIE * np.nan_to_num(table["score"].abs().max())
    if tree.settings.algorithm == "c4.5":
        tolerance = WEKA_TIE
    table["eligible"] = table["score"].notna() & ~np.isin(columns, replay.passed_over)
    table["chosen"] = (np.array(columns) == stump.nodes["column"][0]) & (stump.n_nodes > 1)
    best = table["score"][table["chosen"]].max()
    level = table["eligible"] & ((table["score"] - best).abs() <= tolerance)
    table["tied"] = level & (level.sum() > 1)
    return table.sort_values(["chosen", "eligible", "score"], ascending=False, kind="stable")


def _measures(candidate: Candidate | None, algorithm: str) -> dict[str, float]:
    if candidate is None:
        return {}
    test = candidate.stump.nodes[0]
    measures = {"score": candidate.gain}
    if test["kind"] == CUT:
        measures["threshold"] = test["threshold"]
    if candidate.branches.size:
        gain, split_info = candidate.gain, candidate.split_info
        if algorithm == "cart":
            gain = information_gain(candidate.branches)
            split_info = float(entropy(candidate.branches.sum(axis=1)))
        measures |= {"gain": gain, "split_info": split_info, "gain_ratio": gain / split_info}
        measures["gini"] = gini_of_split(candidate.branches)
    if algorithm == "c4.5":
        measures["score"] = measures["gain_ratio"]
    return measures


def _is_constant(replay: Replay, columns: list[int]) -> np.ndarray:
    here = replay.weights > 0
    return np.array(
        [np.ptp(replay.data.ranks.codes[j][here]) == 0 if here.any() else True for j in columns]
    )


def _add_other_gini(
    table: pd.DataFrame, tree: Tree, data: Dataset, node: int, columns: list[int]
) -> None:
    """The lecture's Gini has a part per level, and CART's has two parts."""
    categories = [j for j in columns if data.schema.n_levels[j]]
    for j, candidates in both_ways(tree, data, node, categories).items():
        for measure, candidate in zip(("gini_multiway", "gini_binary"), candidates, strict=True):
            if candidate:
                table.loc[data.schema.names[j], measure] = gini_of_split(candidate.branches)
