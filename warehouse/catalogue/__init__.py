"""Every name that Orderlens shows, declared once.

`fields` and `datasets` say what files can hold. `details` and `warehouse.metrics` say what reports
give, and `kept` how the user's own columns join them in a build.
Filters, labels, help texts, the formats of exports and the manual all come from here.
"""

from dataclasses import replace

from warehouse.catalogue.details import DETAILS
from warehouse.catalogue.fields import FIELDS, Kind
from warehouse.metrics import MEASURES
from warehouse.metrics.columns import Column, Unit
from warehouse.metrics.dimensions import DIMENSIONS, INBOUND_DIMENSIONS
from workspace.directions import Direction

_UNITS = {
    Kind.TEXT: Unit.TEXT,
    Kind.TIME: Unit.TIME,
    Kind.DAY: Unit.TIME,
    Kind.NUMBER: Unit.QUANTITY,
    Kind.MONEY: Unit.MONEY,
    Kind.PERCENT: Unit.PERCENT,
    Kind.SHARE: Unit.SHARE,
    Kind.FLAG: Unit.FLAG,
}
# A field that a report shows as it was stored needs no second entry.
COLUMNS: dict[str, Column] = {
    **{name: Column(name, _UNITS[f.kind], f.label, f.meaning) for name, f in FIELDS.items()},
    **DETAILS,
    **DIMENSIONS,
    **MEASURES,
}
_INBOUND_MEANINGS = {
    "unit_fill_pct": "Units received, with each line capped at its order, of the units ordered",
    "units_short": "Units ordered and not received. Too much on one line makes up for no other",
    "site_name": "The site that receives, by its name or else its id",
    "is_overdue": "Whether its promised date has passed",
    "overdue_orders": "Open orders whose promised date has passed",
    "needed_by": "The day for which the supplier promised it",
}
# Inbound orders have the columns of outbound ones, and a few of those need other words.
_INBOUND_COLUMNS = COLUMNS | {
    "units_picked": replace(COLUMNS["units_received"], name="units_picked"),
    "units": replace(COLUMNS["units_received"], name="units"),
    "delivered_date": replace(COLUMNS["delivered_date"], label="Received"),
    **{
        name: replace(COLUMNS[name], meaning=meaning) for name, meaning in _INBOUND_MEANINGS.items()
    },
    **INBOUND_DIMENSIONS,
}


def columns(direction: Direction) -> dict[str, Column]:
    return _INBOUND_COLUMNS if direction is Direction.INBOUND else COLUMNS


def label(name: str) -> str:
    return COLUMNS[name].label


def unit(name: str) -> Unit | None:
    """Returns a column's unit, or None if it is no report's, as in the list of imports."""
    return COLUMNS[name].unit if name in COLUMNS else None
