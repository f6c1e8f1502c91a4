"""The columns that describe one order, event, code or position, and are not worked out by group."""

from warehouse.catalogue.columns import Column, Unit

TEXT, CODE, FLAG, TIME = Unit.TEXT, Unit.CODE, Unit.FLAG, Unit.TIME
COUNT, QUANTITY, NUMBER, MONEY = Unit.COUNT, Unit.QUANTITY, Unit.NUMBER, Unit.MONEY
PERCENT, SHARE, HOURS = Unit.PERCENT, Unit.SHARE, Unit.HOURS

# fmt: off
_OF_GROUPS = [
    Column("period", TIME, "Period", "The first day of the day, week or month"),
    Column("leading_measure", CODE, "Leading measure", "otif if it covers at least half of the judged orders, else on_time"),
    Column("measure", CODE, "Measure", "The rate that is compared: otif if it leads in both periods, else on_time"),
    Column("earliest_now", TIME, "Earliest Now", "How far the data goes for the client that is furthest behind"),
    Column("latest_now", TIME, "Latest Now", "How far the data goes for the client that is furthest ahead"),
    Column("from_hrs", HOURS, "From", "The time at which the band begins"),
    Column("band", TEXT, "Time taken", "The band of times, in words"),
    Column("since", TIME, "Since", "The day from which the leg has been slower"),
    Column("dimension", TEXT, "Dimension", "The dimension that marks the segment"),
    Column("value", TEXT, "Value", "The segment's value in that dimension"),
    Column("second_dimension", TEXT, "Second dimension", "For a pair, the other dimension"),
    Column("second_value", TEXT, "Second value", "For a pair, the value in the other dimension"),
    Column("clock", CODE, "Clock", "With the value working, the row's times count only working hours"),
    Column("week_end", TIME, "Week ending", "The last of the seven days"),
]
_OF_ORDERS = [
    Column("order_id", TEXT, "Order", "The order's number within its company"),
    Column("ordered_on", TIME, "Ordered", "The day on which the order was placed"),
    Column("ship_month", TIME, "Month shipped", "The first day of the month in which it left"),
    Column("due_date", TIME, "Due", "The day of the earliest missed promise, else of the latest promise, else of the order"),
    Column("days_late", COUNT, "Days late", "Calendar days after the promise, and up to Now while overdue"),
    Column("ship_outcome", CODE, "Shipping", "How the promise to ship turned out"),
    Column("delivery_outcome", CODE, "Delivery", "How the promise to deliver turned out"),
    Column("waiting_in", TEXT, "Waiting in", "The leg that the order has begun and not finished"),
    Column("line_outcome", CODE, "Outcome", "How the line's own promise turned out, or else its order's"),
    Column("is_on_time", FLAG, "On time", "Whether it was done by its promise. Empty until it is done"),
    Column("is_in_full", FLAG, "In full", "Whether its flag or its quantities say that it was complete"),
    Column("is_otif", FLAG, "OTIF", "Whether it was on time and in full. Empty where OTIF does not cover it"),
    Column("is_promise_moved", FLAG, "Promise moved", "Whether a later file put its promise on a later day"),
    Column("is_cancelled", FLAG, "Cancelled", "Whether the line was cancelled"),
    Column("is_overdue", FLAG, "Overdue", "Whether it is overdue on either promise"),
    Column("is_touched", FLAG, "Touched", "Whether its history has an intervention"),
    Column("total_lines", COUNT, "Lines", "Its lines that are not cancelled"),
    Column("accurate_lines", COUNT, "Accurate lines", "Its lines that were picked without error"),
    Column("cycle_time_hrs", HOURS, "Cycle time", "The hour marks passed between placed and shipped"),
    Column("ship_hrs", HOURS, "Time to ship", "The exact time from placed to shipped"),
    Column("delivery_hrs", HOURS, "Time to deliver", "The exact time from placed to delivered"),
    Column("stage", CODE, "Stage", "The last stage that it has reached"),
    Column("from_stage", CODE, "From", "The stage at which the leg begins"),
    Column("to_stage", CODE, "To", "The stage at which the leg ends"),
    Column("waiting_since", TIME, "Waiting since", "When it reached its stage"),
    Column("age_hrs", HOURS, "Waiting", "How long it has been at its stage, up to Now"),
    Column("left_hrs", HOURS, "Time left", "The time from Now until its promise passes"),
    Column("late_risk", SHARE, "Chance of a miss", "The chance that it is still not done when its promise passes, by how comparable orders went"),
    Column("reason", TEXT, "Why", "Why the row is on its list, in words"),
]
_OF_TODAY = [
    Column("need", CODE, "Need", "Why it is on today's list: overdue, was_due, due_today or likely_to_miss"),
    Column("next_step", CODE, "To", "What the most pressing promise is about: to ship or to deliver"),
    Column("needed_by", TIME, "Promised for", "The day of that promise"),
    Column("grace_until", TIME, "Grace until", "The last day of grace for that promise, if it has any"),
    Column("can_be_saved", FLAG, "Can be saved", "Whether it has not missed yet, and has a promise that can still be kept"),
    Column("list_day", TIME, "Day of the list", "The day that counts as today"),
    Column("is_waiting", FLAG, "Still waiting", "Whether the order is in this leg now"),
    Column("leg_hrs", HOURS, "Took", "The time that the leg took, or has taken up to Now"),
    Column("usual_hrs", HOURS, "Usual", "The median of that leg for the client's orders of that month and those on either side, if there are six"),
    Column("excess_hrs", HOURS, "Beyond the usual", "The leg's time less the usual one"),
]
_OF_TERMS = [
    Column("on_time_basis", CODE, "Judged on", "Which promise judges an order that has both: ship or delivery"),
    Column("promise", CODE, "Promise", "Whether an order is judged against its promise as first given, or the latest"),
    Column("grace_days", COUNT, "Days of grace", "Calendar days after the promise that are still on time"),
    Column("early_days", COUNT, "Days early allowed", "Calendar days before the promise that are still on time. Empty if any are"),
    Column("short_pct", PERCENT, "Shortfall allowed", "A line that is short by no more than this is in full"),
]
_OF_NOTES = [
    Column("has_missed", FLAG, "Missed", "Whether it was late, overdue, early or short"),
    Column("is_excused", FLAG, "Excused", "Whether the settings excuse the reason for its miss"),
    Column("reason_source", CODE, "Reason given", "Where its reason comes from: by_hand, by_file or by_rule"),
    Column("hand_reason", TEXT, "Reason by hand", "The reason that somebody gave it, which counts only if it misses"),
    Column("note", TEXT, "Note", "The latest note on it"),
    Column("owner", TEXT, "Owner", "The user who looks after it"),
    Column("snoozed_until", TIME, "Snoozed until", "The day from which it is on today's list again"),
    Column("noted_at", TIME, "When", "When the change was made"),
    Column("noted_by", TEXT, "Who", "The user who made the change, or the command line"),
    Column("noted_field", CODE, "What", "What was changed: reason, note, owner or snoozed_until"),
    Column("noted_value", TEXT, "Set to", "The new value. Empty where it was cleared"),
    Column("change_no", COUNT, "Change", "The change's number. What was saved in one go has the same"),
]
_OF_EVENTS = [
    Column("event_ts", TIME, "When", "When it happened"),
    Column("event_day", TIME, "Day", "The day on which it happened"),
    Column("event_no", COUNT, "Step", "Its place in the order's history, from 1"),
    Column("step_no", COUNT, "Step number", "Its place among the order's steps, from 1"),
    Column("steps", COUNT, "Steps", "How many steps the path has"),
    Column("has_rework", FLAG, "Rework", "Whether a step recurs in the order"),
    Column("end_to_end_hrs", HOURS, "End to end", "The time from the order's first start to its last end so far"),
    Column("wait_hrs", HOURS, "Wait", "The time from the end of the step before to this one's start, at least 0"),
    Column("work_hrs", HOURS, "Work", "The time from the step's start to its end"),
    Column("stay_hrs", HOURS, "Stay", "The time from entering the state to entering the next"),
    Column("ended_on", TIME, "Left", "The day on which the order left the state"),
    Column("previous_state", TEXT, "After", "The step before this one"),
    Column("next_state", TEXT, "Next state", "The state that the order entered after this one"),
    Column("origin", TEXT, "Origin", "Who made it: System, Manual or Unknown"),
    Column("origin_basis", CODE, "Judged by", "The rule that gave its origin"),
    Column("is_note", FLAG, "Only a note", "Whether it repeats the state before it with a message that says more"),
    Column("is_intervention", FLAG, "Intervention", "Whether a person made it, other than as a routine step"),
]
_OF_CODES = [
    Column("code_channel", TEXT, "Channel", "The channel that this code's rule gives, or Unmapped"),
    Column("first_used", TIME, "First used", "The first order day with this code"),
    Column("last_used", TIME, "Last used", "The last order day with this code"),
    Column("rule", TEXT, "Rule", "The code or pattern of a discount rule"),
    Column("rule_state", TEXT, "Effect", "Whether the rule wins a code, loses to another, or matches nothing"),
    Column("examples", TEXT, "For example", "Codes that the rule matches"),
]
_OF_POSITIONS = [
    Column("status", CODE, "Status", "How the position stands, from out of stock to excess"),
    Column("current_stock", QUANTITY, "In stock", "Units counted, over all sizes"),
    Column("available", QUANTITY, "Available", "Stock, at least 0, plus what is on order"),
    Column("daily_demand", NUMBER, "Demand a day", "The forecast a day, or else stock over the days of cover"),
    Column("days_of_cover", NUMBER, "Days of cover", "Your days of supply, else stock over the plain mean of the last 28 days. The lists use the forecast"),
    Column("days_since_sale", COUNT, "Days since a sale", "Days from the last sale to the count, as far as sales are known"),
    Column("lead_days", NUMBER, "Lead time, days", "The product's lead time, or else the setting"),
    Column("target", QUANTITY, "Target", "Your target stock, or else demand over the lead time and the days of cover"),
    Column("stockout_date", TIME, "Runs out", "When available stock is gone at the rate of demand"),
    Column("forecast_30d", NUMBER, "Forecast, 30 days", "Your daily forecasts for the next 30 days, or else the built-in forecast"),
    Column("forecast_confidence", SHARE, "Confidence", "For the built-in forecast, how close it came on this position's last twelve weeks"),
    Column("forecast_source", CODE, "Forecast from", "Whether the forecast is from your file or from the sales"),
    Column("sell_through_7d", SHARE, "Sell-through, 7 days", "Units sold in 7 days, over those plus the stock"),
    Column("sell_through_30d", SHARE, "Sell-through, 30 days", "Units sold in 30 days, over those plus the stock"),
    Column("sell_through_90d", SHARE, "Sell-through, 90 days", "Units sold in 90 days, over those plus the stock"),
    Column("aged_stock_flag", FLAG, "Aged", "Whether the last sale is older than the setting allows"),
    Column("from_shop_id", TEXT, "From", "The shop that sends"),
    Column("to_shop_id", TEXT, "To", "The shop that receives"),
    Column("quantity", QUANTITY, "Units", "The units to move, or the units sold less returns"),
    Column("transfer_in_qty", QUANTITY, "To receive", "Units that other shops can send"),
    Column("transfer_out_qty", QUANTITY, "To send", "Units that other shops need"),
    Column("markdown_qty", QUANTITY, "Surplus", "Aged or excess units above the target that no other shop needs"),
    Column("markdown_pct", PERCENT, "Mark down by", "The suggested cut in price, which stays within the margin"),
    Column("restock_score", SHARE, "Reorder score", "Its rank on the reorder list, by urgency, money and confidence"),
    Column("rebalance_score", SHARE, "Move score", "Its rank on the list of moves, by urgency or overhang, money and confidence"),
    Column("markdown_score", SHARE, "Markdown score", "Its rank on the markdown list, by staleness, overhang and money"),
    Column("value_at_stake", MONEY, "At stake", "The values to order, move and mark down, added up"),
    Column("created_at", TIME, "First imported", "When the row's stock was first imported"),
    Column("updated_at", TIME, "Last imported", "When the row's stock was last imported"),
]
# fmt: on

DETAILS = {
    column.name: column
    for column in [
        *_OF_GROUPS,
        *_OF_ORDERS,
        *_OF_TODAY,
        *_OF_TERMS,
        *_OF_NOTES,
        *_OF_EVENTS,
        *_OF_CODES,
        *_OF_POSITIONS,
    ]
}
