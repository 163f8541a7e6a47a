import json
from pathlib import Path

import numpy as np
import pytest

from explorer.algorithms.pruning.weakest_link import weakest_link_path
from explorer.algorithms.trees.nodes import ENTRY, NODE
from explorer.algorithms.trees.tree import Tree

RPART = json.loads((Path(__file__).parent / "rpart_paths.json").read_text("utf-8"))["tables"]


@pytest.mark.parametrize("name", RPART)
def test_the_path_of_rparts_tree_is_the_exact_one(name):
    ids, risks = map(np.array, zip(*sorted(RPART[name]["nodes"]), strict=True))
    nodes = np.zeros(len(ids), NODE)
    nodes["n_children"] = 2 * np.isin(2 * ids, ids)
    nodes["first_child"] = np.searchsorted(ids, 2 * ids)
    n_rows = RPART[name]["rows"]

    path = weakest_link_path(Tree(None, nodes, np.empty(0, ENTRY)), risks, n_rows)

    cp, n_splits, relative_error = np.array(RPART[name]["path"][::-1]).T
    assert (path.n_leaves - 1).tolist() == n_splits.tolist()
    assert path.alphas * n_rows / risks[0] == pytest.approx(cp, rel=1e-6)
    assert path.risks * n_rows / risks[0] == pytest.approx(relative_error, rel=1e-6)
