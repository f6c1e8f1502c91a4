"""A mapping while it is being suggested."""

from dataclasses import dataclass, field

from etl import column_aliases
from etl.intake.suggest.profile import Profile
from warehouse.catalogue.fields import FIELDS

Mapping = dict[str, list[str]]


@dataclass
class Suggestion:
    profile: Profile
    # What the user, the layout or a known system says. It stands, even where it is no column.
    given: Mapping
    chosen: Mapping
    # For each field that may well be wrong, why.
    unsure: dict[str, str] = field(default_factory=dict)

    @property
    def order_columns(self) -> list[str]:
        return [*self.chosen.get("company_id", []), *self.chosen.get("order_id", [])]

    def column(self, name: str) -> str | None:
        return next(iter(self.chosen.get(name, [])), None)

    def is_used(self, column: str) -> bool:
        return any(column in columns for columns in self.chosen.values())

    def is_decided(self, name: str) -> bool:
        """Whether no evidence may change the field: it is given, or a header is its very name."""
        return name in self.given or (self.column(name) or "").lower() == name

    def free_columns(self, name: str, alias: str) -> list[str]:
        """The unused columns that have the alias, and whose values suit the field."""
        return [
            column
            for column in self.profile.header
            if not self.is_used(column)
            and column_aliases.fits_alias(column, alias)
            and self.profile.holds(column, FIELDS[name])
        ]

    def only_free_column(self, name: str, alias: str) -> str | None:
        found = self.free_columns(name, alias)
        return found[0] if len(found) == 1 else None

    def fill(self, name: str, column: str, unsure: str = "") -> None:
        """Maps a field to a column, unless the field has been decided."""
        if name not in self.chosen:
            self.chosen[name] = [column]
            if unsure:
                self.unsure[name] = unsure
