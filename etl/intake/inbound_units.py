"""Gives an inbound line's units the name of an outbound one's, so that later rules serve both."""

from dataclasses import replace

from etl.intake.stages import Typed
from etl.intake.suggest import outstanding
from etl.problems import FileWarning, WarningKind
from warehouse import sql


def as_units_picked(connection: sql.Connection, typed: Typed) -> Typed:
    """Renames the units received, and works them out if the file has those still to come."""
    if "units_received" not in typed.fields:
        return typed
    connection.execute("alter table typed rename units_received to units_picked")
    fields = ["units_picked" if name == "units_received" else name for name in typed.fields]
    reading = typed.import_config
    if not ("units_ordered" in fields and outstanding.is_what_was_not_received(reading.mapping)):
        return replace(typed, fields=fields)
    connection.execute("update typed set units_picked = units_ordered - units_picked")
    facts = (
        f"The units received are {reading.source_of('units_ordered')} less "
        f"{reading.source_of('units_received')}."
    )
    note = FileWarning(WarningKind.HOW_READ, facts)
    return replace(typed, fields=fields, warnings=[*typed.warnings, note])
