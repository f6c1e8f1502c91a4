"""Stores what was edited in the list of partners' fees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from etl import edited_lists
from etl.store.log import Log
from warehouse.gateway import Gateway
from workspace.errors import Refused
from workspace.home import Workspace


@dataclass(frozen=True)
class Fee:
    vendor: str | None = None
    cost_date: date | None = None
    amount: float | None = None
    currency: str | None = None

    @property
    def key(self) -> tuple[str, date | None]:
        return (self.vendor or "").lower(), self.cost_date


def saved(gateway: Gateway) -> list[Fee]:
    """The fees of a build, the latest first."""
    rows = gateway.query("""
        select partner, cost_date, amount::double, currency from mart_partner_fees
        order by cost_date desc, partner""")
    return [Fee(*row) for row in rows.fetchall()]


def save(workspace: Workspace, before: Sequence[Fee], after: Sequence[Fee], by: str) -> None:
    """Stores only the fees that differ, so that those which others have added meanwhile stay."""
    for place, fee in enumerate(after, start=1):
        if not (fee.vendor and fee.cost_date) or fee.amount is None:
            raise Refused(f"Fee {place} needs a vendor, a date and an amount.")
    if twice := edited_lists.repeated(after):
        raise Refused(f"{twice.vendor} has two fees on {twice.cost_date}. Enter their sum as one.")
    changed, removed = edited_lists.differences(before, after)
    if changes := [*changed, *(replace(fee, amount=None) for fee in removed)]:
        rows = list(map(_as_text, changes))
        edited_lists.store(Log.shown(workspace), "partner_costs", rows, "Fee editor", by)


def _as_text(fee: Fee) -> dict[str, str | None]:
    amount = None if fee.amount is None else f"{fee.amount:.2f}"
    return vars(fee) | {"cost_date": str(fee.cost_date), "amount": amount}
