"""Tells a date that was planned from one that says what happened, as far as the file can."""

from etl import column_aliases
from etl.intake.suggest import close_matches, closeness, outstanding
from etl.intake.suggest.suggestion import Suggestion
from warehouse.catalogue.datasets import DAY_COUNTS, PROMISE_OF, PROMISES, Dataset
from warehouse.catalogue.fields import FIELDS

QUESTION, PLANNED, ACTUAL = "planned_or_actual", "planned", "actual"
# The names that leave no doubt that a date says what happened.
ACTUAL_NAMES = {"ship_date": "{actual_ship}", "delivered_date": "{actual_delivery}"}
PLAINLY_DONE = {
    "ship_date": "{actual_ship}, act/actual {ship}, [date] shipped/dispatched/despatched [{when}]",
    "delivered_date": "{actual_delivery}, act/actual {deliver}, [date] delivered [{when}]",
}
# The statuses of an order that has such a date for sure.
REACHED_IN = {"ship_date": ("shipped", "under_way", "delivered"), "delivered_date": ("delivered",)}
# A buyer's system has a date of delivery for the plan, and one of these for what happened.
RECEIVED = "[goods] {received} [{when}], date [goods] {received}, {goods_receipt} {when}"
# These say what happened, unless the values show otherwise.
MOSTLY_ACTUAL = "ship/arrival/receipt/receive/dock {when}"
PAYMENT_COLUMNS = "(payment)?terms.*|invoicedate"


def tell_from_actual(found: Suggestion, target: Dataset) -> None:
    """Makes a ship or delivery date the promise where the file shows that it is a plan.

    Those of which nothing shows either are left in `found.undecided_dates`.
    """
    for done, promise in PROMISE_OF.items():
        taken = found.column(done)
        if done in found.given or taken is None:
            continue
        is_received = done not in found.close and column_aliases.fits_alias(taken, RECEIVED)
        if is_received or column_aliases.fits_alias(taken, ACTUAL_NAMES[done]):
            plain = found.only_free_column(promise, "{done_or_planned}")
            if plain and found.profile.rank(plain, done) is not None:
                found.fill(promise, plain, f"The file also has {taken}." if is_received else "")
            continue
        actual = _actual_beside(found, done)
        reason = f"The file also has {actual}." if actual else _why_it_is_planned(found, done)
        if reason and found.is_decided(done):
            found.unsure[done] = reason
        elif reason:
            found.move(done, promise, "" if actual else reason)
            if actual and found.profile.rank(actual, done) is not None:
                found.chosen[done] = [actual]
            elif actual:
                found.propose(done, actual, close_matches.IS_CLOSE)
        elif (
            done in target.promise_of
            and _could_mean_either(found, done)
            and not _is_shown_to_be_actual(found, done)
        ):
            found.undecided_dates.append(taken)


def take(found: Suggestion, choice: str) -> None:
    """Makes the undecided dates promises, or makes them what happened.

    If there are none, the answer is about all the dates whose names could mean either.
    """
    columns = found.undecided_dates or [
        column
        for column in found.profile.header
        if column_aliases.fits_alias(column, "{done_or_planned}")
        or closeness.to_alias(column, "{done_or_planned}") >= closeness.VERY_CLOSE
    ]
    for done, promise in PROMISE_OF.items():
        source, goal = (done, promise) if choice == PLANNED else (promise, done)
        is_open = source not in found.given and not found.column(goal)
        if is_open and found.column(source) in columns:
            found.move(source, goal)


def _actual_beside(found: Suggestion, done: str) -> str | None:
    """An unused column that says more plainly than the mapped one that it is the actual date."""
    taken = found.chosen[done][0]
    names = ACTUAL_NAMES[done] if closeness.has(taken, "{happened}") else PLAINLY_DONE[done]
    columns = [
        column
        for column in found.profile.header
        if not found.is_used(column)
        and (
            column_aliases.fits_alias(column, names)
            or closeness.to_alias(column, names) >= closeness.VERY_CLOSE
        )
        and found.profile.holds(column, FIELDS[done])
        and (
            column_aliases.fits_alias(column, ACTUAL_NAMES[done])
            or (
                close_matches.looks_like(found, done, column)
                and not found.profile.say_the_same(taken, column, False)
            )
        )
    ]
    return columns[0] if len(columns) == 1 else None


def _could_mean_either(found: Suggestion, done: str) -> bool:
    column = found.chosen[done][0]
    if done in found.close:
        return not closeness.has(column, "{happened}")
    return column_aliases.fits_alias(column, "{done_or_planned}")


def _why_it_is_planned(found: Suggestion, done: str) -> str:
    profile, column = found.profile, found.chosen[done][0]
    could_mean_either = _could_mean_either(found, done)
    if could_mean_either and profile.has_future(column):
        return "It has days that are still to come, so it is a plan."
    is_open_to_doubt = could_mean_either or column_aliases.fits_alias(column, MOSTLY_ACTUAL)
    # Purchasing systems often keep two plans, such as the date asked for and the one confirmed.
    may_be_a_plan = profile.dataset == "inbound" or not found.column(PROMISE_OF[done])
    if is_open_to_doubt and may_be_a_plan and _open_orders_have(found, column):
        return "Orders that are still open have it, so it is a plan."
    return ""


def _is_shown_to_be_actual(found: Suggestion, done: str) -> bool:
    profile, column = found.profile, found.chosen[done][0]
    if any(map(found.column, [*PROMISES, *DAY_COUNTS])) or _bare_promises(found):
        return True
    if _open_orders_have(found, column) is False:
        return True
    status, ordered = found.column("order_status"), found.column("order_date")
    if status and profile.is_filled_only_in(column, status, REACHED_IN[done]):
        return True
    if ordered and profile.is_empty_on_the_newest(column, ordered):
        return True
    # A file that records one of the two as it happens does so with the other.
    (other,) = PROMISE_OF.keys() - {done}
    is_recorded = found.column(other) and not _could_mean_either(found, other)
    if is_recorded and done == "delivered_date":
        return not profile.is_filled_without(column, found.chosen[other][0])
    return bool(is_recorded)


def _open_orders_have(found: Suggestion, column: str) -> bool | None:
    """Whether the orders of which nothing has left have the date, or None if that is not clear."""
    profile, status, units = found.profile, found.column("order_status"), outstanding.column(found)
    by_status = profile.is_filled_while_open(column, status) if status else None
    if by_status is None and (received := found.column("units_received")):
        return profile.is_filled_without_units(column, received)
    if by_status is None and units and found.order_columns:
        return profile.is_filled_while_outstanding(
            column, found.order_columns, units, found.column("units_ordered")
        )
    return by_status


def place_bare_promise(found: Suggestion, target: Dataset) -> None:
    """Maps a promised date whose name does not say what is promised.

    A "due date" is the promise for whichever of shipping and delivery the file records.
    """
    columns = _bare_promises(found)
    promised = list(target.promise_of)
    recorded = [done for done in promised if found.column(done)]
    recorded = [done for done in recorded if done not in found.close] or recorded or promised[:1]
    lacking = [PROMISE_OF[done] for done in recorded if PROMISE_OF[done] not in found.chosen]
    if not (columns and lacking):
        return
    why = "Its name does not say whether shipping or delivery is promised." if promised[1:] else ""
    exact = [column for column in columns if column_aliases.fits_alias(column, "{bare_promise}")]
    if len(exact) == len(lacking) == 1:
        found.fill(lacking[0], exact[0], why)
    elif not any(map(found.column, PROMISES)):
        found.propose(lacking[-1], columns[0], why or close_matches.IS_CLOSE)


def _is_for_payment(found: Suggestion, due: str) -> bool:
    """Whether a due date is rather that of an invoice."""
    is_exact = column_aliases.fits_alias(due, "{bare_promise}")
    signs = PAYMENT_COLUMNS if is_exact else f"{PAYMENT_COLUMNS}|(bill|invoice)(no|num|number)"
    return found.profile.has_column(signs)


def _bare_promises(found: Suggestion) -> list[str]:
    """The unused columns of promised dates, the closest name first."""
    profile = found.profile
    scores = {
        column: closeness.to_alias(column, "{bare_promise}")
        + column_aliases.fits_alias(column, "{bare_promise}")
        # What was agreed outranks what was asked for.
        + closeness.has(column, "{agreed}") / 10
        for column in profile.header
        if not found.is_used(column)
    }
    return [
        column
        for column in sorted(scores, key=lambda column: -scores[column])
        if scores[column] >= closeness.CLOSE_ENOUGH
        and profile.holds(column, FIELDS["promised_date"])
        and (
            column_aliases.fits_alias(column, "{bare_promise}")
            or close_matches.looks_like(found, "promised_date", column)
        )
        and not ("due" in column.lower() and _is_for_payment(found, column))
        # Retail cancels what is not in by this day. Elsewhere only cancelled orders have one.
        and not (closeness.has(column, "cancel") and not profile.is_mostly_filled(column))
    ]
