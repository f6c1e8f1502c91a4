"""Writes a table as an Excel file, so that text stays text and numbers stay numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from warehouse import sql

SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
NARROWEST, WIDEST = 12, 45
FORMATS_BY_TYPE = {"timestamp": "yyyy-mm-dd hh:mm:ss", "date": "yyyy-mm-dd", "decimal": "#,##0.00"}


@dataclass(frozen=True)
class Layout:
    """Each of the mappings is by a column's name, and may leave columns out."""

    # The lines above the table. The first is its title.
    heading: Sequence[str] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    formats: Mapping[str, str] = field(default_factory=dict)
    # In characters.
    widths: Mapping[str, int] = field(default_factory=dict)

    @property
    def header_row(self) -> int:
        return len(self.heading) + 1 if self.heading else 0


def write(table: sql.Relation, path: Path, layout: Layout) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "nan_inf_to_errors": True}
    first_row = layout.header_row + 1
    room = SHEET_ROWS - first_row
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        batches = table.to_arrow_reader(10_000)
        rows = (row.values() for batch in batches for row in batch.to_pylist())
        sheet = _sheet(book, table, layout)
        for number, row in enumerate(rows):
            # What one sheet cannot hold goes on to the next.
            if number and number % room == 0:
                sheet = _sheet(book, table, layout)
            sheet.write_row(first_row + number % room, 0, row)


def _sheet(book: Any, table: sql.Relation, layout: Layout) -> Any:
    sheet = book.add_worksheet()
    # Left alone, write() takes text such as =A1 for a formula, and an address for a link.
    sheet.add_write_handler(str, _write_text)
    labels = [layout.labels.get(name, name) for name in table.columns]
    for place, (name, kind) in enumerate(zip(table.columns, table.types, strict=True)):
        pattern = layout.formats.get(name) or FORMATS_BY_TYPE.get(kind.id, "General")
        wanted = max(len(labels[place]), layout.widths.get(name, 17)) + 2
        width = min(max(wanted, NARROWEST), WIDEST)
        sheet.set_column(place, place, width, book.add_format({"num_format": pattern}))
    for place, line in enumerate(layout.heading):
        style = {"bold": True, "font_size": 14} if place == 0 else {"font_color": "#57606A"}
        sheet.write(place, 0, line, book.add_format(style))
    sheet.write_row(layout.header_row, 0, labels, book.add_format({"bold": True, "bottom": 1}))
    sheet.freeze_panes(layout.header_row + 1, 0)
    sheet.repeat_rows(layout.header_row)
    sheet.set_landscape()
    return sheet


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> Any:
    """Cuts the text to what a cell holds, as a longer one would end the writing of its row."""
    # Excel counts in UTF-16, where an emoji is two characters.
    fitting = text.encode("utf-16-le")[: 2 * CELL_CHARACTERS].decode("utf-16-le", "ignore")
    return sheet.write_string(row, column, fitting, style)
