"""Writes tables as an Excel file, so that text stays text and numbers stay numbers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from warehouse import sql

SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
# Excel allows 31 characters, and a second sheet of one name needs its number.
LONGEST_NAME = 27
MOST_FROZEN_ROWS = 10
NARROWEST, WIDEST = 12, 45
FORMATS_BY_TYPE = {"timestamp": "yyyy-mm-dd hh:mm:ss", "date": "yyyy-mm-dd", "decimal": "#,##0.00"}


@dataclass(frozen=True)
class Layout:
    """How a sheet looks. Each mapping is by a column's name, and may leave columns out."""

    # The lines above the table. The first is its title.
    heading: Sequence[str] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    formats: Mapping[str, str] = field(default_factory=dict)
    # In characters.
    widths: Mapping[str, int] = field(default_factory=dict)

    @property
    def header_row(self) -> int:
        return len(self.heading) + 1 if self.heading else 0


@dataclass(frozen=True)
class Worksheet:
    # Excel names it if this is empty.
    name: str
    columns: Sequence[str]
    rows: Iterable[Iterable[object]]
    layout: Layout

    @classmethod
    def of(cls, name: str, table: sql.Relation, layout: Layout) -> "Worksheet":
        usual = {
            column: FORMATS_BY_TYPE.get(kind.id, "")
            for column, kind in zip(table.columns, table.types, strict=True)
        }
        formats = {column: layout.formats.get(column) or usual[column] for column in usual}
        batches = table.to_arrow_reader(10_000)
        rows = (row.values() for batch in batches for row in batch.to_pylist())
        return cls(name, table.columns, rows, replace(layout, formats=formats))


def write(table: sql.Relation, path: Path, layout: Layout) -> None:
    write_all([Worksheet.of("", table, layout)], path, {})


def write_all(worksheets: Sequence[Worksheet], path: Path, properties: Mapping[str, str]) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "nan_inf_to_errors": True}
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        book.set_properties(dict(properties))
        for worksheet in worksheets:
            first_row = worksheet.layout.header_row + 1
            room = SHEET_ROWS - first_row
            sheet = _sheet(book, worksheet)
            for number, row in enumerate(worksheet.rows):
                # What one sheet cannot hold goes on to the next.
                if number and number % room == 0:
                    sheet = _sheet(book, worksheet)
                sheet.write_row(first_row + number % room, 0, row)


def _free_name(book: Any, wanted: str) -> str | None:
    name = " ".join(re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", wanted)[:LONGEST_NAME].split())
    if name.lower() in (each.name.lower() for each in book.worksheets()):
        return f"{name} {len(book.worksheets()) + 1}"
    return name or None


def _sheet(book: Any, worksheet: Worksheet) -> Any:
    sheet, layout = book.add_worksheet(_free_name(book, worksheet.name)), worksheet.layout
    # Left alone, write() takes text such as =A1 for a formula, and an address for a link.
    sheet.add_write_handler(str, _write_text)
    labels = [layout.labels.get(name, name) for name in worksheet.columns]
    for place, name in enumerate(worksheet.columns):
        pattern = layout.formats.get(name) or "General"
        wanted = max(len(labels[place]), layout.widths.get(name, 17)) + 2
        width = min(max(wanted, NARROWEST), WIDEST)
        sheet.set_column(place, place, width, book.add_format({"num_format": pattern}))
    for place, line in enumerate(layout.heading):
        style: dict[str, object] = (
            {"bold": True, "font_size": 14} if place == 0 else {"font_color": "#57606A"}
        )
        sheet.write(place, 0, line, book.add_format(style))
    for place, name in enumerate(worksheet.columns):
        # Numbers and dates stand on the right, and so must their labels.
        style = {
            "bold": True,
            "bottom": 1,
            "align": "right" if layout.formats.get(name) else "left",
        }
        sheet.write(layout.header_row, place, labels[place], book.add_format(style))
    if layout.header_row < MOST_FROZEN_ROWS:
        sheet.freeze_panes(layout.header_row + 1, 0)
    sheet.repeat_rows(layout.header_row)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    return sheet


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> Any:
    """Cuts the text to what a cell holds, as a longer one would end the writing of its row."""
    # Excel counts in UTF-16, where an emoji is two characters.
    fitting = text.encode("utf-16-le")[: 2 * CELL_CHARACTERS].decode("utf-16-le", "ignore")
    return sheet.write_string(row, column, fitting, style)
