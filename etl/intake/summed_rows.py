"""Decides whether the rows of an order repeat one of the user's own amounts or add up.

The `value|currency` of summed_cells.py becomes the entries of etl/store/amount_entries.py.
"""

from dataclasses import replace

from etl.intake import invoices, summed_notes
from etl.intake.stages import Mapped, Rows, Typed
from etl.intake.summed_cells import Amount, amounts_of, as_read_before
from etl.intake.summed_notes import Evidence
from etl.problems import FileWarning
from etl.readers.cells import Cells
from etl.store import amount_entries, deliveries
from etl.store.amount_entries import Kind
from etl.store.records import ImportConfig, Per
from warehouse import sql

ORDER = "company_id, order_id"


def total_orders(cells: Cells, mapped: Mapped, typed: Typed) -> Typed:
    """Gives each row its order's amounts in a file without lines, such as a carrier's invoice."""
    if _has_lines(mapped, typed.fields) or not typed.import_config.amounts:
        return typed
    import_config, warnings = _settle(cells, mapped, typed.import_config, None)
    if any(each.per in (Per.ROW, Per.LINE) for each in import_config.amounts.values()):
        # These rows are no repeats to warn of, as each has added its amount.
        alike = sql.listed([*typed.fields, *import_config.kept_columns])
        cells.connection.execute(f"""delete from typed where problem is null and row_no not in (
            select min(row_no) from typed group by {alike}, problem)""")
    return replace(typed, import_config=import_config, warnings=[*typed.warnings, *warnings])


def total_lines(cells: Cells, mapped: Mapped, rows: Rows) -> Rows:
    """Makes the entries in a file of lines, once it is known which rows are one line."""
    if not (_has_lines(mapped, rows.fields) and rows.import_config.amounts):
        return rows
    import_config, warnings = _settle(cells, mapped, rows.import_config, rows)
    return replace(rows, import_config=import_config, warnings=[*rows.warnings, *warnings])


def _has_lines(mapped: Mapped, fields: list[str]) -> bool:
    return mapped.dataset.name == "order_lines" or mapped.dataset.has_lines(fields)


def _settle(
    cells: Cells, mapped: Mapped, import_config: ImportConfig, lines: Rows | None
) -> tuple[ImportConfig, list[FileWarning]]:
    """Decides how each amount counts, and writes its entries. `lines` are those of the file."""
    connection = cells.connection
    has_deliveries = lines is not None and lines.has_split_lines
    line_no = "coalesce(line_no, row_no)" if has_deliveries else "row_no"
    connection.execute(f"""
        create or replace view amount_rows as select typed.*, {line_no} as whole_line, invoice_no
        from typed {"left join split_rows using (row_no)" if has_deliveries else ""}
        {invoices.with_numbers(cells, import_config)}
        where row_no not in (select row_no from bad)""")
    are_lines = lines is not None and not mapped.dataset.has_receipts(lines.fields)
    summed, warnings = dict(import_config.summed), []
    for amount in amounts_of(import_config):
        evidence, earlier = _evidence(connection, amount), as_read_before(mapped, amount)
        is_chosen = amount.summed.name in mapped.chosen_readings
        per = _reading(amount.summed.per, is_chosen, evidence, are_lines)
        totals = {each: _totals(connection, amount, each) for each in (per, Per.ROW)}
        warnings += summed_notes.on_reading(
            amount.column, per, earlier.per if earlier else None, evidence, totals
        )
        if lines and per is not Per.ORDER:
            _enter_parts(connection, amount, per, lines.fields, are_lines)
        else:
            kind = Kind.INVOICED if import_config.is_invoice else Kind.WHOLE
            _enter_wholes(connection, amount, per, kind)
        summed[amount.column] = amount.summed.model_copy(update={"per": per})
    return import_config.model_copy(update={"summed": summed}), warnings


def _evidence(connection: sql.Connection, amount: Amount) -> Evidence:
    differs = f"min({amount.cell}) <> max({amount.cell})"
    found = sql.row(
        connection,
        f"""with several as (
            select order_id, {differs} as differs,
                count(*) > count(distinct whole_line) as is_split,
                count(distinct (whole_line, {amount.cell})) > count(distinct whole_line)
                    as differs_in_a_line
            from amount_rows where {amount.cell} is not null group by {ORDER} having count(*) > 1)
        select count(*) filter (not differs), count(*) filter (differs),
            min(order_id) filter (differs), count(*) filter (is_split) > 0,
            count(*) filter (differs_in_a_line) > 0
        from several""",
    )
    return Evidence(*found)


def _reading(
    so_far: Per | None, is_chosen: bool, evidence: Evidence, are_lines: bool
) -> Per | None:
    """How the amount counts in this file, or None while no order has had it on several rows.

    A column that has varied adds up for good. One that has counted once stays so until most of a
    file's orders vary, because a few corrected rows must not multiply all other orders.
    """
    if is_chosen:
        return so_far
    is_still_once = so_far is Per.ORDER and evidence.repeating > evidence.varying
    if so_far is Per.ROW or is_still_once:
        return so_far
    if evidence.varying:
        return Per.LINE if are_lines and not evidence.varies_in_a_line else Per.ROW
    return so_far or (Per.ORDER if evidence.repeating else None)


def _order_totals(amount: Amount, per: Per | None) -> str:
    """SQL for each order's `total` by currency and invoice. Rows that differ always add up."""
    counts = "true"
    if per is Per.ORDER:
        counts = f"""min({amount.cell}) over alike <> max({amount.cell}) over alike
            or row_no = min(row_no) over alike"""
    elif per is Per.LINE:
        counts = f"row_no = min(row_no) over (partition by whole_line, {amount.cell})"
    return f"""
        select {ORDER}, {amount.currency} as own_currency, invoice_no,
            sum({amount.value}) as total
        from (
            select *, {counts} as counts from amount_rows where {amount.cell} is not null
            window alike as (partition by {ORDER}, invoice_no))
        where counts group by all"""


def _totals(connection: sql.Connection, amount: Amount, per: Per | None) -> list[str]:
    """The file's total in each currency, in words."""
    has_currency = "currency" in connection.table("typed").columns
    of_orders = f"""select {ORDER}, {"upper(max(currency))" if has_currency else "null::varchar"}
        as currency from amount_rows group by all"""
    found = connection.execute(f"""
        select sum(round(total, 2)), currency_meant(nullif(own_currency, ''), currency) as meant
        from ({_order_totals(amount, per)}) inner join ({of_orders}) using ({ORDER})
        group by meant order by meant""").fetchall()
    return [f"{total:,.2f} {currency or ''}".strip() for total, currency in found]


def _enter_wholes(connection: sql.Connection, amount: Amount, per: Per | None, kind: Kind) -> None:
    entry = amount_entries.entry("total", "own_currency", kind, "invoice_no")
    connection.execute(f"""
        update typed set {amount.cell} = entries from (
            select {ORDER}, {amount_entries.joined(entry)} as entries
            from ({_order_totals(amount, per)}) group by {ORDER}) as whole
        where typed.company_id = whole.company_id and typed.order_id = whole.order_id""")


def _enter_parts(
    connection: sql.Connection, amount: Amount, per: Per | None, fields: list[str], are_lines: bool
) -> None:
    """Gives each row an entry of its own, whose part is the same in any file that has the row."""
    same: list[str] = [name for name in ("line_id", "variant_id") if name in fields]
    if per is Per.ROW or not are_lines:
        same.append(deliveries.sent_at(fields, "amount_rows"))
        same += [name for name in ["units_picked"] if name in fields]
        same.append(
            f"row_number() over (partition by {sql.listed([ORDER, *same])} order by row_no)"
        )
    else:
        nth = f"dense_rank() over (partition by {sql.listed([ORDER, *same])} order by whole_line)"
        # The deliveries of a line are one part as long as they repeat its amount.
        same += [nth, amount.cell]
    part = f"left(md5(concat_ws('|', {sql.listed(same)})), 12)"
    entry = amount_entries.entry(
        amount.value, amount.currency, Kind.PART if per else Kind.EITHER, part
    )
    connection.execute(f"""
        update typed set {amount.cell} = entry from (
            select row_no, {entry} as entry from amount_rows
            qualify count({amount.cell}) over (partition by {ORDER}) > 0) as parts
        where typed.row_no = parts.row_no""")
