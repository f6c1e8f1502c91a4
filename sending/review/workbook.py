"""A review as an Excel file: the PDF's figures as numbers, and every order behind them."""

import textwrap
from pathlib import Path

from analysis import sheets, words
from analysis.query_context import Row
from analysis.review import Review
from analysis.review.tables import Table
from analysis.sheets import Sheet
from sending.review.sender import Sender
from warehouse import workbook
from warehouse.metrics.columns import Column, Unit
from warehouse.workbook import Layout, Worksheet

# Not a client's tier or segment, which are the sender's own view of that client.
ORDER_COLUMNS = (
    *("order_id", "client_name", "site_name", "carrier", "service_level", "consignee_id"),
    *("order_date", "promised_date", "ship_date", "promised_delivery_date", "delivered_date"),
    *("due_date", "outcome", "days_late", "is_on_time", "is_in_full", "is_otif"),
    *("miss_reason", "party", "is_excused", "units"),
)
LINE_CHARACTERS = 110


def write(review: Review, sender: Sender, path: Path) -> None:
    about = [", ".join(review.heading), *([f"From {sender.name}"] if sender.name else [])]
    paragraphs = ["".join(review.verdict), *review.remarks, *review.comment.splitlines()]
    said = [line for each in paragraphs for line in textwrap.wrap(each, LINE_CHARACTERS)]
    tables = [review.months, review.reasons, review.cycle_time, *review.breakdowns]
    gateway = review.context.gateway
    columns = (*ORDER_COLUMNS, *(each.name for each in gateway.kept))
    # So that counting the column gives the rate.
    listed = review.context.query("orders").refined(
        "select * replace (if(outcome = 'overdue', false, is_on_time) as is_on_time) from report"
    )
    orders = Sheet("Orders", listed, columns, has_other_columns=False)
    definitions = Layout(["Terms and definitions"], widths={"Term": 12, "Meaning": 140})
    worksheets = [
        _worksheet(review.rates, [*about, *said]),
        *(_worksheet(each, [each.title, about[0], each.note]) for each in tables if each),
        orders.worksheet(gateway),
        Worksheet("Definitions", ["Term", "Meaning"], review.definitions, definitions),
    ]
    workbook.write_all(worksheets, path, {"title": about[0], "author": sender.name})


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
