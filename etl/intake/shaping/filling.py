"""Fills the cells that a report leaves empty because the row above has said it."""

from etl import systems
from etl.intake.stages import Mapped
from etl.problems import Action, Note, NoteKind, Remedy
from etl.sources.cells import Cells
from warehouse import sql
from warehouse.catalogue.datasets import LINE_FIELDS, LINE_OR_ORDER_FIELDS
from workspace.plurals import counted

DATA_ROWS = "cells where rowid not in (select row_no from layout_rows)"
GROUPING_FIELDS = ("client_id", "site_id", "organization_id", "shop_id")


def fill_down(cells: Cells, names: list[str]) -> list[Note]:
    if not names:
        return []
    columns = list(map(cells.column, names))
    others = sql.listed([*(cell for cell in cells.columns if cell not in columns), "null"])
    above = sql.listed(
        f"last_value({cell} ignore nulls) over (order by rowid) as {cell}" for cell in columns
    )
    cells.connection.execute(f"""
        update cells set {sql.listed(f"{cell} = above.{cell}" for cell in columns)}
        from (select rowid as row_no, {above} from {DATA_ROWS}) as above
        where cells.rowid = above.row_no""")
    headings = sql.value(
        cells.connection,
        f"""insert into layout_rows
        select rowid, 'a heading' from {DATA_ROWS} and coalesce({others}) is null""",
    )
    facts = f"Left out as the heading of the rows below: {counted(headings, 'row')}."
    return [Note(NoteKind.ROWS_LEFT_OUT, facts)] if headings else []


def notice_gaps(cells: Cells, mapped: Mapped) -> list[Note]:
    """A column that names each of its values once, above empty cells, may head groups of rows."""
    notes = []
    for field in [name for name in GROUPING_FIELDS if name in mapped.reading.mapping]:
        name = mapped.reading.mapping[field][0]
        cell = cells.column(name)
        empty, filled = sql.row(
            cells.connection, f"select count(*) - count({cell}), count({cell}) from {DATA_ROWS}"
        )
        heads_groups = f"""
            select count(distinct {cell}) = count({cell})
                and arg_min_null({cell}, rowid) is not null from {DATA_ROWS}"""
        if empty >= filled > 1 and sql.value(cells.connection, heads_groups):
            remedy = Remedy(Action.FILL_DOWN, field, "if that means the value above")
            facts = f"{name} is empty in {counted(empty, 'row')}."
            notes.append(Note(NoteKind.READ_AS_EMPTY, facts, (remedy,)))
    return notes


def continue_orders(cells: Cells, mapped: Mapped) -> list[Note]:
    """Gives a row that only adds a line to the order above that order's own cells."""
    system = systems.of(cells.header)
    is_usual = bool(system and system.dates_are_the_orders)
    if not _find_further_lines(cells, mapped, is_usual):
        return []
    connection, mapping = cells.connection, mapped.reading.mapping
    read = {name for field, names in mapping.items() if field not in LINE_FIELDS for name in names}
    read |= {each.column for each in mapped.reading.filters or []}
    read |= set(system.columns_read(cells.header) if system else [])
    read -= {name for field in LINE_FIELDS for name in mapping.get(field, [])}
    columns = sorted(map(cells.column, read))
    count, *filled = sql.row(
        connection,
        f"""select count(*), {sql.listed(f"count({cell})" for cell in columns)}
        from cells semi join further_lines on cells.rowid = row_no""",
    )
    # A column that any further line fills is the line's own, and there an empty cell means it.
    of_order = {cell for cell, rows in zip(columns, filled, strict=True) if not rows}
    of_order.add(cells.column(mapping["order_id"][0]))
    connection.execute(f"""
        update cells set {sql.listed(f"{cell} = first_row.{cell}" for cell in sorted(of_order))}
        from further_lines inner join cells as first_row on first_row_no = first_row.rowid
        where cells.rowid = further_lines.row_no""")
    facts = f"Read as further lines of the order above: {counted(count, 'row')}."
    return [] if is_usual else [Note(NoteKind.ROWS_JOINED, facts)]


def _find_further_lines(cells: Cells, mapped: Mapped, is_usual: bool) -> bool:
    """Makes the table `further_lines (row_no, first_row_no)`, if there are any."""
    columns = {name: cells.column(names[0]) for name, names in mapped.reading.mapping.items()}
    naming = [columns[name] for name in ("line_id", "variant_id") if name in columns]
    naming = naming or [columns[name] for name in LINE_FIELDS if name in columns]
    if "order_id" not in columns or not naming:
        return False
    order, day = columns["order_id"], columns.get("order_date")
    may_have_any = (
        f"select exists (from {DATA_ROWS} and ({order} is null or {day or order} is null))"
    )
    if not (is_usual or sql.value(cells.connection, may_have_any)):
        return False

    on_lines = ("order_id", "company_id", "currency", *LINE_FIELDS, *LINE_OR_ORDER_FIELDS)
    of_orders = sql.listed(["null", *(columns[name] for name in columns if name not in on_lines)])
    is_only_a_line = f"coalesce({sql.listed(naming)}) is not null and coalesce({of_orders}) is null"
    is_further = f"{is_only_a_line} and {order} is null"
    if is_usual:
        is_further = f"{order} = lag({order}) over (order by rowid)"
    elif day:
        # Others repeat the order's number and nothing else of it.
        dated_order = f"last_value(if({day} is null, null, {order}) ignore nulls)"
        is_same_order = f"{order} = {dated_order} over (order by rowid)"
        is_further = f"{is_only_a_line} and ({order} is null or {is_same_order})"
    cells.connection.execute(f"""
        create or replace table further_lines as
        select row_no, max(if(is_further, null, row_no)) over (order by row_no) as first_row_no
        from (select rowid as row_no, coalesce({is_further}, false) as is_further from {DATA_ROWS})
        qualify is_further and first_row_no is not null""")
    return bool(sql.value(cells.connection, "select count(*) from further_lines"))
