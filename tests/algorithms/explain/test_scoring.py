import pandas as pd
import pytest

import explorer as ex
from explorer.algorithms.explain.scoring import score_table


def score(frame):
    training = pd.DataFrame(
        {"fuel": ["coal"] * 5 + ["wind"] * 3, "air": ["dirty"] * 5 + ["clean"] * 3}
    )
    data = ex.Dataset.from_frame(training, "air")
    return score_table(ex.grow_tree(data), data, pd.DataFrame(frame))


def test_an_unseen_level_follows_the_majority_and_is_counted():
    scored = score({"fuel": ["wind", "tide"]})
    assert scored.frame["prediction"].tolist() == ["clean", "dirty"]
    assert scored.frame["probability clean"].tolist() == [1, 0]
    [notice] = scored.notices
    assert notice.message == "fuel has values that training never met (1 of the rows): tide."
    assert scored.error.n_rows == 0
    assert score({"fuel": ["wind"]}).frame["prediction"].tolist() == ["clean"]


def test_the_error_counts_rows_with_a_target_and_a_new_class_is_wrong():
    scored = score(
        {"air": ["clean", "smoky", None, "dirty"], "fuel": ["wind", "coal", "coal", None]}
    )
    assert (scored.error.n_rows, scored.error.error, scored.baseline.error) == (3, 1 / 3, 2 / 3)
    assert [notice.topic for notice in scored.notices] == ["new gaps", "new classes"]


def test_a_missing_column_is_named():
    with pytest.raises(ex.DataError, match="fuel"):
        score({"other": [1]})


def test_no_column_of_the_file_is_overwritten():
    scored = score({"fuel": ["wind"], "prediction": ["mine"]})
    assert scored.frame.loc[0, ["prediction", "prediction (new)"]].tolist() == ["mine", "clean"]


def test_scoring_the_training_rows_is_called_flattering():
    frame = ex.load_sample("diabetes")
    data = ex.Dataset.from_frame(frame[:300], frame.columns[-1])
    tree = ex.grow_tree(data)
    assert [notice.topic for notice in score_table(tree, data, frame).notices] == ["seen before"]
    fresh = score_table(tree, data, frame[300:])
    assert not fresh.notices
    squares = (tree.predict(frame[300:]) - frame.iloc[300:, -1]) ** 2
    assert fresh.error.error == pytest.approx(squares.mean())
