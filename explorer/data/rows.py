"""Rows that are part of a sheet but not of its table: blanks, units, totals and footnotes."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.checks.notices import Notice, listed
from explorer.algorithms.messages import Message
from explorer.data.grid import Grid, matches
from explorer.data.header import HEAD_COLUMNS, is_value, is_word, value_columns

_TOTAL_WORD = (
    r"(?:(?:grand |sub-?)?totals?|total g[eé]n[eé]ral|sum|(?:gesamt|zwischen)?summe|(?:ins)?gesamt"
    r"|(?:gesamt)?ergebnis|totale|totaal|итого|[合总總小] ?[计計]|总和|汇总)"
)
TOTAL = re.compile(rf"(?i)(?:{_TOTAL_WORD}|average|mean|平均值?)\s*([:：(].*|\d{{4}})?")
SUBTOTAL = r"(?i)(sub-?total|zwischensumme|小计|小計).*"
SECTION_TOTAL = rf"(?i)(.* )?{_TOTAL_WORD}:?"  # as Excel's Subtotal command writes "North Total"
FOOTER_ROWS = 10


def drop_other_rows(grid: Grid, keep_all: bool) -> None:
    """Leave out what is not data, with a notice that names the lines."""
    blanks = _drop_blanks(grid)
    if not keep_all:
        _drop_repeated_headers(grid)
        _drop_units(grid)
        _drop_footer(grid)
    if len(grid.lines) and (inner := [n for n in blanks if grid.lines[0] < n < grid.lines[-1]]):
        text = Message(
            "Empty lines were skipped ({count:,} in all): {lines}.",
            count=len(inner),
            lines=listed(inner),
        )
        grid.notices.append(Notice("blank lines", text))
    if short := grid.lines[np.isin(grid.lines, grid.short_lines)].tolist():
        text = Message(
            "Lines with too few cells were filled up with gaps ({count:,} in all): {lines}.",
            count=len(short),
            lines=listed(short),
        )
        grid.notices.append(Notice("short lines", text))


def _drop_blanks(grid: Grid) -> list[int]:
    """Returns the lines dropped."""
    if any(column.null_count == 0 for column in grid.columns):
        return []
    blank = np.ones(len(grid.lines), dtype=bool)
    for column in grid.columns:
        blank &= column.is_null().to_numpy()
    lines = grid.lines[blank].tolist()
    grid.drop(np.flatnonzero(blank))
    return lines


def _drop_repeated_headers(grid: Grid) -> None:
    """As when monthly files are joined end to end."""
    named = [(name, column) for name, column in zip(grid.names, grid.columns, strict=True) if name]
    if len(named) < 2 or not any(is_word(name) for name, _ in named):
        return
    same = np.ones(len(grid.lines), dtype=bool)
    for name, column in named:
        same &= pc.equal(column, name).fill_null(False).to_numpy()
        if not same.any():
            return
    text = Message(
        "Lines that repeat the header were left out: {lines}.",
        lines=listed(grid.lines[same].tolist()),
    )
    grid.notices.append(Notice("repeated header", text))
    grid.drop(np.flatnonzero(same))


def _drop_units(grid: Grid) -> None:
    """A first row with words where the others have numbers, or a rule of dashes."""
    if len(grid.lines) < 3 or not grid.header_row:
        return
    row = grid.row(0)
    if not all(re.fullmatch(r"[-:=+]{3,}", cell) for cell in row if cell):
        if any(map(is_value, row)):
            return
        head = zip(
            *(column[:20].to_pylist() for column in grid.columns[:HEAD_COLUMNS]), strict=True
        )
        numeric = value_columns([[cell or "" for cell in cells] for cells in head])
        units = [j for j in numeric if is_word(row[j]) and not _recurs(grid, j, row[j])]
        levels = (j for j, cell in enumerate(row) if is_word(cell) and _recurs(grid, j, cell))
        if not units or any(True for _ in levels):
            return
    text = Message(
        "Line {line} looks like units or a second header, and was left out: {text}",
        line=int(grid.lines[0]),
        text=listed([cell for cell in row if cell]),
    )
    grid.notices.append(Notice("units", text))
    grid.drop([0])


def _drop_footer(grid: Grid) -> None:
    if len(grid.columns) < 2:
        return
    totals: list[int] = []
    notes: list[int] = []
    for position in range(len(grid.lines) - 1, max(0, len(grid.lines) - 1 - FOOTER_ROWS), -1):
        if _is_total(grid, position):
            totals.append(position)
        elif _is_note(grid, position):
            notes.insert(0, position)
        else:
            break
    totals = sorted({*totals, *_subtotals(grid)})
    if totals:
        text = Message(
            "Lines that look like totals were left out: {lines}.",
            lines=listed(grid.lines[totals].tolist()),
        )
        grid.notices.append(Notice("totals", text))
    if notes:
        text = Message(
            "The text below the table, from line {line}, was left out: {text}",
            line=int(grid.lines[notes[0]]),
            text=listed([grid.row(position)[0] for position in notes], 3),
        )
        grid.notices.append(Notice("footnote", text))
    grid.drop(totals + notes)


def _subtotals(grid: Grid) -> list[int]:
    """Rows labelled as the total of a section, which leave cells blank as a total does."""
    gappy = [column for column in grid.columns[:HEAD_COLUMNS] if column.null_count]
    if not gappy or not _has_letters(grid.columns[0]):
        return []
    either = np.flatnonzero(matches(grid.columns[0], f"{SUBTOTAL}|{SECTION_TOTAL}"))
    if not len(either):
        return []
    labels = grid.columns[0].take(either)
    plain, likely = (either[matches(labels, pattern)] for pattern in (SUBTOTAL, SECTION_TOTAL))
    found = [plain[column.take(plain).is_null().to_numpy()] for column in gappy]
    # "Total" may also be a level, so here it takes a column that is blank in these rows alone.
    if any(c.null_count == c.take(likely).null_count == len(likely) for c in gappy):
        found.append(likely)
    return np.concatenate(found).tolist()


def _has_letters(cells: pa.ChunkedArray) -> bool:
    """Whether any byte of these strings is A or above: a quick no for row numbers and dates."""
    contents = (np.frombuffer(chunk.buffers()[2] or b"", np.uint8) for chunk in cells.chunks)
    return any(content.max(initial=0) >= ord("A") for content in contents)


def _is_total(grid: Grid, position: int) -> bool:
    """It starts with "Total" or the like, and no other row has that as a level.

    Beside other words it may be a name, unless it stands below numbers.
    """
    (j, label), *others = [(j, cell) for j, cell in enumerate(grid.row(position)) if cell]
    may_be_name = any(is_word(cell) for _, cell in others) and not _holds_values(grid, j)
    return bool(TOTAL.fullmatch(label)) and not may_be_name and not _recurs(grid, j, label)


def _holds_values(grid: Grid, j: int) -> bool:
    return is_value(grid.columns[j][0].as_py() or "")


def _is_note(grid: Grid, position: int) -> bool:
    """One text on its own in the first column, where the table's rows are fuller."""
    first, *others = grid.row(position)
    if any(others) or not is_word(first) or _recurs(grid, 0, first):
        return False
    line = grid.lines[position]
    stands_apart = line > grid.lines[position - 1] + 1 or line in grid.short_lines[-FOOTER_ROWS:]
    n_full = sum(column.null_count <= len(column) / 2 for column in grid.columns)
    is_prose = re.search(r"[\s:：。]", first) is not None
    return n_full > 1 if stands_apart else n_full > 2 and is_prose


def _recurs(grid: Grid, j: int, cell: str) -> bool:
    return pc.sum(pc.equal(grid.columns[j], cell)).as_py() > 1
