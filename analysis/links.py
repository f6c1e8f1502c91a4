"""The address that opens a page on a selection."""

from dataclasses import dataclass
from urllib.parse import urlencode

from warehouse.selection import Selection


@dataclass(frozen=True)
class Link:
    page: str
    selection: Selection

    @property
    def parameters(self) -> dict[str, list[str]]:
        first_day, last_day = self.selection.first_day, self.selection.last_day
        period = {"period": ["all"]}
        if first_day and last_day:
            period = {"period": ["custom"], "from": [str(first_day)], "to": [str(last_day)]}
        return period | {name: list(wanted) for name, wanted in self.selection.where.items()}

    def __str__(self) -> str:
        return f"/{self.page}?{urlencode(self.parameters, doseq=True)}"
