"""Rewrites the imports of format 1, once, so that nothing else has to know that format."""

from etl import column_aliases
from etl.problems import WarningKind
from etl.store.log import Log
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import PROMISES
from warehouse.catalogue.fields import FIELDS


def upgrade_imports(log: Log) -> None:
    """Rewrites the old imports of an undamaged log. Each changes by one rename, or not at all."""
    if all(record.version > 1 for record in log.history()):
        return
    with log.workspace.data_lock:
        log.record_latest()
        for record in log.history():
            if record.version == 1:
                _upgrade(log, record)


def _upgrade(log: Log, record: Import) -> None:
    revised = record.revised(version=2, revision=record.revision + 1)
    with sql.workbench() as (connection, _), log.workspace.scratch() as draft:
        for name, fields in ({} if log.is_removed(record.import_id) else record.tables).items():
            stored = log.rows(record, name)
            rows = stored
            for promise in set(PROMISES) & set(fields):
                rows = _with_midnights_as_days(rows, promise)
            if name == "order_events" and _names_activities(record):
                rows = f"select *, 'activity' as event_kind from ({rows})"
                revised.tables[name].append("event_kind")
            sql.write_parquet(connection, rows, draft / revised.file_of(name))
            _warn_of_huge_numbers(connection, stored, fields, revised)
        log.revise(revised, draft)


def _with_midnights_as_days(rows: str, column: str) -> str:
    """Drops the offsets of a column that is all midnights, as intake does today."""
    is_midnight = f"select bool_and({column}.wall::time = time '00:00:00') from ({rows})"
    as_day = f"struct_pack(wall := {column}.wall, offset_min := null::smallint)"
    value = f"if({column} is not null and ({is_midnight}), {as_day}, {column})"
    return f"select * replace ({value} as {column}) from ({rows})"


def _names_activities(record: Import) -> bool:
    """Tells from the header whether the events are activities, as intake does today."""
    columns = record.reading.mapping.get("state", [])
    return any(column_aliases.fits_alias(each, "{activity}") for each in columns)


def _warn_of_huge_numbers(
    connection: sql.Connection, rows: str, fields: list[str], record: Import
) -> None:
    """Warns of a number that intake would refuse today, such as a bar code among the units."""
    for field in [FIELDS[name] for name in fields if FIELDS[name].kind.is_number]:
        largest = sql.value(connection, f"select max(abs({field.name})) {rows}") or 0
        if largest >= field.limit:
            record.warn(
                WarningKind.HUGE_NUMBER,
                f"{field.label} is {largest:.0f}, which is too large to calculate with. Remove "
                "this import, and add the file corrected.",
            )
