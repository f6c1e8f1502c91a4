"""Suggestions for dates that are spread over several columns."""

from etl import column_aliases
from etl.intake.suggest.suggestion import Suggestion
from warehouse.catalogue.fields import FIELDS, Kind

COMPONENT_NAMES = ("{year}", "{month}", "{day}", "{clock}")


def join_split_dates(found: Suggestion, fields: list[str]) -> None:
    """Maps a date that is split over columns, such as `Order Year` and `Order Month`."""
    for subject, year in _by_subject(found, COMPONENT_NAMES[0]).items():
        month, day, clock = (_by_subject(found, name).get(subject) for name in COMPONENT_NAMES[1:])
        if month and day:
            columns = [
                year,
                month,
                day,
                *([clock] if clock and found.profile.is_clock(clock) else []),
            ]
        elif period := month or _by_subject(found, "{week}").get(subject):
            columns = [year, period]
        else:
            continue
        kinds = (Kind.TIME, Kind.DAY) if day else (Kind.DAY,)
        ranks = {
            name: rank
            for name in fields
            if FIELDS[name].kind in kinds
            and name not in found.chosen
            and (rank := found.profile.rank(f"{subject} date", name)) is not None
        }
        if ranks:
            found.chosen[min(ranks, key=ranks.__getitem__)] = columns


def _by_subject(found: Suggestion, component: str) -> dict[str, str]:
    """The free columns that end in a name such as `Year`, by what stands before it."""
    return {
        subject: column
        for column in found.profile.header
        if not found.is_used(column)
        and (subject := column_aliases.before(column, component)) is not None
    }


def add_clocks(found: Suggestion) -> None:
    """Adds `Ship Time` to `Ship Date`."""
    clocks = _by_subject(found, "{clock}")
    for name, columns in found.chosen.items():
        if FIELDS[name].kind.is_time and name not in found.given and len(columns) == 1:
            subject = column_aliases.before(columns[0], "date/datum/day")
            clock = clocks.get(subject) if subject is not None else None
            if clock and found.profile.is_clock(clock):
                found.chosen[name] = [*columns, clock]
