"""What each column is, and how a frame becomes numbers in the same way as in training."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from explorer.algorithms.messages import DataError

Kind = Literal["number", "date", "category"]
Task = Literal["classification", "regression"]

UNSEEN = -1.0  # the code of a level that training never met; a gap is NaN
EPOCH = pd.Timestamp("1970-01-01").as_unit("s")


@dataclass(frozen=True)
class Column:
    """Numbers stay as they are, dates become seconds since 1970, and levels their position."""

    name: str
    kind: Kind
    levels: tuple[Any, ...] = ()

    @classmethod
    def of(cls, name: str, cells: pd.Series, as_category: bool = False) -> "Column":
        """Levels are in order of first appearance, or in a pandas categorical's own order."""
        if isinstance(cells.dtype, pd.CategoricalDtype):
            levels = cells.cat.categories
            used = np.bincount(cells.cat.codes + 1, minlength=len(levels) + 1)[1:] > 0
            return cls(name, "category", tuple(levels[used].tolist()))
        if as_category or cells.dtype.kind not in "iufM":
            return cls(name, "category", tuple(cells.dropna().unique().tolist()))
        return cls(name, "date" if cells.dtype.kind == "M" else "number")

    def encode(self, cells: pd.Series) -> np.ndarray:
        if self.kind == "category":
            codes, distinct = pd.factorize(cells)
            known = [self._codes.get(level, UNSEEN) for level in distinct.tolist()]
            return np.array([*known, np.nan])[codes]  # factorize codes a gap as -1
        try:
            if self.kind == "date":
                dates = pd.to_datetime(cells, utc=True, format="ISO8601").dt.tz_localize(None)
                return ((dates - EPOCH) / pd.Timedelta(seconds=1)).to_numpy(float)
            return cells.to_numpy(dtype=float, na_value=np.nan)
        except (ValueError, TypeError):
            raise DataError(
                "Column {column} held numbers or dates in training, but here it holds other text.",
                column=self.name,
            ) from None

    def decode(self, values: np.ndarray) -> np.ndarray:
        """The user's own labels, numbers or dates. A category's `values` must have no gaps."""
        if self.kind == "category":
            return pd.Series(self.levels).to_numpy()[np.asarray(values, dtype=np.intp)]
        if self.kind == "date":
            return pd.to_datetime(values, unit="s").to_numpy()
        return values

    @cached_property
    def _codes(self) -> dict[Any, float]:
        return {level: float(code) for code, level in enumerate(self.levels)}


@dataclass(frozen=True)
class Schema:
    inputs: tuple[Column, ...]
    target: Column

    @property
    def task(self) -> Task:
        return "classification" if self.target.kind == "category" else "regression"

    @property
    def classes(self) -> tuple[Any, ...]:
        """Empty for regression."""
        return self.target.levels

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.inputs]

    @cached_property
    def n_levels(self) -> np.ndarray:
        """Per input; 0 for numbers and dates."""
        return np.array([len(column.levels) for column in self.inputs], dtype=np.int64)

    def position(self, name: str) -> int:
        if name not in self.names:
            raise DataError("{column} is not one of the input columns.", column=name)
        return self.names.index(name)

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        """The inputs of `frame`, matched by name: (rows, inputs) float64."""
        return encode_columns(self.inputs, frame)


def encode_columns(columns: tuple[Column, ...], frame: pd.DataFrame) -> np.ndarray:
    places = find_columns(frame, [column.name for column in columns])
    dtypes = frame.dtypes.to_numpy()[places]
    plain = [c.kind == "number" and t.kind in "iuf" for c, t in zip(columns, dtypes, strict=True)]
    # Plain numbers convert as one block: pandas takes 50 µs to hand over each single column.
    block = frame.take(places[plain], axis=1).to_numpy(dtype=float, na_value=np.nan)
    values = np.empty((len(frame), len(columns)))
    values[:, slice(None) if all(plain) else plain] = block
    for j in np.flatnonzero(np.logical_not(plain)):
        values[:, j] = columns[j].encode(frame.iloc[:, places[j]])
    return values


def find_columns(frame: pd.DataFrame, names: list[str]) -> np.ndarray:
    """Where each named column stands in `frame`."""
    places = {str(name): place for place, name in enumerate(frame.columns.tolist())}
    if len(places) < frame.shape[1]:
        repeated = frame.columns[frame.columns.astype(str).duplicated()][0]
        raise DataError("Two columns are both named {column}.", column=repeated)
    if absent := [name for name in names if name not in places]:
        raise DataError("The table has no column named {column}.", column=", ".join(absent))
    return np.array([places[name] for name in names], dtype=np.intp)
