"""A single row whose cells can be read and retyped, to ask what a model would say then."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from explorer.algorithms.dataset import Dataset
from explorer.algorithms.ranking import rarest_class
from explorer.algorithms.schema import UNSEEN, Column, Schema

Cell = str | float | None  # a level's text; a number, or a date's seconds since 1970; a gap


def edited_row(
    schema: Schema, frame: pd.DataFrame, place: int, edits: Mapping[str, Cell]
) -> tuple[dict[str, Cell], np.ndarray]:
    """The cells by name, and the encoded row. An edit of the wrong kind makes a gap."""
    line = frame.iloc[[place]]
    row, cells = schema.encode(line)[0], {}
    for j, column in enumerate(schema.inputs):
        cell = edits.get(column.name)
        if column.name in edits:
            row[j] = _encoded(column, cell)
        elif column.kind == "category":
            cell = str(line[column.name].iloc[0])
        cells[column.name] = (
            None if np.isnan(row[j]) else cell if column.kind == "category" else float(row[j])
        )
    return cells, row


def telling_row(data: Dataset) -> int:
    """Where the first row of the rarest class stands in the table, or else the first row."""
    return int(data.row_ids[np.argmax(data.y == rarest_class(data)) if data.n_classes else 0])


def _encoded(column: Column, cell: Cell) -> float:
    if column.kind != "category":
        return cell if isinstance(cell, int | float) else np.nan
    if not isinstance(cell, str):
        return np.nan
    return next((k for k, level in enumerate(column.levels) if str(level) == cell), UNSEEN)
