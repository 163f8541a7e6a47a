"""The counts behind the Data page's grid of columns."""

import numpy as np
import pandas as pd

from explorer.data.profile import profile_columns


def test_gaps_distinct_values_and_bars():
    frame = pd.DataFrame(
        {
            "whole": range(32),
            "level": pd.Categorical(["a", "b", "b", None] * 8),
            "day": pd.to_datetime(["2025-01-02", "2024-05-06", None, None] * 8),
            "empty": np.nan,
        }
    )
    whole, level, day, empty = profile_columns(frame)
    assert whole[1:] == ("number", 0, 32, [2] * 16, [0, 31])
    assert level[1:] == ("category", 8, 2, [16, 8], ["b", "a"])
    assert day[1:5] == ("date", 16, 2, [8, 8])
    assert day.landmarks == [np.datetime64("2024-05-06"), np.datetime64("2025-01-02")]
    assert empty[1:] == ("number", 32, 0, [], [])
