import json
import re
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.algorithms.pruning.raising import Bound, estimated_errors
from explorer.algorithms.trees.nodes import CUT
from explorer.algorithms.trees.statistics import node_stats

J48 = json.loads((Path(__file__).parent / "j48_trees.json").read_text("utf-8"))["tables"]
BOUND = Bound(0.25, NormalDist().inv_cdf(0.75))


def describe(tree, stats, node=0, depth=0):
    """(depth, column, relation, value, leaf class, leaf weight) per branch, in J48's order."""
    test = tree.nodes[node]
    column = tree.schema.inputs[test["column"]]
    for way, child in enumerate(tree.children(node)):
        if test["kind"] == CUT:
            asks = ("<=", ">")[way], pytest.approx(test["threshold"], abs=1e-6)
        else:
            asks = "=", str(column.levels[way])
        leaf = None, None
        if tree.is_leaf[child]:
            label = str(tree.classes[int(tree.nodes["value"][child])])
            leaf = label, pytest.approx(stats.weight[child], abs=0.0051)
        yield depth, column.name, *asks, *leaf
        yield from describe(tree, stats, child, depth + 1)


def parse(printed):
    pattern = r"((?:\|   )*)(\S+) (<=|>|=) (.+?)(?:: (.+) \(([\d.]+)(?:/[\d.]+)?\))?"
    for line in printed.splitlines():
        bars, column, relation, value, label, weight = re.fullmatch(pattern, line).groups()
        value = value if relation == "=" else float(value)
        yield len(bars) // 4, column, relation, value, label, weight and float(weight)


def assert_same_as_j48(frame, trees):
    target = frame.columns[-1]
    data = ex.Dataset.from_frame(frame, target, inputs=frame.columns[:-1])
    unpruned = ex.grow_tree(data, "c4.5")
    ours = {
        "unpruned": unpruned,
        "pruned": ex.prune(unpruned, data, "error-based").tree,
        "pruned_no_raising": ex.prune(unpruned, data, "error-based", raising=False).tree,
    }
    for name, tree in ours.items():
        weka = trees["pruned"] if trees[name] == "pruned" else trees[name]
        assert list(describe(tree, node_stats(tree, data))) == list(parse(weka["tree"])), name
        assert tree.n_leaves == weka["leaves"]
        assert (tree.predict(frame) != frame[target]).sum() == weka["training_errors"]


@pytest.mark.parametrize("name", J48)
def test_trees_equal_those_of_j48(name):
    assert_same_as_j48(ex.load_sample(name), J48[name])


@pytest.mark.parametrize(
    ("n", "errors", "added"),
    [  # Weka 3.6.14, Stats.addErrs(n, errors, 0.25)
        (1, 0, 0.75),
        (6, 0, 1.2377968441),
        (16, 1, 1.47571463184),
        (2, 1, 0.791493043237),
        (14, 5, 1.76111980727),
        (100, 10, 2.74961145119),
        (3.5, 0.4, 1.13356665638),
        (2.2, 1.8, 0.4),
    ],
)
def test_estimates_equal_wekas(n, errors, added):
    assert estimated_errors(float(n), float(errors), BOUND) == pytest.approx(errors + added, 1e-9)


def test_children_that_predict_the_same_class_are_merged():
    frame = pd.DataFrame({"x": [0] * 5 + [1] * 5, "y": list("aaaaaaaabb")})
    data = ex.Dataset.from_frame(frame, "y")
    tree = ex.grow_tree(data)
    assert (tree.n_leaves, ex.prune(tree, data, "error-based").tree.n_leaves) == (2, 1)


def naive_prune(tree, data):
    """The textbook's recursion. A subtree is (node, its subtrees), and a leaf has none."""

    def copy(node):
        return node, [copy(child) for child in tree.children(node)]

    def as_leaf(weights):
        counts = np.bincount(data.y, weights)
        return estimated_errors(counts.sum(), counts.sum() - counts.max(), BOUND)

    def send(node, weights):
        ways = tree.branches(node, data.values, np.arange(data.n_rows))
        known = [weights * (ways == way) for way in range(len(tree.children(node)))]
        total = sum(part.sum() for part in known)
        return [part + weights * (ways < 0) * part.sum() / total for part in known]

    def cost(subtree, weights):
        node, below = subtree
        return sum(map(cost, below, send(node, weights))) if below else as_leaf(weights)

    def prune(subtree, weights):
        node, below = subtree
        if not below:
            return subtree
        parts = send(node, weights)
        below = list(map(prune, below, parts))
        heaviest = below[max(range(len(parts)), key=lambda way: (round(parts[way].sum(), 6), way))]
        kept, raised = cost((node, below), weights), cost(heaviest, weights)
        if as_leaf(weights) <= min(kept, raised) + 0.1:
            return node, []
        return prune(heaviest, weights) if raised <= kept + 0.1 else (node, below)

    def nodes(subtree):
        return [subtree[0], *(node for below in subtree[1] for node in nodes(below))]

    return sorted(nodes(prune(copy(0), np.ones(data.n_rows))))


def noisy_table(seed, gaps, levels=True):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(0, 8, (200, 4)), columns=list("pqrs"))
    y = (frame["p"] + frame["q"] + random.normal(0, 3, 200)) // 5 % 3
    if levels:
        frame["s"] = frame["s"].astype(str)
    frame = frame.mask(random.random(frame.shape) < gaps)
    return ex.Dataset.from_frame(frame.assign(y=y), "y", groups=False)


@pytest.mark.parametrize(
    ("algorithm", "gaps"), [("c4.5", 0), ("c4.5", 0.25), ("id3", 0), ("cart", 0)]
)
def test_raising_equals_the_plain_recursion(algorithm, gaps):
    n_raised = 0
    for seed in range(6):
        data = noisy_table(seed, gaps, levels=algorithm != "cart")
        tree = ex.grow_tree(data, algorithm)
        pruning = ex.prune(tree, data, "error-based")
        assert sorted(pruning.tree.origin) == naive_prune(tree, data)
        n_raised += len(pruning.raised)
    assert n_raised > 0


@pytest.mark.parametrize("algorithm", ["id3", "c4.5", "cart"])
def test_a_raised_subtree_holds_the_rows_that_now_reach_it(algorithm):
    for seed in range(10):
        data = noisy_table(seed, gaps=0.1)
        pruning = ex.prune(ex.grow_tree(data, algorithm), data, "error-based")
        stats = node_stats(pruning.tree, data)
        assert pruning.tree.nodes["weight"] == pytest.approx(stats.weight)
        assert (pruning.tree.nodes["value"] == stats.value).all()
        for node in range(pruning.unpruned.n_nodes):
            is_gone = pruning.removed_by(node) is not None or node in pruning.raised
            assert is_gone == (pruning.new_number[node] < 0)


def test_lower_confidence_prunes_more():
    data = ex.Dataset.from_frame(ex.load_sample("german_credit"), "class")
    tree = ex.grow_tree(data, "c4.5")
    sizes = [ex.prune(tree, data, "error-based", confidence=c).tree.n_leaves for c in (0.01, 0.5)]
    assert sizes[0] < J48["german_credit"]["pruned"]["leaves"] < sizes[1]
