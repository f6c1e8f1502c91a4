"""What models read beside the imports: the settings, the day, a given Now and the like."""

from collections.abc import Mapping
from datetime import datetime
from zoneinfo import ZoneInfo

from warehouse import sql
from warehouse.catalogue import kept
from workspace.settings import Settings


def queries(
    config: Settings, as_of: datetime | None, pulled_at: Mapping[str, datetime]
) -> dict[str, str]:
    """`pulled_at` is when each source was last pulled."""
    today = datetime.now(ZoneInfo(config.zone)).date()
    pulls = [f"({sql.literal(name)}, {sql.literal(at)})" for name, at in pulled_at.items()]
    pulls.insert(0, "(null::varchar, null::timestamptz)")
    return {
        "settings": f"select {sql.literal(config.for_models)}::json as document",
        "outcome_names": f"select {sql.literal(kept.OF_THE_OUTCOME)} as pattern",
        "today": f"select date {sql.literal(today)} as today",
        "clock": f"select {sql.literal(as_of) if as_of else 'null'}::timestamptz as as_of",
        "last_pulls": f"from (values {sql.listed(pulls)}) as pulls (pulled_from, pulled_at)",
    }
