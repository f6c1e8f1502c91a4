"""The reports on what to buy, and on what is on order."""

from warehouse.catalogue.datasets import POSITION_SQL
from warehouse.metrics.dimensions import Level
from warehouse.metrics.facts import Fact
from warehouse.metrics.stock import POSITIONS
from warehouse.reports.kinds import Algorithm, Listing, Report, Summary

_PRODUCT = "organization_id supplier_id variant_id"
_DRAFT = "buy_lines within_budget draft_lines"
_LINES = Fact("mart_purchase_lines", level=None)
_ONE_CURRENCY = "count(distinct currency) <= 1"

# fmt: off
BUYING: list[Report] = [
    Algorithm("buy", POSITIONS, None, "organization_id, supplier_id, variant_id", per=_PRODUCT, also_by="currency", parts=_DRAFT),
    Algorithm("buy_list", POSITIONS, None, "restock_score desc, restock_value desc, organization_id, variant_id", per=_PRODUCT, also_by="currency", parts=_DRAFT),
    Listing("incoming", Fact("mart_deliveries", Level.POSITION), None, f"expected_date, {POSITION_SQL}, quantity", also_by="delivery_kind",
        about="The deliveries that are on their way: from files, and from the purchase orders that were placed here."),
    Summary("purchase_orders", _LINES, None, "order_no", per="po_id organization_id", also_by="supplier_id",
        about="The purchase orders that were placed here. The cost is empty where their lines are in several currencies.",
        columns="""po_id supplier_id status order_date expected_date is_overdue days_late lines units_ordered units_received
            units_to_come received_by_counts cost currency organization_id order_no""",
        derived={
            "status": "case when sum(units_to_come) > 0 then 'placed' when sum(units_received) > 0 then 'received' else 'cancelled' end",
            "expected_date": "coalesce(min(expected_date) filter (units_to_come > 0), max(expected_date))",
            "is_overdue": "bool_or(is_overdue)", "days_late": "max(days_late)", "lines": "count(*)",
            **{name: f"sum({name})" for name in ("units_ordered", "units_received", "units_to_come", "received_by_counts")},
            "cost": f"if({_ONE_CURRENCY}, sum(cost), null)", "currency": f"if({_ONE_CURRENCY}, min(currency), 'multiple')",
        }),
    Listing("purchase_lines", _LINES, None, "order_no, variant_id", also_by="po_id organization_id supplier_id variant_id"),
]
# fmt: on
