"""The measures of returns. Their fact view also has the lines that went out, for the rate."""

from warehouse.metrics import joins
from warehouse.metrics.columns import COUNT, FLAG, HOURS, NUMBER, PERCENT, QUANTITY
from warehouse.metrics.dimensions import Level
from warehouse.metrics.facts import Fact
from warehouse.metrics.measures import LOWER, Measure
from warehouse.metrics.service import ORDERS

_WITHOUT_ORDER = "company_id client_id client_name client_segment client_tier home_region"
_DURATIONS = {"processing_hrs": "returned_instant"}

# fmt: off
RETURNS = Fact("mart_returns", Level.LINE, joins=[joins.PRODUCT], durations=_DURATIONS, known_without_order=_WITHOUT_ORDER)

RETURN_RATES = Fact("mart_sent_and_returned", Level.LINE, durations=_DURATIONS, known_without_order=_WITHOUT_ORDER, measures=[
    Measure("returned_orders", COUNT, "Orders with returns", "Orders of which something came back", LOWER,
            sql="count(distinct (company_id, client_id, order_id)) filter (is_return)"),
    Measure("returned_units", QUANTITY, "Units returned", "The units that came back", LOWER,
            sql="if(bool_or(is_return), sum(quantity), 0)"),
    Measure("units_sent", QUANTITY, "Units sent", "The units sent on these orders, or else ordered, without what is cancelled or has not left",
            sql="sum(units_sent)"),
    Measure("return_rate_pct", PERCENT, "Return rate", "Units returned, of the units sent on the same orders. A reason's rate is of all those units", LOWER,
            sql="return_rate(is_return, rated_units, measure(units_sent))"),
    ORDERS["refunds"].with_sql("sum(refunded_amount)::decimal(38, 2)"),
    Measure("median_processing_hrs", HOURS, "Time to process", "The median time from a return until it was processed", LOWER,
            sql="median(processing_hrs)"),
    Measure("unrated_units", QUANTITY, "Returned, not in the rate", "Returned units whose order is not stored, is cancelled or has no units sent",
            sql="sum(quantity - coalesce(rated_units, 0))"),
    Measure("returns_without_order", COUNT, "Returns without an order", "Returned products that name no stored order",
            sql="count(*) filter (not has_order)"),
    Measure("is_incomplete", FLAG, "Still coming in", "Whether more than a tenth of the lines were ordered too recently for their returns to be in",
            sql="avg(is_still_open::integer) > 0.1"),
    Measure("return_days", NUMBER, "Days to come back", "The days after the order within which nine of ten returns came back, for the slowest client. Without dates it is 30",
            sql="max(return_days)"),
])
# fmt: on
