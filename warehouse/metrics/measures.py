"""The figures that reports work out. Each one's SQL is in the reports that give it."""

from dataclasses import dataclass
from enum import Enum

from warehouse.metrics.columns import Column, Unit


class Better(Enum):
    HIGHER = "higher"
    LOWER = "lower"
    NEITHER = "neither"


@dataclass(frozen=True)
class Measure(Column):
    better: Better = Better.NEITHER
    # The measures with the number of rows that it rests on, and with its target.
    rests_on: str | None = None
    target: str | None = None


HIGHER, LOWER = Better.HIGHER, Better.LOWER
COUNT, QUANTITY, NUMBER, MONEY = Unit.COUNT, Unit.QUANTITY, Unit.NUMBER, Unit.MONEY
PERCENT, POINTS, HOURS = Unit.PERCENT, Unit.POINTS, Unit.HOURS

# fmt: off
_SERVICE = [
    Measure("orders", COUNT, "Orders", "The orders behind the row"),
    Measure("on_time", COUNT, "On time", "Orders that met their promise", HIGHER),
    Measure("late", COUNT, "Late", "Orders that were done after their promise", LOWER),
    Measure("overdue", COUNT, "Overdue", "Orders whose promise has passed and that are still not done. They count as missed", LOWER),
    Measure("early", COUNT, "Early", "Orders that were done earlier than their client's terms allow. They count as missed", LOWER),
    Measure("pending", COUNT, "Pending", "Orders that are not done and whose promise has not passed"),
    Measure("cancelled", COUNT, "Cancelled", "Orders that were cancelled. They are in no rate"),
    Measure("unknown", COUNT, "Not judged", "Orders that lack a promise, or the date that goes with it"),
    Measure("judged_orders", COUNT, "Orders judged", "Orders that are on time, late, overdue or early"),
    Measure("in_full_judged_orders", COUNT, "Orders judged in full", "Orders for which it is known whether they were complete"),
    Measure("otif_judged_orders", COUNT, "Orders judged for OTIF", "Orders that OTIF covers, and for which it is known"),
    Measure("not_on_time", COUNT, "Not on time", "Orders that are late, overdue or early", LOWER),
    Measure("not_otif", COUNT, "Not OTIF", "Orders that OTIF covers and that were late, overdue, early or short", LOWER),
    Measure("otif_pct", PERCENT, "OTIF", "On time and in full: orders that met their promise and were complete, of those where both are known. Orders that are not on time count as missed", HIGHER, "otif_judged_orders", "otif_target_pct"),
    Measure("on_time_pct", PERCENT, "On time", "Orders that met their promise, of those that are on time, late, overdue or early. A promise without a time lasts to the end of its day", HIGHER, "judged_orders", "on_time_target_pct"),
    Measure("in_full_pct", PERCENT, "In full", "Orders on which every line got what was ordered or what the terms allow, of those where that is known", HIGHER, "in_full_judged_orders", "in_full_target_pct"),
    Measure("missed_orders", COUNT, "Misses", "Orders that were late, overdue, early or short", LOWER),
    Measure("excused", COUNT, "Excused", "Orders that missed for a reason that the settings excuse"),
    Measure("net_on_time_pct", PERCENT, "Net on time", "On time, without the excused orders that were not on time", HIGHER),
    Measure("net_in_full_pct", PERCENT, "Net in full", "In full, without the excused orders that were short", HIGHER),
    Measure("net_otif_pct", PERCENT, "Net OTIF", "OTIF, without the excused orders that missed it", HIGHER),
    Measure("net_pct", PERCENT, "Net", "The leading rate, without the excused orders that missed it", HIGHER),
    Measure("shipped_on_time_pct", PERCENT, "Shipped on time", "Orders shipped by their promised ship date, of those that were shipped or are overdue", HIGHER),
    Measure("delivered_on_time_pct", PERCENT, "Delivered on time", "Orders delivered by their promised delivery date, of those that were delivered or are overdue", HIGHER),
    Measure("otif_target_pct", PERCENT, "OTIF target", "The orders' mean of their clients' OTIF targets"),
    Measure("on_time_target_pct", PERCENT, "On-time target", "The orders' mean of their clients' on-time targets"),
    Measure("in_full_target_pct", PERCENT, "In-full target", "The orders' mean of their clients' in-full targets"),
    Measure("otif_gap_pts", POINTS, "Against target, points", "OTIF less its target", HIGHER),
    Measure("judged_on_shipping", COUNT, "Judged on shipping", "Orders that are judged on their promise to ship, or an SLA's"),
    Measure("judged_on_delivery", COUNT, "Judged on delivery", "Orders that are judged on their promise to deliver"),
    Measure("promises_moved", COUNT, "Promises moved", "Orders, not cancelled, whose promise a later file put on a later day than the first did", LOWER),
    Measure("late_deliveries", COUNT, "Late deliveries", "Orders that are late or overdue on their promise to deliver", LOWER),
    Measure("left_late", COUNT, "Left late", "Late deliveries that had missed their promise to ship too", LOWER),
    Measure("lines", COUNT, "Lines", "The order lines behind the row"),
    Measure("units_short", QUANTITY, "Units short", "Units ordered and not sent. Too much on one line makes up for no other", LOWER),
    Measure("line_fill_pct", PERCENT, "Line fill", "Lines that got what was ordered or what the terms allow, of those with a quantity", HIGHER),
    Measure("unit_fill_pct", PERCENT, "Unit fill", "Units sent, with each line capped at its order, of the units ordered", HIGHER),
    Measure("rated_orders", COUNT, "Orders rated", "The orders that the leading rate rests on, which leaves out cancelled and pending ones"),
    Measure("lines_missed", COUNT, "Lines missed", "Lines that were late, overdue, early or short", LOWER),
    Measure("line_on_time_pct", PERCENT, "Lines on time", "Lines that met their own promise or else their order's, of those that are on time, late, overdue or early", HIGHER),
    Measure("line_otif_pct", PERCENT, "Lines OTIF", "Lines that were on time and got everything, of those where both are known. Lines that are not on time count as missed", HIGHER),
    Measure("gain_pts", POINTS, "Gain if mended, points", "What the total would gain if the segment did as well as the rest"),
    Measure("excess_missed", NUMBER, "Extra misses", "The segment's misses beyond what the other orders' rate would give", LOWER),
    Measure("target_pct", PERCENT, "Target", "The orders' mean of their clients' targets for the leading rate"),
    Measure("gap_pts", POINTS, "Against target, points", "The leading rate less its target", HIGHER),
    Measure("change_pts", POINTS, "Change, points", "The leading rate less that of the period before", HIGHER),
    Measure("mean_days_late", NUMBER, "Days late, mean", "How late the late and overdue orders are", LOWER),
    Measure("line_accuracy_pct", PERCENT, "Pick accuracy", "Lines picked without error, of those that say", HIGHER),
    Measure("avg_pick_time_sec", NUMBER, "Mean pick time, seconds", "The mean time to pick a line, over those that say", LOWER),
    Measure("expected_late", NUMBER, "Expected to miss", "The pending orders' chances of a miss, added up", LOWER),
    Measure("likely_late", COUNT, "Likely to miss", "Pending orders whose chance of a miss is a half or more", LOWER),
    Measure("with_a_chance", COUNT, "With a chance", "Pending orders with enough history to give the chance of a miss"),
    Measure("savable_orders", COUNT, "Can be saved", "Orders on today's list that have not missed yet, and have a promise that can still be kept"),
    Measure("due_today", COUNT, "Due today", "Open orders that are promised to ship or to deliver today, or are in their days of grace"),
    Measure("likely_to_miss", COUNT, "Likely to miss later", "Orders that are due after today, and whose chance of a miss is a half or more", LOWER),
    Measure("was_due", COUNT, "Was due", "Orders that were open when the data ends, and whose last day has passed since. The next file will tell whether they made it", LOWER),
    Measure("snoozed_orders", COUNT, "Snoozed", "Orders that would be on today's list, were they not snoozed"),
]
_CHANGES = [
    Measure("previous_orders", COUNT, "Orders before", "The orders behind the row in the period before"),
    Measure("pct", PERCENT, "Now", "The rate in the period", HIGHER),
    Measure("previous_pct", PERCENT, "Before", "The rate in the period before"),
    Measure("rate_effect_pts", POINTS, "From doing better or worse", "The segment's share now, times the change of its rate", HIGHER),
    Measure("mix_effect_pts", POINTS, "From the mix", "The segment's change of share, times how far it stood from the total", HIGHER),
    Measure("stands_out_pts", POINTS, "Stands out by", "The segment's two effects, less its fair share of the total's change", HIGHER),
    Measure("total_change_pts", POINTS, "Change of the total", "The change of the rate over all segments", HIGHER),
    Measure("z_score", NUMBER, "Standard errors", "How many standard errors the row's difference amounts to"),
]
_TIMES = [
    Measure("shipped_orders", COUNT, "Orders shipped", "Orders that have shipped. In a report of times, those with a time to ship"),
    Measure("delivered_orders", COUNT, "Orders delivered", "Orders with a time to deliver"),
    Measure("open_orders", COUNT, "Not yet shipped", "Orders that are still waiting to ship"),
    Measure("mean_hrs", HOURS, "Mean", "The mean time from placed to shipped", LOWER),
    Measure("median_hrs", HOURS, "Median", "Half took less than this, and half more. Nights and weekends count, unless working hours are chosen", LOWER, "shipped_orders"),
    Measure("p90_hrs", HOURS, "90th percentile", "Nine in ten took less than this", LOWER, "shipped_orders"),
    Measure("median_delivery_hrs", HOURS, "Median to deliver", "Half of the orders were delivered within this time of being placed", LOWER, "delivered_orders"),
    Measure("p90_delivery_hrs", HOURS, "90th percentile to deliver", "Nine in ten were delivered within this time of being placed", LOWER, "delivered_orders"),
    Measure("previous_median_hrs", HOURS, "Median before", "The median before the day on which the leg became slower"),
    Measure("times_as_long", NUMBER, "Times as long", "The median since that day, over the median before", LOWER),
    Measure("total_hrs", HOURS, "Total time", "The time of all these legs or stays, added up"),
    Measure("share_of_time_pct", PERCENT, "Share of the time", "This leg's, state's or step's total time, of that of all"),
    Measure("stays", COUNT, "Stays", "How often an order entered the state and left it again"),
    Measure("overdue_orders", COUNT, "Overdue", "Waiting orders that are overdue on either promise", LOWER),
    Measure("median_age_hrs", HOURS, "Median wait", "Half of the orders have waited longer than this in their stage", LOWER),
    Measure("max_age_hrs", HOURS, "Longest wait", "The longest that an order has waited in its stage", LOWER),
]
_PROCESS = [
    Measure("timed_orders", COUNT, "Orders timed", "Orders with a time from end to end"),
    Measure("median_end_to_end_hrs", HOURS, "End to end, median", "Half of the orders took less than this from their first start to their last end so far", LOWER, "timed_orders"),
    Measure("p90_end_to_end_hrs", HOURS, "End to end, 90th percentile", "Nine in ten took less than this from their first start to their last end so far", LOWER, "timed_orders"),
    Measure("activity_orders", COUNT, "Orders with activities", "Orders whose history records activities that were done, and not states"),
    Measure("staged_orders", COUNT, "Orders with stages", "Orders whose client has files that tell of shipping or delivery"),
    Measure("overlapping_times", COUNT, "Overlapping", "The times that the step began before the one before it had ended"),
    Measure("paths", COUNT, "Paths", "The different sequences of steps that the orders take"),
    Measure("share_pct", PERCENT, "Share", "The path's orders, of all orders with steps"),
    Measure("times", COUNT, "Times", "How often the step was taken"),
    Measure("waits", COUNT, "Waits", "The times that the step followed another"),
    Measure("median_wait_hrs", HOURS, "Median wait", "Half of the waits for the step were shorter than this", LOWER),
    Measure("total_wait_hrs", HOURS, "Total wait", "The waits from the end of the step before to this one's start, added up", LOWER),
    Measure("median_work_hrs", HOURS, "Median work", "Half of the times from the step's start to its end were shorter than this", LOWER),
    Measure("total_work_hrs", HOURS, "Total work", "The times from the step's start to its end, added up where its start is known", LOWER),
    Measure("reworked_orders", COUNT, "Orders with rework", "Orders in which a step recurs", LOWER),
    Measure("rework_pct", PERCENT, "With rework", "Orders in which a step recurs, of all orders with steps", LOWER, "orders"),
    Measure("repeats", COUNT, "Repeats", "How often the step was taken again after its first time in an order", LOWER),
    Measure("extra_hrs", HOURS, "Extra time", "From the step's first time in an order to its last, added up over orders", LOWER),
    Measure("median_extra_hrs", HOURS, "Median extra time", "The median of that time, over the orders in which the step recurs", LOWER),
    Measure("manual_hrs", HOURS, "Manual work", "The time from start to end of the manual events whose start is known", LOWER),
    Measure("timed_events", COUNT, "Of them timed", "Manual events whose start is known"),
]
_INTERVENTIONS = [
    Measure("events", COUNT, "Events", "Entries in the order history"),
    Measure("manual_events", COUNT, "Manual events", "Events that a person made"),
    Measure("system_events", COUNT, "System events", "Events that a system made"),
    Measure("unknown_events", COUNT, "Events of unknown origin", "Events of which nothing says who made them"),
    Measure("known_events", COUNT, "Events of known origin", "Manual and system events together"),
    Measure("manual_pct", PERCENT, "Done by hand", "Manual events, of the events whose origin is known", LOWER, "known_events"),
    Measure("guessed_pct", PERCENT, "Judged by message", "Events judged by their message alone, of those whose origin is known"),
    Measure("interventions", COUNT, "Interventions", "Manual events, except steps that people always do", LOWER),
    Measure("touchless_orders", COUNT, "Orders untouched", "Orders with no intervention in their whole history", HIGHER),
    Measure("touchless_pct", PERCENT, "Touchless orders", "Orders with no intervention in their whole history, of the orders with an event of known origin in the period", HIGHER, "orders"),
    Measure("missed", COUNT, "Missed", "The row's orders that are not on time. In a hot spot or scorecard where OTIF leads, the short ones too", LOWER),
    Measure("missed_pct", PERCENT, "Missed", "The orders that missed, of the row's judged ones", LOWER),
    Measure("others_missed_pct", PERCENT, "Other orders missed", "The same for the other orders. Beside a state, those with a history"),
    Measure("times_as_often", NUMBER, "Times as often", "The first of those rates over the second", LOWER),
    Measure("extra_missed", NUMBER, "Extra misses", "The misses beyond what the other orders' rate would give", LOWER),
]
_MONEY = [
    Measure("revenue", MONEY, "Revenue", "The value of orders placed in the period and not cancelled, before refunds", HIGHER),
    Measure("discount", MONEY, "Discount", "The orders' own discounts, or else the sum of their codes'"),
    Measure("refunds", MONEY, "Refunds", "What was paid back on these orders, whenever that was", LOWER),
    Measure("avg_order_value", MONEY, "Average order", "Revenue over the orders that have a value", HIGHER),
    Measure("coded_orders", COUNT, "Orders with a code", "Orders that carry a discount code"),
    Measure("coded_revenue", MONEY, "Revenue with a code", "The value of the orders that carry a discount code"),
    Measure("coded_revenue_pct", PERCENT, "Revenue with a code", "The share of revenue from orders that carry a discount code"),
    Measure("codes_won", COUNT, "Codes", "The codes in the data that this rule wins"),
    Measure("matched_orders", COUNT, "Orders, all dates", "The orders that carry one of those codes"),
]
_STOCK = [
    Measure("positions", COUNT, "Positions", "Pairs of a product and a shop"),
    Measure("units", QUANTITY, "Units", "Of an order, the units sent. Of positions, the units in stock"),
    Measure("stock_value", MONEY, "Stock at cost", "Units in stock times their unit cost"),
    Measure("unvalued_positions", COUNT, "Without a cost", "Positions that have stock and no unit cost"),
    Measure("running_out", COUNT, "Running out", "Positions that have stock, and run out before a delivery can come", LOWER, "positions"),
    Measure("stocked_out", COUNT, "Out of stock", "Positions with no stock that have demand or a recent sale", LOWER, "positions"),
    Measure("to_reorder", COUNT, "To reorder", "Positions that would fall below their safety stock before the next order arrives, and that moving stock does not fill"),
    Measure("to_confirm", COUNT, "To confirm", "Positions that have been at zero for 180 days, and are not bought"),
    Measure("restock_qty", QUANTITY, "To order", "What brings it, on arrival, to the days of cover and the safety stock"),
    Measure("restock_value", MONEY, "Sales at stake", "The sales that are lost if nothing is done until the next review, apart from those that moving stock saves"),
    Measure("needed_qty", QUANTITY, "Needed", "The product's units to order, over all shops"),
    Measure("order_qty", QUANTITY, "Order", "The units needed, raised to the minimum and to whole packs"),
    Measure("cost", MONEY, "Cost", "The units ordered times the unit cost"),
    Measure("projected_stock", NUMBER, "Projected stock", "The stock at the end of that day, if nothing more is ordered"),
    Measure("forecast_qty", NUMBER, "Forecast", "The demand that is expected in the week"),
    Measure("low_qty", NUMBER, "Low", "The lower end of the likely range"),
    Measure("high_qty", NUMBER, "High", "The upper end of the likely range"),
    Measure("incoming_qty", QUANTITY, "Coming in", "The units that are due on that day"),
    Measure("to_receive", COUNT, "To fill by moving", "Positions that are short of a product of which another shop has too much"),
    Measure("transfer_qty", QUANTITY, "To move", "The units to move between shops"),
    Measure("rebalance_value", MONEY, "Sales at stake", "The sales that are lost if nothing is done until the next review, as far as moving stock saves them"),
    Measure("to_mark_down", COUNT, "To mark down", "Positions with aged or excess stock that no other shop needs"),
    Measure("markdown_value", MONEY, "Cost tied up", "The units above target, at cost"),
    Measure("never_sold", COUNT, "No sale on record", "Positions that have stock and no sale on record"),
    Measure("never_sold_value", MONEY, "Unsold stock at cost", "The stock of the positions with no sale on record, at cost"),
    Measure("demand_30d", QUANTITY, "Demand, 30 days", "Thirty days of the positions' daily demand"),
    Measure("tested_positions", COUNT, "Positions tested", "Positions with enough sales to try the built-in forecast on"),
    Measure("forecast_error_pct", PERCENT, "Forecast error", "The built-in forecast's error over the last twelve weeks, of the units sold", LOWER),
    Measure("mean_error_pct", PERCENT, "Error of the 28-day mean", "The same for the plain mean of the 28 days before"),
]
# fmt: on

MEASURES = {
    measure.name: measure
    for measure in [*_SERVICE, *_CHANGES, *_TIMES, *_PROCESS, *_INTERVENTIONS, *_MONEY, *_STOCK]
}
