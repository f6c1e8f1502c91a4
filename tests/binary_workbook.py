"""Writes a small .xlsb, as no free program does. The names are those of Microsoft's [MS-XLSB]."""

import io
import struct
import zipfile
from dataclasses import dataclass
from datetime import date

ROW_HEADER, CELL_REAL, CELL_TEXT, FORMULA_ERROR = 0, 5, 6, 11
BEGIN_SHEET, END_SHEET, DIMENSIONS, BEGIN_DATA, END_DATA = 129, 130, 148, 145, 146
BEGIN_MERGES, MERGE, END_MERGES = 177, 176, 178
BEGIN_BOOK, END_BOOK, PROPERTIES, BEGIN_SHEETS, SHEET, END_SHEETS = 131, 132, 153, 143, 156, 144
BEGIN_STYLES, END_STYLES, BEGIN_FORMATS, FORMAT, END_FORMATS = 278, 279, 617, 47, 618
GENERAL, SHORT_DATE = 0, 14
RELATIONS = "http://schemas.openxmlformats.org/package/2006/relationships"
KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
CONTENT_TYPES = """<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
    <Default Extension="bin" ContentType="application/vnd.ms-excel.sheet.binary.macroEnabled.main"/>
</Types>"""


@dataclass
class FailedFormula:
    code: int


REF, NOT_AVAILABLE = FailedFormula(0x17), FailedFormula(0x2A)


def binary_workbook(rows, merged=(), counts_from_1904=False):
    """`merged` holds the first row, last row, first column and last column of each range."""
    day_zero = date(1904, 1, 1) if counts_from_1904 else date(1899, 12, 30)
    parts = {
        "[Content_Types].xml": CONTENT_TYPES,
        "_rels/.rels": _relations(officeDocument="xl/workbook.bin"),
        "xl/_rels/workbook.bin.rels": _relations(
            worksheet="worksheets/sheet1.bin", styles="styles.bin"
        ),
        "xl/workbook.bin": b"".join(_book(counts_from_1904)),
        "xl/styles.bin": b"".join(_styles()),
        "xl/worksheets/sheet1.bin": b"".join(_sheet(rows, merged, day_zero)),
    }
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def _relations(**targets):
    relations = "".join(
        f'<Relationship Id="rId{number}" Type="{KINDS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), start=1)
    )
    return f'<Relationships xmlns="{RELATIONS}">{relations}</Relationships>'


def _book(counts_from_1904):
    yield _record(BEGIN_BOOK)
    yield _record(PROPERTIES, struct.pack("<II", counts_from_1904, 0) + _text(""))
    yield _record(BEGIN_SHEETS)
    yield _record(SHEET, struct.pack("<II", 0, 1) + _text("rId1") + _text("Orders"))
    yield _record(END_SHEETS)
    yield _record(END_BOOK)


def _styles():
    yield _record(BEGIN_STYLES)
    yield _record(BEGIN_FORMATS, struct.pack("<I", 2))
    for number_format in (GENERAL, SHORT_DATE):
        yield _record(FORMAT, struct.pack("<HH12x", 0, number_format))
    yield _record(END_FORMATS)
    yield _record(END_STYLES)


def _sheet(rows, merged, day_zero):
    yield _record(BEGIN_SHEET)
    yield _record(DIMENSIONS, struct.pack("<4I", 0, len(rows) - 1, 0, max(map(len, rows)) - 1))
    yield _record(BEGIN_DATA)
    for row_no, row in enumerate(rows):
        yield _record(ROW_HEADER, struct.pack("<I13x", row_no))
        for place, value in enumerate(row):
            if value is not None:
                yield _cell(place, value, day_zero)
    yield _record(END_DATA)
    if merged:
        yield _record(BEGIN_MERGES, struct.pack("<I", len(merged)))
        for corners in merged:
            yield _record(MERGE, struct.pack("<4I", *corners))
        yield _record(END_MERGES)
    yield _record(END_SHEET)


def _cell(place, value, day_zero):
    start = struct.pack("<II", place, isinstance(value, date))
    if isinstance(value, str):
        return _record(CELL_TEXT, start + _text(value))
    if isinstance(value, FailedFormula):
        formula = struct.pack("<IBBI", 2, 0x1C, value.code, 0)
        return _record(FORMULA_ERROR, start + struct.pack("<BH", value.code, 0) + formula)
    number = (value - day_zero).days if isinstance(value, date) else value
    return _record(CELL_REAL, start + struct.pack("<d", number))


def _text(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def _record(kind, content=b""):
    return _seven_bits_a_byte(kind) + _seven_bits_a_byte(len(content)) + content


def _seven_bits_a_byte(number):
    if number < 128:
        return bytes([number])
    return bytes([128 + number % 128]) + _seven_bits_a_byte(number // 128)
