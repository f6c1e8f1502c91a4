"""The units that are still to be sent, which say what is open where nothing else does."""

from etl import column_aliases
from etl.intake.suggest.suggestion import Mapping, Suggestion
from warehouse.catalogue.datasets import Dataset
from workspace.directions import Direction

NAMES = "{outstanding}, outstanding"


def column(found: Suggestion) -> str | None:
    """The unused column of units that have not left."""
    return found.only_free_column("units_ordered", NAMES) or found.only_free_column(
        "units_ordered", "[{qty}] backordered [{qty}]"
    )


def use_as_status(found: Suggestion, target: Dataset) -> None:
    says_it = ["order_status", "units_received", *target.promise_of]
    # Nothing on backorder does not mean that all has left, so that column is no status.
    units = found.only_free_column("units_ordered", NAMES)
    if units and not any(map(found.column, says_it)):
        found.fill("order_status", units)


def use_for_units_received(found: Suggestion) -> None:
    """Lets the outstanding units tell what an inbound line has got, where nothing else does."""
    units = found.column("order_status") if is_the_status(found.chosen) else None
    units = units or found.only_free_column("units_ordered", NAMES)
    if units and found.column("units_ordered"):
        found.fill("units_received", units)


def is_what_was_not_received(mapping: Mapping) -> bool:
    columns = mapping.get("units_received", [])
    return any(column_aliases.fits_alias(name, NAMES) for name in columns)


def is_the_status(mapping: Mapping) -> bool:
    return any(column_aliases.fits_alias(name, NAMES) for name in mapping.get("order_status", []))


def as_status(units: str, direction: Direction) -> str:
    """SQL for a status from the text of a quantity: open above 0, and otherwise done."""
    done = "received" if direction is Direction.INBOUND else "shipped"
    return f"""case when regexp_matches({units}, '^[^-(]*[1-9]') then 'open'
        when {units} is not null then '{done}' end"""
