"""Opens a file as a plain table, with the sheet, encoding and header that its layout had."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from etl import column_aliases, readers
from etl.intake import remembered
from etl.intake.shaping import dated_columns, heading_columns, headings
from etl.intake.shaping.dated_columns import VALUE
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.store import layouts
from etl.store.log import Log
from etl.store.records import Import, ImportConfig
from warehouse.catalogue import datasets
from warehouse.catalogue.fields import FIELDS
from workspace import settings

# A row with all the fields of one of these is whole, and any dated columns are an extra.
WHOLE_ROWS = [("order_id",), ("current_stock_qty",), ("sale_date", "quantity")]


@contextmanager
def open_for(log: Log, path: Path, answers: Answers) -> Iterator[Cells]:
    asked, history = answers.asked, log.layout_history()
    history = [record for record in history if asked.dataset in (None, record.dataset)]
    used = [asked, *(record.reading for record in history)]
    expected = {name for each in used if each.has_header is not False for name in each.columns}
    opened = partial(readers.open_file, path, settings.load(log.workspace).zone, expected=expected)
    sheet, encoding, has_header = asked.sheet, asked.encoding, asked.has_header
    with opened(sheet, encoding, has_header=has_header) as as_saved:
        cells = _as_table(as_saved, asked, history)
        if len(cells.sheets) > 1 and not sheet:
            sheet = remembered.sheet(history, cells, answers)
        if cells.is_encoding_assumed and (fits := layouts.fitting(history, cells.header)):
            encoding = fits[-1].reading.encoding
        if has_header is None and cells.has_header and remembered.is_headless(history, cells):
            has_header = False
        is_same_sheet = sheet in (None, cells.sheet)
        if is_same_sheet and (encoding, has_header) == (asked.encoding, asked.has_header):
            yield cells
            return
    with opened(sheet, encoding, has_header=has_header) as as_saved:
        yield _as_table(as_saved, asked, history)


def _as_table(cells: Cells, asked: ImportConfig, history: list[Import]) -> Cells:
    return _with_dates_as_rows(_with_headings_as_columns(cells, asked, history), asked, history)


def _with_headings_as_columns(cells: Cells, asked: ImportConfig, history: list[Import]) -> Cells:
    def is_expected(label: str) -> bool:
        fits = layouts.fitting(history, [*cells.header, label])
        used = asked.columns | (fits[-1].reading.columns if fits else set())
        missing = layouts.signature(used) - layouts.signature(cells.header)
        return column_aliases.reduce(label) in missing

    levels = headings.find(cells, is_expected)
    if not levels:
        return cells
    filled_down = asked.fill_down
    if filled_down is None and (fits := layouts.fitting(history, cells.header)):
        filled_down = fits[-1].reading.fill_down
    # Filled down, a heading keeps its label, and what is stored goes by such names.
    as_they_are = set(map(column_aliases.reduce, filled_down or []))
    if any(column_aliases.reduce(level.own_column or "") in as_they_are for level in levels):
        return cells
    cells = heading_columns.added(cells, levels)
    if cells.sheet:
        cells.sheets[cells.sheet] = cells.header
    return cells


def _with_dates_as_rows(cells: Cells, asked: ImportConfig, history: list[Import]) -> Cells:
    def wanted(header: list[str]) -> list[str]:
        dated = dated_columns.among(cells, header)
        return dated if dated and _are_the_data(header, dated, asked, history) else []

    cells.sheets = {
        name: dated_columns.header_of(header, wanted(header))
        for name, header in cells.sheets.items()
    }
    dated = wanted(cells.header)
    return dated_columns.as_rows(cells, dated) if dated else cells


def _are_the_data(
    header: list[str], dated: list[str], asked: ImportConfig, history: list[Import]
) -> bool:
    """Whether the dated columns hold what the file is about, and are not just beside that."""
    if asked.columns & set(dated):
        return False
    if VALUE in asked.columns and VALUE not in header:
        return True
    if asked.dataset:
        units = datasets.get(asked.dataset).units
        if units is None or asked.mapping.get(units):
            return False
    if fits := layouts.fitting(history, dated_columns.header_of(header, dated)):
        units_field = datasets.get(fits[-1].dataset).units
        if units_field or layouts.signature(fits[-1].header) == layouts.signature(header):
            return VALUE in fits[-1].reading.columns

    def is_named(field: str) -> bool:
        return any(
            column_aliases.rank(name, FIELDS[field]) is not None
            and not column_aliases.is_vague(name, field)
            for name in header
            # A bare quantity beside dated columns is their total.
            if field == "quantity" or not column_aliases.fits_alias(name, "{qty}")
        )

    is_whole = any(all(map(is_named, fields)) for fields in WHOLE_ROWS)
    # Sales by month often stand beside the stock, and can be had by asking for sales.
    is_asked_for = asked.dataset in ("sales", "sales_forecasts") and not is_named("sale_date")
    return is_asked_for or not is_whole
