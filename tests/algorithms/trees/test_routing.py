import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.algorithms.trees.nodes import SUBSET


def assert_levels_go_as_listed(tree, n_levels):
    """A level goes where its node lists it; any other goes to the heavier child."""
    levels = np.arange(-1.0, n_levels)
    values = np.column_stack([levels, levels])
    subsets = np.flatnonzero(tree.nodes["kind"] == SUBSET)
    assert len(subsets)
    for node in subsets:
        listed = dict(tree.entries_of(node).tolist())
        heavier = tree.nodes["weight"][tree.children(node)].argmax()
        ways = tree.branches(node, values, np.arange(len(values)))
        assert ways.tolist() == [listed.get(level, heavier) for level in levels]


@pytest.mark.parametrize("n_levels", [5, 52, 53, 104, 105, 400])
def test_every_level_goes_where_its_node_says(n_levels):
    random = np.random.default_rng(n_levels)
    shop, x = np.arange(2400) % n_levels, random.normal(size=2400)
    y = random.normal(size=n_levels)[shop] + x + random.normal(size=2400) > 0
    frame = pd.DataFrame({"shop": shop.astype(str), "x": x, "y": y})
    frame["shop"] = frame["shop"].mask(x > 2)
    data = ex.Dataset.from_frame(frame, "y")
    fold = data.take(shop % 3 > 0)  # lacks a third of the schema's levels
    pruned = ex.prune(ex.grow_tree(data), data, "error-based").tree
    for tree in (ex.grow_tree(data), ex.grow_tree(fold), ex.grow_forest(data, 3).tree(2), pruned):
        assert_levels_go_as_listed(tree, n_levels)
