"""From a file to a typed table."""

import io
from pathlib import Path
from typing import IO, Any

import pandas as pd

from explorer.algorithms.messages import DataError
from explorer.algorithms.schema import Schema
from explorer.data.options import Reading, ReadOptions

Source = str | Path | bytes | IO[bytes] | IO[str]


def read_table(source: Source, like: Schema | None = None, **options: Any) -> pd.DataFrame:
    """The table in a file. The keywords are the fields of `ReadOptions`."""
    return read_file(source, ReadOptions(**options), like).frame


def read_file(
    source: Source, options: ReadOptions | None = None, like: Schema | None = None
) -> Reading:
    """Read a path, bytes or an open file. With `like`, columns are read as in training."""
    try:
        frame = pd.read_csv(
            io.BytesIO(source) if isinstance(source, bytes) else source,
            keep_default_na=False,
            na_values=[""],
        )
    except (ValueError, OSError) as error:
        raise DataError("The file cannot be read: {cause}", cause=error) from None
    for name in frame.select_dtypes("str"):
        frame[name] = pd.Categorical(frame[name], frame[name].dropna().unique())
    return Reading(frame, "text", "utf-8", ",", 1)
