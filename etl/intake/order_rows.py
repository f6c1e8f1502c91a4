"""Splits a file that has a row per line or event into its orders and those rows."""

from dataclasses import replace

from etl import systems
from etl.intake import product_rows, split_lines
from etl.intake.stages import Rows, Typed
from etl.problems import Action, FileWarning, Remedy, WarningKind
from etl.readers.cells import Cells
from etl.store import amount_entries
from etl.store.log import Tables
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import (
    CUSTOMER,
    DATASETS,
    DAY_COUNTS,
    LINE_FIELDS,
    LINE_OR_ORDER_FIELDS,
    RECEIPTS,
    TAX_AND_SHIPPING,
)
from warehouse.catalogue.fields import FIELDS, Kind
from warehouse.catalogue.kept import is_amount
from workspace.plurals import counted

KEY = ["company_id", "order_id"]
OTHER_ORDERS = Remedy(Action.MAP, "company_id", "if they are different orders")
NOT_THE_ORDERS = "if it is not the order's"
# What an order has only one of, with what might mend rows that differ in it.
MUST_AGREE = {
    "client_id": [
        Remedy(Action.SPLIT, "client_id", "if clients use the same numbers"),
        OTHER_ORDERS,
    ],
    "currency": [OTHER_ORDERS],
    "order_value": [
        Remedy(Action.MAP, "line_value", "if it is the line's value"),
        Remedy(Action.UNMAP, "order_value", "if it is no revenue at all"),
    ],
    "refunded_amount": [Remedy(Action.UNMAP, "refunded_amount", NOT_THE_ORDERS)],
    "discount_amount": [Remedy(Action.UNMAP, "discount_amount", NOT_THE_ORDERS)],
    **{name: [Remedy(Action.UNMAP, name, NOT_THE_ORDERS)] for name in TAX_AND_SHIPPING},
}


def check_agreement(connection: sql.Connection, typed: Typed) -> Typed:
    """Adds to `bad` the lines of orders that differ in what an order has only one of."""
    if not (typed.dataset.has_lines(typed.fields) or typed.dataset.order_fields):
        return typed
    remedies = list(typed.remedies)
    for name in [name for name in MUST_AGREE if name in typed.fields]:
        insert = f"""
            insert into bad select row_no, ?, 'differs between the rows of one order' from typed
            semi join (
                select company_id, order_id from typed where problem is null
                group by all having min({name}) <> max({name})
            ) as mixed using (company_id, order_id)"""
        if sql.value(connection, insert, [name]):
            remedies += MUST_AGREE[name]
    if typed.dataset.has_receipts(typed.fields):
        # In another company, they would no longer be the receipts of their orders.
        remedies = [each for each in remedies if each != OTHER_ORDERS]
    return replace(typed, remedies=tuple(dict.fromkeys(remedies)))


def count_days_from_first_line(connection: sql.Connection, rows: Rows) -> None:
    """Makes each line's promised number of days count from the order's earliest date.

    The order keeps its earliest date, and a line that was added later still has all its days.
    """
    if "order_date" not in rows.fields:
        return
    for name in [name for name in DAY_COUNTS if name in rows.fields]:
        connection.execute(f"""
            update typed set {name} = {name} + (local_day(order_date) - first_day)
            from (
                select company_id, order_id, min(local_day(order_date)) as first_day
                from typed group by all) as whole
            where typed.company_id = whole.company_id and typed.order_id = whole.order_id
                and local_day(order_date) > first_day""")


def join_split_lines(cells: Cells, rows: Rows) -> Rows:
    has_receipts = DATASETS[str(rows.import_config.dataset)].has_receipts(rows.fields)
    if has_receipts or not split_lines.can_have_split_lines(cells.header, rows.fields):
        return rows
    lines = split_lines.find(cells.connection, rows.fields)
    if not lines:
        return rows
    count = sql.value(cells.connection, "select count(*) from split_rows")
    facts = (
        f"{count:,} rows are deliveries of {counted(lines, 'line')}, so what was ordered "
        "counts once."
    )
    return replace(
        rows,
        has_split_lines=True,
        warnings=[*rows.warnings, FileWarning(WarningKind.ROWS_JOINED, facts)],
    )


def tables(record: Import, fields: list[str], has_split_lines: bool) -> Tables:
    """The datasets that the rows in `typed` fill. Products get none of a count's kept columns."""
    dataset, kept = DATASETS[record.dataset], record.kept_columns
    if of_parent := [name for name in fields if name in dataset.parent_fields]:
        own = _rows([name for name in fields if name not in of_parent], kept, has_split_lines)
        if dataset.parent == product_rows.PRODUCTS:
            return {dataset.name: own, dataset.parent: product_rows.products(of_parent)}
        return {"orders": orders(of_parent, kept), dataset.name: own}
    if not dataset.has_lines(fields):
        return {dataset.table: _rows(fields, kept, has_split_lines)}
    is_by_order = systems.has_dates_by_order(record.header)
    of_either = ["needs_shipping"] if is_by_order else LINE_OR_ORDER_FIELDS
    line_fields = [name for name in fields if name in (*LINE_FIELDS, *of_either)]
    lines = RECEIPTS.name if dataset.has_receipts(fields) else "order_lines"
    return {
        "orders": orders([name for name in fields if name not in (*KEY, *line_fields)], kept),
        lines: _rows(KEY + line_fields, kept, has_split_lines),
    }


def fields_of(tables: Tables) -> dict[str, list[str]]:
    return {name: fields for name, (fields, _) in tables.items()}


def _rows(fields: list[str], kept: list[str], has_split_lines: bool) -> tuple[list[str], str]:
    if has_split_lines:
        return fields, split_lines.whole_lines([*fields, *kept])
    return fields, f"select row_no, {sql.listed([*fields, *kept])} from typed"


def orders(fields: list[str], kept: list[str]) -> tuple[list[str], str]:
    """The orders of the rows in `typed`, with these fields beside their key."""
    rolled_up = [f"{_roll_up(name)} as {name}" for name in [*fields, *kept]]
    columns = sql.listed(["min(row_no) as row_no", *KEY, *rolled_up])
    return KEY + fields, f"select {columns} from typed group by {sql.listed(KEY)}"


def _roll_up(name: str) -> str:
    if is_amount(name):
        return amount_entries.of_whole_order(name)
    kind = FIELDS[name].kind if name in FIELDS else Kind.TEXT
    if kind.is_time:
        return f"{'arg_min' if name == 'order_date' else 'arg_max'}({name}, instant({name}))"
    if name == "discount_code":
        return f"nullif(array_to_string(list_sort(list_distinct(list({name}))), ','), '')"
    if name == CUSTOMER:
        # As `multiple`, all such orders would be one customer's.
        return f"if(min({name}) = max({name}), min({name}), null)"
    if name == "miss_reason":
        return f"if(min(lower({name})) <> max(lower({name})), 'multiple', max({name}))"
    if kind is Kind.TEXT:
        return f"if(min({name}) <> max({name}), 'multiple', min({name}))"
    return f"bool_and({name})" if kind is Kind.FLAG else f"min({name})"
