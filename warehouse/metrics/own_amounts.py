"""The measures of the amounts that users keep from their own files."""

from warehouse.metrics.columns import MONEY
from warehouse.metrics.facts import Fact
from warehouse.metrics.measures import Measure
from warehouse.metrics.service import ORDERS

# fmt: off
AMOUNTS = Fact("mart_order_amounts", measures=[
    ORDERS["orders"].with_sql("count(*) filter (not is_cancelled)"),
    Measure("total", MONEY, "Total", "The sum of one of your own amounts, over the orders that are not cancelled",
            sql="sum(amount_value) filter (not is_cancelled)"),
    Measure("per_order", MONEY, "Per order", "That total over the orders that have the amount. An order without it does not count as zero",
            sql="round(measure(total) / measure(orders), 2)::decimal(38, 2)"),
    Measure("cancelled_total", MONEY, "On cancelled orders", "The sum of the amount over the cancelled orders, which is not in the total",
            sql="sum(amount_value) filter (is_cancelled)"),
])
# fmt: on
