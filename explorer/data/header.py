"""Which of a file's first rows names the columns, if any does."""

import re
from collections import Counter
from collections.abc import Collection
from statistics import median_high
from typing import NamedTuple

import numpy as np

from explorer.algorithms.messages import DataError, Message
from explorer.algorithms.notices import Notice, listed
from explorer.data.numbers import GAP_WORDS

HEAD_ROWS = 100  # the rows from which a file's layout is judged
HEAD_COLUMNS = 300
VALUE = re.compile(
    r"[-+−(]?[$€£¥￥]? ?[-−]?[.,]?\d[\d.,:/'’\s+TZ年月日-]*([eE][-+]?\d+)?\s?[%$€£元)]?"
    r"|\d\d?[ -][A-Za-z]{3,9}[ -]\d{2,4}"
)
YEAR = re.compile(r"(19|20)\d\d([-/]\d\d?){0,2}\b")

Row = list[str]


class Header(NamedTuple):
    names: Row  # empty if the file has none
    row: int  # counted from 1; 0 if the file has none
    n_above: int  # the rows above the data, the header among them
    notices: list[Notice]


def is_value(cell: str) -> bool:
    """Roughly a number or a date: enough to tell data from names."""
    return VALUE.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    return bool(cell) and not is_value(cell) and cell.lower() not in GAP_WORDS


def value_columns(rows: list[Row]) -> list[int]:
    """Columns that are mostly numbers or dates, judged on the rows furthest from any title."""
    votes: Counter[int] = Counter()
    for row in rows[len(rows) // 2 :]:
        for j, cell in enumerate(row[:HEAD_COLUMNS]):
            votes[j] += is_value(cell) - is_word(cell)
    return sorted(j for j, vote in votes.items() if vote > 0)


def find_header(head: list[Row], chosen: int | None, known: Collection[str]) -> Header:
    """`chosen` is the user's header row, and `known` the names that training used."""
    head = [[cell.strip() for cell in row] for row in head]
    places = [i for i, row in enumerate(head) if any(row)]
    if not places:
        raise DataError("The file is empty.")
    if chosen == 0:
        return Header([], 0, 0, [])
    if chosen is not None:
        if chosen - 1 not in places:
            raise DataError("Line {line} is empty, so it cannot be the header.", line=chosen)
        return Header(head[chosen - 1], chosen, chosen, [])

    rows = [head[i] for i in places]
    n_known = [sum(cell in known for cell in set(row)) for row in rows]
    first, has_names = (int(np.argmax(n_known)), True) if any(n_known) else _first_row(rows)
    line, notices = places[first] + 1, []
    if first:
        text = Message(
            "The table starts on line {line}. The text above it was left out: {text}",
            line=line,
            text=listed([" ".join(filter(None, row)) for row in rows[:first]], 3),
        )
        notices.append(Notice("title", text))
    if has_names:
        return Header(rows[first], line, line, notices)
    text = Message(
        "Line {line} looks like data, not names, so the columns were numbered. "
        "If it is the header, set the header row to {line}.",
        line=line,
    )
    return Header([], 0, line - 1, [*notices, Notice("no header", text)])


def _first_row(rows: list[Row]) -> tuple[int, bool]:
    """Where the table starts, and whether it starts with names. Titles fill fewer cells."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = median_high([count for count in filled if count > 1] or [1])
    full = next(i for i, count in enumerate(filled) if count >= usual)
    if usual == 1 and max(filled) > 1:
        full = filled.index(max(filled))
    numeric = value_columns(rows[full + 1 :] or rows)

    def heads_numbers(i: int) -> bool:
        cells = [rows[i][j] for j in numeric if j < len(rows[i])]
        return (
            any(map(is_word, cells)) and sum(map(is_word, cells)) >= sum(map(is_value, cells)) / 9
        )

    if heads_numbers(full):
        below = rows[full + 1] if full + 1 < len(rows) else []
        is_band = len(set(rows[full])) < len(set(below)) == len(below)  # "2024, 2024, 2025, 2025"
        if below and is_band and heads_numbers(full + 1) and not any(map(is_value, below)):
            return full + 1, True
        return full, True
    # A header that leaves names empty fills fewer cells too, as does a row with gaps.
    first = full
    while first and (2 * filled[first - 1] > usual or _lacks_only_index(rows[first - 1], usual)):
        first -= 1
        if heads_numbers(first):
            return first, True
    if not numeric and first < full and _is_title(rows[first:full], rows[full], rows[full + 1 :]):
        first = full
    return first, _are_names(rows[first], rows[first + 1 :], numeric)


def _lacks_only_index(row: Row, usual: int) -> bool:
    return len(row) == usual == 2 and not row[0]


def _is_title(above: list[Row], row: Row, below: list[Row]) -> bool:
    """In a table of words: are the short rows above `row` mere remarks?"""
    return all(len(remark) < len(row) for remark in above) and not _n_recurring(row, below)


def _are_names(row: Row, below: list[Row], numeric: list[int]) -> bool:
    values = [row[j] for j in numeric if j < len(row) and is_value(row[j])]
    words = [cell if is_word(cell) else "" for cell in row]
    n_recurring = _n_recurring(words, [other for other in below if other != row])
    if not values:
        n_filled = sum(map(bool, row))
        return n_recurring < min(n_filled, max(3, n_filled // 2 + 1))
    if all(map(YEAR.fullmatch, values)) and below:  # years over columns that hold none
        cells = (other[j] for other in below for j in numeric if j < len(other))
        return not n_recurring and not any(map(YEAR.match, cells))
    return not n_recurring and _is_scale(values, any(words))


def _n_recurring(row: Row, below: list[Row]) -> int:
    """How many of the row's cells turn up again in their own column, as levels do."""
    return sum(
        any(other[j : j + 1] == [cell] for other in below)
        for j, cell in enumerate(row[:HEAD_COLUMNS])
        if cell
    )


def _is_scale(values: Row, beside_words: bool) -> bool:
    """Numbers can be names too: wavelengths, or 0, 1, 2."""
    if not all(re.fullmatch(r"\d{1,9}(\.\d+)?", value) for value in values):
        return False
    steps = np.diff([float(value) for value in values])
    counts_up = values[0] == "0" and len(steps) > 0 and bool((steps == 1).all())
    return counts_up or (beside_words and len(steps) >= 3 and bool((steps > 0).all()))
