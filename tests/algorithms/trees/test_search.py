"""The compiled search against a naive one that tries every split, and against scikit-learn."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import explorer as ex
from explorer.algorithms.trees.replay import Replay
from explorer.algorithms.trees.statistics import node_stats, node_weights


def random_table(seed, n_classes, n_rows=40):
    """Few values, many values and levels, each with some gaps."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "few": random.integers(4, size=n_rows).astype(float),
            "many": random.normal(size=n_rows),
            "level": random.choice(list("abcde"), n_rows),
        }
    )
    frame = frame.mask(random.random(frame.shape) < random.choice([0, 0.2]))
    y = np.resize(np.arange(n_classes), n_rows) if n_classes else random.normal(size=n_rows)
    return ex.Dataset.from_frame(frame.assign(y=y), "y", inputs=list(frame), groups=False)


def impurity(y, is_class):
    """Rows × Gini, or the sum of squares."""
    return len(y) - (np.bincount(y) ** 2).sum() / len(y) if is_class else y.var() * len(y)


def every_left_side(values, is_category):
    gaps = np.isnan(values)
    distinct = np.unique(values[~gaps])
    if is_category:
        subsets = (s for size in range(len(distinct) + 1) for s in combinations(distinct, size))
        sides = [np.isin(values, subset) for subset in subsets]
    else:
        sides = [values <= value for value in distinct]
    return sides + [side | gaps for side in sides]


def naive_best(data, rows, min_leaf):
    y = data.y[rows]
    return min(
        (
            impurity(y[left], data.n_classes) + impurity(y[~left], data.n_classes)
            for j, n_levels in enumerate(data.schema.n_levels)
            for left in every_left_side(data.values[rows, j], n_levels > 0)
            if min_leaf <= left.sum() <= len(y) - min_leaf
        ),
        default=None,
    )


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([0, 2, 4]), st.sampled_from([1, 3]), st.booleans())
def test_every_cart_split_is_as_good_as_any(seed, n_classes, min_leaf, is_large):
    data = random_table(seed, n_classes, 120 if is_large else 25)
    tree = ex.grow_tree(data, min_leaf=min_leaf)
    rows = [node_weights(tree, data, node) > 0 for node in range(tree.n_nodes)]
    for node in range(tree.n_nodes):
        best = naive_best(data, rows[node], min_leaf)
        if tree.is_leaf[node]:
            assert best is None or len(set(data.y[rows[node]])) == 1
        else:
            ours = sum(impurity(data.y[rows[child]], n_classes) for child in tree.children(node))
            assert ours == pytest.approx(best, abs=1e-9)


@pytest.mark.parametrize("algorithm", ["id3", "c4.5", "cart"])
@pytest.mark.parametrize("seed", range(4))
def test_routing_sends_rows_where_growth_sent_them(algorithm, seed):
    data = random_table(seed, 3, 200)
    tree = ex.grow_tree(data, algorithm)
    stats = node_stats(tree, data)
    assert stats.weight == pytest.approx(tree.nodes["weight"])
    assert stats.weight[tree.is_leaf].sum() == pytest.approx(200)


def trees_to_replay():
    for name, target in (("penguins", "species"), ("titanic", "survived")):
        data = ex.Dataset.from_frame(ex.load_sample(name), target)
        for algorithm in ("id3", "c4.5", "cart"):
            yield data, ex.grow_tree(data, algorithm, max_depth=6)
    for data in (random_table(1, 3, 300), random_table(2, 0, 300)):
        forest = ex.grow_forest(data, 4, max_features=2, seed=3)
        yield from ((data, forest.tree(k)) for k in (0, 3))


def test_the_replayed_winner_is_the_stored_split():
    for data, tree in trees_to_replay():
        for node in tree.split_order:
            stump = Replay(tree, data, node).stump
            for field in ("column", "kind", "threshold", "gaps", "n_children"):
                assert stump.nodes[field][0] == tree.nodes[field][node]
            assert stump.entries_of(0).tolist() == tree.entries_of(node).tolist()


@pytest.mark.parametrize("seed", range(6))
def test_the_gain_of_every_cut_is_the_fall_in_gini(seed):
    data = random_table(seed, 3, 100)
    replay, x = Replay(ex.grow_tree(data), data), data.values[:, 1]
    gaps_go_left = replay.candidate(1).stump.route(np.full((1, 3), np.nan)).leaves[0] == 1
    cuts, gains = replay.cuts(1)
    sides = [(x <= cut) | (np.isnan(x) & gaps_go_left) for cut in cuts]
    after = [impurity(data.y[left], True) + impurity(data.y[~left], True) for left in sides]
    assert len(cuts) == np.isfinite(x).sum() - 1
    assert gains == pytest.approx((impurity(data.y, True) - np.array(after)) / 100)


@pytest.mark.parametrize("is_class", [True, False])
def test_cart_predicts_as_scikit_learn_does_where_nothing_ties(is_class):
    random = np.random.default_rng(0)
    x = random.normal(size=(9000, 5)).astype(np.float32).astype(float)
    y = x[:, 0] * x[:, 1] + x[:, 2] + random.normal(size=9000)
    y = np.digitize(y, [-1, 1]) if is_class else y
    frame = pd.DataFrame(x).assign(y=pd.Categorical(y) if is_class else y)  # sorted classes
    tree = ex.grow_tree(ex.Dataset.from_frame(frame[:8000], "y"), max_depth=4, min_leaf=50)
    oracle = (DecisionTreeClassifier if is_class else DecisionTreeRegressor)(
        max_depth=4, min_samples_leaf=50
    ).fit(x[:8000], y[:8000])
    assert tree.n_leaves == oracle.get_n_leaves()
    assert tree.predict(frame[8000:]) == pytest.approx(oracle.predict(x[8000:]))
