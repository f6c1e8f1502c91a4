"""Annotates orders with a reason, a note, an owner or a snooze, which shows with no refresh."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime
from typing import NamedTuple

from warehouse import annotation_rows
from warehouse.gateway import Gateway
from workspace import accounts
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.plurals import some

LONGEST_NOTE = 2000
MOST_NAMED = 20


class OrderName(NamedTuple):
    """Identifies an order. With its client, a note does not follow a number to another one."""

    company_id: str
    order_id: str
    client_id: str


@dataclass(frozen=True)
class Change:
    """What is to be noted on orders. None leaves a thing as it is, and an empty text clears it."""

    reason: str | None = None
    note: str | None = None
    owner: str | None = None
    snoozed_until: str | None = None

    @property
    def given(self) -> dict[str, str]:
        return {name: value.strip() for name, value in asdict(self).items() if value is not None}


def find(gateway: Gateway, number: str, company: str | None) -> OrderName:
    rows = gateway.query(
        """select company_id, order_id, client_id from stg_order_keys
        where order_id = getvariable('number') order by company_id""",
        {"number": number},
    ).fetchall()
    found = [OrderName(*row) for row in rows if company in (None, row[0])]
    if len(found) == 1:
        return found[0]
    if not rows:
        advice = "One from a new file needs a refresh first."
        if gateway.published.inbound and not gateway.is_inbound:
            advice += " For an inbound one, add --direction inbound."
        raise Refused(f"There is no order {number}. {advice}")
    companies = some([row[0] for row in rows], MOST_NAMED)
    raise Refused(f"The order {number} is in: {companies}. Say which with --company.")


def reasons(gateway: Gateway) -> list[str]:
    """Lists the reasons to choose from: the settings', then the commonest in files."""
    rows = gateway.query("select miss_reason from mart_reason_choices order by place").fetchall()
    return [name for (name,) in rows]


def owners(workspace: Workspace) -> list[str]:
    """Lists the users who can own an order.

    A user who is limited to clients could not see that an order is theirs.
    """
    return sorted(name for name, account in accounts.load(workspace).items() if not account.clients)


def snoozes_nothing(gateway: Gateway, change: Change) -> bool:
    """Whether a change asks for a snooze until a day that the data has passed already."""
    day = (change.snoozed_until or "").strip()
    return bool(day) and _as_day(day) < str(min(gateway.now.date(), gateway.calendar_day))


def record(
    gateway: Gateway,
    orders: Sequence[OrderName],
    change: Change,
    by: str,
    at: datetime | None = None,
) -> None:
    """Stores all of the change for all of the orders, or nothing."""
    given = _checked(gateway, Change(**change.given)).given
    who_and_when = {"noted_by": by, "noted_at": at or datetime.now(UTC)}
    rows = [
        {"direction": gateway.direction, **order._asdict()}
        | {"noted_field": field, "noted_value": value}
        | who_and_when
        for order in dict.fromkeys(orders)
        for field, value in given.items()
    ]
    annotation_rows.ANNOTATIONS.add(gateway.workspace, gateway.build.is_sample, rows)


def notes(gateway: Gateway, order: OrderName) -> dict[int, str]:
    """Returns an order's notes by the numbers of their changes, the latest first."""
    found = gateway.query(
        """select change_no, noted_value from mart_notes
        where noted_field = 'note' and noted_value is not null
            and company_id = getvariable('company') and order_id = getvariable('number')
        order by change_no desc""",
        {"company": order.company_id, "number": order.order_id},
    )
    return dict(found.fetchall())


def remove_note(gateway: Gateway, order: OrderName, change_no: int) -> None:
    """Deletes a note from one order. Other orders that got it at the same time keep it."""
    key = {"change_no": change_no, "noted_field": "note", "direction": gateway.direction}
    key |= {"company_id": order.company_id, "order_id": order.order_id}
    annotation_rows.ANNOTATIONS.delete(gateway.workspace, gateway.build.is_sample, [key])


def _checked(gateway: Gateway, change: Change) -> Change:
    """Checks a change, and returns it with each value as it is stored."""
    if not change.given:
        raise Refused("Give a reason, a note, an owner or a day to snooze until.")
    if len(change.note or "") > LONGEST_NOTE:
        raise Refused(f"A note can have up to {LONGEST_NOTE:,} characters. Nothing was saved.")
    return replace(
        change,
        reason=change.reason and _known_reason(gateway, change.reason),
        owner=change.owner and _known_owner(gateway.workspace, change.owner),
        snoozed_until=change.snoozed_until and _as_day(change.snoozed_until),
    )


def _known_reason(gateway: Gateway, typed: str) -> str:
    known = reasons(gateway)
    for name in known:
        if name.lower() == typed.lower():
            return name
    choices = f"Choose from: {some(known, MOST_NAMED)}. " if known else ""
    raise Refused(
        f"There is no reason {typed}. {choices}One that is new in the settings needs a refresh."
    )


def _known_owner(workspace: Workspace, typed: str) -> str:
    name, known = accounts.key(typed), owners(workspace)
    # Where only the command line is used, there are no accounts to go by.
    if name not in known and accounts.load(workspace):
        raise Refused(
            f"An owner is a user who sees all clients, and {typed} is none. "
            f"Choose from: {some(known, MOST_NAMED)}."
        )
    return name


def _as_day(typed: str) -> str:
    try:
        return date.fromisoformat(typed).isoformat()
    except ValueError as error:
        raise Refused(f"{typed} is not a day such as 2026-03-31.") from error
