"""IDs, leaks, copies and the other things that check_table finds."""

import numpy as np
import pandas as pd
import pytest

import explorer as ex


def noise(n_rows, n_columns=3):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.random((n_rows, n_columns)).round(4)).add_prefix("u")
    return frame.assign(y=random.choice(["a", "b"], n_rows))


def found(frame, target="y", **roles):
    return {(n.topic, n.column): n for n in ex.check_table(frame, target, **roles)}


def with_ids():
    tickets = np.random.default_rng(2).choice(10**8, 200, replace=False)
    frame = noise(200, 1).sort_values("y")
    return frame.assign(row_no=range(200), ticket=[f"T{ticket}" for ticket in tickets])


def test_noise_gets_no_notice():
    assert not found(noise(100, 200))


def test_ids_are_left_out_but_not_measurements():
    random = np.random.default_rng(3)
    frame = with_ids().assign(
        salary=np.sort(random.choice(10**5, 200, replace=False))[random.permutation(200)],
        site="here",
        remark=[f"called about order {i % 150} again" for i in range(200)],
    )
    expected = {"row_no": "id", "ticket": "id", "site": "constant", "remark": "text"}
    assert ex.Dataset.from_frame(frame, "y").excluded == expected
    assert set(found(frame)) == {(reason, name) for name, reason in expected.items()}


def test_an_id_is_kept_when_asked_for_or_alone_and_then_casts_doubt():
    assert found(with_ids(), inputs=["u0", "row_no"])["id input", "row_no"].doubts_scores
    assert set(found(with_ids()[["row_no", "y"]])) == {("id input", "row_no")}


def test_loans_has_one_leak_one_id_and_a_rare_class():
    notices = found(ex.generate("loans", 20_000), "default")
    assert list(notices) == [("leak", "collection_fee"), ("rare", "default"), ("id", "loan_id")]


@pytest.mark.parametrize(
    "leak",
    [
        lambda is_a, u: is_a + u / 2,
        lambda is_a, u: np.where(is_a, "closed", "open"),
        lambda is_a, u: np.where(is_a, u, np.nan),
        lambda is_a, u: is_a ^ (u < 0.01),
    ],
)
def test_leaks_of_any_shape(leak):
    frame = noise(2000)
    frame["after"] = leak(frame["y"] == "a", frame["u0"])
    assert list(found(frame)) == [("leak", "after")]


def test_a_numeric_target_in_other_units_is_a_leak_and_a_good_input_is_not():
    frame = noise(1000).assign(y=lambda t: t.u0 + 0.5 * t.u1, log=lambda t: np.log(t.y))
    assert list(found(frame)) == [("leak", "log")]


def test_copies_are_counted_and_grouped_and_are_no_leak():
    frame = pd.concat([noise(100)] * 5)
    (notice,) = found(frame).values()
    assert "400 of 500" in notice.message and not notice.doubts_scores
    assert ex.Dataset.from_frame(frame, "y").groups.tolist() == list(range(100)) * 5
    assert found(frame, groups=False)["copies", None].doubts_scores
    assert found(frame.assign(g=np.arange(500) // 5), groups="g")["copies", None].doubts_scores


def test_natural_repeats_are_named_but_not_grouped():
    titanic = ex.load_sample("titanic")
    assert ex.Dataset.from_frame(titanic, "survived").groups is None
    assert (
        f"{titanic.duplicated().sum()} of 1,309"
        in found(titanic, "survived")["repeats", None].message
    )


def test_a_rare_class_comes_with_its_baseline():
    notice = found(noise(500).assign(y=["rare"] * 10 + ["common"] * 490))["rare", "y"]
    assert notice.doubts_scores
    assert all(words in notice.message for words in ("10 of 500", "“common”", "2.0%"))


def test_labels_that_differ_by_case_and_rows_with_no_target():
    notices = found(noise(40).assign(y=["Yes", "yes", "no", None] * 10))
    assert "Yes / yes" in notices["case", "y"].message
    assert "10 of 40" in notices["no target", "y"].message


def test_a_repeated_patient_is_suggested_as_the_group_column():
    frame = noise(100).assign(patient_id=np.arange(100) // 4)
    assert list(found(frame)) == [("owner", "patient_id")]
    assert not found(frame, groups="patient_id")


def visits(name):
    """Five visits per patient, whose outcome is a coin tossed once."""
    patients = noise(400, 1).assign(**{name: [f"K{k}" for k in range(400)]})
    return pd.concat([patients] * 5).assign(pulse=np.random.default_rng(3).normal(size=2000))


@pytest.mark.parametrize("name", ["Patient", "Kunde", "Pat-Nr", "cust_id", "MRN", "患者编号"])
def test_repeated_patients_do_not_flatter_a_forest_by_default(name):
    data = ex.Dataset.from_frame(visits(name), "y")
    assert (data.group_column, list(data.schema.names)) == (name, ["u0", "pulse"])
    assert 0.4 < ex.grow_forest(data, n_trees=30).oob_error < 0.6
    assert list(found(visits(name))) == [("grouped", name)]
    assert found(visits(name), groups=False)["owner", name].doubts_scores
    assert ("owner", name) in found(visits(name), inputs=["u0", "pulse"], groups=False)


def test_a_label_that_fixes_a_measurement_is_suggested_whatever_its_name():
    frame = visits("Versicherter")
    assert ex.Dataset.from_frame(frame, "y").group_column is None
    assert ("owner", "Versicherter") in found(frame)
    assert ("owner", "Versicherter") not in found(frame.drop(columns="u0"))


def test_an_owner_is_not_taken_from_the_only_input_or_from_amounts():
    assert ex.Dataset.from_frame(visits("user")[["user", "y"]], "y").group_column is None
    balances = visits("k").rename(columns={"u0": "account"})
    assert ex.Dataset.from_frame(balances, "y").group_column is None


@pytest.mark.parametrize("frame", [pd.concat([noise(100)] * 5), with_ids()], ids=["copies", "ids"])
def test_neither_copies_nor_ids_flatter_a_forest_on_noise(frame):
    forest = ex.grow_forest(ex.Dataset.from_frame(frame, "y"), n_trees=100, seed=0)
    assert 0.35 < forest.oob_error < 0.65
