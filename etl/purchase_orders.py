"""Places a draft as a purchase order, and records what became of it. A refresh then shows that."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime

from etl import drafts
from etl.build.refresh import is_due
from warehouse import selection, sql
from warehouse.catalogue.fields import MOST_UNITS
from warehouse.gateway import Gateway
from warehouse.purchase_rows import DRAFT_EDITS, PURCHASE_CHANGES, PURCHASE_ORDERS
from warehouse.selection import Selection
from workspace.errors import Refused

# Each product's quantity is shared out by its shops' needs. One that nobody needs yet goes to the
# hub, or else by demand. Rounding the running sum gives whole units that still add up.
LINES_BY_SHOP = """
    with claims as (
        select *, case
            when sum(restock_qty) over product > 0 then coalesce(restock_qty, 0)
            when bool_or(status = 'hub') over product then (status = 'hub')::integer
            else coalesce(daily_demand, 0) + 1e-9 end as claim
        from positions window product as (partition by variant_id)),
    running as (
        select draft.*, claims.shop_id as for_shop,
            sum(claim) over in_turn / sum(claim) over (partition by variant_id) as share_so_far,
            if(share_so_far > 1 - 1e-9, order_qty,
                least(round(order_qty * share_so_far), order_qty)) as so_far
        from draft inner join claims using (variant_id) where order_qty > 0
        window in_turn as (partition by variant_id order by claims.shop_id))
    select organization_id, variant_id, for_shop as shop_id,
        round(so_far - lag(so_far, 1, 0) over (partition by variant_id order by for_shop), 3)
            as quantity,
        greatest(coalesce((select round(sum(quantity), 2) from coming
            where coming.variant_id = running.variant_id
                and (coming.expected_date > running.expected_date) is not true), 0), 0)
            as ahead_qty,
        max(order_date) over () as placed_on, expected_date, snapshot_date as counted_on,
        supplier_id, product_name, unit_cost::varchar as unit_cost, currency
    from running qualify quantity > 0"""
# What the files have on order. Their lines may be earlier orders from here, so those come off.
COMING = """
    select variant_id, expected_date, quantity from int_deliveries
    where organization_id = getvariable('organization') and delivery_kind <> 'undated'
    union all
    select variant_id, null, -units from int_placed_deliveries
    where organization_id = getvariable('organization')"""


@dataclass(frozen=True)
class Parties:
    """The names and places that stand at the head of an order."""

    buyer_name: str
    deliver_to: str
    supplier_name: str | None = None
    supplier_address: str | None = None


def place(gateway: Gateway, chosen: Selection, parties: Parties, by: str) -> str:
    """Places the draft of the one organization and supplier in `chosen`, and returns its number."""
    workspace, is_sample = gateway.workspace, gateway.build.is_sample
    (organization,) = chosen.where["organization_id"]
    with _while_current(gateway), sql.connect() as connection:
        for name, rows in {
            "draft": selection.run(gateway, "buy_list", chosen),
            "positions": selection.run(gateway, "positions", chosen),
            "coming": gateway.query(COMING, {"organization": organization}),
        }.items():
            connection.register(name, rows.to_arrow_table())
        lines = connection.sql(LINES_BY_SHOP).to_arrow_table().to_pylist()
        if not lines:
            raise Refused("This order has no quantity above zero.")
        head = vars(parties) | {"placed_by": by, "placed_at": datetime.now(UTC)}
        with workspace.state.transaction():
            if DRAFT_EDITS.version(workspace, is_sample) != gateway.drafted.version:
                raise Refused("Somebody has just changed the draft. Look it over again.")
            drafts.close(gateway, chosen, by)
            number = PURCHASE_ORDERS.add(workspace, is_sample, [each | head for each in lines])
        return str(sql.value(connection, f"select po_number({number})"))


def receive(
    gateway: Gateway, po_id: str, totals: Mapping[str, float], day: date | None, by: str
) -> None:
    """Records the units of these products that have come in all, or else all that is open."""
    lines = _lines_of(gateway, po_id)
    if unknown := sorted(totals.keys() - lines.keys()):
        raise Refused(f"{po_id} has no product {unknown[0]}.")
    if not all(math.isfinite(each) and 0 <= each < MOST_UNITS for each in totals.values()):
        raise Refused("The units received must be a number from 0 up.")
    # What only the counts have seen can still be given its day.
    totals = (
        totals
        or {name: line.received + line.to_come for name, line in lines.items() if line.to_come}
        or {name: line.received for name, line in lines.items() if line.by_counts and day}
    )
    if not totals:
        raise Refused(f"Nothing of {po_id} is open.")
    first = next(iter(lines.values()))
    last_day = max(gateway.calendar_day, first.usual_day)
    if day and not first.placed_on <= day <= last_day:
        raise Refused(f"{po_id} can have come only from {first.placed_on} to {last_day}.")
    _record(gateway, first.order_no, "received", totals, day or first.usual_day, by)


def cancel(gateway: Gateway, po_id: str, products: list[str], by: str) -> None:
    """Cancels what is still open of these products, or with none of the whole order."""
    lines = _lines_of(gateway, po_id)
    if unknown := sorted(set(products) - lines.keys()):
        raise Refused(f"{po_id} has no product {unknown[0]}.")
    totals = {name: lines[name].received for name in products or lines if lines[name].to_come}
    if not totals:
        raise Refused(f"Nothing of {' and '.join(products) or po_id} is open.")
    first = next(iter(lines.values()))
    _record(gateway, first.order_no, "cancelled", totals, first.usual_day, by)


def usual_day(gateway: Gateway, po_id: str) -> date:
    """The day of a receipt for which none is given: today, unless the counts are old."""
    return next(iter(_lines_of(gateway, po_id).values())).usual_day


@dataclass(frozen=True)
class _Line:
    order_no: int
    placed_on: date
    usual_day: date
    received: float
    by_counts: float
    to_come: float


def _lines_of(gateway: Gateway, po_id: str) -> dict[str, _Line]:
    rows = gateway.query(
        """select variant_id, order_no, placed_on,
            greatest(order_day(today, latest_count), placed_on),
            units_received, received_by_counts, units_to_come
        from int_purchase_lines cross join today where is_number_of(getvariable('po'), order_no)""",
        {"po": po_id},
    ).fetchall()
    if not rows:
        raise Refused(f"There is no purchase order {po_id}.")
    return {product: _Line(*rest) for product, *rest in rows}


def _record(
    gateway: Gateway, order_no: int, kind: str, totals: Mapping[str, float], day: date, by: str
) -> None:
    shared = {"order_no": order_no, "change_kind": kind, "on_day": day, "changed_by": by}
    shared["changed_at"] = datetime.now(UTC)
    rows = [shared | {"variant_id": name, "total_qty": round(totals[name], 3)} for name in totals]
    with _while_current(gateway):
        PURCHASE_CHANGES.add(gateway.workspace, gateway.build.is_sample, rows)


@contextmanager
def _while_current(gateway: Gateway) -> Iterator[None]:
    with gateway.workspace.data_lock:
        # Otherwise two people could each order the same.
        if gateway.reader.is_outdated or is_due(gateway.workspace):
            raise Refused("Something has changed since these figures were built. Refresh first.")
        yield
