"""What the user may say about a file, and what the reader found in it."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from explorer.algorithms.checks import Notice
from explorer.algorithms.schema import Kind


@dataclass(frozen=True)
class ReadOptions:
    """`None` leaves a choice to the reader. Every field is plain JSON."""

    encoding: str | None = None
    separator: str | None = None  # " " stands for any run of spaces
    header_row: int | None = None  # counted from 1, as an editor does; 0 means no header
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None  # is 03/04/2025 in April?
    na_words: bool = False  # NA, None and the like are gaps in text columns too
    keep_all_rows: bool = False  # totals, footnotes and repeated headers stay as rows
    kinds: tuple[tuple[str, Kind], ...] = ()  # (column, kind) pairs


@dataclass(frozen=True, eq=False)
class Reading:
    """A table, how it was read, and whatever was changed or guessed on the way."""

    frame: pd.DataFrame
    format: Literal["text", "excel", "parquet"]
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
