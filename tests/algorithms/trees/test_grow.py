"""Small tables whose trees can be worked out by hand, and Weka's figures."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.algorithms.trees import nodes
from explorer.algorithms.trees.conditions import branch_condition, node_rule, printable
from explorer.algorithms.trees.statistics import node_stats

WEKA = json.loads(Path(__file__).with_name("weka_gains.json").read_text(encoding="utf-8"))
ALGORITHMS = ["id3", "c4.5", "cart"]


def table(**columns):
    frame = pd.DataFrame({name: list(cells) for name, cells in columns.items()})
    return ex.Dataset.from_frame(frame, "y", inputs=list(frame)[:-1], groups=False)


def sample(name):
    frame = ex.load_sample(name)
    return ex.Dataset.from_frame(frame, frame.columns[-1])


@pytest.mark.parametrize("name", WEKA["tables"])
def test_root_measures_match_weka(name):
    data = sample(name)
    scores = ex.split_scores(ex.grow_tree(data, "id3"), data)
    for column, expected in WEKA["tables"][name]["root"].items():
        assert scores.loc[column, WEKA["columns"]].tolist() == pytest.approx(expected, abs=1e-9)


def as_weka_prints(tree, node=0):
    for child in tree.children(node):
        condition = branch_condition(tree, child)
        column = tree.schema.inputs[condition.column]
        line = f"{'|  ' * tree.depths[node]}{column.name} = {column.levels[condition.levels[0]]}"
        label = tree.classes[int(tree.nodes["value"][child])]
        yield f"{line}: {label}" if tree.is_leaf[child] else line
        yield from as_weka_prints(tree, child)


@pytest.mark.parametrize("name", WEKA["tables"])
def test_id3_trees_match_weka(name):
    # Weka leaves watermelon's one empty branch unlabelled; its parent's majority is 是.
    expected = [line.replace("null", "是") for line in WEKA["tables"][name]["id3"]]
    assert list(as_weka_prints(ex.grow_tree(sample(name), "id3"))) == expected


def test_a_chain_1200_deep_needs_no_recursion():
    data = table(x=range(1200), y="ab" * 600)
    tree = ex.grow_tree(data)
    assert (tree.n_leaves, tree.depth) == (1200, 1199)
    assert (tree.predict_values(data.values) == data.y).all()


def test_levels_are_not_treated_as_numbers():
    data = table(colour=["amber", "blue", "cyan", "dun"] * 2, y=["yes", "no"] * 4)
    id3, cart = ex.grow_tree(data, "id3"), ex.grow_tree(data)
    assert (id3.n_leaves, ex.split_scores(id3, data).loc["colour", "gain"]) == (4, 1)
    assert [branch_condition(cart, node).levels for node in (1, 2)] == [(0, 2), (1, 3)]
    assert ex.split_scores(cart, data).loc["colour", ["score", "gini"]].tolist() == [0.5, 0]


@pytest.mark.parametrize("n_shops", [52, 60, 300])
def test_many_levels_split_in_one_go(n_shops):
    data = table(shop=[f"s{i}" for i in range(n_shops)] * 10, y="ab" * (5 * n_shops))
    tree = ex.grow_tree(data)
    assert tree.n_leaves == 2
    assert (tree.predict_values(data.values) == data.y).all()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("order", [1, -1])
def test_an_unseen_level_or_gap_follows_the_majority(algorithm, order):
    fuel, y = ["coal"] * 5 + ["wind"] * 3, ["dirty"] * 5 + ["clean"] * 3
    tree = ex.grow_tree(table(fuel=fuel[::order], y=y[::order]), algorithm)
    new = pd.DataFrame({"fuel": ["wind", "tide", None]})
    assert tree.predict(new).tolist() == ["clean", "dirty", "dirty"]
    assert tree.predict(new[:1]).tolist() == ["clean"]


@pytest.mark.parametrize(("algorithm", "weights"), [("cart", [8, 5, 3]), ("c4.5", [8, 4, 4])])
def test_rows_with_gaps_are_counted_once(algorithm, weights):
    data = table(x=[1, 2, 3, np.nan, np.nan, 7, 8, 9], y="aaaaabbb")
    tree = ex.grow_tree(data, algorithm)
    assert node_stats(tree, data).weight.tolist() == weights
    assert tree.predict(pd.DataFrame({"x": [np.nan]})).tolist() == ["a"]


def test_a_gap_alone_can_be_the_signal():
    tree = ex.grow_tree(table(x=[1, 1, np.nan, np.nan], y="aabb"))
    assert tree.predict(pd.DataFrame({"x": [99, np.nan]})).tolist() == ["a", "b"]
    assert branch_condition(tree, 2).only_gaps


@pytest.mark.parametrize("algorithm", ["c4.5", "cart"])
@pytest.mark.parametrize(
    "x", [[1e-9, 2e-9, 3e-9, 4e-9], [1e15, 1e15 + 1, 1e15 + 2, 1e15 + 3], 1 + np.arange(4) * 2e-16]
)
def test_the_printed_threshold_selects_the_same_rows(algorithm, x):
    data = table(x=x, y="aabb")
    tree = ex.grow_tree(data, algorithm)
    printed = printable(tree.nodes["threshold"][0], data, 0)
    assert tree.n_leaves == 2
    assert [value <= printed for value in x] == [True, True, False, False]


def test_iris_cuts_at_2_45_and_names_its_tie():
    data = sample("iris")
    tree = ex.grow_tree(data)
    assert printable(tree.nodes["threshold"][0], data, 2) == 2.45
    scores = ex.split_scores(tree, data)
    assert scores.index[scores["tied"]].tolist() == ["petal_length", "petal_width"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 1, 0, 2]])
def test_a_tie_goes_to_the_first_column(algorithm, order):
    x, y = np.array([0, 0, 1, 1])[order], np.array(list("aabb"))[order]
    data = table(p=x, q=x, y=y)
    scores = ex.split_scores(ex.grow_tree(data, algorithm), data)
    assert scores[["chosen", "tied"]].T.to_dict("list") == {"p": [True, True], "q": [False, True]}


def test_gain_ratio_is_not_plain_gain():
    data = table(site="xxxxxxxx", four="ppqqrrss", two="uuuuvvvv", y="aaaabbbb")
    scores = ex.split_scores(ex.grow_tree(data, "c4.5"), data)
    assert scores.index.tolist() == ["two", "four", "site"]
    assert scores["gain"].tolist() == [1, 1, 0]
    assert scores["gain_ratio"].tolist() == pytest.approx([1, 0.5, np.nan], nan_ok=True)
    assert ex.split_scores(ex.grow_tree(data, "id3"), data)["tied"].sum() == 2


def test_cart_takes_a_split_of_no_gain_to_solve_xor():
    data = table(a=[0, 0, 1, 1], b=[0, 1, 0, 1], y="pqqp")
    assert ex.grow_tree(data).n_leaves == 4
    assert ex.grow_tree(data, min_gain=0.01).nodes["kind"].tolist() == [nodes.TOO_WEAK]


def test_large_targets_keep_their_small_differences():
    y = [1e15 + d for d in (0, 0, 1, 1, 2.5, 2.5)]
    frame = pd.DataFrame({"x": range(6), "y": y})
    assert ex.grow_tree(ex.Dataset.from_frame(frame, "y")).predict(frame).tolist() == y


def test_conditions_on_one_column_merge():
    data = table(age=[1, 2, 4, 10, 14, 20], y="aabbaa")
    tree = ex.grow_tree(data)
    (condition,) = node_rule(tree, tree.route(np.array([[5.0]])).leaves[0])
    assert (condition.above, condition.up_to) == (3, 12)


def test_forced_splits_overrule_the_search_and_the_tree_regrows_below():
    data = sample("iris")
    forced = [ex.Force((), "sepal_width", 3.0), ex.Force((1,))]
    tree = ex.grow_tree(data, forced=forced)
    narrow = data.values[:, 1] <= 3.0
    assert tree.nodes[["column", "threshold"]][0].tolist() == (1, 3.0)
    assert tree.nodes[["kind", "weight"]][2].tolist() == (nodes.FORCED_LEAF, (~narrow).sum())
    assert tree.n_leaves - 1 == ex.grow_tree(data.take(narrow)).n_leaves


def test_id3_cuts_numbers_into_equally_full_ranges():
    tree = ex.grow_tree(table(x=range(100), y="a" * 25 + "b" * 50 + "a" * 25), "id3")
    assert [branch_condition(tree, n).up_to for n in tree.children(0)] == [24.5, 49.5, 74.5, np.inf]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"algorithm": "id3"}, "predict classes"),
        ({"algorithm": "j48"}, "must be id3"),
        ({"max_depth": -1}, "negative"),
        ({"forced": [ex.Force((), "bmi", 999)]}, "one side"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(ex.DataError, match=cause):
        ex.grow_tree(sample("diabetes"), **settings)


def test_a_forced_threshold_holds_even_where_the_gaps_would_split_better():
    data = table(x=[1, 2, 3, 4, np.nan, np.nan], y="aaaabb")
    tree = ex.grow_tree(data, forced=[ex.Force((), "x", 1.5), ex.Force((0,)), ex.Force((1,))])
    assert tree.nodes["weight"].tolist() == node_stats(tree, data).weight.tolist() == [6, 3, 3]


def test_row_order_does_not_decide_tied_subsets():
    frame = ex.load_sample("german_credit")
    one, other = (
        ex.grow_tree(ex.Dataset.from_frame(rows, "class"))
        for rows in (frame, frame.sample(frac=1, random_state=0))
    )
    assert (
        one.nodes[["column", "threshold"]].tolist() == other.nodes[["column", "threshold"]].tolist()
    )


def test_id3_refuses_a_tree_of_millions_of_empty_branches():
    codes = np.random.default_rng(0).integers(2000, size=(3, 40_000))
    with pytest.raises(ex.DataError, match="over 1,000,000 nodes"):
        ex.grow_tree(table(a=codes[0].astype(str), b=codes[1].astype(str), y=codes[2] % 2), "id3")


def test_a_forced_threshold_that_some_fold_lacks_can_still_be_pruned():
    data = sample("iris")
    tree = ex.grow_tree(data, "c4.5", forced=[ex.Force((), "sepal_length", 4.35)])
    assert 3 <= ex.prune(tree, data, "cost-complexity").tree.n_leaves <= tree.n_leaves
