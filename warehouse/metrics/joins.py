"""The models that lend columns to fact views. A query joins one only if it names such a column.

They are not joined in the views, because DuckDB would read them even where no column is used.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from warehouse.metrics import dimensions


@dataclass(frozen=True)
class Join:
    model: str
    # Names, with spaces between them.
    columns: str
    keys: tuple[str, ...] = ("order_key",)
    # An inner join leaves out the rows that the model lacks.
    kind: str = "left"
    # Columns that are worked out from the model's and the fact view's, which is called `facts`.
    derived: Mapping[str, str] = field(default_factory=dict)

    @property
    def sql(self) -> dict[str, str]:
        """The SQL of each column."""
        return {**{name: f"{self.model}.{name}" for name in self.columns.split()}, **self.derived}


NUMBER = Join(dimensions.ORDERS, "company_id order_id client_name", kind="inner")
OUTCOME = Join("int_order_verdicts", "outcome")
REASON = Join(dimensions.REASONS, "miss_reason party is_excused")
HISTORY = Join("int_order_events", "is_touched has_known_origin", kind="inner")
PRODUCT = Join(dimensions.PRODUCTS, "product_name", ("client_id", "variant_id"))
CHANNEL = Join(
    dimensions.CHANNELS,
    "channel vendor subchannel media_type code",
    kind="inner",
    derived={"discount": "coalesce(facts.discount_amount, codes_discount)"},
)
TERMS = Join(
    "mart_client_terms",
    """client_name on_time_basis promise grace_days early_days short_pct
    otif_target_pct on_time_target_pct in_full_target_pct""",
    ("client_id",),
    kind="inner",
)
PLAN = Join(
    "mart_position_plans",
    """position_key plan_day unit_cost pack_size min_order_qty is_hub free_stock
    curve step_days spread persistence tested_units error_units mean_error_units""",
    ("organization_id", "variant_id", "shop_id"),
    kind="inner",
)
