"""A review as an Excel file: the PDF's figures as numbers, and every order behind them."""

import textwrap
from pathlib import Path

from analysis import sheets, words
from analysis.query_context import Row
from analysis.review import Review, supplier
from analysis.review.tables import Table
from analysis.sheets import Sheet
from sending.review.sender import Sender
from warehouse import workbook
from warehouse.metrics.columns import Column, Unit
from warehouse.workbook import Layout, Worksheet

# Not a client's tier or segment, which are the sender's own view of that client.
ORDER_COLUMNS = (
    *("order_id", "client_name", "site_name", "carrier", "service_level", "order_type"),
    "consignee_id",
    *("order_date", "promised_date", "ship_date", "promised_delivery_date", "delivered_date"),
    *("due_date", "outcome", "days_late", "is_on_time", "is_in_full", "is_otif"),
    *("miss_reason", "party", "is_excused", "units_ordered", "units"),
)
INBOUND_COLUMNS = (
    *("order_id", "client_name", "site_name", "carrier", "order_date", "due_date"),
    *("delivered_date", "outcome", "days_late", "units_ordered", "units", "units_short"),
    *("is_on_time", "is_in_full", "is_otif", "miss_reason", "party", "is_excused"),
)
OVERDUE_COLUMNS = (
    *("order_id", "client_name", "site_name", "order_date", "due_date", "days_late"),
    *("units_ordered", "units"),
)
LINE_COLUMNS = (
    *("order_id", "client_name", "line_id", "variant_id", "product_name", "due_date"),
    *("promised_delivery_date", "delivered_date", "line_outcome"),
    *("units_ordered", "units_picked", "units_short"),
)
LINE_CHARACTERS = 110


def write(review: Review, sender: Sender, path: Path) -> None:
    about = [", ".join(review.heading), *([f"From {sender.name}"] if sender.name else [])]
    paragraphs = ["".join(review.verdict), *review.remarks, *review.comment.splitlines()]
    said = [line for each in paragraphs for line in textwrap.wrap(each, LINE_CHARACTERS)]
    tables = [
        review.months,
        review.reasons,
        review.volume,
        review.times,
        review.transit,
        review.short_products,
        *review.breakdowns,
    ]
    definitions = Layout(["Terms and definitions"], widths={"Term": 12, "Meaning": 140})
    worksheets = [
        *([_worksheet(review.contract, [*about, *said])] if review.contract else []),
        _worksheet(review.rates, [*about, *said]),
        *(_worksheet(each, [each.title, about[0], each.note]) for each in tables if each),
        *(each.worksheet(review.context.gateway) for each in _lists(review)),
        Worksheet("Definitions", ["Term", "Meaning"], review.definitions, definitions),
    ]
    workbook.write_all(worksheets, path, {"title": about[0], "author": sender.name})


def _lists(review: Review) -> list[Sheet]:
    gateway = review.context.gateway
    custom = [each.name for each in gateway.kept]
    # So that counting the column gives the rate.
    orders = review.orders.refined(
        "select * replace (if(outcome = 'overdue', false, is_on_time) as is_on_time) from report"
    )
    lists = [
        (supplier.OVERDUE, review.overdue, OVERDUE_COLUMNS, supplier.about_overdue(review.context)),
        ("Orders", orders, INBOUND_COLUMNS if gateway.is_inbound else ORDER_COLUMNS, ""),
        ("Lines", review.lines, LINE_COLUMNS, ""),
    ]
    return [
        Sheet(title, query, (*columns, *custom), remark, has_other_columns=False)
        for title, query, columns, remark in lists
        if query
    ]


def _worksheet(table: Table, heading: list[str]) -> Worksheet:
    layout = Layout(
        list(filter(None, heading)),
        {column.name: column.label for column in table.columns},
        {column.name: sheets.FORMATS.get(column.unit, "") for column in table.columns}
        | {"period": sheets.MONTH},
        {column.name: 34 if column.unit is Unit.TEXT else 0 for column in table.columns},
    )
    rows = [[_cell(column, row) for column in table.columns] for row in table.rows]
    return Worksheet(table.title, [column.name for column in table.columns], rows, layout)


def _cell(column: Column, row: Row) -> object:
    value = row.get(column.name)
    return words.cell(column, value) if isinstance(value, str | bool) else value
