"""The columns of the buy list, of purchase orders and of deliveries."""

from warehouse.metrics.columns import CODE, COUNT, TIME, Column

# fmt: off
OF_BUYING = [
    Column("arrival_date", TIME, "Arrives", "The day of the count, plus the lead time"),
    Column("delivery_kind", CODE, "Kind of delivery", "listed for a file of incoming stock, inbound for an open line, overdue for either, received for a receipt after the count, undated for a count's units on order, or marked"),
    Column("order_no", COUNT, "Marked order", "The number of the order that was marked as placed"),
]
# fmt: on
