import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.algorithms import sampling


def table(y, **more):
    frame = pd.DataFrame({"x": np.random.default_rng(0).random(len(y)), "y": y, **more})
    return ex.Dataset.from_frame(frame, "y", groups="shop" if more else None)


@pytest.mark.parametrize("limit", [2, 30, 500, 9999])
def test_a_sample_for_drawing_has_the_size_asked_for(limit):
    for y in (["a"] * 9000 + ["b"] * 990 + ["c"] * 10, np.arange(10_000) / 7):
        assert len(np.unique(sampling.sample_rows(table(y), limit))) == limit


def test_a_sample_for_drawing_keeps_rare_classes_and_follows_the_seed():
    data = table(["a"] * 9000 + ["b"] * 990 + ["c"] * 10)
    rows = sampling.sample_rows(data, 500)
    assert (data.y[rows] == 2).sum() == 10
    assert rows.tolist() == sorted(sampling.sample_rows(data, 500))
    assert rows.tolist() != sampling.sample_rows(data, 500, seed=1).tolist()


def test_thinning_keeps_class_shares_and_all_large_groups():
    thinned = sampling.thin(table(["a"] * 9000 + ["b"] * 1000, shop=np.arange(10_000) % 3), 500)
    assert np.bincount(thinned.y).tolist() == pytest.approx([450, 50], abs=1)
    assert set(thinned.groups) == {0, 1, 2}


def test_a_table_simulated_with_the_same_seed_is_not_split_along_its_values():
    data = table(["a", "b"] * 500)
    parts = sampling.assign_parts(data, (0.5, 0.5), seed=0)
    assert abs(np.corrcoef(parts, data.values[:, 0])[0, 1]) < 0.15


def test_resampling_follows_the_weights():
    counts = sampling.resample(np.repeat([0.0, 1.0, 3.0], 2000), sampling.generator(0))
    assert counts.reshape(3, -1).sum(axis=1).tolist() == pytest.approx([0, 1500, 4500], rel=0.08)


def test_label_noise_changes_exactly_its_share_and_leaves_the_table_alone():
    data = table(list("abc") * 100)
    little, much = (sampling.add_label_noise(data, share).y != data.y for share in (0.1, 0.3))
    assert (little.sum(), much.sum(), (little & much).sum()) == (30, 90, 30)
    assert data.y.tolist() == [0, 1, 2] * 100
