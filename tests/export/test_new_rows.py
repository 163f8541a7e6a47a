import pandas as pd

import explorer as ex
from explorer.export.new_rows import read_like


def read_after(training, new):
    reading = ex.read_file(training.encode())
    schema = ex.Dataset.from_frame(reading.frame, "y").schema
    return read_like(new.encode(), schema, reading, ex.ReadOptions()).frame


def test_training_settles_what_the_new_file_leaves_open():
    training = "day\tsum\tcode\ty\n25/03/2025\t1,5\t007\ta\n26/03/2025\t2,25\t7\tb\n"
    frame = read_after(training, "code\tsum\tday\n007\t1,250\t03/04/2025\n")
    assert frame.iloc[0].tolist() == ["007", 1.25, pd.Timestamp("2025-04-03")]


def test_a_file_that_shows_its_own_ways_keeps_them():
    training = "day\tsum\ty\n25/03/2025\t1,5\ta\n26/03/2025\t2,25\tb\n"
    frame = read_after(training, "day,sum\n04/25/2025,1.5\n03/04/2025,1.250\n")
    assert frame.iloc[1].tolist() == [pd.Timestamp("2025-03-04"), 1.25]
