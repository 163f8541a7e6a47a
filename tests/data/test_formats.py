"""Workbooks and Parquet."""

import datetime
import decimal
import io

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import explorer as ex
from explorer.data import limits

DAY = datetime.datetime(2025, 4, 3)
ROWS = [["地区", "code", "size", "day"], ["NA", "007", 1.234, DAY], ["北京", 7, 2, None]]


def workbook(far_cell=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if far_cell:
            sheet[far_cell] = "x"
    book.save(file)
    return file.getvalue()


def parquet(table):
    file = io.BytesIO()
    pq.write_table(pa.table(table), file, row_group_size=2)
    return file.getvalue()


def test_a_sheet_gives_the_same_table_as_its_csv():
    csv = "地区,code,size,day\nNA,007,1.234,2025-04-03\n北京,7,2,\n"
    sheet = ex.read_file(workbook(data=ROWS)).frame
    pd.testing.assert_frame_equal(sheet, ex.read_file(csv.encode()).frame)
    assert sheet["code"].tolist() == ["007", "7"]


def test_a_cover_sheet_is_passed_over_and_any_sheet_can_be_chosen():
    raw = workbook(notes=[["About"], ["Hello"]], data=ROWS, blank=[])
    reading = ex.read_file(raw)
    assert (reading.sheet, reading.sheets) == ("data", ("notes", "data", "blank"))
    assert "notes, blank" in reading.notices[0].message
    assert ex.read_table(raw, sheet="notes").to_dict("list") == {"About": ["Hello"]}
    for sheet, words in (("blank", "empty"), ("other", "notes, data, blank")):
        with pytest.raises(ex.DataError, match=words):
            ex.read_table(raw, sheet=sheet)


def test_lines_are_the_sheets_own_row_numbers():
    rows = [[], [None, "Report"], [], [None, "x", "y"], [None, 1, "a"], [None, "#N/A", "b"]]
    reading = ex.read_file(workbook(data=rows))
    assert (list(reading.frame), reading.header_row) == (["x", "y"], 4)
    assert "#N/A. Lines: 6." in reading.notices[-1].message


def test_a_true_number_is_never_taken_for_typed_thousands():
    frame = ex.read_file(workbook(data=[["true", "typed", "also"], [1.234, "1.234", "0,5"]])).frame
    assert frame.iloc[0].tolist() == [1.234, 1234, 0.5]


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded():
    with pytest.raises(ex.DataError, match="1,000,000 rows by 702 columns"):
        ex.read_table(workbook("ZZ1000000", data=ROWS))


def test_parquet_keeps_its_values():
    reading = ex.read_file(
        parquet(
            {
                "key": [2**60, 2**60 + 1, 3],
                "size": [1.234, None, float("nan")],
                "price": [decimal.Decimal("1.50"), decimal.Decimal("2.25"), None],
                "day": [DAY.date(), None, DAY.date()],
                "code": ["7", "NA", "007"],
                "grade": pd.Categorical(["2", "1", "2"]),
                "paid": [True, False, True],
                "tags": [["a"], [], ["b"]],
            }
        )
    )
    frame = reading.frame
    assert frame.iloc[0].tolist() == [str(2**60), 1.234, 1.5, DAY, "7", "2", "true"]
    assert frame.isna().sum().tolist() == [0, 2, 1, 1, 0, 0, 0]
    assert reading.notices[0].column == "tags"


@pytest.mark.parametrize(
    "raw", [workbook(data=ROWS), parquet({"x": [1, 2, 3]})], ids=["xlsx", "pq"]
)
def test_damage_and_unpacked_size_are_refused(raw, monkeypatch):
    with pytest.raises(ex.DataError, match="damaged"):
        ex.read_table(raw[: len(raw) // 2])
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(ex.DataError, match="unpacks"):
        ex.read_table(raw)


@pytest.mark.parametrize("column", [1, 3])
def test_a_cell_merged_down_several_rows_counts_in_each(column):
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    rows = [["region", "size"], ["North", 1], [None, 2], [None, 3], ["South", 4], [None, 5]]
    for i, row in enumerate(rows, 3):
        for j, cell in enumerate(row, column):
            sheet.cell(i, j, cell)
    sheet.merge_cells(start_row=4, end_row=6, start_column=column, end_column=column)
    book.save(file)
    reading = ex.read_file(file.getvalue())
    assert reading.frame["region"][:4].tolist() == ["North", "North", "North", "South"]
    assert pd.isna(reading.frame["region"][4])
    assert "region" in next(n.message for n in reading.notices if n.topic == "merged")
