"""The measures that only an algorithm can work out. Their SQL is in the reports that give them."""

from warehouse.metrics.columns import COUNT, HOURS, MONEY, NUMBER, PERCENT, POINTS, QUANTITY
from warehouse.metrics.measures import HIGHER, LOWER, Measure

# fmt: off
RESULTS = [
    Measure("net_pct", PERCENT, "Net", "The leading rate, without the excused orders that missed it", HIGHER),
    Measure("rated_orders", COUNT, "Orders rated", "The orders that the leading rate rests on, which leaves out cancelled and pending ones"),
    Measure("gain_pts", POINTS, "Gain if mended, points", "What the total would gain if the segment did as well as the rest"),
    Measure("excess_missed", NUMBER, "Extra misses", "The segment's misses beyond what the other orders' rate would give", LOWER),
    Measure("target_pct", PERCENT, "Target", "The orders' mean of their clients' targets for the leading rate"),
    Measure("gap_pts", POINTS, "Against target, points", "The leading rate less its target", HIGHER),
    Measure("change_pts", POINTS, "Change, points", "The leading rate less that of the period before", HIGHER),
    Measure("previous_orders", COUNT, "Orders before", "The orders behind the row in the period before"),
    Measure("pct", PERCENT, "Now", "The rate in the period", HIGHER),
    Measure("previous_pct", PERCENT, "Before", "The rate in the period before"),
    Measure("rate_effect_pts", POINTS, "From doing better or worse", "The segment's share now, times the change of its rate", HIGHER),
    Measure("mix_effect_pts", POINTS, "From the mix", "The segment's change of share, times how far it stood from the total", HIGHER),
    Measure("stands_out_pts", POINTS, "Stands out by", "The segment's two effects, less its fair share of the total's change", HIGHER),
    Measure("total_change_pts", POINTS, "Change of the total", "The change of the rate over all segments", HIGHER),
    Measure("z_score", NUMBER, "Standard errors", "How many standard errors the row's difference amounts to"),
    Measure("previous_median_hrs", HOURS, "Median before", "The median before the day on which the leg became slower"),
    Measure("times_as_long", NUMBER, "Times as long", "The median since that day, over the median before", LOWER),
    Measure("system_events", COUNT, "System events", "Events that a system made"),
    Measure("unknown_events", COUNT, "Events of unknown origin", "Events of which nothing says who made them"),
    Measure("guessed_pct", PERCENT, "Judged by message", "Events judged by their message alone, of those whose origin is known"),
    Measure("touchless_orders", COUNT, "Orders untouched", "Orders with no intervention in their whole history", HIGHER),
    Measure("touchless_pct", PERCENT, "Touchless orders", "Orders with no intervention in their whole history, of the orders with an event of known origin in the period", HIGHER, "orders"),
    Measure("missed", COUNT, "Missed", "The row's orders that are not on time. In a hot spot or scorecard where OTIF leads, the short ones too", LOWER),
    Measure("missed_pct", PERCENT, "Missed", "The orders that missed, of the row's judged ones", LOWER),
    Measure("others_missed_pct", PERCENT, "Other orders missed", "The same for the other orders. Beside a state, those with a history"),
    Measure("times_as_often", NUMBER, "Times as often", "The first of those rates over the second", LOWER),
    Measure("extra_missed", NUMBER, "Extra misses", "The misses beyond what the other orders' rate would give", LOWER),
    Measure("returned_orders_pct", PERCENT, "Came back", "The orders from which the product came back, of those in which it was sent", LOWER),
    Measure("others_returned_pct", PERCENT, "Other products came back", "The same for the other products of the same clients"),
    Measure("compared_products", COUNT, "Products compared", "The products that were compared with each other"),
    Measure("codes_won", COUNT, "Codes", "The codes in the data that this rule wins"),
    Measure("matched_orders", COUNT, "Orders, all dates", "The orders that carry one of those codes"),
    Measure("needed_qty", QUANTITY, "Needed", "The product's units to order, over all shops"),
    Measure("order_qty", QUANTITY, "Order", "The units needed, raised to the minimum and to whole packs"),
    Measure("cost", MONEY, "Cost", "The units ordered times the unit cost"),
    Measure("projected_stock", NUMBER, "Projected stock", "The stock at the end of that day, if nothing more is ordered"),
    Measure("forecast_qty", NUMBER, "Forecast", "The demand that is expected in the week"),
    Measure("low_qty", NUMBER, "Low", "The lower end of the likely range"),
    Measure("high_qty", NUMBER, "High", "The upper end of the likely range"),
    Measure("incoming_qty", QUANTITY, "Coming in", "The units that are due on that day"),
]
# fmt: on
