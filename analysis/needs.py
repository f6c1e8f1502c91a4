"""Which fields each page needs, and which of them the imports have."""

from etl.store.records import Import
from warehouse.catalogue.datasets import DATASETS
from warehouse.catalogue.fields import FIELDS
from workspace.directions import Direction

# For each thing that a page shows, the groups of fields of which it needs one each.
NEEDS = {
    "Service level": {
        "On time": [
            "promised_date promised_delivery_date is_on_time",
            "ship_date delivered_date state is_on_time",
        ],
        "In full and OTIF": ["units_ordered is_in_full is_otif", "units_picked is_in_full is_otif"],
        "By client": ["client_id"],
        "By site": ["site_id"],
        "By carrier": ["carrier"],
        "Fines to dispute": ["charges.amount"],
    },
    "Cycle time": {
        "Time to ship or deliver": ["order_date event_ts", "ship_date delivered_date state"],
        "Picking and packing": ["picked_at packed_at state"],
        "Paths, rework and the map": ["state"],
        "Waiting against work": ["started_at lifecycle"],
    },
    "Inbound, on Service level, Cycle time and Today": {
        "Suppliers on time": [
            "inbound.supplier_id",
            "inbound.promised_delivery_date inbound.deliver_within_days inbound.is_on_time",
            "inbound.delivered_date inbound.is_on_time",
        ],
        "Suppliers in full": [
            "inbound.units_ordered inbound.is_in_full inbound.is_otif",
            "inbound.units_received inbound.is_in_full inbound.is_otif",
        ],
        "Lead times": ["inbound.order_date", "inbound.delivered_date"],
        "Quoted lead times": ["inbound.supplier_id", "products.lead_time_days"],
        "Dock to stock": ["inbound.delivered_date", "inbound.put_away_at"],
    },
    "Interventions": {
        "Manual against system": ["state", "origin message user_id"],
        "By whom": ["user_id"],
    },
    "Discount channels": {
        "Codes": ["discount_code order_discount_codes.code"],
        "Channels": ["channel"],
        "Revenue": ["order_value line_value order_lines.unit_price"],
        "New and repeat customers": ["customer_key", "order_date"],
        "What partners cost": ["cost_date commission_pct"],
    },
    "Returns": {
        "Return rate": ["returns.quantity", "units_ordered units_picked"],
        "Products and reasons": ["returns.variant_id", "return_reason"],
        "Time to process": ["return_date", "processed_at"],
    },
    "Stock": {
        "The three lists": ["current_stock_qty", "sale_date forecast_date days_of_supply"],
        "Money at stake": ["unit_cost", "products.unit_price"],
        "Orders by supplier": ["supplier_id"],
        "Dated deliveries": ["expected_date"],
        "Real lead times": ["lead_time_days"],
    },
}


def stored_fields(imports: list[Import]) -> set[str]:
    """The fields that any import has, each by itself and as `dataset.field`.

    Those of inbound orders are there only as `inbound.field`, as they fill no outbound figure.
    """
    found = set()
    for record in imports:
        for table, fields in record.tables.items():
            if record.direction is Direction.INBOUND:
                own = map(DATASETS[record.dataset].own_name, fields)
                found |= {f"{record.dataset}.{field}" for field in own}
            else:
                found |= {*fields, *(f"{table}.{field}" for field in fields)}
    return found


def lacking(stored: set[str], groups: list[str]) -> list[str]:
    """Names the first field of each group of which none is stored."""
    return [_in_words(group.split()[0]) for group in groups if stored.isdisjoint(group.split())]


def _in_words(name: str) -> str:
    dataset, _, field = name.rpartition(".")
    holder = DATASETS.get(dataset) or next(
        each
        for each in DATASETS.values()
        if field in each.fields and each.direction is Direction.OUTBOUND
    )
    return f"{FIELDS[field].label} (in {holder.label.lower()})"
