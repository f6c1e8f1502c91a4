"""The reports: which rows each reads, what dates them, and what they can be split by.

Each has a SQL file of its name, which reads `selected` (the rows within the period and filters)
and groups by `segment` (the chosen groupings, as one value). A list that shows its rows as they
are needs no file.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from warehouse import clock
from warehouse.catalogue.datasets import POSITION_SQL
from warehouse.metrics.dimensions import DIMENSIONS, Dimension, Level
from workspace.errors import Refused

PLAIN_LIST = "select * from selected"
_WITH_KEPT = (
    *("orders", "at_risk", "today", "snoozed", "waiting", "detour_orders", "audit_log"),
    *("order_summary", "order_lines", "order_history"),
    *("positions", "reorder", "move", "mark_down", "never_sold", "to_confirm"),
)


@dataclass(frozen=True)
class Report:
    name: str
    rows: str
    # The column that dates a row. Without one, the report is about Now.
    dated_by: str | None
    order_by: str = ""
    # Columns of its rows that it can be split and filtered by, beside the order dimensions.
    own_dimensions: tuple[str, ...] = ()
    # Columns that it always has a row for, which can be filtered too.
    keys: tuple[str, ...] = ()
    is_list: bool = False
    # What a row is. With None it has only its own dimensions.
    level: Level | None = Level.ORDER
    # Whether its rows are also those of the period before.
    needs_period_before: bool = False
    # Whether it says nothing without that, so that it takes the last 90 days if it has no dates.
    is_a_comparison: bool = False
    # A filter on one of these dimensions looks at several of its columns, and any will do.
    either: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @property
    def text(self) -> str:
        path = Path(__file__).with_name(f"{self.name}.sql")
        return path.read_text(encoding="utf-8") if path.exists() else PLAIN_LIST

    @property
    def shows_kept(self) -> bool:
        """Whether it is a list that ends with the user's own columns."""
        return self.name in _WITH_KEPT

    @property
    def is_about_orders(self) -> bool:
        return self.level in (Level.ORDER, Level.LINE, Level.EVENT)

    @property
    def has_durations(self) -> bool:
        """Whether it has any that can be counted in working hours."""
        return self.rows in clock.DURATIONS and (self.is_list or "_hrs" in self.text)

    def groupings(self, known: Mapping[str, Dimension] = DIMENSIONS) -> list[str]:
        """What it can be split by."""
        levels = {self.level, Level.ORDER} if self.is_about_orders else {self.level}
        if self.level is Level.LINE:
            levels.add(Level.PRODUCT)
        return self._at(levels, known)

    def filters(self, known: Mapping[str, Dimension] = DIMENSIONS) -> list[str]:
        """Those, and for any report on orders also what their lines, products and steps have."""
        if not self.is_about_orders:
            return self.groupings(known)
        return self._at({Level.ORDER, Level.LINE, Level.PRODUCT, Level.STEP}, known)

    def _at(self, levels: set[Level | None], known: Mapping[str, Dimension]) -> list[str]:
        shared = [name for name, dimension in known.items() if dimension.levels & levels]
        return list(dict.fromkeys([*shared, *self.own_dimensions, *self.keys]))


def _list(
    name: str,
    rows: str,
    dated_by: str | None,
    order_by: str,
    *keys: str,
    level: Level = Level.ORDER,
) -> Report:
    return Report(name, rows, dated_by, order_by, keys=keys, is_list=True, level=level)


def _stock(name: str, rows: str, order_by: str, *keys: str, is_list: bool = True) -> Report:
    return Report(name, rows, None, order_by, keys=keys, is_list=is_list, level=Level.POSITION)


_ORDER = "company_id, order_id"
_WORST_FIRST = f"days_late desc, due_date desc, {_ORDER}"
_MOST_PRESSING_FIRST = (
    "can_be_saved desc, if(can_be_saved, late_risk, null) desc, "
    f"if(can_be_saved, needed_by, null), needed_by desc, {_ORDER}"
)
_LEG, _LEG_ORDER = ("from_stage", "to_stage"), "stage_number(to_stage), stage_number(from_stage)"
_EVENT = ("state", "user_id", "message", "origin", "origin_basis")
_CODE = ("vendor", "subchannel", "media_type", "code")

# fmt: off
REPORTS = {report.name: report for report in [
    Report("otif", "mart_service", "due_date"),
    _list("orders", "mart_order_outcomes", "due_date", _WORST_FIRST, "order_id", "is_otif", "is_in_full", "is_promise_moved", "has_missed"),
    Report("fill", "mart_fill_lines", "due_date", "units_short desc, variant_id", keys=("variant_id",), level=Level.LINE),
    Report("lines", "mart_lines", "due_date", level=Level.LINE),
    Report("scorecard", "mart_service", "due_date", needs_period_before=True),
    Report("terms", "mart_service", "due_date", "orders desc, client_id", keys=("client_id", "client_name")),
    Report("reasons", "mart_misses", "due_date", "orders desc, miss_reason", keys=("miss_reason", "party", "is_excused")),
    _list("notes", "mart_notes", None, f"change_no desc, {_ORDER}, noted_field", "order_id", "noted_field", "noted_by"),
    Report("hotspots", "mart_service", "due_date", "excess_missed desc, dimension, value, second_dimension, second_value"),
    Report("never_sent", "mart_sent_lines", "due_date", "orders desc, variant_id", keys=("variant_id",)),
    Report("otif_drivers", "mart_service", "due_date", needs_period_before=True, is_a_comparison=True),
    _list("at_risk", "mart_at_risk", None, f"late_risk desc, left_hrs, {_ORDER}", "stage"),
    _list("today", "mart_today", None, _MOST_PRESSING_FIRST, "order_id", "need", "owner", "can_be_saved"),
    _list("snoozed", "mart_today", None, f"snoozed_until, {_ORDER}", "order_id", "need", "owner"),
    Report("workload", "mart_today", None, own_dimensions=("owner", "need")),
    Report("outlook", "mart_at_risk", None),
    Report("now", "mart_order_now", None),
    Report("placed", "mart_placed_orders", "ordered_on"),
    Report("undated", "mart_service", None),

    Report("cycle_time", "mart_order_times", "left_on"),
    Report("spread", "mart_order_times", "left_on", "from_hrs"),
    Report("cohorts", "mart_order_times", "ordered_on"),
    Report("stages", "mart_legs", "ended_on", _LEG_ORDER, keys=_LEG),
    Report("slowdowns", "mart_legs", "started_on", _LEG_ORDER, keys=_LEG),
    Report("backlog", "mart_waiting_orders", None, "stage_number(stage)", keys=("stage",)),
    _list("waiting", "mart_waiting_orders", None, f"age_hrs desc, {_ORDER}", "stage", "is_overdue"),
    Report("states", "mart_stays", "ended_on", "total_hrs desc, state", ("next_state",), ("state",)),

    Report("paths", "mart_paths", "ordered_on", "orders desc, path", keys=("path", "path_id")),
    Report("steps", "mart_steps", "event_day", "share_of_time_pct desc, times desc, state", ("user_id",), ("state",), level=Level.EVENT),
    Report("rework", "mart_rework", "ordered_on", "extra_hrs desc, orders desc, state", keys=("state",)),
    Report("flow", "mart_steps", "ordered_on", "times desc, previous_state, state"),
    Report("history_kinds", "mart_histories", "last_event_day"),
    Report("end_to_end", "mart_paths", "ordered_on"),
    Report("end_to_end_spread", "mart_paths", "ordered_on", "from_hrs"),
    _list("path_orders", "mart_paths", "ordered_on", f"end_to_end_hrs desc, {_ORDER}", "has_rework"),
    _list("step_times", "mart_steps", "event_day", f"wait_hrs desc, {_ORDER}, step_no", "state", level=Level.EVENT),
    _list("stay_times", "mart_stays", "ended_on", f"stay_hrs desc, {_ORDER}, ended_on, state", "state"),
    _list("rework_orders", "mart_rework", "ordered_on", f"extra_hrs desc, {_ORDER}, state", "state"),

    Report("automation", "mart_events", "event_day", "manual_hrs desc, manual_events desc, state", keys=("state",), level=Level.EVENT),
    Report("interventions", "mart_events", "event_day", own_dimensions=_EVENT, level=Level.EVENT),
    Report("touched", "mart_touched_orders", "ordered_on", "is_touched", keys=("is_touched",)),
    Report("touchless_change", "mart_touched_orders", "ordered_on", needs_period_before=True, is_a_comparison=True),
    Report("detours", "mart_service", "due_date", "extra_missed desc, state"),
    _list("detour_orders", "mart_detour_orders", "due_date", f"{_WORST_FIRST}, state", "state"),
    _list("audit_log", "mart_audit_log", "event_day", f"event_ts desc, {_ORDER}, event_no desc", "order_id", "is_intervention", *_EVENT, level=Level.EVENT),

    _list("order_numbers", "mart_order_numbers", None, f"length(order_id), {_ORDER}"),
    _list("order_summary", "mart_order_summaries", "due_date", _ORDER, "order_id"),
    _list("order_lines", "mart_order_lines", None, f"{_ORDER}, try_cast(line_id as double), line_id, variant_id", "order_id", level=Level.LINE),
    _list("order_legs", "mart_order_legs", None, f"{_ORDER}, stage_number(from_stage)", "order_id"),
    _list("order_codes", "mart_order_codes", "ordered_on", f"{_ORDER}, code", "order_id", "code"),
    _list("order_history", "mart_audit_log", "event_day", f"{_ORDER}, event_no", "order_id", *_EVENT, level=Level.EVENT),

    Report("channels", "mart_channel_orders", "ordered_on", "currency, revenue desc, channel", _CODE, ("channel", "currency")),
    Report("revenue", "mart_channel_orders", "ordered_on", "orders desc, currency", keys=("currency",)),
    Report("unmapped_codes", "mart_order_codes", "ordered_on", "currency, revenue desc, orders desc, code", keys=("code", "currency")),
    _list("channel_orders", "mart_channel_orders", "ordered_on", f"ordered_on desc, {_ORDER}", "channel", "currency", *_CODE),

    replace(_stock("stock", "stock_signals", "status", "status", is_list=False), own_dimensions=("currency",)),
    replace(_stock("stock_summary", "mart_positions", "", is_list=False), own_dimensions=("currency",)),
    _stock("reorder", "stock_signals", f"restock_score desc, {POSITION_SQL}"),
    replace(_stock("move", "mart_moves", f"rebalance_score desc, {POSITION_SQL}, from_shop_id"), either=(("shop_id", ("from_shop_id", "to_shop_id")),)),
    _stock("mark_down", "stock_signals", f"markdown_score desc, {POSITION_SQL}"),
    _stock("never_sold", "stock_signals", f"stock_value desc, {POSITION_SQL}"),
    _stock("positions", "stock_signals", f"value_at_stake desc, {POSITION_SQL}", "status"),
    _stock("stock_history", "decision_context", f"snapshot_date desc, {POSITION_SQL}"),
    _stock("weekly_sales", "mart_positions", "week_end", is_list=False),
    _stock("weekly_forecast", "mart_positions", "week_end", is_list=False),
    _stock("projection", "mart_positions", "on_day", is_list=False),
    _stock("days_out_of_stock", "mart_positions", "on_day", is_list=False),
    _stock("buy", "mart_positions", "organization_id, supplier_id, variant_id", "organization_id", "supplier_id", "variant_id", is_list=False),
    _stock("to_confirm", "stock_signals", f"daily_demand desc, {POSITION_SQL}"),
    _stock("incoming", "mart_deliveries", f"expected_date, {POSITION_SQL}, quantity", "delivery_kind"),
    _stock("hub_candidates", "mart_positions", "transfer_qty desc, organization_id, shop_id", "organization_id", "shop_id", is_list=False),
    Report("snapshots", "mart_stock_days", None, "snapshot_date desc, organization_id", ("organization_id",), is_list=True, level=None),
]}
# fmt: on


def get(name: str) -> Report:
    if name not in REPORTS:
        raise Refused(f"There is no report {name}. Choose from: {', '.join(REPORTS)}.")
    return REPORTS[name]
