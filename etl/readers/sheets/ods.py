"""The date system of an .ods, its merged cells, and its formulas that were never calculated.

One element can stand for thousands of rows or columns, and a sheet as a rule ends with a million
empty rows written that way. So the size is checked here, before anything is laid out.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from etl.readers import limits
from etl.readers.sheets.facts import Extras, MergedDown, Positions
from etl.readers.sheets.messages import HAS_PASSWORD, TOO_SPREAD_OUT
from workspace.errors import Refused

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
VALUES = [f"{OFFICE}{kind}value" for kind in ("", "string-", "date-", "time-", "boolean-")]
# The library takes a sheet of more cells for a damaged file.
MOST_CELLS = 100_000_000


@dataclass
class _Sheet:
    rows_so_far: int = 0
    width: int = 0
    merged: list[MergedDown] = field(default_factory=list)
    uncalculated: Positions = field(default_factory=lambda: defaultdict(list))


def read(archive: ZipFile) -> Extras:
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise Refused(HAS_PASSWORD)
    sheets, sheet, day_zero = {}, _Sheet(), ""
    with archive.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            if element.tag == f"{TABLE}table-row":
                _take_row(element, sheet)
                element.clear()
            elif element.tag == f"{TABLE}table":
                sheets[element.get(f"{TABLE}name", "")], sheet = sheet, _Sheet()
                element.clear()
            elif element.tag == f"{TABLE}null-date":
                day_zero = element.get(f"{TABLE}date-value", "")
    return Extras(
        counts_days_from_1904=day_zero.startswith("1904-01-01"),
        uncalculated={name: each.uncalculated for name, each in sheets.items()},
        merged={name: each.merged for name, each in sheets.items()},
    )


def _take_row(row: Element, sheet: _Sheet) -> None:
    first = sheet.rows_so_far
    sheet.rows_so_far += int(row.get(f"{TABLE}number-rows-repeated", 1))
    filled = list(_filled_cells(row))
    if not filled:
        return
    sheet.width = max(sheet.width, filled[-1][1].stop)
    limits.check_columns(sheet.width)
    if sheet.rows_so_far * sheet.width > MOST_CELLS:
        raise Refused(TOO_SPREAD_OUT)
    for cell, columns in filled:
        if (height := int(cell.get(f"{TABLE}number-rows-spanned", 1))) > 1:
            sheet.merged.append(MergedDown(first, first + height - 1, columns.start))
        if f"{TABLE}formula" in cell.attrib and not _has_value(cell):
            for row_no in range(first, sheet.rows_so_far):
                sheet.uncalculated[row_no] += columns


def _filled_cells(row: Element) -> Iterator[tuple[Element, range]]:
    """Yields the cells that hold something, each with the columns that it stands for."""
    columns = range(0)
    for cell in row:
        repeats = int(cell.get(f"{TABLE}number-columns-repeated", 1))
        columns = range(columns.stop, columns.stop + repeats)
        if f"{OFFICE}value-type" in cell.attrib or f"{TABLE}formula" in cell.attrib:
            yield cell, columns


def _has_value(cell: Element) -> bool:
    """Whether a cell has a result. A result of empty text is written as an empty paragraph."""
    return len(cell) > 0 or any(name in cell.attrib for name in VALUES)
