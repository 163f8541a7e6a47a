import io
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from explorer.export import spreadsheet as module
from explorer.export.spreadsheet import spreadsheet


def sheets(frame):
    return openpyxl.load_workbook(io.BytesIO(spreadsheet(frame))).worksheets


def test_text_stays_text():
    texts = ["=1+1", "+86 10", "-2+3", "@SUM(A1)", "007", "沙土", '<b>"x" & y\\', " padded "]
    [sheet] = sheets(pd.DataFrame({"=名称": texts}))
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [
        (text, "s") for text in ["=名称", *texts]
    ]


def test_numbers_dates_and_gaps_keep_their_kind_and_place():
    frame = pd.DataFrame(
        {
            "x": [1 / 3, np.nan, -2e-9],
            "day": pd.to_datetime(["2025-04-03", "2024-02-29", None]),
            "level": pd.Categorical([None, 1, 0]),
        }
    )
    assert list(sheets(frame)[0].values)[1:] == [
        (1 / 3, datetime(2025, 4, 3), None),
        (None, datetime(2024, 2, 29), 1),
        (-2e-9, None, 0),
    ]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_control_characters_come_back():
    frame = pd.DataFrame({"t": ["a\x0bb", "_x0041_", "two\nlines"]})
    back = pd.read_excel(io.BytesIO(spreadsheet(frame)), engine="calamine")
    assert back["t"].tolist() == frame["t"].tolist()


def test_rows_beyond_a_sheet_go_on_to_the_next(monkeypatch):
    monkeypatch.setattr(module, "ROWS_PER_SHEET", 2)
    found = [list(sheet.values) for sheet in sheets(pd.DataFrame({"n": [1, 2, 3]}))]
    assert found == [[("n",), (1,), (2,)], [("n",), (3,)]]
