"""Random tables in random dialects come back equal, and no bytes crash the reader."""

import csv
import datetime
import io
from contextlib import suppress

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex

QUICK = settings(max_examples=100, derandomize=True, deadline=None, database=None)
WORDS = [
    "red",
    "NA",
    "None",
    "a,b",
    "a;b",
    "x|y",
    'say "hi"',
    "two\nlines",
    "黏土",
    "Zoë",
    "#1",
    "\\",
]
VALUES = {
    "whole": st.integers(-(10**12), 10**12),
    "fraction": st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
    "date": st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)).map(pd.Timestamp),
    "word": st.sampled_from(WORDS),
    "code": st.integers(0, 99).map("{:03}".format),
}


@st.composite
def tables(draw):
    """A row of gaps is a blank line, and a lone text at the end a footnote, so neither is made."""
    kinds = draw(st.lists(st.sampled_from(list(VALUES)), min_size=2, max_size=5))
    n_rows = draw(st.integers(0, 8))
    cells = [VALUES[kind] if j == 0 else VALUES[kind] | st.none() for j, kind in enumerate(kinds)]
    first = draw(st.tuples(*(VALUES[kind] for kind in kinds)))
    rest = draw(st.lists(st.tuples(*cells), min_size=n_rows, max_size=n_rows))
    return [f"{kind} {j}" for j, kind in enumerate(kinds)], [first, *rest, first]


@st.composite
def dialects(draw):
    choices = {
        "separator": ",;\t|",
        "marks": [("", "."), ("", ","), (",", "."), (".", ","), ("\xa0", ",")],
        "date": ["%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%Y/%m/%d"],
        "quoting": [csv.QUOTE_MINIMAL, csv.QUOTE_ALL],
        "line_end": ["\n", "\r\n"],
        "encoding": ["utf-8", "utf-8-sig", "utf-16"],
        "above": [[], [["Monthly report"], []]],
        "trailing": [[], [""]],
        "padding": ["", " "],
    }
    return {name: draw(st.sampled_from(options)) for name, options in choices.items()}


def write(names, rows, dialect):
    def spell(cell):
        if isinstance(cell, float):
            return f"{cell:,.2f}".translate(dict(zip(b",.", dialect["marks"], strict=True)))
        if isinstance(cell, pd.Timestamp):
            return cell.strftime(dialect["date"])
        return "" if cell is None else f"{dialect['padding']}{cell}{dialect['padding']}"

    file = io.StringIO()
    writer = csv.writer(
        file,
        delimiter=dialect["separator"],
        quoting=dialect["quoting"],
        lineterminator=dialect["line_end"],
    )
    writer.writerows(dialect["above"])
    writer.writerows([*map(spell, row), *dialect["trailing"]] for row in [names, *rows])
    return file.getvalue().encode(dialect["encoding"])


@QUICK
@given(tables(), dialects())
def test_random_tables_in_random_dialects_read_back_equal(table, dialect):
    names, rows = table
    frame = ex.read_file(write(names, rows, dialect)).frame
    assert list(frame) == names
    found = [
        tuple(None if pd.isna(cell) else cell for cell in row)
        for row in frame.astype(object).values
    ]
    assert found == rows


PIECES = st.sampled_from([*',;\t"\n\r 019.-/:e%$(aé中\0', "NA", "2025-01-", "Total", "sep="])


@settings(QUICK, max_examples=500)
@given(
    st.sampled_from(
        [b"", b"", b"", b"a,b\n", b"\xff\xfe", b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"]
    ),
    st.binary(max_size=200) | st.lists(PIECES, max_size=60).map("".join).map(str.encode),
)
def test_random_bytes_give_a_table_or_a_data_error(start, rest):
    with suppress(ex.DataError):
        frame = ex.read_file(start + rest).frame
        assert frame.size and frame.columns.is_unique
