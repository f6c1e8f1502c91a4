"""SQL for what identifies a row of a dataset."""

from collections.abc import Collection

from warehouse.catalogue.datasets import EVENT_DETAILS, Dataset, LaterFile
from warehouse.catalogue.fields import FIELDS, Kind

EVENT_CONTENT = ("event_ts", "state", *EVENT_DETAILS)
COMPARED_BY = {
    "event_ts": "instant",
    "granularity": "granularity_name",
    "code": "upper",
    "vendor": "lower",
}


def compared(name: str, table: str) -> str:
    """A field as keys compare it."""
    column = f"{table}.{name}"
    if FIELDS[name].kind is Kind.DAY:
        return f"local_day({column})"
    return f"{COMPARED_BY[name]}({column})" if name in COMPARED_BY else column


def of(dataset: Dataset, table: str, fields: Collection[str]) -> list[str]:
    """The key of a table that has these fields. An event without a number is all that it says."""
    key = [compared(name, table) for name in dataset.key if name in fields]
    if dataset.later is LaterFile.UPDATES_EVENTS:
        event_id = f"{table}.event_id" if "event_id" in fields else "null"
        content = [name for name in EVENT_CONTENT if name in fields]
        key += [f"case when {event_id} is null then {compared(n, table)} end" for n in content]
    return key
