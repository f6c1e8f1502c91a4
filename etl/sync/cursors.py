"""A source's cursor: how far its since column has been read, and what to ask for next."""

from datetime import UTC, date, datetime, timedelta

from etl.connectors.messages import Changes
from etl.readers.cells import Cells
from etl.store import merge_keys
from etl.store.log import Log
from etl.store.saved_sources import Basis, Source, SyncState
from warehouse import sql
from warehouse.catalogue import datasets
from workspace import settings
from workspace.errors import Refused

# A row can be committed long after it was stamped, and the database's clock may be in any zone.
DAYS_BEFORE, NUMBERS_BEFORE = 1, 1000
# A deleted row, or one that changed without its stamp, shows only when everything is fetched.
WHOLE_EVERY = timedelta(days=7)


def basis(log: Log, name: str) -> Basis:
    imports = log.imports()
    return Basis(
        pulls=sum(each.source == name for each in imports),
        zone=settings.load(log.workspace).zone,
        outdating_files=len(merge_keys.outdating_files(imports, name)),
    )


def changes_to_ask(log: Log, source: Source, sync_state: SyncState) -> Changes | None:
    """Returns the changes to ask the source for, or None to ask for everything."""
    seen, whole_at = sync_state.last_seen, sync_state.whole_at
    if not source.since_column or seen is None or sync_state.basis != basis(log, source.name):
        return None
    if whole_at is None or datetime.now(UTC) - whole_at >= WHOLE_EVERY:
        return None
    if _obstacle(source, sync_state):
        return None
    field = _merge_key_field(source)
    return Changes(
        since_column=source.since_column,
        cursor=seen - timedelta(DAYS_BEFORE) if isinstance(seen, date) else seen - NUMBERS_BEFORE,
        key_column=source.reading.mapping[field][0],
        is_by_day=field != "order_id",
    )


def whole_warning(source: Source, sync_state: SyncState) -> str | None:
    """Says why a source is fetched whole each time, although it has a since column."""
    if not (source.since_column and sync_state.rows):
        return None
    why = _obstacle(source, sync_state) or sync_state.narrowing_failure
    return why and f"The source {source.name} is fetched whole, despite its since column. {why}"


def _obstacle(source: Source, sync_state: SyncState) -> str | None:
    columns = source.reading.mapping.get(_merge_key_field(source))
    if not columns:
        return "Its rows have no order number or date by which changes could be fetched."
    if source.reading.fill_down:
        return "Filling down needs all the rows."
    # The mapping may spell a column otherwise than the database, as when two have one name.
    if not {columns[0], source.since_column} <= set(sync_state.columns):
        return f"Give the columns {columns[0]} and {source.since_column} plain names of their own."
    if sync_state.last_seen is None:
        return f"It lists only open orders, or {source.since_column} has no value up to today."
    return None


def _merge_key_field(source: Source) -> str:
    dataset = datasets.get(str(source.reading.dataset))
    return "order_id" if "order_id" in dataset.merge_key else dataset.dated_by or ""


def highest(cells: Cells, name: str) -> date | int | None:
    """Returns the highest value of the since column, which is the next cursor.

    A stamp from the future is passed over, or it would hide every change until then.
    """
    cell = cells.column(cells.find(name))
    day, number, odd = sql.row(
        cells.connection,
        f"""select max(day) filter (day <= ?), max(number),
            min(cell) filter (day is null and number is null and not suffix(cell, 'infinity'))
        from (
            select {cell} as cell, try_cast(cell as bigint) as number,
                if(cell like '____-__-__%', try_cast(left(cell, 10) as date), null) as day
            from cells)""",
        [datetime.now(UTC).date()],
    )
    if odd is not None:
        raise Refused(
            f"The since column {name} must hold times or rising numbers, and has {odd[:40]!r}. "
            "Convert it in the query, or go without one."
        )
    highest_value: date | int | None = day or number
    return highest_value
