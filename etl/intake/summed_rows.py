"""Reads the user's own amounts, and decides whether the rows of an order repeat one or add up.

`read` leaves each amount in `typed` as `value|currency`. The steps after it turn that into the
entries of etl/store/amount_entries.py.
"""

from dataclasses import dataclass, replace

from etl import column_aliases
from etl.intake import scales, summed_notes
from etl.intake.stages import Mapped, Rows, Typed
from etl.intake.summed_notes import Evidence
from etl.problems import FileWarning
from etl.readers.cells import Cells
from etl.store import amount_entries, deliveries
from etl.store.amount_entries import Kind
from etl.store.records import ImportConfig, Per, Summed
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import says_nothing_of_orders
from warehouse.catalogue.fields import FIELDS
from workspace.errors import Refused

ORDER = "company_id, order_id"
LIMIT = FIELDS["order_value"].limit


@dataclass(frozen=True)
class _Amount:
    column: str
    summed: Summed

    @property
    def cell(self) -> str:
        return kept.amount_stored_as(self.summed.name)

    @property
    def value(self) -> str:
        return f"split_part({self.cell}, '|', 1)::decimal(18, 6)"

    @property
    def currency(self) -> str:
        return f"split_part({self.cell}, '|', 2)"


def _amounts(import_config: ImportConfig) -> list[_Amount]:
    return [_Amount(*each) for each in import_config.amounts.items()]


def read(cells: Cells, mapped: Mapped, typed: Typed) -> Typed:
    """Reads the amounts as numbers. A cell that is no amount is empty, and a warning says so."""
    amounts = _amounts(typed.import_config)
    # The currency of a carrier's invoice is that of its amounts, and not that of the orders.
    has_own_currency = "currency" in typed.fields and says_nothing_of_orders(typed.fields)
    warnings = list(typed.warnings)
    for amount in amounts:
        is_native = amount.column in cells.numeric
        mark = "point" if is_native else typed.import_config.decimal or "point"
        is_read = _parse(cells.connection, amount, mark, has_own_currency)
        found = summed_notes.on_unread(cells.connection, amount.column, amount.cell, typed)
        if not (is_read or _earlier(mapped, amount)) and found:
            raise Refused(f"{found[0]} With no amount at all, it cannot be added up.")
        warnings += found
    if amounts and has_own_currency:
        cells.connection.execute("alter table typed drop column currency")
        typed = replace(typed, fields=[name for name in typed.fields if name != "currency"])
    return replace(typed, warnings=warnings)


def _parse(connection: sql.Connection, amount: _Amount, mark: str, has_own_currency: bool) -> bool:
    """Writes `value|currency` in place of each text, and returns whether there is any."""
    factor = amount.summed.factor or 1
    connection.execute(f"""
        create or replace table parsed_amounts as
        select cell, ({scales.multiplied(mark, factor)})::decimal(18, 6) as value,
            currency_of(currency_sign) as sign
        from numbers where cell in (select {amount.cell} from texts)
            and not is_percent and abs({mark}) < {LIMIT / factor}""")
    # Where only some cells have a sign, it stands for the whole column.
    only_sign = "(select if(min(sign) = max(sign), min(sign), null) from parsed_amounts)"
    named = sql.literal(column_aliases.currency_in(amount.column) or "")
    of_row = r"upper(regexp_replace(currency, '[|;]', '', 'g'))" if has_own_currency else "null"
    stated = f"coalesce(nullif({named}, ''), {of_row})"
    currency = f"coalesce(currency_meant(sign, {stated}), {only_sign}, '')"
    connection.execute(f"""
        update typed set {amount.cell} = (
            select value || '|' || {currency} from parsed_amounts where cell = {amount.cell})""")
    return bool(sql.value(connection, "select exists (from parsed_amounts)"))


def total_orders(connection: sql.Connection, mapped: Mapped, typed: Typed) -> Typed:
    """Gives each row its order's amounts in a file without lines, such as a carrier's invoice."""
    if _has_lines(mapped, typed.fields) or not typed.import_config.amounts:
        return typed
    import_config, warnings = _settle(connection, mapped, typed.import_config, None)
    if any(each.per in (Per.ROW, Per.LINE) for each in import_config.amounts.values()):
        # These rows are no repeats to warn of, as each has added its amount.
        alike = sql.listed([*typed.fields, *import_config.kept_columns])
        connection.execute(f"""delete from typed where problem is null and row_no not in (
            select min(row_no) from typed group by {alike}, problem)""")
    return replace(typed, import_config=import_config, warnings=[*typed.warnings, *warnings])


def total_lines(connection: sql.Connection, mapped: Mapped, rows: Rows) -> Rows:
    """Makes the entries in a file of lines, once it is known which rows are one line."""
    if not (_has_lines(mapped, rows.fields) and rows.import_config.amounts):
        return rows
    import_config, warnings = _settle(connection, mapped, rows.import_config, rows)
    return replace(rows, import_config=import_config, warnings=[*rows.warnings, *warnings])


def _has_lines(mapped: Mapped, fields: list[str]) -> bool:
    return mapped.dataset.name == "order_lines" or mapped.dataset.has_lines(fields)


def _settle(
    connection: sql.Connection, mapped: Mapped, import_config: ImportConfig, lines: Rows | None
) -> tuple[ImportConfig, list[FileWarning]]:
    """Decides how each amount counts, and writes its entries. `lines` are those of the file."""
    has_deliveries = lines is not None and lines.has_split_lines
    line_no = "coalesce(line_no, row_no)" if has_deliveries else "row_no"
    connection.execute(f"""
        create or replace view amount_rows as select typed.*, {line_no} as whole_line
        from typed {"left join split_rows using (row_no)" if has_deliveries else ""}
        where row_no not in (select row_no from bad)""")
    are_lines = lines is not None and not mapped.dataset.has_receipts(lines.fields)
    summed, warnings = dict(import_config.summed), []
    for amount in _amounts(import_config):
        evidence, earlier = _evidence(connection, amount), _earlier(mapped, amount)
        is_chosen = amount.summed.name in mapped.chosen_readings
        per = _reading(amount.summed.per, is_chosen, evidence, are_lines)
        totals = {each: _totals(connection, amount, each) for each in (per, Per.ROW)}
        warnings += summed_notes.on_reading(
            amount.column, per, earlier.per if earlier else None, evidence, totals
        )
        if lines and per is not Per.ORDER:
            _enter_parts(connection, amount, per, lines.fields, are_lines)
        else:
            _enter_wholes(connection, amount, per)
        summed[amount.column] = amount.summed.model_copy(update={"per": per})
    return import_config.model_copy(update={"summed": summed}), warnings


def _earlier(mapped: Mapped, amount: _Amount) -> Summed | None:
    before = mapped.earlier.reading.amounts.values() if mapped.earlier else ()
    return next((each for each in before if each.name == amount.summed.name), None)


def _evidence(connection: sql.Connection, amount: _Amount) -> Evidence:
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


def _order_totals(amount: _Amount, per: Per | None) -> str:
    """SQL for each order's `total` in each currency. Rows that differ add up in any reading."""
    counts = "true"
    if per is Per.ORDER:
        counts = f"""min({amount.cell}) over alike <> max({amount.cell}) over alike
            or row_no = min(row_no) over alike"""
    elif per is Per.LINE:
        counts = f"row_no = min(row_no) over (partition by whole_line, {amount.cell})"
    return f"""
        select {ORDER}, {amount.currency} as own_currency, sum({amount.value}) as total
        from (
            select *, {counts} as counts from amount_rows where {amount.cell} is not null
            window alike as (partition by {ORDER}))
        where counts group by all"""


def _totals(connection: sql.Connection, amount: _Amount, per: Per | None) -> list[str]:
    """The file's total in each currency, in words."""
    has_currency = "currency" in connection.table("typed").columns
    of_orders = f"""select {ORDER}, {"upper(max(currency))" if has_currency else "null::varchar"}
        as currency from amount_rows group by all"""
    found = connection.execute(f"""
        select sum(round(total, 2)), currency_meant(nullif(own_currency, ''), currency) as meant
        from ({_order_totals(amount, per)}) inner join ({of_orders}) using ({ORDER})
        group by meant order by meant""").fetchall()
    return [f"{total:,.2f} {currency or ''}".strip() for total, currency in found]


def _enter_wholes(connection: sql.Connection, amount: _Amount, per: Per | None) -> None:
    entry = amount_entries.entry("total", "own_currency", Kind.WHOLE)
    connection.execute(f"""
        update typed set {amount.cell} = entries from (
            select {ORDER}, {amount_entries.joined(entry)} as entries
            from ({_order_totals(amount, per)}) group by {ORDER}) as whole
        where typed.company_id = whole.company_id and typed.order_id = whole.order_id""")


def _enter_parts(
    connection: sql.Connection, amount: _Amount, per: Per | None, fields: list[str], are_lines: bool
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
