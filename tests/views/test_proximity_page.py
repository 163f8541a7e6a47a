import json
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest

FEW = {"forest.trees": 30}
TWO_ROWS = pd.DataFrame({"x": [1, 2], "y": ["a", "b"]})
NO_SPLIT = pd.DataFrame({"x": [1] * 6, "y": list("ababab")})


def traces(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)["data"]


@pytest.mark.parametrize("tab", ["map", "matrix", "outliers"])
@pytest.mark.parametrize("table", ["penguins", "concrete"])
def test_each_tab_draws_a_picture(open_page, table, tab):
    app = open_page("proximity", table, FEW | {"proximity.tab": tab})
    assert traces(app)
    assert not app.warning


@pytest.mark.parametrize(
    ("colour", "legend"),
    [
        (None, {"Adelie", "Gentoo", "Chinstrap"}),
        ("prediction", {"Adelie", "Gentoo", "Chinstrap"}),
        ("wrong", {"Right", "Wrong"}),
        ("column:sex", {"male", "female", "No value"}),
        ("column:body_mass_g", {None, "No value"}),
    ],
)
def test_every_row_is_drawn_in_each_colouring(open_page, colour, legend):
    drawn = traces(open_page("proximity", "penguins", FEW | {"proximity.colour": colour}))
    assert {trace.get("name") for trace in drawn} == legend
    numbers = b"".join(b64decode(trace["customdata"]["bdata"]) for trace in drawn)
    assert sorted(np.frombuffer(numbers, np.int32)) == [*range(1, 345)]


def test_only_the_lecture_s_formula_carries_a_warning(open_page):
    app = open_page("proximity", settings=FEW)
    assert not app.warning
    assert "of the spread" in app.get("plotly_chart")[0].proto.spec
    app = open_page("proximity", settings=FEW | {"proximity.kind": "all"})
    assert "pure noise" in app.warning[0].value


def test_an_outline_holds_rows_that_are_not_drawn(open_page, page_text):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=6000), "y": np.arange(6000) % 3})
    outline = [[-9, -9], [9, -9], [9, 9], [-9, 9]]
    text = page_text(
        open_page("proximity", frame, {"forest.trees": 50, "proximity.outline": outline})
    )
    assert "6,000 of 6,000 rows" in text
    assert "a stratified sample of 5,000 is drawn" in text


def test_neighbours_keep_the_table_s_row_numbers_and_columns(open_page):
    frame = pd.DataFrame({"Row": [0, 1, 2, 3, 50, 51, 52], "y": [None, *"aaabbb"]})
    settings = FEW | {"proximity.tool": "row", "proximity.row": 6, "proximity.kind": "all"}
    nearest, whole = open_page("proximity", frame, settings, inputs=("Row",)).dataframe
    assert set(nearest.value["Row*"][:2]) == {5, 7}
    assert nearest.value["Trees"][0] == "30 / 30"
    assert whole.value.loc[0, ["Row*", "Row", "y"]].tolist() == [6, 51, "b"]


@pytest.mark.parametrize(
    "view",
    [{}, {"proximity.tool": "row"}, {"proximity.tab": "matrix"}, {"proximity.tab": "outliers"}],
)
@pytest.mark.parametrize("table", [TWO_ROWS, NO_SPLIT, "diabetes"], ids=["two", "flat", "number"])
def test_a_single_tree_gives_a_picture_or_a_sentence(open_page, page_text, table, view):
    app = open_page("proximity", table, {"forest.trees": 1} | view)
    assert app.get("plotly_chart") or "no tree left out" in page_text(app)
    assert not app.error
