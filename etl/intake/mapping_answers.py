"""The answers that change a mapping, and what a layout remembers of them."""

from dataclasses import dataclass
from functools import cached_property

from etl import systems
from etl.intake.suggest import amounts, direction, planned_dates
from etl.intake.suggest.suggestion import Mapping, Suggestion
from etl.readers.cells import Cells
from etl.store.records import ImportConfig
from warehouse.catalogue.datasets import Dataset

QUESTIONS = (direction.QUESTION, planned_dates.QUESTION, amounts.QUESTION)


@dataclass
class MappingAnswers:
    cells: Cells
    asked: ImportConfig
    # How the layout's last file was read.
    before: ImportConfig

    @cached_property
    def new(self) -> dict[str, str]:
        """The answers that the remembered mapping does not follow already."""
        return {
            name: choice
            for name, choice in self.asked.answers.items()
            if name in QUESTIONS and choice != self.before.answers.get(name)
        }

    @property
    def reopened_fields(self) -> tuple[str, ...]:
        """The fields of a saved source that were pinned before its amounts came to differ."""
        is_answered_since = self.asked.rival_amounts and amounts.QUESTION in self.asked.answers
        return amounts.VALUES if is_answered_since else ()

    @property
    def _is_value_given(self) -> bool:
        """Whether the request itself maps the order's or the line's value."""
        return any(name in self.asked.mapping for name in amounts.VALUES)

    def apply(self, found: Suggestion, target: Dataset) -> None:
        if choice := self.new.get(planned_dates.QUESTION):
            planned_dates.take(found, choice)
        if choice := self.new.get(amounts.QUESTION):
            is_a_column = choice != amounts.CALCULATED
            amounts.take(found, target, self.cells.find(choice) if is_a_column else choice)

    def unsettled_rivals(self, mapping: Mapping) -> dict[str, str]:
        """The amounts of this file whose totals have agreed so far, and so were not asked about."""
        rivals = self.asked.rival_amounts or (
            {} if self._is_value_given else self.before.rival_amounts
        )
        found = {}
        for name, field in rivals.items():
            if name == amounts.CALCULATED:
                if mapping.get("unit_price") and mapping.get("units_ordered"):
                    found[name] = field
            elif column := systems.column_in(self.cells.header, name):
                found[column] = field
        return found

    def undecided_value(self, mapping: Mapping) -> str | None:
        """The layout's amount that may be the order's or the line's, unless the user now says."""
        column = systems.column_in(self.cells.header, self.before.undecided_value or "")
        is_mapped = any(mapping.get(name) == [column] for name in amounts.VALUES)
        return column if is_mapped and not self._is_value_given else None

    def remembered_with(self, import_config: ImportConfig, rivals: dict[str, str]) -> ImportConfig:
        """Adds the answers to an import config, and the rivals unless they are settled."""
        # A mapping that was changed by hand may no longer be what the earlier answers made it.
        earlier = self.before.answers if import_config.mapping == self.before.mapping else {}
        given = earlier | self.asked.answers
        answers = {name: given[name] for name in QUESTIONS if name in given}
        is_unsettled = len(rivals) > 1 and amounts.QUESTION not in answers
        changes = {"answers": answers, "rival_amounts": rivals if is_unsettled else {}}
        return import_config.model_copy(update=changes)
