"""Opens a file as a plain table, with the sheet, encoding and header that its layout had."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from etl import column_aliases, readers
from etl.intake import remembered
from etl.intake.shaping import dated_columns, heading_columns, headings, period_groups, two_headers
from etl.intake.shaping.dated_columns import VALUE
from etl.intake.suggest.dataset import is_named_only_for_sales
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.readers.headers import names_as_written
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
        if cells.assumed_encoding and (fits := layouts.fitting(history, cells.header)):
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
    as_saved = cells.header
    cells = _with_one_header(cells, asked, history)
    cells = _with_headings_as_columns(cells, asked, history)
    cells.sheets = {
        sheet: cells.header if header == as_saved else _as_last_read(sheet, header, history)
        for sheet, header in cells.sheets.items()
    }
    return _with_dates_as_rows(cells, asked, history)


def _as_last_read(sheet: str, header: list[str], history: list[Import]) -> list[str]:
    """The header of a sheet that is not open, with the names and columns that it got last time."""
    written = names_as_written(header)
    for record in reversed(history):
        is_that_sheet = record.reading.sheet == sheet and len(record.header) >= len(header)
        if is_that_sheet and all(map(str.__contains__, record.header, written)):
            return record.header
    return header


def _with_one_header(cells: Cells, asked: ImportConfig, history: list[Import]) -> Cells:
    periods = period_groups.find(cells)
    if periods and not _goes_by_one_row(cells, [*periods.names, VALUE], asked, history):
        return period_groups.with_only_units(cells, periods)
    rows = two_headers.find(cells)
    if rows is None:
        return cells
    keeps_names = _goes_by_one_row(cells, rows.names, asked, history)
    return two_headers.joined(cells, rows, cells.header if keeps_names else rows.names)


def _goes_by_one_row(
    cells: Cells, names: list[str], asked: ImportConfig, history: list[Import]
) -> bool:
    """Whether a mapping uses the names in one of two header rows, and would lose them to these."""
    lost = layouts.signature(cells.header) - layouts.signature(names)
    used = {*asked.columns, *asked.custom_names}
    if not layouts.fitting(history, names) and (fits := layouts.fitting(history, cells.header)):
        used |= fits[-1].reading.columns
    is_remembered = any(record.header == cells.header for record in history)
    return is_remembered or bool(lost & layouts.signature(used))


def _with_headings_as_columns(cells: Cells, asked: ImportConfig, history: list[Import]) -> Cells:
    def is_expected(label: str) -> bool:
        fits = layouts.fitting(history, [*cells.header, label])
        used = asked.columns | (fits[-1].reading.columns if fits else set())
        missing = layouts.signature(used) - layouts.signature(cells.header)
        return column_aliases.reduce(label) in missing

    levels = headings.find(cells, is_expected)
    if not levels:
        return cells
    filled_down, fits = asked.fill_down, layouts.fitting(history, cells.header)
    if filled_down is None and fits:
        filled_down = fits[-1].reading.fill_down
    # Filled down, a heading keeps its label, and what is stored goes by such names.
    as_they_are = set(map(column_aliases.reduce, filled_down or []))
    if any(column_aliases.reduce(level.own_column or "") in as_they_are for level in levels):
        return cells
    # Before format 3 headings filled no column, and the stored rows have their keys without them.
    unfilled = {name for each in fits if each.version < 3 for name in layouts.used_columns(each)}
    reserved = [name for name in cells.header if column_aliases.reduce(name) in unfilled]
    return heading_columns.added(cells, levels, reserved)


def _with_dates_as_rows(cells: Cells, asked: ImportConfig, history: list[Import]) -> Cells:
    def wanted(header: list[str]) -> list[str]:
        dated = dated_columns.among(cells, header)
        return dated if dated and _are_the_data(cells.title, header, dated, asked, history) else []

    cells.sheets = {
        name: dated_columns.header_of(header, wanted(header))
        for name, header in cells.sheets.items()
    }
    dated = wanted(cells.header)
    return dated_columns.as_rows(cells, dated) if dated else cells


def _are_the_data(
    title: str, header: list[str], dated: list[str], asked: ImportConfig, history: list[Import]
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
    # Sales by month often stand beside the stock, and can be had by asking for sales, also
    # in the file's name.
    is_asked_for = asked.dataset in ("sales", "sales_forecasts") or (
        not (asked.dataset or fits or is_named("order_id")) and is_named_only_for_sales(title)
    )
    return (is_asked_for and not is_named("sale_date")) or not is_whole
