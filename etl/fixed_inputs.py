"""What models read beside the imports: the settings, the day, a given Now and the like."""

from datetime import datetime
from zoneinfo import ZoneInfo

from warehouse import sql
from warehouse.catalogue import kept
from workspace.settings import Settings


def queries(config: Settings, as_of: datetime | None) -> dict[str, str]:
    today = datetime.now(ZoneInfo(config.zone)).date()
    return {
        "settings": f"select {sql.literal(config.for_models)}::json as document",
        "outcome_names": f"select {sql.literal(kept.OF_THE_OUTCOME)} as pattern",
        "today": f"select date {sql.literal(today)} as today",
        "clock": f"select {sql.literal(as_of) if as_of else 'null'}::timestamptz as as_of",
    }
