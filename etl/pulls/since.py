"""What a source with a since column asks for, and how far it has seen."""

from datetime import UTC, date, datetime, timedelta

from etl.sources.cells import Cells
from etl.sources.database.messages import Changes
from etl.store.log import Log
from etl.store.saved_sources import Source, Standing
from warehouse import sql
from warehouse.catalogue import datasets
from workspace import settings
from workspace.errors import Refused

# A row can be committed long after it was stamped, and the database's clock may be in any zone.
DAYS_BEFORE, NUMBERS_BEFORE = 1, 1000
# A deleted row, or one that changed without its stamp, shows only when everything is fetched.
WHOLE_EVERY = timedelta(days=7)


def basis(log: Log, name: str) -> str:
    """Changes when a pull is lost, and when the days begin at another hour."""
    return f"{len(log.pulls(name))} pulls, in {settings.load(log.home).zone}"


def changes_to_ask(log: Log, source: Source, standing: Standing) -> Changes | None:
    """None asks for everything, as a list always does."""
    dataset = datasets.get(str(source.reading.dataset))
    field = "order_id" if "order_id" in dataset.unit else dataset.dated_by
    column = next(iter(source.reading.mapping.get(str(field), [])), None)
    is_recent = standing.whole_at and datetime.now(UTC) - standing.whole_at < WHOLE_EVERY
    seen = standing.last_seen if is_recent and standing.basis == basis(log, source.name) else None
    if seen is None or not {column, source.since_column} <= set(standing.columns):
        return None
    return Changes(
        since_column=str(source.since_column),
        since=seen - timedelta(DAYS_BEFORE) if isinstance(seen, date) else seen - NUMBERS_BEFORE,
        unit_column=str(column),
        is_by_day=field != "order_id",
    )


def highest(cells: Cells, name: str) -> date | int | None:
    """A stamp from the future is passed over, or it would hide every change until then."""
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
