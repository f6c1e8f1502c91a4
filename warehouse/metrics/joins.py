"""The models that lend columns to fact views. A query joins one only if it names such a column.

They are not joined in the views, because DuckDB would read them even where no column is used.
"""

from dataclasses import dataclass

from warehouse.metrics import dimensions


@dataclass(frozen=True)
class Join:
    model: str
    # Names, with spaces between them.
    columns: str
    keys: tuple[str, ...] = ("order_key",)
    # An inner join leaves out the rows that the model lacks.
    kind: str = "left"


NUMBER = Join(dimensions.ORDERS, "company_id order_id client_name supplier_id", kind="inner")
OUTCOME = Join("int_order_verdicts", "outcome")
UNITS = Join("int_order_verdicts", "units_short counts_for_fill")
REASON = Join(dimensions.REASONS, "miss_reason party is_excused")
HISTORY = Join("int_order_events", "is_touched has_known_origin", kind="inner")
STEP_RATES = Join("int_step_rates", "step_minutes is_measured hourly_cost", ("state",))
OVERLAPS = Join("int_overlapping_work", "overlaps_other_work", ("order_key", "event_no"))
REPEATS = Join("int_rework", "repeats", ("order_key", "state"))
PRODUCT = Join(dimensions.PRODUCTS, "product_name", ("client_id", "variant_id"))
CHANNEL = Join(
    dimensions.CHANNELS, "channel vendor subchannel media_type code codes_discount", kind="inner"
)
REFUNDS = Join("mart_order_refunds", "refund_with_returns")
TERMS = Join(
    "mart_client_terms",
    """client_name for_order_type for_service_level on_time_basis promise grace_days early_days
    short_pct otif_target_pct on_time_target_pct in_full_target_pct
    given_otif_pct given_on_time_pct given_in_full_pct""",
    ("terms_key",),
    kind="inner",
)
SLA = Join(
    "int_sla_promises", "for_site_id for_service_level ship_within_days cut_off_time", kind="inner"
)
TIME_TO_DELIVER = Join("int_order_cycles", "placed_to_delivered_sec")
TO_COME = Join("mart_units_to_come", "units_to_come")
AT_STAKE = Join("mart_fines_at_stake", "fine_at_stake currency can_be_fined")
QUOTE = Join("mart_supplier_quotes", "quoted_days", ("terms_key",))
PLAN = Join(
    "mart_position_plans",
    """position_key plan_day unit_cost pack_size min_order_qty is_hub free_stock usable_stock
    curve step_days spread persistence tested_units error_units mean_error_units
    was_just_ordered""",
    ("organization_id", "variant_id", "shop_id"),
    kind="inner",
)
