"""The measures of the orders that are not done yet."""

from warehouse.metrics import joins
from warehouse.metrics.columns import COUNT, HOURS, MONEY, NUMBER
from warehouse.metrics.facts import Fact
from warehouse.metrics.measures import LOWER, Measure
from warehouse.metrics.service import ORDERS

# fmt: off
_AT_STAKE = [
    Measure("fine_at_stake", MONEY, "Fine at stake", "The fine on pending orders, if all that is still open on them is late", LOWER,
            sql="sum(fine_at_stake)"),
    Measure("orders_at_stake", COUNT, "Orders with a fine at stake", "Pending orders whose terms set a fine, whether or not its amount is known",
            sql="count(can_be_fined)"),
    Measure("unvalued_stakes", COUNT, "Without a value", "Pending orders whose fine is a percentage of a value that the files do not give",
            sql="count(can_be_fined) - count(fine_at_stake)"),
]

WAITING = Fact("mart_waiting_orders", is_of_open_orders=True, durations={"age_hrs": "stage_instant"}, measures=[
    ORDERS["orders"],
    Measure("overdue_orders", COUNT, "Overdue", "Waiting orders that are overdue on either promise", LOWER,
            sql="count(*) filter (is_overdue)"),
    Measure("median_age_hrs", HOURS, "Median wait", "Half of the orders have waited longer than this in their stage", LOWER,
            sql="median(age_hrs)"),
    Measure("max_age_hrs", HOURS, "Longest wait", "The longest that an order has waited in its stage", LOWER,
            sql="max(age_hrs)"),
])

PENDING = Fact("mart_at_risk", joins=[joins.TO_COME, joins.AT_STAKE], is_of_open_orders=True, durations={"left_hrs": "now_instant"}, measures=[
    ORDERS["pending"].with_sql("count(*)"),
    Measure("expected_late", NUMBER, "Expected to miss", "The pending orders' chances of a miss, added up", LOWER,
            sql="sum(late_risk)"),
    Measure("likely_late", COUNT, "Likely to miss", "Pending orders whose chance of a miss is a half or more", LOWER,
            sql="count(*) filter (is_likely(late_risk))"),
    Measure("with_a_chance", COUNT, "With a chance", "Pending orders with enough history to give the chance of a miss",
            sql="count(late_risk)"),
    *_AT_STAKE,
])

TODAY = Fact("mart_today", joins=[joins.TO_COME, joins.AT_STAKE], is_of_open_orders=True, measures=[
    ORDERS["orders"].with_sql("count(*) filter (not is_snoozed)"),
    WAITING["overdue_orders"].with_sql("count(*) filter (not is_snoozed and need = 'overdue')"),
    Measure("savable_orders", COUNT, "Can be saved", "Orders on today's list that have not missed yet, and have a promise that can still be kept",
            sql="count(*) filter (not is_snoozed and can_be_saved)"),
    Measure("due_today", COUNT, "Due today", "Open orders that are promised for today, or are in their days of grace",
            sql="count(*) filter (not is_snoozed and need = 'due_today')"),
    Measure("likely_to_miss", COUNT, "Likely to miss later", "Orders that are due after today, and whose chance of a miss is a half or more", LOWER,
            sql="count(*) filter (not is_snoozed and need = 'likely_to_miss')"),
    Measure("was_due", COUNT, "Was due", "Orders that were open when the data ends, and whose last day has passed since. The next file will tell whether they made it", LOWER,
            sql="count(*) filter (not is_snoozed and need = 'was_due')"),
    Measure("snoozed_orders", COUNT, "Snoozed", "Orders that would be on today's list, were they not snoozed",
            sql="count(*) filter (is_snoozed)"),
    *_AT_STAKE,
])
# fmt: on
