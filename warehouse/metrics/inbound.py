"""The measures that only inbound orders have: suppliers' lead times, and dock-to-stock time."""

from warehouse.metrics import joins
from warehouse.metrics.columns import COUNT, NUMBER
from warehouse.metrics.cycle_time import ORDER_TIMES
from warehouse.metrics.facts import Fact
from warehouse.metrics.measures import LOWER, Measure
from warehouse.metrics.service import ORDERS

# Empty where the order has no time to deliver, or where a part of it is still awaited.
_LEAD_DAYS = """if(placed_to_delivered_sec is null
    or outcome in ('cancelled', 'pending', 'overdue'), null, delivered_date::date - ordered_on)"""

# fmt: off
SUPPLIERS = Fact(ORDERS.view, joins=[*ORDERS.joins, joins.TIME_TO_DELIVER, joins.QUOTE], measures=[
    *ORDERS.measures,
    Measure("received_orders", COUNT, "Orders with a lead time", "Orders that have arrived, and whose order date is known",
            sql=f"count({_LEAD_DAYS})"),
    Measure("median_lead_days", NUMBER, "Lead time, days", "Half of the orders arrived within this many calendar days of being placed", LOWER, "received_orders",
            sql=f"median({_LEAD_DAYS})"),
    Measure("p90_lead_days", NUMBER, "Nine in ten within, days", "Nine in ten orders arrived within this many calendar days of being placed", LOWER, "received_orders",
            sql=f"quantile_cont({_LEAD_DAYS}, 0.9)"),
    Measure("quoted_lead_days", NUMBER, "Quoted, days", "The median of the lead times in the list of the supplier's products",
            sql="median(quoted_days)"),
    Measure("slower_than_quoted", COUNT, "Slower than quoted", "Received orders that took more days than their supplier quotes", LOWER,
            sql=f"count(*) filter ({_LEAD_DAYS} > quoted_days)"),
])

RECEIPTS = Fact("mart_receipts", joins=[joins.NUMBER], durations={"put_away_hrs": "arrived_instant"}, is_telling="put_away_hrs is not null", measures=[
    Measure("receipts", COUNT, "Receipts put away", "Arrivals with a time from dock to stock. An order that comes on two days is two",
            sql="count(put_away_hrs)"),
    ORDER_TIMES["median_hrs"].with_sql("median(put_away_hrs)"),
    ORDER_TIMES["p90_hrs"].with_sql("quantile_cont(put_away_hrs, 0.9)"),
    Measure("not_put_away", COUNT, "Not put away", "Arrivals of which some line has no time at which it was put away", LOWER,
            sql="count(*) filter (put_away_at is null and (units_received < 0) is not true)"),
])
# fmt: on
