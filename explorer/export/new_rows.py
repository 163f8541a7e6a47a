"""Reading next month's file in the way that the training file was read."""

from dataclasses import replace

from explorer.algorithms.schema import Schema
from explorer.data.options import Reading, ReadOptions
from explorer.data.reading import read_file


def read_like(content: bytes, schema: Schema, training: Reading, options: ReadOptions) -> Reading:
    """The file speaks for itself where it can. Where it cannot, as in 03/04/2025, training does."""
    reading = read_file(content, options, schema)
    guesses = {notice.topic for notice in reading.notices}
    settled = options
    if "date order" in guesses and training.day_first is not None:
        settled = replace(settled, day_first=training.day_first)
    is_unsure = "decimal" in guesses or (reading.decimal is None and training.decimal == ",")
    if is_unsure and training.decimal is not None:
        settled = replace(settled, decimal=training.decimal)
    if options.sheet is None and training.sheet in set(reading.sheets) - {reading.sheet}:
        settled = replace(settled, sheet=training.sheet)
    return reading if settled == options else read_file(content, settled, schema)
