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
    # The fields whose column has no exact name. Somebody has to look at them before they count.
    close: set[str] = field(default_factory=set)
    # Those among them for which only the values speak.
    guessed: set[str] = field(default_factory=set)
    # The columns that are mapped as what happened, and could as well be plans.
    undecided_dates: list[str] = field(default_factory=list)

    @property
    def order_columns(self) -> list[str]:
        return [*self.chosen.get("company_id", []), *self.chosen.get("order_id", [])]

    @property
    def price(self) -> str:
        """The field for the price of one unit, which on an inbound line is its cost."""
        return "unit_cost" if self.profile.dataset == "inbound" else "unit_price"

    def column(self, name: str) -> str | None:
        return next(iter(self.chosen.get(name, [])), None)

    def field_of(self, column: str) -> str | None:
        return next((name for name, columns in self.chosen.items() if column in columns), None)

    def is_used(self, column: str) -> bool:
        return self.field_of(column) is not None

    def is_decided(self, name: str) -> bool:
        """Whether no evidence may change the field: it is given, or a header is its very name."""
        column = (self.column(name) or "").lower()
        in_a_currency = column[:-4] if column_aliases.currency_in(column) else column
        return name in self.given or name in (column, in_a_currency)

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

    def propose(self, name: str, column: str, why: str) -> None:
        """Maps a field as a close match, unless the field has been decided."""
        if name not in self.chosen:
            self.fill(name, column, why)
            self.close.add(name)

    def guess(self, name: str, column: str, why: str) -> None:
        self.propose(name, column, why)
        self.guessed.add(name)

    def move(self, source: str, goal: str, unsure: str = "") -> None:
        """Takes a field's column from it, and gives it to another field if that has none."""
        if not self.chosen.get(goal) and goal not in self.given:
            self.chosen[goal] = self.chosen[source]
            if why := unsure or self.unsure.get(source):
                self.unsure[goal] = why
            if source in self.close:
                self.close.add(goal)
        self.drop(source)

    def drop(self, name: str) -> None:
        self.chosen.pop(name, None)
        self.unsure.pop(name, None)
        self.close.discard(name)
