"""Bundled and generated tables."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.datasets import load_iris

import explorer as ex
from explorer.data.generators import GENERATORS
from explorer.data.samples import FOLDER, SAMPLES


@pytest.mark.parametrize("key", SAMPLES)
def test_a_sample_reads_as_pandas_reads_it_and_is_credited(key):
    frame = ex.load_sample(key)
    plain = pd.read_csv(FOLDER / f"{key}.csv", keep_default_na=False, na_values=[""])
    pd.testing.assert_frame_equal(frame.astype(object), plain.astype(object))
    assert frame.columns[-1] == SAMPLES[key].target
    assert key in (FOLDER / "SOURCES.md").read_text("utf-8")
    assert not [n for n in ex.check_table(frame, SAMPLES[key].target) if n.doubts_scores]


def test_iris_equals_scikit_learns():
    np.testing.assert_array_equal(ex.load_sample("iris").iloc[:, :4], load_iris().data)


@pytest.mark.parametrize("key", GENERATORS)
def test_noise_changes_only_the_target_and_by_the_share_asked(key):
    clean, noisy = ex.generate(key, 2000), ex.generate(key, 2000, noise=0.2)
    target = GENERATORS[key].target
    assert clean.columns[-1] == target
    assert clean.drop(columns=target).equals(noisy.drop(columns=target))
    assert not clean.equals(ex.generate(key, 2000, seed=1))
    if key == "sine":
        assert (noisy[target] - clean[target]).std() / clean[target].std() == pytest.approx(
            0.2, 0.1
        )
    else:
        assert (noisy[target] != clean[target]).sum() == 400


def test_twonorm_has_its_known_least_error():
    frame = ex.generate("twonorm", 50_000)
    wrong = (frame.iloc[:, :20].sum(axis=1) > 0) != (frame["class"] == "A")
    assert wrong.mean() == pytest.approx(norm.cdf(-2), abs=0.003)


def test_waveform_classes_peak_where_their_waves_do():
    means = ex.generate("waveform", 30_000).groupby("class")[["x7", "x11", "x15"]].mean()
    np.testing.assert_allclose(means, [[1, 4, 4], [4, 4, 1], [3, 2, 3]], atol=0.08)


@pytest.mark.parametrize("arguments", [("nope", 10), ("xor", 1), ("xor", 10**9), ("xor", 10, 2)])
def test_bad_requests_are_refused(arguments):
    with pytest.raises(ex.DataError):
        ex.generate(*arguments)
