"""The reports on what to buy, and on what is on order."""

from warehouse.catalogue.datasets import POSITION_SQL
from warehouse.metrics.dimensions import Level
from warehouse.metrics.facts import Fact
from warehouse.metrics.stock import POSITIONS
from warehouse.reports.kinds import Algorithm, Listing, Report

# fmt: off
BUYING: list[Report] = [
    Algorithm("buy", POSITIONS, None, "organization_id, supplier_id, variant_id", per="organization_id supplier_id variant_id"),
    Listing("incoming", Fact("mart_deliveries", Level.POSITION), None, f"expected_date, {POSITION_SQL}, quantity", also_by="delivery_kind",
        about="The deliveries that positions are waiting for: from files, and orders that were marked as placed."),
]
# fmt: on
