"""The date system of an .xlsx, and its formulas that were never calculated."""

import io
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, reduce
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from etl.readers import limits
from etl.readers.sheets.facts import Extras, Positions

USUAL_BOOK = "xl/workbook.xml"
# Parsing a sheet in Python is slow, so a quick search first shows whether there is any need.
FORMULA_END = rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f\b[^<>]*/>)"
FORMULA_WITHOUT_RESULT = FORMULA_END + rb"(?!<(?:\w+:)?v>[^<])"
FORMULA_WITH_REAL_RESULT = FORMULA_END + rb"\s*<(?:\w+:)?v\b[^<>/]*>(?!0<)[^<]"
FILLED_FAR_COLUMN = rb'<c r="([A-Z]{3})\d+"[^<>/]*><(?:v|is|f)'


def read(archive: ZipFile) -> Extras:
    # Programs differ in the case of these names, and Excel does not mind.
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    book_part = _related_parts(archive, parts, "", "Type").get("officeDocument", USUAL_BOOK)
    book = ElementTree.fromstring(archive.read(parts[book_part]))
    extras = Extras(counts_days_from_1904=_is_on(book, "workbookPr", "date1904"))
    awaits_calculation = _is_on(book, "calcPr", "fullCalcOnLoad")
    sheet_parts = _related_parts(archive, parts, book_part, "Id")
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        ids = [value for name, value in sheet.items() if name.endswith("}id")]
        if not ids or sheet_parts.get(ids[0]) not in parts:
            continue
        content = archive.read(parts[sheet_parts[ids[0]]])
        _check_columns(content)
        extras.uncalculated[sheet.attrib["name"]] = _uncalculated(content, awaits_calculation)
    return extras


def _related_parts(archive: ZipFile, parts: dict[str, str], part: str, by: str) -> dict[str, str]:
    """The parts that one part points to, by their `Id` or by the last word of their `Type`."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in parts:
        return {}
    return {
        posixpath.basename(relation.get(by, "")): _resolved(folder, relation.get("Target", ""))
        for relation in ElementTree.fromstring(archive.read(parts[listing]))
    }


def _resolved(folder: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(folder, target)).lstrip("/").lower()


def _is_on(book: Element, tag: str, setting: str) -> bool:
    return any(each.get(setting) in ("1", "true") for each in book.iterfind(f"{{*}}{tag}"))


def _check_columns(content: bytes) -> None:
    letters = max(re.findall(FILLED_FAR_COLUMN, content), default=b"")
    limits.check_columns(_column_number(letters.decode()))


@cache
def _column_number(letters: str) -> int:
    """Turns a column's letters into its number, where A is 1."""
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0)


def _uncalculated(content: bytes, awaits_calculation: bool) -> Positions:
    if b"f>" not in content:
        return {}
    # XlsxWriter puts 0 for every result, and asks whoever opens the file to calculate.
    do_zeros_stand_in = awaits_calculation and not re.search(FORMULA_WITH_REAL_RESULT, content)
    no_results = (None, "0") if do_zeros_stand_in else (None,)
    positions: Positions = defaultdict(list)
    if re.search(FORMULA_END if do_zeros_stand_in else FORMULA_WITHOUT_RESULT, content):
        for row_no, column, result in _formulas(content):
            if result in no_results:
                positions[row_no].append(column)
    return positions


def _formulas(content: bytes) -> Iterator[tuple[int, int, str | None]]:
    """Yields each formula's row, column and result.

    A row or a cell without an address follows the last.
    """
    line = 0
    for _, row in ElementTree.iterparse(io.BytesIO(content)):
        if not row.tag.endswith("}row"):
            continue
        namespace = row.tag.removesuffix("row")
        line, column = int(row.get("r", line + 1)), 0
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789").upper()
            column = _column_number(letters) or column + 1
            if cell.find(f"{namespace}f") is not None:
                yield line - 1, column - 1, _result(cell, namespace)
        row.clear()


def _result(cell: Element, namespace: str) -> str | None:
    if cell.find(f"{namespace}is") is not None:
        return ""
    result = cell.findtext(f"{namespace}v")
    # Only text can be calculated and yet empty.
    return result if cell.get("t") == "str" else result or None
