"""Tells the returns among rows of orders or lines, and gives them the fields of returns."""

from collections.abc import Collection

from etl.store import status_words
from etl.store.log import Tables
from etl.store.records import ImportConfig
from warehouse import sql
from warehouse.catalogue.datasets import LINE_FIELDS, RETURNS
from warehouse.metrics.dimensions import UNKNOWN
from workspace.settings import Settings

# Of each list, the first that a row has counts. So on a line that ordered something, negative units
# sent only reverse a delivery.
UNITS = ("units_ordered", "units_picked")
DATES = ("order_date", "ship_date", "delivered_date", "status_date")
REASON = "return_reason"
AS_THEY_ARE = ("client_id", "variant_id", "currency", REASON)


def without_returns(tables: Tables) -> Tables:
    """An import's tables that tell of orders. A return names its order, and is no part of it."""
    return {name: table for name, table in tables.items() if name != RETURNS}


def is_negative(fields: Collection[str]) -> str:
    """SQL for whether a row has negative units."""
    units = _units(fields)
    return f"{units} < 0" if units else "false"


def as_returns(
    rows: str, fields: Collection[str], reading: ImportConfig, config: Settings
) -> tuple[list[str], str]:
    """The fields and SQL of the returns that these rows are.

    An `order_value` must be the return's own, and not that of the order that it comes off.
    """
    cancelled = ["cancelled_at is not null"] if "cancelled_at" in fields else []
    if "order_status" in fields:
        given = status_words.given_meaning(reading, "order_status")
        rows = status_words.with_meanings(rows, "order_status", given, config)
        cancelled.append("meaning = 'cancelled'")
    # A cancelled return is stored as zero, so that it replaces what an earlier file said.
    void = sql.any_of(cancelled)
    columns = {"company_id": "company_id", "order_id": f"coalesce(order_id, '{UNKNOWN}')"}
    columns |= {name: name for name in AS_THEY_ARE if name in fields}
    if units := _units(fields):
        columns["quantity"] = f"if({void}, 0, {units})"
    if dates := [name for name in DATES if name in fields]:
        columns["return_date"] = f"coalesce({sql.listed(dates)})"
    if amount := _amount(fields):
        columns["refunded_amount"] = f"if({void}, 0, try_cast({amount} as decimal(18, 6)))"
    listed = sql.listed(f"{value} as {name}" for name, value in columns.items())
    return list(columns), f"select row_no, {listed} from ({rows})"


def _units(fields: Collection[str]) -> str | None:
    units = [f"nullif({name}, 0)" for name in UNITS if name in fields]
    return f"coalesce({sql.listed(units)})" if units else None


def _amount(fields: Collection[str]) -> str | None:
    amounts = ["line_value"] if "line_value" in fields else []
    if "unit_price" in fields and _units(fields):
        amounts.append(f"unit_price * {_units(fields)}")
    for name in [name for name in ("order_value", "refunded_amount") if name in fields]:
        # Each line repeats the amounts of its order.
        same = sql.listed(["company_id", "order_id", name, *(n for n in DATES[:1] if n in fields)])
        is_first = f"row_no = min(row_no) over (partition by {same})"
        amounts.append(
            name if set(LINE_FIELDS).isdisjoint(fields) else f"{name} * ({is_first})::int"
        )
    return f"coalesce({sql.listed(amounts)})" if amounts else None
