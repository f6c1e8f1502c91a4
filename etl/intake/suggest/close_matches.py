"""Ranks the columns that no exact name has placed, by how close their names come to the fields'."""

import re
from collections import Counter
from collections.abc import Iterable

from etl import column_aliases
from etl.intake.suggest import closeness
from etl.intake.suggest.plausibility import fits
from etl.intake.suggest.suggestion import Suggestion
from etl.problems import Proposal
from warehouse.catalogue.datasets import PROMISE_OF, Dataset
from warehouse.catalogue.fields import FIELDS, Kind

IS_CLOSE = "Its name is close, but not one that Orderlens knows."
PREFIX = r"[^\W_]+[_./]"
WITHOUT_OTHER_WORDS = 0.88
KEYS, FEW = ("order_id", "variant_id"), 5
# These names are known, and are placed by the other columns.
PLACED_LATER = "{bare_promise}, {bare_amount}, {any_type}"
# A date, an amount with its cents, or a value that holds several.
NO_NAME = (
    r"\d{1,4}[-/]\d\d?[-/]\d{2,4}\b.*|\d\d?\.\d\d?\.\d{4}.*|\W{0,2}[\d,.]*\d[.,]\d[1-9]\W?|[\[{].*"
)
# As dates they would be a spreadsheet's serial numbers, which only their name makes likely.
PLAIN_NUMBER = r"\d{5}([.,]\d+)?"


def fill(found: Suggestion, target: Dataset, fields: Iterable[str], header: list[str]) -> None:
    """Gives each open field the closest of these columns whose values fit, the best pair first."""
    columns = [
        column
        for column in header
        if not (found.is_used(column) or column_aliases.fits_alias(column, PLACED_LATER))
        and column_aliases.rank(column, FIELDS["row_type"]) is None
    ]
    prefix, dataset = _shared_prefix(found.profile.header), found.profile.dataset
    ranked = sorted(
        (-score, field_place, column_place, name, column)
        for field_place, name in enumerate(fields)
        if name not in found.chosen and name in column_aliases.loose_names(dataset)
        for column_place, column in enumerate(columns)
        if (score := _score(column, prefix, name, dataset)) >= _least_score(name, column)
    )
    for *_, name, column in ranked:
        is_open = name not in found.chosen and not found.is_used(column)
        if is_open and looks_like(found, name, column) and fits(found, target, name, column):
            found.propose(name, column, IS_CLOSE)


def _shared_prefix(header: list[str]) -> str:
    """What most columns begin with, as `SO_` in `SO_Date` and `SO_Quantity`, which says nothing."""
    starts = Counter(found[0] for name in header if (found := re.match(PREFIX, name)))
    return next((start for start, count in starts.items() if count > max(2, len(header) / 2)), "")


def _score(column: str, prefix: str, name: str, dataset: str) -> float:
    spellings = (column, column.removeprefix(prefix))
    return max(closeness.to_field(each, name, dataset) for each in spellings)


def _least_score(name: str, column: str) -> float:
    # A date taken wrongly for what happened makes orders on time, so no word may be left over.
    is_risky = name in PROMISE_OF and not closeness.has(column, "{happened}")
    return WITHOUT_OTHER_WORDS if is_risky else closeness.CLOSE_ENOUGH


def looks_like(found: Suggestion, name: str, column: str) -> bool:
    """Whether the values speak for a field. With an exact name they need only not speak against."""
    profile, kind = found.profile, FIELDS[name].kind
    if not profile.samples[column]:
        return False
    if kind is Kind.TEXT:
        texts = profile.samples[column]
        is_a_constant_key = name in KEYS and len(texts) > FEW and profile.distinct([column]) == 1
        return not (is_a_constant_key or profile.matches(column, NO_NAME))
    if kind is not Kind.FLAG and not any(
        re.search("[1-9]", each) for each in profile.samples[column]
    ):
        return False
    is_unsaid = kind.is_time and not closeness.has(column, "{when}")
    return profile.holds(column, FIELDS[name]) and not (
        is_unsaid and profile.matches(column, PLAIN_NUMBER)
    )


def set_aside(found: Suggestion, target: Dataset) -> Proposal | None:
    """Takes the close matches out of a suggestion, and returns them for the user to confirm."""
    mapping = {name: found.chosen[name] for name in found.chosen if name in found.close}
    undecided = [name for name in mapping if mapping[name][0] in found.undecided_dates]
    for name in mapping:
        found.drop(name)
    found.undecided_dates = list(filter(found.is_used, found.undecided_dates))
    promises = {name: PROMISE_OF[name] for name in undecided if name in PROMISE_OF}
    return Proposal(target.name, mapping, promises) if mapping else None
