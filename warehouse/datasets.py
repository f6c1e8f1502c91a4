"""The datasets that files can be added as: their fields, and how later files change them."""

from dataclasses import dataclass
from enum import Enum

from warehouse.fields import FIELDS, Field
from workspace.errors import Refused


class Later(Enum):
    """What a later file does to the stored rows that have the same key."""

    UPDATES = "replaces the fields that it maps and leaves the rest"
    REPLACES = "replaces the rows, which add up within one file"
    IS_THE_LIST = "is the whole list"


@dataclass(frozen=True)
class Dataset:
    name: str
    label: str
    grain: str
    fields: dict[str, Field]
    required: tuple[str, ...]
    key: tuple[str, ...]
    later: Later
    page: str


def _dataset(
    name: str, label: str, grain: str, fields: str, key: str, later: Later, page: str
) -> Dataset:
    """In `fields`, a star marks those that are required."""
    names = fields.replace("*", "").split()
    required = tuple(word[:-1] for word in fields.split() if word.endswith("*"))
    chosen = {field: FIELDS[field] for field in names}
    return Dataset(name, label, grain, chosen, required, tuple(key.split()), later, page)


LINE_FIELDS = (
    *("line_id", "variant_id", "units_ordered", "units_picked"),
    *("is_accurate", "pick_time_sec", "unit_price", "line_value"),
)
PROMISES = ("promised_date", "promised_delivery_date")
# In a file with a row per line, these belong to the line and not to the order.
LINE_OR_ORDER_FIELDS = (
    *(*PROMISES, "ship_date", "delivered_date", "order_status", "cancelled_at"),
    *("is_on_time", "is_in_full", "is_otif"),
)
# In the order of the stages.
STAGE_TIMES = ("order_date", "picked_at", "packed_at", "ship_date", "delivered_date")
# What an event may say beside its order, time and state.
EVENT_DETAILS = ("message", "user_id", "origin")
DEFAULTED_FIELDS = ("company_id", "organization_id", "shop_id")

_ORDER = "company_id order_id"
_POSITION = "organization_id variant_id shop_id"
_LINES = " ".join(LINE_FIELDS)

# fmt: off
DATASETS = {dataset.name: dataset for dataset in [
    _dataset(
        "orders", "Orders", "order, or line",
        "order_id* company_id client_id site_id consignee_id carrier service_level order_type "
        "temp_class dest_region order_status order_date promised_date promised_delivery_date "
        "picked_at packed_at ship_date delivered_date cancelled_at order_value refunded_amount "
        f"currency discount_code discount_amount is_on_time is_in_full is_otif {_LINES}",
        _ORDER, Later.UPDATES, "service-level",
    ),
    _dataset(
        "order_lines", "Order lines", "line",
        f"order_id* company_id {_LINES} {' '.join(LINE_OR_ORDER_FIELDS)} currency",
        f"{_ORDER} line_id", Later.UPDATES, "service-level",
    ),
    _dataset(
        "clients", "Clients", "client",
        "client_id* client_name client_segment client_tier home_region otif_target_pct "
        "on_time_target_pct in_full_target_pct",
        "client_id", Later.UPDATES, "service-level",
    ),
    _dataset(
        "sites", "Sites", "site", "site_id* site_name site_region site_type",
        "site_id", Later.UPDATES, "service-level",
    ),
    _dataset(
        "consignees", "Ship-to places", "ship-to",
        "consignee_id* consignee_country consignee_region",
        "consignee_id", Later.UPDATES, "service-level",
    ),
    _dataset(
        "order_events", "Order history", "history entry",
        "order_id* company_id event_id event_ts* state* message user_id origin",
        f"{_ORDER} event_id", Later.UPDATES, "cycle-time",
    ),
    _dataset(
        "order_discount_codes", "Discount codes of orders", "order and code",
        "order_id* company_id code* discount_amount",
        f"{_ORDER} code", Later.UPDATES, "discount-channels",
    ),
    _dataset(
        "discount_rules", "Discount rules", "rule", "code* channel* vendor subchannel media_type",
        "code", Later.IS_THE_LIST, "discount-channels",
    ),
    _dataset(
        "stock_snapshot", "Stock count", "position, day and size",
        "organization_id variant_id* shop_id snapshot_date* size_taxonomy_id current_stock_qty* "
        "on_order_qty days_of_supply last_sale_date target_stock brand_id",
        f"{_POSITION} snapshot_date size_taxonomy_id", Later.REPLACES, "stock",
    ),
    _dataset(
        "sales", "Sales", "sale, or day",
        "organization_id variant_id* shop_id sale_date* quantity* sale_id",
        f"{_POSITION} sale_date", Later.REPLACES, "stock",
    ),
    _dataset(
        "sales_kpis", "Margins", "position, day and size",
        "organization_id variant_id* shop_id snapshot_date size_taxonomy_id gross_margin_pct*",
        f"{_POSITION} snapshot_date size_taxonomy_id", Later.UPDATES, "stock",
    ),
    _dataset(
        "sales_forecasts", "Forecasts", "position, day and size",
        "organization_id variant_id* shop_id size_taxonomy_id forecast_date* granularity "
        "quantity* forecast_confidence",
        f"{_POSITION} forecast_date granularity size_taxonomy_id", Later.REPLACES, "stock",
    ),
    _dataset(
        "products", "Products", "variant",
        "organization_id variant_id* product_name brand_id category_id supplier_id unit_cost "
        "unit_price lead_time_days",
        "organization_id variant_id", Later.UPDATES, "stock",
    ),
]}
# fmt: on


def get(name: str) -> Dataset:
    if name not in DATASETS:
        raise Refused(f"There is no dataset {name}. Choose from: {', '.join(DATASETS)}.")
    return DATASETS[name]
