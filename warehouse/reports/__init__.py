"""The reports: which fact view each reads, what dates its rows, and what it shows of them."""

from dataclasses import replace

from warehouse.catalogue.datasets import POSITION_SQL
from warehouse.metrics import joins
from warehouse.metrics.cycle_time import ORDER_TIMES, STAGE_TIMES, STATE_TIMES
from warehouse.metrics.dimensions import Level
from warehouse.metrics.facts import Fact
from warehouse.metrics.fines import FINES
from warehouse.metrics.inbound import RECEIPTS, SUPPLIERS
from warehouse.metrics.open_orders import PENDING, TODAY, WAITING
from warehouse.metrics.own_amounts import AMOUNTS
from warehouse.metrics.process import EVENTS, HISTORIES, PATHS, REWORK, STEPS
from warehouse.metrics.returns import RETURN_RATES, RETURNS
from warehouse.metrics.service import CODES, LINES, ORDER_DISCOUNT, ORDER_REFUNDS, ORDERS
from warehouse.metrics.stock import FORECAST_TRIALS, IS_NEVER_SOLD, IS_ONE_CURRENCY, POSITIONS
from warehouse.reports.buying import BUYING
from warehouse.reports.kinds import Algorithm, Listing, Report, Summary
from workspace.directions import Direction
from workspace.errors import Refused

_ORDER = "company_id, order_id"
_WORST_FIRST = f"days_late desc, due_date desc, {_ORDER}"
_MOST_PRESSING_FIRST = (
    "can_be_saved desc, if(can_be_saved, late_risk, null) desc, "
    f"if(can_be_saved, needed_by, null), needed_by desc, {_ORDER}"
)
_STAGE_ORDER = "stage_number(to_stage), stage_number(from_stage)"
_OF_EVENT = "state user_id message origin origin_basis"
_EVENT_COLUMNS = "event_ts event_day company_id order_id event_no state message user_id origin origin_basis is_note is_intervention"
_OF_CODE = "vendor subchannel media_type code"
_NOT_CANCELLED = "outcome <> 'cancelled'"
_PARTNER_ROWS = Fact("mart_partner_rows", is_telling="vendor not in ('No code', 'Unmapped')")
_PARTNER_ORDERS = Fact("mart_partner_orders", joins=[joins.NUMBER])


def _of_returns(name: str, about: str, columns: str) -> Summary:
    """A summary in which a reason's rate is of all the units sent, so that reasons add up."""
    segment = "outer_segment, currency" if "refunds" in columns else "outer_segment"
    over = f"over (partition by {segment})"
    all_sent = f"sum(measure(units_sent)) {over}"
    return Summary(
        name,
        RETURN_RATES,
        "ordered_on",
        "returned_orders desc, currency" if "refunds" in columns else "",
        about=about,
        also_by="return_reason",
        spares={"return_reason": "is_sent"},
        direction=Direction.OUTBOUND,
        columns=columns,
        derived={
            "return_rate_pct": f"return_rate(is_return, rated_units, {all_sent})",
            "is_incomplete": f"sum(sum(is_still_open::integer)) {over} > 0.1 * sum(count(*)) {over}",
        },
        # Split by reason, the lines that went out would be a group of their own.
        qualify=f"not bool_and(is_sent) or count(*) {over} = 1",
    )


# A report that gives its fact view the level ORDER is filtered by whole orders.
# fmt: off
_SERVICE = [
    Summary("otif", ORDERS, "due_date",
        about="Service level. Every rate is computed from orders or lines, never from other rates.",
        columns="""orders on_time late overdue pending cancelled unknown on_time_pct in_full_pct otif_pct line_fill_pct unit_fill_pct
            line_accuracy_pct avg_pick_time_sec shipped_on_time_pct delivered_on_time_pct promises_moved otif_target_pct otif_gap_pts
            on_time_target_pct in_full_target_pct judged_orders in_full_judged_orders otif_judged_orders not_on_time not_otif
            late_deliveries left_late leading_measure early missed_orders excused net_on_time_pct net_otif_pct net_in_full_pct""",
        derived={"leading_measure": "if(is_mostly_otif(is_otif, outcome), 'otif', 'on_time')"}),
    Listing("orders", Fact("mart_order_outcomes"), "due_date", _WORST_FIRST, also_by="order_id is_otif is_in_full is_promise_moved has_missed", shows_kept=True),
    # The lines' outcomes are slow to work out, so `fill` and `never_sent` read narrower views.
    Summary("fill", replace(LINES, view="mart_line_quantities"), "due_date", "units_short desc, variant_id", per="variant_id", where="is_in_fill",
        about="Which products go out short.",
        columns="lines units_ordered units_short line_fill_pct unit_fill_pct product_name", derived={"units_ordered": "sum(units_due)", "product_name": "min(product_name)"}),
    Summary("lines", LINES, "due_date", where="is_in_service",
        about="Service by line, for products, categories and anything else that a line has.",
        columns="lines line_fill_pct unit_fill_pct line_on_time_pct line_otif_pct units_short lines_missed"),
    Algorithm("scorecard", ORDERS, "due_date", needs_period_before=True, totals_amounts=True),
    Summary("terms", ORDERS, "due_date", "orders desc, client_id, promise, grace_days, early_days, short_pct, for_order_type, for_service_level",
        per="client_id client_name on_time_basis promise grace_days early_days short_pct for_order_type for_service_level",
        about="Each client's terms, and which of the two promises its orders are judged on.",
        columns="orders judged_on_shipping judged_on_delivery judged_by_sla for_order_type for_service_level"),
    Summary("slas", replace(ORDERS, joins=[joins.SLA]), "due_date", "orders desc, client_id, for_site_id, for_service_level", per="client_id for_site_id for_service_level ship_within_days cut_off_time",
        about="The SLAs that give each client's orders their promise.",
        columns="orders"),
    Summary("volume", ORDERS, "due_date", where=_NOT_CANCELLED,
        about="How much was due, and how fully and accurately it was sent.",
        columns="orders lines units_sent line_fill_pct unit_fill_pct line_accuracy_pct", derived={"lines": "sum(total_lines)", "units_sent": "sum(units)"}),
    Summary("targets", ORDERS, "due_date", "client_id", per="client_id client_name",
        about="Each client's rates, beside the targets that somebody has given for them.",
        columns="otif_pct on_time_pct in_full_pct given_otif_pct given_on_time_pct given_in_full_pct otif_target_pct on_time_target_pct",
        derived={name: f"any_value({name})" for name in ("otif_target_pct", "on_time_target_pct")}),
    Listing("contract", Fact("mart_contract", level=None), "month", "client_id, month, measure_number(measure)", also_by="client_id client_name measure is_met",
        is_of_whole_months=True, direction=Direction.OUTBOUND),
    Summary("reasons", ORDERS, "due_date", "orders desc, miss_reason", per="miss_reason party is_excused", where="has_missed",
        about="Why orders missed. Each miss is in one row, and those without a reason are under `unknown`.",
        columns="orders not_on_time not_otif"),
    Listing("notes", Fact("mart_notes"), None, f"change_no desc, {_ORDER}, noted_field", also_by="order_id noted_field noted_by"),
    Algorithm("hotspots", ORDERS, "due_date", "excess_missed desc, dimension, value, second_dimension, second_value"),
    Summary("never_sent", replace(LINES, view="mart_sent_lines", level=Level.ORDER), "due_date", "orders desc, variant_id", per="variant_id", having="not bool_or(is_sent)",
        about="Products of which nothing was ever sent, although other lines of their orders were.",
        columns="orders"),
    Algorithm("otif_drivers", ORDERS, "due_date", needs_period_before=True, is_a_comparison=True),
    Listing("at_risk", PENDING, None, f"late_risk desc, left_hrs, {_ORDER}", also_by="stage", shows_kept=True),
    Listing("today", TODAY, None, _MOST_PRESSING_FIRST, also_by="order_id need owner can_be_saved", where="not is_snoozed", shows_kept=True,
        about="The open orders that need someone, apart from the snoozed ones.",
        without="snoozed_until is_snoozed list_day"),
    Listing("snoozed", TODAY, None, f"snoozed_until, {_ORDER}", also_by="order_id need owner", where="is_snoozed", shows_kept=True,
        about="The open orders that would be on today's list, were they not snoozed.",
        without="is_snoozed list_day"),
    Summary("workload", TODAY, None, also_by="owner need",
        about="Today's list in figures. Snoozed orders count only as such.",
        columns="orders savable_orders due_today likely_to_miss was_due overdue_orders snoozed_orders list_day", derived={"list_day": "max(list_day)"}),
    Summary("outlook", PENDING, None,
        about="How many pending orders are expected to miss their promise.",
        columns="pending expected_late likely_late with_a_chance"),
    Summary("now", Fact("mart_order_now"), None,
        about="How far the data goes: the earliest and the latest time among the selected orders' clients.",
        columns="earliest_now latest_now", derived={"earliest_now": "min(now_local)", "latest_now": "max(now_local)"}),
    Summary("placed", ORDERS, "ordered_on",
        about="How many orders were placed, and how many of them are cancelled.",
        columns="orders cancelled"),
    Summary("amounts", AMOUNTS, "due_date", "amount, currency", per="amount",
        about="The totals of your own amounts, such as freight, for each currency. `orders` are those that have the amount and are not cancelled.",
        columns="total per_order orders cancelled_total"),
    Summary("undated", ORDERS, None,
        about="How many orders have no date at all, and so are in no period.",
        columns="orders", derived={"orders": "count(*) filter (due_date is null)"}),
]
_FINES = [
    Listing("fines", FINES, "listed_on", f"to_dispute desc, expected_fine desc, charged desc, {_ORDER}, client_id, currency", also_by="order_id currency fine_basis has_order", shows_kept=True,
        about="Each order that missed under terms with a fine, or was charged, with the evidence. It is dated by its due day, or without an order by its charge.",
        columns="""company_id order_id client_id client_name currency expected_fine charged to_dispute fine_basis outcome promise_basis due_date
            promised_date ship_date promised_delivery_date delivered_date grace_days days_late is_in_full units_ordered units units_short
            order_value missed_value fine_pct fine_per_order miss_reason is_excused charge_id charge_date charge_reason has_order"""),
    Summary("fine_totals", FINES, "listed_on", "orders desc, currency", also_by="fine_basis has_order",
        about="The fines to expect, what was charged and what to dispute, for each currency.",
        columns="orders expected_fine charged to_dispute fined_orders charged_orders disputed_orders unvalued_fines unchecked_charges"),
    Summary("fines_at_stake", PENDING, None, "orders_at_stake desc, currency", where="can_be_fined",
        about="What the pending orders would be fined if they were late, for each currency.",
        columns="fine_at_stake orders_at_stake unvalued_stakes"),
    Summary("fines_today", TODAY, None, "orders_at_stake desc, currency", also_by="owner need", where="can_be_fined and not is_snoozed",
        about="The same for the orders on today's list.",
        columns="fine_at_stake orders_at_stake unvalued_stakes"),
]
_INBOUND = [
    Summary("suppliers", SUPPLIERS, "due_date", "orders desc, supplier_id", per="supplier_id", direction=Direction.INBOUND,
        about="Which suppliers are late or short, and how long they really take.",
        columns="""orders on_time_pct in_full_pct otif_pct median_lead_days p90_lead_days quoted_lead_days
            judged_orders received_orders missed_orders overdue unit_fill_pct not_on_time slower_than_quoted"""),
    Listing("inbound_orders", Fact("mart_order_outcomes", joins=[joins.UNITS]), "due_date", _WORST_FIRST, also_by="has_missed", direction=Direction.INBOUND, shows_kept=True,
        about="Each inbound order, with its dates and its units ordered, received and short.",
        columns="""company_id order_id client_name site_name carrier order_date due_date delivered_date outcome days_late
            units_ordered units units_short is_on_time is_in_full is_otif miss_reason party is_excused""",
        derived={"units_short": "if(counts_for_fill, units_short, null)"}),
    Listing("inbound_lines", LINES, "due_date", f"due_date, {_ORDER}, try_cast(line_id as double), line_id, variant_id", direction=Direction.INBOUND, shows_kept=True,
        about="Each line of an inbound order, in the period in which its order was due.",
        columns="""company_id order_id client_name line_id variant_id product_name due_date promised_delivery_date delivered_date line_outcome
            units_ordered units_picked units_short"""),
    Summary("receiving", RECEIPTS, "received_on", direction=Direction.INBOUND,
        about="Dock-to-stock time: from the arrival of goods until they are put away.",
        columns="receipts median_hrs p90_hrs not_put_away"),
    Listing("receipts", RECEIPTS, "received_on", f"put_away_hrs desc nulls first, delivered_date, {_ORDER}", also_by="order_id", direction=Direction.INBOUND, shows_kept=True, repeats_orders=True,
        columns="company_id order_id client_name delivered_date units_received put_away_at put_away_hrs"),
]
_CYCLE_TIME = [
    Summary("cycle_time", ORDER_TIMES, "left_on", where="left_on is not null",
        about="How long orders took from being placed, exactly.",
        columns="shipped_orders mean_hrs median_hrs p90_hrs delivered_orders median_delivery_hrs p90_delivery_hrs"),
    Algorithm("spread", ORDER_TIMES, "left_on", "from_hrs"),
    Listing("order_times", ORDER_TIMES, "left_on", f"ship_hrs desc, delivery_hrs desc, {_ORDER}", where="left_on is not null",
        about="Each order that has shipped or been delivered, with the time that it took.",
        columns="company_id order_id client_name ordered_on ship_hrs delivery_hrs outcome"),
    Algorithm("cohorts", ORDER_TIMES, "ordered_on"),
    Summary("stages", STAGE_TIMES, "ended_on", _STAGE_ORDER, per="from_stage to_stage",
        about="The time between neighbouring stages.",
        columns="orders median_hrs p90_hrs total_hrs share_of_time_pct"),
    Listing("stage_times", STAGE_TIMES, "ended_on", f"leg_hrs desc, {_ORDER}, to_stage", also_by="from_stage to_stage",
        about="Each order's time from one stage to the next.",
        columns="company_id order_id client_name from_stage to_stage ended_on leg_hrs", derived={"leg_hrs": "hours"}),
    Algorithm("slowdowns", STAGE_TIMES, "started_on", _STAGE_ORDER, per="from_stage to_stage"),
    Summary("backlog", WAITING, None, "stage_number(stage)", per="stage",
        about="What is waiting now, and for how long in its stage.",
        columns="orders overdue_orders median_age_hrs max_age_hrs"),
    Listing("waiting", WAITING, None, f"age_hrs desc, {_ORDER}", also_by="stage is_overdue", shows_kept=True),
    Summary("states", STATE_TIMES, "ended_on", "total_hrs desc, state", per="state", also_by="next_state",
        about="The time spent in each status of the history.",
        columns="stays orders median_hrs p90_hrs total_hrs share_of_time_pct"),
]
_PROCESS = [
    Summary("paths", PATHS, "ordered_on", "orders desc, path", per="path path_id",
        about="The sequences of steps that orders take, without notes. The time is from first start to last end.",
        columns="orders share_pct median_hrs on_time_pct judged_orders steps path_id", derived={"path": "any_value(path)"}),
    Summary("steps", STEPS, "event_day", "share_of_time_pct desc, times desc, state", per="state", also_by="user_id",
        about="How long orders wait for each step, and how long the work in it takes. Notes are no steps.",
        columns="times orders median_wait_hrs total_wait_hrs median_work_hrs total_work_hrs share_of_time_pct manual_pct waits overlapping_times",
        compared="times median_wait_hrs median_work_hrs manual_pct"),
    Summary("rework", REWORK, "ordered_on", "extra_hrs desc, orders desc, state", per="state",
        about="The steps that recur within an order, and the time from their first end to their last.",
        columns="orders repeats extra_hrs median_extra_hrs"),
    Algorithm("flow", replace(STEPS, level=Level.ORDER), "ordered_on", "times desc, previous_state, state"),
    Summary("history_kinds", HISTORIES, "last_event_day",
        about="The histories, by their last event: of how many they record activities and not states, and how many are of a client whose files tell of shipping or delivery.",
        columns="orders activity_orders staged_orders"),
    Summary("end_to_end", PATHS, "ordered_on",
        about="How long orders took from their first start to their last end so far, and how alike they run.",
        columns="orders timed_orders median_end_to_end_hrs p90_end_to_end_hrs paths reworked_orders rework_pct on_time_pct judged_orders"),
    Algorithm("end_to_end_spread", PATHS, "ordered_on", "from_hrs"),
    Listing("path_orders", PATHS, "ordered_on", f"end_to_end_hrs desc, {_ORDER}", also_by="has_rework",
        about="Each order that has steps, with its path and its time from end to end.",
        columns="company_id order_id client_name ordered_on end_to_end_hrs outcome steps path"),
    Listing("step_times", STEPS, "event_day", f"wait_hrs desc, {_ORDER}, step_no", also_by="state",
        about="Each step of each order, with the wait before it and the work in it.",
        columns="company_id order_id step_no state previous_state event_ts wait_hrs work_hrs"),
    Listing("stay_times", STATE_TIMES, "ended_on", f"stay_hrs desc, {_ORDER}, ended_on, state", also_by="state",
        about="Each time that an order was in a status, and for how long.",
        columns="company_id order_id client_name state next_state ended_on stay_hrs", derived={"stay_hrs": "hours"}),
    Listing("rework_orders", REWORK, "ordered_on", f"extra_hrs desc, {_ORDER}, state", also_by="state",
        about="Each order and step that recurs in it.",
        columns="company_id order_id client_name ordered_on state repeats extra_hrs"),
]
_INTERVENTIONS = [
    Summary("automation", EVENTS, "event_day", "manual_events = 0, is_routine, hours_by_hand desc, manual_hrs desc, manual_events desc, state", per="state is_routine", having="measure(manual_events) > 0",
        about="The steps that people do, with their hours and cost. Those most worth automating come first, and routine steps after them.",
        columns="manual_events manual_hrs timed_events manual_pct hours_by_hand cost_by_hand is_routine events_without_hours doubtful_events",
        compared="manual_events hours_by_hand cost_by_hand manual_pct"),
    Algorithm("interventions", EVENTS, "event_day", also_by=_OF_EVENT),
    Summary("touched", ORDER_TIMES, "ordered_on", "is_touched", per="is_touched", where="has_known_origin",
        about="Orders with an intervention beside those without. A comparison, and no proof of a cause.",
        columns="orders judged_orders on_time_pct shipped_orders median_hrs"),
    Algorithm("touchless_change", ORDER_TIMES, "ordered_on", needs_period_before=True, is_a_comparison=True),
    Algorithm("detours", ORDERS, "due_date", "extra_missed desc, state"),
    Listing("detour_orders", Fact("mart_detour_orders"), "due_date", f"{_WORST_FIRST}, state", also_by="state", shows_kept=True, repeats_orders=True),
    Listing("audit_log", EVENTS, "event_day", f"event_ts desc, {_ORDER}, event_no desc", also_by=f"order_id is_intervention {_OF_EVENT}", columns=_EVENT_COLUMNS, shows_kept=True),
]
_ONE_ORDER = [
    Listing("order_numbers", Fact("mart_order_dimensions"), None, f"length(order_id), {_ORDER}",
        about="One row per order: its number, to look it up by.",
        columns="company_id order_id client_name"),
    Listing("order_summary", Fact("mart_order_summaries", durations=dict.fromkeys(["ship_hrs", "delivery_hrs"], "placed_instant")), "due_date", _ORDER, also_by="order_id", shows_kept=True),
    Listing("order_lines", LINES, None, f"{_ORDER}, try_cast(line_id as double), line_id, variant_id", also_by="order_id", shows_kept=True,
        columns="""company_id order_id line_id variant_id units_ordered units_picked line_value promised_date promised_delivery_date
            ship_date delivered_date is_cancelled product_name line_outcome client_id"""),
    Algorithm("order_legs", Fact("mart_order_legs"), None, f"{_ORDER}, stage_number(from_stage)", also_by="order_id", is_list=True),
    Listing("order_codes", CODES, "ordered_on", f"{_ORDER}, code", also_by="order_id code"),
    Listing("order_history", EVENTS, "event_day", f"{_ORDER}, event_no", also_by=f"order_id {_OF_EVENT}", columns=_EVENT_COLUMNS, shows_kept=True),
]
_CHANNELS = [
    Summary("channels", ORDERS, "ordered_on", "currency, revenue desc, channel", per="channel", also_by=_OF_CODE, where=_NOT_CANCELLED,
        about="What each channel brought in and cost. Currencies are never added together.",
        columns="orders revenue discount refunds avg_order_value on_time_pct otif_pct judged_orders"),
    Summary("revenue", ORDERS, "ordered_on", "orders desc, currency", where=_NOT_CANCELLED,
        about="All channels together, for each currency.",
        columns="orders revenue discount refunds avg_order_value coded_orders coded_revenue coded_revenue_pct"),
    Summary("unmapped_codes", CODES, "ordered_on", "currency, revenue desc, orders desc, code", per="code", where=f"code_channel = 'Unmapped' and {_NOT_CANCELLED}",
        about="Codes that no rule matches. An order with two such codes counts under both.",
        columns="orders revenue first_used last_used", derived={"first_used": "min(ordered_on)", "last_used": "max(ordered_on)"}),
    Listing("channel_orders", ORDERS, "ordered_on", f"ordered_on desc, {_ORDER}", also_by=f"channel currency {_OF_CODE}", where=_NOT_CANCELLED,
        about="The orders behind a channel's figures.",
        columns=f"company_id order_id ordered_on channel {_OF_CODE} currency order_value discount refunds outcome is_otif", derived={"discount": ORDER_DISCOUNT, "refunds": ORDER_REFUNDS}),
]
_PARTNERS = [
    Algorithm("partners", _PARTNER_ROWS, "ordered_on", "currency, net_revenue desc, vendor", per="vendor currency", also_by="channel code", direction=Direction.OUTBOUND),
    Listing("partner_orders", _PARTNER_ORDERS, "ordered_on", f"ordered_on desc, {_ORDER}", also_by="vendor currency channel code", direction=Direction.OUTBOUND,
        about="The orders behind a partner's figures.",
        columns="""company_id order_id ordered_on vendor channel code currency order_value refunds net_revenue commission_pct
            partner_commission is_new_customer has_repeated"""),
    Algorithm("partner_differences", _PARTNER_ORDERS, "ordered_on", "abs(z_score) desc, vendor, compared", per="vendor", direction=Direction.OUTBOUND),
]
_RETURNS = [
    _of_returns("returns", "What came back and was refunded, by the day of the original order, for each currency.",
        "returned_orders returned_units return_rate_pct refunds median_processing_hrs is_incomplete"),
    _of_returns("return_rates", "The same without amounts, and so over all currencies.",
        "returned_orders returned_units return_rate_pct units_sent median_processing_hrs is_incomplete return_days unrated_units returns_without_order"),
    Algorithm("often_returned", replace(RETURN_RATES, joins=RETURNS.joins), "ordered_on", "z_score desc, variant_id", per="variant_id", direction=Direction.OUTBOUND),
    Listing("return_list", RETURNS, "ordered_on", f"return_date desc, {_ORDER}, return_id, variant_id, return_reason", also_by="order_id return_reason has_order", direction=Direction.OUTBOUND,
        columns="""company_id order_id client_name ordered_on return_id variant_id product_name quantity return_reason return_date processed_at
            processing_hrs refunded_amount currency has_order"""),
]
_STOCK = [
    Summary("stock", POSITIONS, None, "status", per="status", also_by="currency",
        about="Products at locations, by status. Stock is valued at cost.",
        columns="positions units stock_value restock_qty"),
    Summary("stock_summary", POSITIONS, None, also_by="currency",
        about="The size of the worklists, and the built-in forecast's error on the last twelve weeks. Amounts are empty where the products are in several currencies.",
        columns="""positions snapshot_date stock_value unvalued_positions stocked_out to_reorder restock_value to_receive transfer_qty
            rebalance_value to_mark_down markdown_value never_sold never_sold_value demand_30d restock_qty tested_positions
            forecast_error_pct mean_error_pct to_confirm earliest_count running_out currency unavailable_qty expired_qty expiring_qty""",
        derived={"snapshot_date": "max(snapshot_date)", "earliest_count": "min(plan_day)", "currency": f"if({IS_ONE_CURRENCY}, min(currency), 'multiple')"}),
    Listing("reorder", POSITIONS, None, f"restock_score desc, {POSITION_SQL}", where="restock_score > 0", shows_kept=True, about="What to order."),
    Listing("move", Fact("mart_moves", Level.POSITION), None, f"rebalance_score desc, {POSITION_SQL}, from_shop_id", either={"shop_id": ("from_shop_id", "to_shop_id")}, shows_kept=True),
    Listing("mark_down", POSITIONS, None, f"markdown_score desc, {POSITION_SQL}", where="markdown_qty > 0", shows_kept=True, about="What to mark down."),
    Listing("never_sold", POSITIONS, None, f"stock_value desc, {POSITION_SQL}", where=IS_NEVER_SOLD, shows_kept=True,
        about="Stock with no sale on record. It may be new, so it is not called aged."),
    Listing("positions", POSITIONS, None, f"value_at_stake desc, {POSITION_SQL}", also_by="status", shows_kept=True),
    Listing("stock_history", Fact("decision_context", Level.POSITION), None, f"snapshot_date desc, {POSITION_SQL}"),
    Algorithm("weekly_sales", POSITIONS, None, "week_end"),
    Algorithm("weekly_forecast", POSITIONS, None, "week_end"),
    Summary("forecast_accuracy", FORECAST_TRIALS, "month", is_of_whole_months=True,
        about="How the built-in forecast did on the months that began in the last 16 weeks, each forecast from the sales before it.",
        columns="forecast_error_pct bias_pct mean_error_pct sold_qty foreseen_qty tested_positions product_name",
        derived={"product_name": "if(min(variant_id) = max(variant_id), min(product_name), null)"}),
    Algorithm("projection", POSITIONS, None, "on_day"),
    Algorithm("days_out_of_stock", POSITIONS, None, "on_day"),
    Listing("to_confirm", POSITIONS, None, f"daily_demand desc, {POSITION_SQL}", where="status = 'to_confirm'", shows_kept=True,
        about="Products at a location that have been at zero for 180 days. They may be discontinued, so they are not bought."),
    Algorithm("hub_candidates", POSITIONS, None, "transfer_qty desc, organization_id, shop_id", per="organization_id shop_id"),
    Listing("snapshots", Fact("int_stock_days", level=None), None, "snapshot_date desc, organization_id", also_by="organization_id", columns="organization_id snapshot_date positions"),
]
# fmt: on

REPORTS = {
    report.name: report
    for subject in (
        *(_SERVICE, _FINES, _INBOUND, _CYCLE_TIME, _PROCESS),
        *(_INTERVENTIONS, _ONE_ORDER, _CHANNELS, _PARTNERS, _RETURNS, _STOCK, BUYING),
    )
    for report in subject
}


def get(name: str) -> Report:
    if name not in REPORTS:
        raise Refused(f"There is no report {name}. Choose from: {', '.join(REPORTS)}.")
    return REPORTS[name]
