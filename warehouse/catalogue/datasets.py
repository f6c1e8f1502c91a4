"""The datasets that files can be added as: their fields, and how later files change them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from warehouse.catalogue.fields import FIELDS, Field
from workspace.directions import Direction
from workspace.errors import Refused


class LaterFile(Enum):
    """What a later file does to the stored rows. Each has a rule in etl/store/merge_rules."""

    UPDATES = "replaces the fields that it maps and leaves the rest"
    UPDATES_LINES = "updates lines by their number, and without one replaces the order's"
    UPDATES_EVENTS = "updates events by their number, or by the fields that both files have"
    REPLACES = "replaces the rows, which add up within one file"
    REPLACES_SALES = "replaces sales by their number or their day; they add up within one file"
    REPLACES_RETURNS = "replaces returns by their number, or else by order, product and day"
    REPLACES_CHARGES = "replaces charges by their number, or else by order, reason and day"
    REPLACES_RECEIPTS = (
        "replaces the receipts of its orders and products in the time that it covers"
    )
    REPLACES_LIST = "is the whole list of each organization that it holds"
    IS_THE_LIST = "is the whole list"


@dataclass(frozen=True)
class Dataset:
    name: str
    label: str
    # What one row is.
    grain: str
    # The page that it fills.
    page: str
    field_names: tuple[str, ...]
    required: tuple[str, ...]
    key: tuple[str, ...]
    later: LaterFile = LaterFile.UPDATES
    # The dataset that its line fields go to, if a file has a row per line.
    lines: str | None = None
    # The dataset that each row belongs to, such as an event's order or a count's product, and the
    # fields that describe that and are stored there. They come last among its fields.
    parent: str | None = None
    parent_fields: tuple[str, ...] = ()
    # The field that a subtotal would add up.
    units: str | None = None
    # A date that cannot lie ahead, and whose latest value says how far the data goes.
    dated_by: str | None = None
    # Whether that date may be missing from the file, and be given for all its rows.
    is_often_undated: bool = False
    # Where a pull must take several keys together.
    pulled_by: tuple[str, ...] | None = None
    direction: Direction = Direction.OUTBOUND
    # The fields that its table has for the inbound rows in it, and that its own files lack.
    inbound_fields: tuple[str, ...] = ()
    # The required fields whose cell may be empty, which takes the stored value back.
    may_be_empty: tuple[str, ...] = ()

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {name: FIELDS[name] for name in self.field_names}

    @property
    def table(self) -> str:
        """The dataset in whose table its rows are stored. Inbound orders are stored as orders."""
        return "orders" if self.direction is Direction.INBOUND else self.name

    @property
    def units_delivered(self) -> str:
        """Its field for the units that a line got. Every table has them as `units_picked`."""
        return "units_received" if self.direction is Direction.INBOUND else "units_picked"

    @property
    def promise_of(self) -> dict[str, str]:
        """The dates that it has a promise for, each with that promise."""
        return {done: promise for done, promise in PROMISE_OF.items() if promise in self.fields}

    def own_name(self, stored: str) -> str:
        """Returns its field for a column of its table."""
        return self.units_delivered if stored == "units_picked" else stored

    @property
    def order_fields(self) -> tuple[str, ...]:
        """The fields that are stored with the orders, although a row is no order."""
        return self.parent_fields if self.parent == "orders" else ()

    @property
    def merge_key(self) -> tuple[str, ...]:
        """The merge key: the fields that group the rows which a pull compares and stores whole.

        With none, all of the pull is one group.
        """
        if self.pulled_by is not None:
            return self.pulled_by
        return ORDER if "order_id" in self.key else self.key

    @property
    def unstored_fields(self) -> tuple[str, ...]:
        return () if self.name == RETURNS else _ABOUT_RETURNS

    @property
    def required_columns(self) -> list[str]:
        """The required fields that a file is expected to have a column for."""
        undated = self.dated_by if self.is_often_undated else None
        return [name for name in self.required if name != undated]

    def missing(self, fields: Collection[str]) -> list[str]:
        """The required fields that are not among these."""
        # A file may say only on which days a product could be bought.
        excused = ["quantity"] if "in_stock" in fields else []
        return [name for name in self.required if name not in (*fields, *excused)]

    def has_lines(self, fields: Collection[str]) -> bool:
        """Whether a file with these fields has a row per line, and so fills two datasets."""
        return self.lines is not None and any(name in fields for name in LINE_FIELDS)

    def has_receipts(self, fields: Collection[str]) -> bool:
        """Whether a file with these fields says what arrived, and not what was ordered."""
        has = set(fields)
        says_what_arrived = has & {"units_picked", "delivered_date", "put_away_at"}
        lists_orders = has & {*PROMISES, *DAY_COUNTS} or has >= {"units_ordered", "order_date"}
        is_inbound = self.direction is Direction.INBOUND
        return is_inbound and self.has_lines(has) and bool(says_what_arrived) and not lists_orders

    @property
    def has_stages(self) -> bool:
        """Whether the dataset's times say how far an order has come."""
        return any(name in self.fields for name in (*STAGE_TIMES, "event_ts"))

    @property
    def has_one_row_per_key(self) -> bool:
        return self.later in (LaterFile.UPDATES, LaterFile.UPDATES_LINES, LaterFile.UPDATES_EVENTS)


_OF_OUTBOUND_LINES = (
    *("line_id", "variant_id", "item_status", "units_ordered", "units_picked"),
    *("is_accurate", "pick_time_sec", "unit_price", "line_value"),
)
LINE_FIELDS = (*_OF_OUTBOUND_LINES, "units_received", "unit_cost")
PROMISE_OF = {"ship_date": "promised_date", "delivered_date": "promised_delivery_date"}
PROMISES = tuple(PROMISE_OF.values())
DAY_COUNTS = ("ship_within_days", "deliver_within_days")
_OF_OUTBOUND_LINES_OR_ORDERS = (
    *(*PROMISES, *DAY_COUNTS, "ship_date", "delivered_date", "order_status", "status_date"),
    *("cancelled_at", "is_on_time", "is_in_full", "is_otif", "needs_shipping"),
)
# In a file with a row per line, these belong to the line and not to the order.
LINE_OR_ORDER_FIELDS = (*_OF_OUTBOUND_LINES_OR_ORDERS, "put_away_at")
ORDER_FIELDS = (
    *("client_id", "site_id", "consignee_id", "carrier", "service_level", "order_type"),
    *("temp_class", "dest_region", "order_status", "status_date", "order_date", *PROMISES),
    *(*DAY_COUNTS, "picked_at", "packed_at", "ship_date", "delivered_date", "cancelled_at"),
    *("order_value", "refunded_amount", "currency", "discount_code", "discount_amount"),
    *("is_on_time", "is_in_full", "is_otif", "miss_reason", "needs_shipping"),
    *("tax_amount", "shipping_amount", "customer_key"),
)
PRODUCT_AMOUNTS = ("unit_cost", "unit_price")
# What a stock list may say about its products.
PRODUCT_FIELDS = (
    *("product_name", "category_id", "supplier_id", *PRODUCT_AMOUNTS, "lead_time_days"),
    *("pack_size", "min_order_qty", "currency"),
)
# In the order of the stages.
STAGE_TIMES = ("order_date", "picked_at", "packed_at", "ship_date", "delivered_date")
PROGRESS_TIMES = (*STAGE_TIMES, "put_away_at", "cancelled_at")
# What an event may say beside its order, time and state.
EVENT_DETAILS = ("message", "user_id", "origin", "lifecycle", "started_at")
# The one number that may have several columns, which add up.
SUM_OF_COLUMNS = "unavailable_qty"
# A lot and a row may each have a status, and either can block the stock.
WORST_OF_COLUMNS = "stock_status"
WITH_SEVERAL_COLUMNS = (SUM_OF_COLUMNS, WORST_OF_COLUMNS)
DEFAULTED_FIELDS = ("company_id", "organization_id", "shop_id")
ORDER = ("company_id", "order_id")
RETURNS, CHARGES = "returns", "charges"
# Their rows name an order, but are no part of it and give it no key.
BESIDE_ORDERS = (RETURNS, CHARGES)
# The one field that is stored only as a hash.
CUSTOMER = "customer_key"
# What an order's value may hold beside the goods.
TAX_AND_SHIPPING = ("tax_amount", "shipping_amount")
# These tell and describe the returns among other rows, and are not stored with those.
_ABOUT_RETURNS = ("row_type", "return_reason")
POSITION = ("organization_id", "variant_id", "shop_id")
POSITION_SQL = ", ".join(POSITION)


_DATASETS = [
    Dataset(
        "orders",
        "Orders",
        grain="order, or line",
        page="service-level",
        field_names=("order_id", "company_id", *ORDER_FIELDS, *_OF_OUTBOUND_LINES, *_ABOUT_RETURNS),
        required=("order_id",),
        key=ORDER,
        lines="order_lines",
        inbound_fields=("supplier_id", "put_away_at"),
    ),
    Dataset(
        "order_lines",
        "Order lines",
        grain="line",
        page="service-level",
        field_names=(
            *("order_id", "company_id", *_OF_OUTBOUND_LINES, *_OF_OUTBOUND_LINES_OR_ORDERS),
            *("currency", *_ABOUT_RETURNS),
        ),
        required=("order_id",),
        key=(*ORDER, "line_id"),
        later=LaterFile.UPDATES_LINES,
        inbound_fields=("unit_cost", "put_away_at"),
    ),
    Dataset(
        "inbound",
        "Inbound orders",
        grain="purchase order or receipt, or line",
        page="service-level",
        field_names=(
            *("order_id", "company_id", "client_id", "site_id", "supplier_id", "carrier"),
            *("order_type", "temp_class", "order_status", "status_date", "order_date"),
            *("promised_delivery_date", "deliver_within_days", "ship_date", "delivered_date"),
            *("put_away_at", "cancelled_at", "order_value", "currency", "is_on_time"),
            *("is_in_full", "is_otif", "miss_reason", "line_id", "variant_id", "item_status"),
            *("units_ordered", "units_received", "unit_cost", "line_value", "row_type"),
        ),
        required=("order_id",),
        key=ORDER,
        lines="order_lines",
        direction=Direction.INBOUND,
    ),
    Dataset(
        "clients",
        "Clients",
        grain="client",
        page="service-level",
        field_names=(
            *("client_id", "client_name", "client_segment", "client_tier", "home_region"),
            *("otif_target_pct", "on_time_target_pct", "in_full_target_pct"),
        ),
        required=("client_id",),
        key=("client_id",),
    ),
    Dataset(
        "sites",
        "Sites",
        grain="site",
        page="service-level",
        field_names=("site_id", "site_name", "site_region", "site_type"),
        required=("site_id",),
        key=("site_id",),
    ),
    Dataset(
        "consignees",
        "Ship-to places",
        grain="ship-to",
        page="service-level",
        field_names=("consignee_id", "consignee_country", "consignee_region"),
        required=("consignee_id",),
        key=("consignee_id",),
    ),
    Dataset(
        "order_events",
        "Order history",
        grain="history entry",
        page="cycle-time",
        field_names=(
            *("order_id", "company_id", "event_id", "event_ts", "state", *EVENT_DETAILS),
            *("started_at", "event_kind", *ORDER_FIELDS),
        ),
        required=("order_id", "event_ts", "state"),
        key=(*ORDER, "event_id"),
        later=LaterFile.UPDATES_EVENTS,
        parent="orders",
        parent_fields=ORDER_FIELDS,
    ),
    Dataset(
        "order_discount_codes",
        "Discount codes of orders",
        grain="order and code",
        page="discount-channels",
        field_names=("order_id", "company_id", "code", "discount_amount"),
        required=("order_id", "code"),
        key=(*ORDER, "code"),
    ),
    Dataset(
        RETURNS,
        "Returns",
        grain="returned product",
        page="returns",
        field_names=(
            *("order_id", "company_id", "client_id", "return_id", "variant_id", "quantity"),
            *("return_date", "processed_at", "return_reason", "refunded_amount", "currency"),
            "return_status",
        ),
        required=("order_id",),
        key=(*ORDER, "return_id", "variant_id", "return_date"),
        later=LaterFile.REPLACES_RETURNS,
    ),
    Dataset(
        CHARGES,
        "Charges",
        grain="fine that was charged",
        page="service-level",
        field_names=(
            *("order_id", "company_id", "client_id", "charge_id", "charge_date", "amount"),
            *("charge_reason", "charge_status", "currency"),
        ),
        required=("order_id", "amount"),
        key=(*ORDER, "charge_id", "charge_reason", "charge_date"),
        later=LaterFile.REPLACES_CHARGES,
    ),
    Dataset(
        "discount_rules",
        "Discount rules",
        grain="rule",
        page="discount-channels",
        field_names=("code", "channel", "vendor", "subchannel", "media_type", "commission_pct"),
        required=("code", "channel"),
        key=("code",),
        later=LaterFile.IS_THE_LIST,
        pulled_by=(),
    ),
    Dataset(
        "partner_costs",
        "Partners' fees",
        grain="vendor and date",
        page="discount-channels",
        field_names=("vendor", "cost_date", "amount", "currency"),
        required=("vendor", "cost_date", "amount"),
        key=("vendor", "cost_date"),
        may_be_empty=("amount",),
    ),
    Dataset(
        "stock_snapshot",
        "Stock count",
        grain="product, shop, day and size",
        page="stock",
        field_names=(
            *(*POSITION, "snapshot_date", "size_taxonomy_id", "current_stock_qty", "on_order_qty"),
            *("days_of_supply", "last_sale_date", "target_stock", "brand_id", "committed_qty"),
            *("stock_status", "unavailable_qty", "expiry_date", "uom", "units_per_uom"),
            *("reported_available", "loose_qty"),
            *PRODUCT_FIELDS,
        ),
        required=("variant_id", "snapshot_date", "current_stock_qty"),
        key=(*POSITION, "snapshot_date", "size_taxonomy_id"),
        later=LaterFile.REPLACES,
        parent="products",
        parent_fields=PRODUCT_FIELDS,
        units="current_stock_qty",
        dated_by="snapshot_date",
        is_often_undated=True,
        pulled_by=("organization_id", "snapshot_date"),
    ),
    Dataset(
        "sales",
        "Sales",
        grain="sale, or day",
        page="stock",
        field_names=(
            *(*POSITION, "sale_date", "quantity", "sale_id", "sale_period"),
            *("in_stock", "row_type"),
        ),
        required=("variant_id", "sale_date", "quantity"),
        key=(*POSITION, "sale_date"),
        later=LaterFile.REPLACES_SALES,
        units="quantity",
        dated_by="sale_date",
    ),
    Dataset(
        "incoming_stock",
        "Incoming stock",
        grain="line of a purchase order",
        page="stock",
        field_names=(*POSITION, "po_id", "quantity", "expected_date", "received_qty", "po_status"),
        required=("variant_id", "quantity", "expected_date"),
        key=("organization_id",),
        later=LaterFile.REPLACES_LIST,
        units="quantity",
        pulled_by=(),
    ),
    Dataset(
        "sales_kpis",
        "Margins",
        grain="product, shop, day and size",
        page="stock",
        field_names=(*POSITION, "snapshot_date", "size_taxonomy_id", "gross_margin_pct"),
        required=("variant_id", "gross_margin_pct"),
        key=(*POSITION, "snapshot_date", "size_taxonomy_id"),
    ),
    Dataset(
        "sales_forecasts",
        "Forecasts",
        grain="product, shop, day and size",
        page="stock",
        field_names=(
            *(*POSITION, "size_taxonomy_id", "forecast_date", "granularity", "quantity"),
            "forecast_confidence",
        ),
        required=("variant_id", "forecast_date", "quantity"),
        key=(*POSITION, "forecast_date", "granularity", "size_taxonomy_id"),
        later=LaterFile.REPLACES,
        units="quantity",
        pulled_by=POSITION,
    ),
    Dataset(
        "products",
        "Products",
        grain="variant",
        page="stock",
        field_names=(
            *("organization_id", "variant_id", "product_name", "brand_id", "category_id"),
            *("supplier_id", "unit_cost", "unit_price", "lead_time_days", "pack_size"),
            *("min_order_qty", "currency", "sells_like"),
        ),
        required=("variant_id",),
        key=("organization_id", "variant_id"),
    ),
    Dataset(
        "suppliers",
        "Suppliers",
        grain="supplier",
        page="stock",
        field_names=(
            *("organization_id", "supplier_id", "supplier_name", "supplier_address"),
            *("lead_time_days", "min_order_value"),
        ),
        required=("supplier_id",),
        key=("organization_id", "supplier_id"),
    ),
    Dataset(
        "promotions",
        "Promotions",
        grain="promotion of a product or category",
        page="stock",
        field_names=(
            *("organization_id", "variant_id", "category_id", "shop_id", "start_date"),
            *("end_date", "uplift_pct"),
        ),
        required=("start_date", "end_date"),
        key=("organization_id", "variant_id", "category_id", "shop_id", "start_date"),
        may_be_empty=("end_date",),
    ),
]
DATASETS = {dataset.name: dataset for dataset in _DATASETS}
# Where an inbound file only says what arrived, its rows are kept apart from the lines that were
# ordered, and staging sets them against each other. No file is added under this name.
RECEIPTS = replace(
    DATASETS["order_lines"],
    name="receipts",
    label="Receipts",
    grain="receipt",
    later=LaterFile.REPLACES_RECEIPTS,
)
# The merged tables.
MERGED = {each.name: each for each in [*_DATASETS, RECEIPTS] if each.table == each.name}


def get(name: str) -> Dataset:
    if name not in DATASETS:
        raise Refused(f"There is no dataset {name}. Choose from: {', '.join(DATASETS)}.")
    return DATASETS[name]
