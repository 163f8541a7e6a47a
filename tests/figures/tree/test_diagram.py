from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.algorithms.trees.conditions import node_rule
from explorer.figures.tree.diagram import Marks, render, tree_dot
from explorer.figures.tree.folding import MOST_NODES, folded_counts, unfold, unfold_for_print
from explorer.figures.wording import condition_text

SVG, TOOLTIP = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}title"


def grown(columns, algorithm="cart"):
    frame = pd.DataFrame(columns)
    data = ex.Dataset.from_frame(frame, "y", inputs=list(frame.columns[:-1]), groups=False)
    return ex.grow_tree(data, algorithm), data


def drawn(tree, data, **options):
    """The SVG's nodes and edges by id."""
    svg = ElementTree.fromstring(render(tree_dot(tree, data, **options)))
    return {g.get("id"): g for g in svg.iter(f"{SVG}g") if g.get("class") in ("node", "edge")}


def texts(part):
    return [text.text for text in part.iter(f"{SVG}text")]


def tooltip(part):
    return next(part.iter(f"{SVG}a")).get(TOOLTIP)


@pytest.fixture(scope="module")
def chain():
    return grown({"x": np.arange(1200), "y": list("ab") * 600})


def test_nodes_show_test_and_rows_and_edges_are_as_thick_as_their_share():
    parts = drawn(*grown({"x": [1, 2, 3, 4], "y": list("abbb")}))
    assert [texts(parts[key]) for key in ("n0", "e1", "n1", "e2", "n2")] == [
        ["x", "4 rows"], ["≤ 1.5"], ["a", "1 row"], ["> 1.5"], ["b", "3 rows"],
    ]  # fmt: skip
    thin, thick = (
        float(next(parts[e].iter(f"{SVG}path")).get("stroke-width")) for e in ("e1", "e2")
    )
    assert (thick - 1) / (thin - 1) == pytest.approx(3, rel=0.03)


def test_regression_nodes_show_mean_and_spread():
    parts = drawn(*grown({"x": [1, 1, 2, 2], "y": [0.5, 2.5, 6.5, 8.5]}))
    assert texts(parts["n0"]) == ["x", "4.5 ± 3.16", "4 rows"]
    assert texts(parts["n2"]) == ["7.5", "± 1", "2 rows"]


@pytest.mark.parametrize(
    ("kind", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_files_need_no_dot_program(monkeypatch, kind, start):
    monkeypatch.setenv("PATH", "")
    tree, data = grown({"土壤": ["沙土", "沙土", "黏土", "黏土"], "y": list("否否是是")})
    assert render(tree_dot(tree, data), kind).startswith(start)


@pytest.mark.parametrize("name", ['size "L" <cm> & up\\', "C:\\new\\N", "&lt;5", "<b>土壤</b>"])
def test_punctuation_appears_literally(name):
    parts = drawn(*grown({name: ["<5", "{a|b}"] * 2, "y": ["R&D", "$1-$2 *x*"] * 2}))
    assert texts(parts["n0"])[0] == name
    assert {texts(parts[key])[0] for key in ("e1", "e2")} == {"<5", "{a|b}"}
    assert {texts(parts[key])[0] for key in ("n1", "n2")} == {"R&D", "$1-$2 *x*"}
    assert tooltip(parts["n1"]).startswith(f"{name} = ")


def test_a_deep_tree_opens_on_its_top_and_counts_the_rest(chain):
    tree, data = chain
    shown = unfold(tree)
    assert tree.n_leaves == 1200 and len(shown) < 20
    ((folded, count),) = folded_counts(tree, shown).items()
    assert count == 2399 - len(shown)
    assert texts(drawn(tree, data)[f"f{folded}"]) == [f"+ {count:,} nodes"]
    assert set(shown) < set(unfold(tree, opened=[folded]))


def test_no_drawing_grows_without_bound(chain):
    tree, _data = chain
    assert len(unfold(tree, reach=[tree.depths.argmax()])) <= MOST_NODES + 2
    assert len(unfold_for_print(tree)) <= MOST_NODES


def test_a_node_with_very_many_branches_opens_a_few_at_a_time():
    tree, _data = grown({"id": [f"r{i}" for i in range(100)], "y": list("ab") * 50}, "id3")
    folded = folded_counts(tree, unfold(tree))[0]
    assert 92 <= folded <= 96
    assert folded_counts(tree, unfold(tree, opened=[0, 0])) == {0: folded - 24}


def test_a_long_list_of_levels_is_short_on_the_edge_and_whole_in_the_tooltip():
    shops = [f"shop{i:02}" for i in range(60)]
    parts = drawn(*grown({"shop": shops * 10, "y": list("ab") * 300}))
    side = next(n for n in "12" if texts(parts[f"n{n}"])[0] == "a")
    assert texts(parts[f"e{side}"]) == ["shop00, shop02", "and 28 more"]
    assert ", ".join(shops[::2]) in tooltip(parts[f"n{side}"])


def test_the_drawing_says_where_blanks_go():
    table = {"x": [1, 2, 3, None, None, 7, 8, 9], "y": list("aaaaabbb")}
    parts = drawn(*grown(table))
    assert texts(parts["e1"]) == ["≤ 5", "or blank"]
    assert [texts(parts[key])[1] for key in ("n1", "n2")] == ["5 rows", "3 rows"]
    parts = drawn(*grown(table, "c4.5"))
    assert "blanks shared" in texts(parts["n0"])
    assert [texts(parts[key])[1] for key in ("n1", "n2")] == ["4 rows", "4 rows"]


@pytest.mark.parametrize("x", [[1e-9, 2e-9, 3e-9, 4e-9], 1e9 + np.array([0.1, 0.2, 0.3, 0.4])])
def test_a_printed_threshold_parts_the_same_rows(x):
    (label,) = texts(drawn(*grown({"x": x, "y": list("aabb")}))["e1"])
    assert [value <= float(label.removeprefix("≤ ")) for value in x] == [True, True, False, False]


def test_dates_print_as_dates():
    days = pd.to_datetime(["2024-03-01", "2024-03-02", "2024-03-03", "2024-03-04"])
    assert texts(drawn(*grown({"day": days, "y": list("aabb")}))["e1"]) == ["≤ 2024-03-02"]


def test_a_rule_merges_its_conditions():
    tree, data = grown({"age": [1, 2, 4, 11, 13], "y": list("aabba")})
    rules = [
        [condition_text(condition, data) for condition in node_rule(tree, leaf)]
        for leaf in np.flatnonzero(tree.is_leaf)
    ]
    assert rules == [["age ≤ 3"], ["3 < age ≤ 12"], ["age > 12"]]


def test_marks_do_not_rely_on_colour_alone():
    tree, data = grown({"age": [1, 2, 4, 11, 13], "y": list("aabba")})

    def outlines(marks, attribute):
        parts = drawn(tree, data, marks=marks)
        return [next(parts[f"n{n}"].iter(f"{SVG}path")).get(attribute) for n in range(5)]

    dashes = outlines(Marks(greyed=[2]), "stroke-dasharray")
    assert [dash is not None for dash in dashes] == [False, False, True, True, True]
    assert outlines(Marks(lit=[3]), "stroke-width") == ["2.5", "1.2", "2.5", "2.5", "1.2"]
    assert "raised" in texts(drawn(tree, data, marks=Marks(notes={2: "raised"}))["n2"])
