"""Suggestions for dates that their names alone do not settle."""

from etl import column_aliases
from etl.intake.suggest.suggestion import Suggestion
from warehouse.catalogue.fields import FIELDS, Kind

PAYMENT_COLUMNS = "(payment)?terms.*|invoicedate"
# What happened, what was promised, and the names that leave no doubt about the first.
PAIRS = [
    ("ship_date", "promised_date", "{actual_ship}"),
    ("delivered_date", "promised_delivery_date", "{actual_delivery}"),
]
COMPONENT_NAMES = ("{year}", "{month}", "{day}", "{clock}")


def tell_planned_from_actual(found: Suggestion) -> None:
    """Decides whether a ship or delivery date is what happened, or what was promised.

    A "delivery date" is the promise beside an actual one, or if it is not yet kept.
    """
    for done, promise, actual_names in PAIRS:
        taken = found.column(done)
        if done in found.given or taken is None:
            continue
        if column_aliases.fits_alias(taken, actual_names):
            plain = found.only_free_column(promise, "{done_or_planned}")
            if plain and column_aliases.rank(plain, FIELDS[done]) is not None:
                found.fill(promise, plain)
            continue
        actual = found.only_free_column(done, actual_names)
        reason = "" if actual else _why_it_is_planned(found, taken, promise)
        if found.is_decided(done):
            if actual or reason:
                found.unsure[done] = reason or f"The file also has {actual}."
        elif actual or reason:
            found.chosen[done] = [actual] if actual else []
            found.fill(promise, taken, reason)
        elif _could_be_planned(found, taken):
            found.unsure[done] = "Every order has one, so it may be the date that was planned."


def _why_it_is_planned(found: Suggestion, column: str, promise: str) -> str:
    profile, status = found.profile, found.column("order_status")
    if column_aliases.fits_alias(column, "{done_or_planned}") and profile.has_future(column):
        return "It has days that are still to come, so it is a plan."
    is_open_to_doubt = column_aliases.fits_alias(column, "{done_or_planned}, ship {when}")
    is_needed = not found.column(promise)
    if is_open_to_doubt and is_needed and status and profile.is_filled_while_open(column, status):
        return "Orders that are still open have it, so it is a plan."
    return ""


def _could_be_planned(found: Suggestion, column: str) -> bool:
    has_promise = any(found.column(promise) for _, promise, _ in PAIRS)
    return (
        not (has_promise or found.free_columns("promised_date", "{bare_promise}"))
        and column_aliases.fits_alias(column, "{done_or_planned}")
        and found.profile.is_always_filled(column)
    )


def place_bare_promise(found: Suggestion) -> None:
    """Maps a promised date whose name does not say what is promised.

    A "due date" is the promise for whichever of shipping and delivery the file records.
    """
    column = found.only_free_column("promised_date", "{bare_promise}")
    if column is None or ("due" in column.lower() and found.profile.has_column(PAYMENT_COLUMNS)):
        return
    unsure = "Its name does not say whether shipping or delivery is promised."
    ships, delivers = found.column("ship_date"), found.column("delivered_date")
    if not (ships and delivers):
        found.fill("promised_delivery_date" if delivers else "promised_date", column, unsure)
    elif found.column("promised_date"):
        found.fill("promised_delivery_date", column, unsure)
    elif found.column("promised_delivery_date"):
        found.fill("promised_date", column, unsure)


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
            and (rank := column_aliases.rank(f"{subject} date", FIELDS[name])) is not None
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
