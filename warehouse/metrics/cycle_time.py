"""The measures of how long orders take: as a whole, between stages, and in a state."""

from warehouse.metrics import joins
from warehouse.metrics.columns import COUNT, HOURS, PERCENT
from warehouse.metrics.facts import Fact
from warehouse.metrics.measures import LOWER, Measure
from warehouse.metrics.service import ORDERS

_FROM_PLACING = dict.fromkeys(["ship_hrs", "delivery_hrs", "open_hrs"], "placed_instant")

# fmt: off
ORDER_TIMES = Fact("mart_order_times", joins=[joins.OUTCOME, joins.HISTORY, joins.NUMBER], durations=_FROM_PLACING, measures=[
    ORDERS["orders"], ORDERS["judged_orders"], ORDERS["on_time_pct"],
    Measure("shipped_orders", COUNT, "Orders shipped", "Orders that have shipped. In a report of times, those with a time to ship",
            sql="count(ship_hrs)"),
    Measure("delivered_orders", COUNT, "Orders delivered", "Orders with a time to deliver",
            sql="count(delivery_hrs)"),
    Measure("open_orders", COUNT, "Not yet shipped", "Orders that are still waiting to ship",
            sql="count(open_hrs)"),
    Measure("mean_hrs", HOURS, "Mean", "The mean time from placed to shipped", LOWER,
            sql="avg(ship_hrs)"),
    Measure("median_hrs", HOURS, "Median", "Half took less than this, and half more. Nights and weekends count, unless working hours are chosen", LOWER, "shipped_orders",
            sql="median(ship_hrs)"),
    Measure("p90_hrs", HOURS, "90th percentile", "Nine in ten took less than this", LOWER, "shipped_orders",
            sql="quantile_cont(ship_hrs, 0.9)"),
    Measure("median_delivery_hrs", HOURS, "Median to deliver", "Half of the orders were delivered within this time of being placed", LOWER, "delivered_orders",
            sql="median(delivery_hrs)"),
    Measure("p90_delivery_hrs", HOURS, "90th percentile to deliver", "Nine in ten were delivered within this time of being placed", LOWER, "delivered_orders",
            sql="quantile_cont(delivery_hrs, 0.9)"),
])

STAGE_TIMES = Fact("mart_legs", joins=[joins.NUMBER], durations={"hours": "started_instant"}, measures=[
    ORDERS["orders"],
    ORDER_TIMES["median_hrs"].with_sql("median(hours)"),
    ORDER_TIMES["p90_hrs"].with_sql("quantile_cont(hours, 0.9)"),
    Measure("total_hrs", HOURS, "Total time", "The time of all orders in this stage or status, added up",
            sql="sum(hours)"),
    Measure("share_of_time_pct", PERCENT, "Share of the time", "This stage's, status's or step's total time, of that of all",
            sql="pct(measure(total_hrs), sum(measure(total_hrs)) over (partition by outer_segment))"),
])

STATE_TIMES = Fact("mart_stays", joins=[joins.NUMBER, joins.REPEATS], durations={"hours": "entered_instant"}, measures=[
    # For each state. Few orders come to one twice, and telling all of them apart would take four times as long.
    ORDERS["orders"].with_sql("count(*) - count(repeats) + count(distinct if(repeats is null, null, order_key))"),
    STAGE_TIMES["median_hrs"], STAGE_TIMES["p90_hrs"], STAGE_TIMES["total_hrs"], STAGE_TIMES["share_of_time_pct"],
    Measure("stays", COUNT, "Times", "How often an order entered the status and left it again",
            sql="count(*)"),
])
# fmt: on
