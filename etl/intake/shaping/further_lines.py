"""Rows that only add a line to the order above, and leave that order's own cells empty."""

from etl import systems
from etl.intake.shaping.layout_rows import DATA_ROWS
from etl.intake.stages import Mapped
from etl.problems import FileWarning, WarningKind
from etl.readers.cells import Cells
from etl.store.records import ImportConfig
from etl.systems import System
from warehouse import sql
from warehouse.catalogue.datasets import (
    CUSTOMER,
    LINE_FIELDS,
    LINE_OR_ORDER_FIELDS,
    TAX_AND_SHIPPING,
)
from workspace.plurals import counted

MAY_BE_ON_A_LINE = (
    "order_id",
    "company_id",
    "currency",
    "row_type",
    CUSTOMER,
    *TAX_AND_SHIPPING,
    *LINE_FIELDS,
    *LINE_OR_ORDER_FIELDS,
)


def complete(cells: Cells, mapped: Mapped) -> list[FileWarning]:
    connection, system = cells.connection, systems.of(cells.header)
    is_expected = bool(system and system.has_further_lines)
    is_further = _condition(cells, mapped.import_config, is_expected)
    if is_further is None:
        return []
    connection.execute(f"""
        create or replace table further_lines as
        select row_no, max(if(is_further, null, row_no)) over (order by row_no) as first_row_no
        from (select rowid as row_no, coalesce({is_further}, false) as is_further from {DATA_ROWS})
        qualify is_further and first_row_no is not null""")
    count = sql.value(connection, "select count(*) from further_lines")
    if not count:
        return []
    copied = sql.listed(
        f"{cell} = first_row.{cell}"
        for cell in _cells_of_the_order(cells, mapped.import_config, system)
    )
    connection.execute(f"""
        update cells set {copied}
        from further_lines inner join cells as first_row on first_row_no = first_row.rowid
        where cells.rowid = further_lines.row_no""")
    facts = f"Read as further lines of the order above: {counted(count, 'row')}."
    return [] if is_expected else [FileWarning(WarningKind.ROWS_JOINED, facts)]


def _condition(cells: Cells, import_config: ImportConfig, is_expected: bool) -> str | None:
    """SQL for whether a row is a further line, or None if the file can have none."""
    columns = {name: cells.column(names[0]) for name, names in import_config.mapping.items()}
    if "order_id" not in columns:
        return None
    order, day = columns["order_id"], columns.get("order_date")
    if is_expected:
        return f"{order} is null or {order} = lag({order}) over (order by rowid)"

    # Without a product or a line number, it could as well be a subtotal.
    naming = [columns[name] for name in ("line_id", "variant_id") if name in columns]
    has_gaps = f"select exists (from {DATA_ROWS} and ({order} is null or {day or order} is null))"
    if not (naming and sql.value(cells.connection, has_gaps)):
        return None
    of_orders = ["null", *(columns[name] for name in columns if name not in MAY_BE_ON_A_LINE)]
    is_only_a_line = (
        f"coalesce({sql.listed(naming)}) is not null and coalesce({sql.listed(of_orders)}) is null"
    )
    if day is None:
        return f"{is_only_a_line} and {order} is null"
    # Some repeat the order's number, and nothing else of it.
    last_dated = f"last_value(if({day} is null, null, {order}) ignore nulls) over (order by rowid)"
    return f"{is_only_a_line} and ({order} is null or {order} = {last_dated})"


def _cells_of_the_order(
    cells: Cells, import_config: ImportConfig, system: System | None
) -> list[str]:
    """Returns the columns that a further line takes from its order's first row.

    A column that any further line fills is the line's own, and there an empty cell means it.
    """
    used = import_config.columns | import_config.kept_names.keys()
    used |= set(system.columns_read(cells.header) if system else [])
    not_copied = (*LINE_FIELDS, *TAX_AND_SHIPPING)
    of_lines = {name for field in not_copied for name in import_config.mapping.get(field, [])}
    columns = sorted(map(cells.column, used - of_lines))
    filled = sql.row(
        cells.connection,
        f"""select {sql.listed(f"count({cell})" for cell in columns)}
        from cells semi join further_lines on cells.rowid = row_no""",
    )
    order = cells.column(import_config.mapping["order_id"][0])
    return [cell for cell, rows in zip(columns, filled, strict=True) if cell == order or not rows]
