"""Tables as downloads that open in Excel just as they are here.

A workbook says which cells are text, so `=1+1`, `007` and Chinese all survive. Its XML is put
together a column at a time, since the usual writers take half a minute for 200,000 rows.
"""

import html
import io
import re
import zipfile
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.messages import DataError

ROWS_PER_SHEET = 2**20 - 1  # Excel's limits; further rows go on to further sheets
MOST_COLUMNS = 2**14
LONGEST_CELL = 2**15 - 1
CELLS_PER_BLOCK = 500_000
DAY_ZERO = pd.Timestamp("1899-12-30").as_unit("s")

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINK = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_HEADING, _DAY, _MOMENT = 1, 2, 3  # positions in cellXfs
_STYLES = (
    f'<styleSheet {_MAIN}><numFmts><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/>'
    '<numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>'
    '<fonts><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders>'
    '<cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/><xf fontId="1" applyFont="1"/>'
    '<xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="165" applyNumberFormat="1"/></cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
# What XML cannot hold is written as _xHHHH_, so text that looks like that is escaped too.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def spreadsheet(frame: pd.DataFrame) -> bytes:
    """The content of an .xlsx file. The index is left out."""
    if frame.shape[1] > MOST_COLUMNS:
        raise DataError("Excel holds at most {limit:,} columns.", limit=MOST_COLUMNS)
    starts = range(0, max(len(frame), 1), ROWS_PER_SHEET)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in _contents_pages(len(starts)).items():
            archive.writestr(name, text)
        for number, start in enumerate(starts, 1):
            with archive.open(f"xl/sheet{number}.xml", "w") as sheet:
                for text in _sheet(frame.iloc[start : start + ROWS_PER_SHEET]):
                    sheet.write(text.encode())
    return content.getvalue()


def _contents_pages(n_sheets: int) -> dict[str, str]:
    numbers = range(1, n_sheets + 1)
    parts = [*((f"sheet{n}", "worksheet") for n in numbers), ("styles", "styles")]
    types = "".join(
        f'<Override PartName="/xl/{name}.xml" ContentType="{_TYPE}.{kind}+xml"/>'
        for name, kind in [("workbook", "sheet.main"), *parts]
    )
    sheets = "".join(f'<sheet name="Sheet{n}" sheetId="{n}" r:id="rId{n}"/>' for n in numbers)
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _links([("xl/workbook", "officeDocument")]),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINK}"><bookViews><workbookView/>'
        f"</bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _links(parts),
        "xl/styles.xml": _STYLES,
    }


def _links(parts: list[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_LINK}/{kind}" Target="{name}.xml"/>'
        for n, (name, kind) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _sheet(frame: pd.DataFrame) -> Iterator[str]:
    headings = "".join(_text_cell(name, _HEADING) for name in frame.columns)
    yield (
        f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" '
        'topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        '<sheetFormatPr defaultColWidth="19" defaultRowHeight="15"/>'
        f"<sheetData><row>{headings}</row>"
    )
    step = CELLS_PER_BLOCK // max(frame.shape[1], 1)
    for start in range(0, len(frame), step):
        cells = [_cells(column) for _, column in frame.iloc[start : start + step].items()]
        yield "".join(pc.binary_join_element_wise("<row>", *cells, "</row>", "").to_pylist())
    yield "</sheetData></worksheet>"


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "iuf":
        return _number_cells(column.to_numpy(float, na_value=np.nan), 0)
    if column.dtype.kind == "M":
        days = ((column.dt.tz_localize(None) - DAY_ZERO) / pd.Timedelta(days=1)).to_numpy(float)
        if not (days < 61).any():  # Excel's calendar is right from March 1900 only
            return _number_cells(days, _MOMENT if (days % 1 > 0).any() else _DAY)
    codes, distinct = pd.factorize(column)
    return pa.array(["<c/>", *map(_cell, distinct.tolist())]).take(codes + 1)


def _number_cells(values: np.ndarray, style: int) -> pa.Array:
    texts = pa.array(values, mask=~np.isfinite(values)).cast(pa.string())
    start = f'<c s="{style}"><v>' if style else "<c><v>"
    return pc.binary_join_element_wise(start, texts, "</v></c>", "").fill_null("<c/>")


def _cell(value: object) -> str:
    if type(value) in (int, float):
        return _number_cells(np.array([value], float), 0)[0].as_py()
    return _text_cell(value, 0)


def _text_cell(value: object, style: int) -> str:
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value)[:LONGEST_CELL])
    text = html.escape(text, quote=False)
    return f'<c s="{style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
