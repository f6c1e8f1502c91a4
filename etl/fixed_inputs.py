"""What models read beside the imports: the settings, the day, a given Now and the like."""

from collections.abc import Collection, Mapping
from datetime import datetime
from zoneinfo import ZoneInfo

from etl.store.saved_sources import SyncState
from warehouse import sql
from warehouse.catalogue import kept
from workspace.directions import Direction
from workspace.settings import Settings


def queries(
    config: Settings,
    as_of: datetime | None,
    sync_states: Mapping[str, SyncState],
    active: Collection[str],
    direction: Direction,
) -> dict[str, str]:
    """Returns SQL for each input that does not come from an import.

    `sync_states` are those of all sources, and `active` names the ones that are not paused.
    """
    today = datetime.now(ZoneInfo(config.zone)).date()
    pulls = ["(null::varchar, null::timestamptz, false, false)"]
    for name, each in sync_states.items():
        pulled_at = sql.literal(each.pulled_at) if each.pulled_at else "null"
        is_stalled = bool(each.failure or each.is_empty)
        pulls.append(f"({sql.literal(name)}, {pulled_at}, {name in active}, {is_stalled})")
    return {
        "settings": f"select {sql.literal(config.for_models)}::json as document",
        "build": f"select '{direction}' as direction",
        "outcome_names": f"select {sql.literal(kept.OF_THE_OUTCOME)} as pattern",
        "today": f"select date {sql.literal(today)} as today",
        "clock": f"select {sql.literal(as_of) if as_of else 'null'}::timestamptz as as_of",
        "last_pulls": f"""from (values {sql.listed(pulls)})
            as pulls (pulled_from, pulled_at, is_active, is_stalled)""",
    }
