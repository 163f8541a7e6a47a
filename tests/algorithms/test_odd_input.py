"""Frames and arguments as a notebook hands them over."""

import datetime
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import explorer as ex

STEPS = np.arange(40) * 2.5
LABELS = ["low"] * 20 + ["high"] * 20


def dataset(x, y=LABELS, **roles):
    return ex.Dataset.from_frame(pd.DataFrame({"x": x, "y": y}), "y", **roles)


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (pd.Series([None, *STEPS[1:]], dtype=object), "number"),
        ([Decimal(step) for step in STEPS], "number"),
        (pd.array([None, *STEPS[1:]], "Float64"), "number"),
        (pd.to_timedelta([None, *STEPS[1:]], unit="h"), "number"),
        ([datetime.date(2020, 1, 1) + datetime.timedelta(step) for step in STEPS], "date"),
        (pd.to_datetime(STEPS, unit="D", utc=True).tz_convert("Asia/Tokyo"), "date"),
        (pd.array([None] + [True] * 19 + [False] * 20, "boolean"), "category"),
    ],
)
def test_a_column_is_what_it_holds_however_it_is_stored(cells, kind):
    data = dataset(cells)
    tree = ex.grow_tree(data)
    assert (data.schema.inputs[0].kind, tree.n_leaves) == (kind, 2)
    assert tree.predict(pd.DataFrame({"x": cells})).tolist() == LABELS


def test_a_target_of_decimals_is_a_number():
    assert dataset(STEPS, [Decimal(step) for step in STEPS]).y.tolist() == STEPS.tolist()


@pytest.mark.parametrize(
    ("trained", "scored"),
    [
        (pd.Categorical([1, 2]), ["1", "2"]),
        (["1", "2"], [1, 2]),
        (["1", "2"], [1.0, 2.0]),
        ([True, False], ["True", "False"]),
        (["1", 1], ["1", 1]),
    ],
)
def test_levels_match_whether_read_as_text_or_as_numbers(trained, scored):
    tree = ex.grow_tree(dataset(trained, ["a", "b"]))
    assert tree.predict(pd.DataFrame({"x": scored})).tolist() == ["a", "b"]


def test_dates_and_numbers_do_not_pass_for_each_other():
    dates = pd.to_datetime(STEPS, unit="D")
    for trained, scored in ((dates, STEPS), (STEPS, dates)):
        with pytest.raises(ex.DataError, match="dates in one table"):
            ex.grow_tree(dataset(trained)).predict(pd.DataFrame({"x": scored}))


def test_column_names_need_not_be_text():
    frame = pd.DataFrame({0: STEPS, 1: np.arange(40) // 4, 2: LABELS}, index=[7] * 40)
    data = ex.Dataset.from_frame(frame, 2, groups=1)
    assert (data.schema.names, data.n_units) == (["0"], 10)
    assert ex.partial_dependence(ex.grow_forest(data, 3), 0).column.name == "0"


def test_one_input_needs_no_list():
    data = ex.Dataset.from_frame(ex.load_sample("weather"), "play", inputs="outlook")
    assert data.schema.names == ["outlook"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ex.Dataset.from_frame(np.ones((3, 3)), "y"), "DataFrame"),
        (lambda: dataset([[1]] * 40), "x holds lists"),
        (lambda: dataset(STEPS, [[1]] * 40), "y holds lists"),
        (lambda: dataset(STEPS, STEPS * 1e90), "Change its unit"),
        (lambda: dataset(STEPS, STEPS * 1e-170), "Change its unit"),
        (lambda: ex.grow_tree(dataset(STEPS), max_depth=2.5), "max_depth must be a whole"),
        (lambda: ex.grow_adaboost(dataset(STEPS), seed=None), "seed must be a whole"),
        (lambda: ex.importance(ex.grow_forest(dataset(STEPS), 2), n_jobs=0), "n_jobs"),
    ],
)
def test_what_cannot_be_used_is_refused_with_the_cause(call, cause):
    with pytest.raises(ex.DataError, match=cause):
        call()


@pytest.mark.parametrize("number", [np.int64, np.int8, float])
def test_any_whole_number_is_a_setting(number):
    data = ex.Dataset.from_frame(ex.load_sample("iris"), "species")

    def results(number):
        boosted = ex.grow_adaboost(data, number(3), number(-2), max_depth=number(1))
        pruning = ex.prune(ex.grow_tree(data), data, n_folds=number(4), seed=number(-2))
        return boosted.errors.tolist(), pruning.curve.errors.tolist()

    assert results(number) == results(int)


def test_the_last_choice_at_a_node_replaces_the_earlier_ones():
    tree = ex.grow_tree(dataset(STEPS), forced=[ex.Force((), "x", 10.0), ex.Force((), "x")])
    assert tree.nodes["threshold"][0] == (47.5 + 50) / 2


@pytest.mark.parametrize("grow", [ex.grow_tree, ex.grow_bagging, ex.grow_adaboost])
def test_a_model_survives_pickling(grow):
    frame = ex.load_sample("penguins")
    model = grow(ex.Dataset.from_frame(frame, "species"))
    copy = pickle.loads(pickle.dumps(model))
    pd.testing.assert_frame_equal(copy.predict_proba(frame), model.predict_proba(frame))
