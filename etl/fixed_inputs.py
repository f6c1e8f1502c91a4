"""What models read beside the imports: the settings, today's date and a Now that is given."""

from datetime import datetime
from zoneinfo import ZoneInfo

from warehouse import sql
from workspace.settings import Settings


def queries(config: Settings, as_of: datetime | None) -> dict[str, str]:
    today = datetime.now(ZoneInfo(config.zone)).date()
    return {
        "settings": f"select {sql.literal(config.model_dump_json())}::json as document",
        "today": f"select date {sql.literal(today)} as today",
        "clock": f"select {sql.literal(as_of) if as_of else 'null'}::timestamptz as as_of",
    }
