"""What users decide about buying: placed orders, what became of them, and the drafts' edits."""

from warehouse import sql
from warehouse.state_rows import StateTable

# One row per order, product and shop. `counted_on` is the day of the count that it was planned
# from, and `ahead_qty` what the files had on order of the product to come before it.
PURCHASE_ORDERS = StateTable(
    "purchase_orders",
    {
        "order_no": "bigint",
        **dict.fromkeys(["organization_id", "variant_id", "shop_id"], "varchar"),
        **dict.fromkeys(["quantity", "ahead_qty"], "double"),
        **dict.fromkeys(["placed_on", "expected_date", "counted_on"], "date"),
        **dict.fromkeys(["supplier_id", "supplier_name", "supplier_address"], "varchar"),
        **dict.fromkeys(["buyer_name", "deliver_to", "product_name", "currency"], "varchar"),
        "unit_cost": "decimal(18, 6)",
        "placed_by": "varchar",
        "placed_at": "timestamptz",
    },
)
# One row per change and line. `total_qty` is all that the line had received by `on_day`. The kind
# is `received`, `cancelled` for the rest, or `assumed` where an earlier release let the line lapse.
PURCHASE_CHANGES = StateTable(
    "purchase_changes",
    {
        **dict.fromkeys(["change_no", "order_no"], "bigint"),
        **dict.fromkeys(["variant_id", "change_kind"], "varchar"),
        "total_qty": "double",
        "on_day": "date",
        "changed_by": "varchar",
        "changed_at": "timestamptz",
    },
)
# One row per product and kind of edit: a `quantity` that was typed, one that a `budget` left, or a
# `skip`. Reports read these as they run, so an edit needs no refresh.
DRAFT_EDITS = StateTable(
    "draft_edits",
    {
        "change_no": "bigint",
        **dict.fromkeys(["organization_id", "variant_id", "edit_kind"], "varchar"),
        "edited_qty": "double",
        "lapses_on": "date",
        "was_needed": "boolean",
        "edited_by": "varchar",
        "edited_at": "timestamptz",
    },
)
# A refresh reads these.
BUILT_FROM = (PURCHASE_ORDERS, PURCHASE_CHANGES)


def edits_of(edits: str, clients: tuple[str, ...]) -> str:
    """SQL for the edits that a user who is limited to these clients may see."""
    theirs = f"organization_id in ({sql.listed(map(sql.literal, clients))})" if clients else "true"
    return f"select * exclude (edited_by) from ({edits}) where {theirs}"
