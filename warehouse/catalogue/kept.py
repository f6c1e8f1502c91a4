"""The user's own columns: how they are named, and what the catalogue says about them.

In imports and models, a kept column is `kept_NAME`. Beside them stands the column `kept_`, which is
filled on the rows that have any. So `columns('^kept_')` matches in every workspace.

A column that is added up is an amount, and no dimension. It is `kept__NAME`, which no other can be.
"""

import re

from pydantic import BaseModel

from warehouse.catalogue import COLUMNS
from warehouse.metrics.columns import Column, Unit
from warehouse.metrics.dimensions import Dimension, Level

PREFIX = MARKER = "kept_"
AMOUNT_PREFIX = "kept__"
AMOUNTS_MART = "mart_order_amounts"
# After an amount's name, in a list of orders: the column that has its currency.
CURRENCY_SUFFIX = "__currency"
# The owner of every amount, and the datasets that can have any.
AMOUNT, WITH_AMOUNTS = "amount", ("orders", "order_lines", "inbound")
MOST_COLUMNS, LONGEST_NAME = 50, 60
ORDERS_MART, POSITIONS_MART = "mart_order_kept", "mart_position_kept"
# What an order has for a column in which its lines or events differ.
MULTIPLE = "multiple"
# For each dataset that can keep columns: whose they are, and what they describe.
OWNERS = {
    "orders": ("order", {Level.ORDER}),
    "inbound": ("order", {Level.ORDER}),
    "order_lines": ("order", {Level.ORDER, Level.LINE}),
    "receipts": ("order", {Level.ORDER, Level.LINE}),
    "order_events": ("order", {Level.ORDER, Level.EVENT}),
    "clients": ("client", {Level.ORDER}),
    "sites": ("site", {Level.ORDER}),
    "consignees": ("ship_to", {Level.ORDER}),
    "products": ("product", {Level.PRODUCT, Level.POSITION}),
    "stock_snapshot": ("stock", {Level.POSITION}),
}
# These mean something else only in the reports on discounts and events, where that meaning wins.
_FREE = {"vendor", "subchannel", "media_type", "code", "state", "user_id", "message", "origin"}
_GROUPINGS = {"day", "week", "month", "segment", "outer_segment", "order_key"}
URL_KEYS = (
    *(
        "period",
        "from",
        "to",
        "compare",
        "clock",
        "tab",
        "by",
        "across",
        "grain",
        "list",
        "bar",
        "point",
    ),
    *("pick", "edit", "order", "company", "currency", "setup", "embed", "embed_options"),
    "direction",
    *("sum", "map-detail", "map-labels", "map-size", "side-a", "side-b"),
)
# What the analysis calls the columns that it adds to a report's rows.
_WORKING = {"row_no", "row_count", "row_orders", "column_no", "column_orders", "effect_pts"}
RESERVED = (COLUMNS.keys() - _FREE) | _GROUPINGS | _WORKING | set(URL_KEYS)
RESERVED_FOR_AMOUNTS = RESERVED | _FREE
# A column with such a name tells how the order turned out, and so cannot explain that.
OF_THE_OUTCOME = (
    r"(^|_)(late|early|delay(ed)?|on_?time|otif|otd|in_?full|overdue|status|reason)(_|$)"
)


class KeptColumn(BaseModel):
    name: str
    label: str
    datasets: list[str]
    # Whether users who are limited to clients see it.
    is_shared: bool
    is_amount: bool = False

    @property
    def stored_as(self) -> str:
        return amount_stored_as(self.name) if self.is_amount else stored_as(self.name)

    @property
    def amount_columns(self) -> tuple[Column, Column]:
        """The two columns that an amount has in a table."""
        return (
            Column(self.name, Unit.MONEY, self.label, "An amount of your own files"),
            Column(
                self.name + CURRENCY_SUFFIX, Unit.TEXT, f"{self.label}, currency", "Its currency"
            ),
        )

    @property
    def dimension(self) -> Dimension:
        return Dimension(
            self.name,
            Unit.TEXT,
            self.label,
            "A column of your own files",
            ORDERS_MART,
            frozenset(level for dataset in self.datasets for level in OWNERS[dataset][1]),
            is_searched=True,
            follows_outcome=bool(re.search(OF_THE_OUTCOME, self.name)),
            is_kept=True,
        )


def snake_case(header: str) -> str:
    """Makes a name of a header: `Fulfill Via` and `FulfillVia` are `fulfill_via`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower())
    return "_".join(words)[:LONGEST_NAME].rstrip("_") or "column"


def stored_as(name: str) -> str:
    return f"{PREFIX}{name}"


def amount_stored_as(name: str) -> str:
    return f"{AMOUNT_PREFIX}{name}"


def is_amount(stored: str) -> bool:
    return stored.startswith(AMOUNT_PREFIX)


def column_of(dimension: Dimension) -> str:
    """Any dimension's name in the models."""
    return stored_as(dimension.name) if dimension.is_kept else dimension.name
