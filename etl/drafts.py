"""Stores the edits of the drafts of purchase orders. They hold for every user, and at once."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import Any

from warehouse import selection
from warehouse.catalogue.fields import MOST_UNITS
from warehouse.gateway import Gateway
from warehouse.purchase_rows import DRAFT_EDITS
from warehouse.selection import Selection
from workspace.errors import Refused

TYPED, BUDGET, SKIP = "quantity", "budget", "skip"


@dataclass(frozen=True)
class Product:
    organization_id: str
    variant_id: str
    # A quantity that was typed for a need lapses with that need.
    was_needed: bool = False


def set_quantities(gateway: Gateway, typed: Mapping[Product, float | None], by: str) -> None:
    """Gives products a quantity. None goes back to the proposal."""
    if not all(
        math.isfinite(each) and 0 <= each < MOST_UNITS for each in filter(None, typed.values())
    ):
        raise Refused("A quantity must be a number from 0 up.")
    edits = [
        _edit(product, TYPED, quantity=round(quantity, 3))
        for product, quantity in typed.items()
        if quantity is not None
    ]
    _replace(gateway, list(typed), [TYPED, BUDGET, SKIP], edits, by)


def skip(gateway: Gateway, until: Mapping[Product, date | None], by: str) -> None:
    """Keeps products off the drafts until a day. None ends that."""
    edits = [
        _edit(replace(product, was_needed=False), SKIP, lapses_on=day)
        for product, day in until.items()
        if day
    ]
    _replace(gateway, list(until), [SKIP], edits, by)


def apply_budget(gateway: Gateway, chosen: Selection, by: str) -> None:
    """Cuts the chosen products down to the budget until the next review, or lifts it."""
    cuts = _lines(gateway, chosen, "given_up_qty > 0") if chosen.budget is not None else []
    edits = [_edit(product, BUDGET, quantity, review) for product, quantity, review in cuts]
    _replace(gateway, _products(gateway, chosen), [BUDGET], edits, by)


def discard(gateway: Gateway, chosen: Selection, by: str) -> None:
    """Takes back the typed quantities and the budget of the chosen products.

    A quantity that was typed for another shop's need is not on this draft, and so stays.
    """
    is_on_draft = "needed_qty > 0 or typed_qty is not null"
    here = {product for product, *_ in _lines(gateway, chosen, is_on_draft)}
    anywhere = {product for product, *_ in _lines(gateway, Selection(), is_on_draft)}
    products = set(_products(gateway, chosen)) - (anywhere - here)
    _replace(gateway, list(products), [TYPED, BUDGET], [], by)


def close(gateway: Gateway, chosen: Selection, by: str) -> None:
    """Ends a draft that is being placed. What was left off it waits until the next review."""
    left_off = _lines(gateway, chosen, "order_qty = 0 and needed_qty > 0 and skipped_until is null")
    discard(gateway, chosen, by)
    skip(gateway, {product: review for product, _, review in left_off}, by)


def _lines(
    gateway: Gateway, chosen: Selection, condition: str
) -> list[tuple[Product, float, date]]:
    """The products that meet a condition, each with its quantity and the day of the next review."""
    (days,) = gateway.query("select greatest(review_days, 1) from set_stock").fetchall()[0]
    rows = selection.run(gateway, "buy_list", chosen).filter(condition)
    found = rows.project(f"organization_id, variant_id, order_qty, order_date + {int(days)}")
    return [(Product(owner, name), units, day) for owner, name, units, day in found.fetchall()]


def _products(gateway: Gateway, chosen: Selection) -> list[Product]:
    positions = selection.run(gateway, "positions", chosen)
    found = positions.project("organization_id, variant_id").distinct().fetchall()
    return [Product(*row) for row in found]


def _edit(
    product: Product, kind: str, quantity: float | None = None, lapses_on: date | None = None
) -> dict[str, Any]:
    return vars(product) | {"edit_kind": kind, "edited_qty": quantity, "lapses_on": lapses_on}


def _replace(
    gateway: Gateway,
    products: Sequence[Product],
    kinds: Sequence[str],
    edits: Sequence[dict[str, Any]],
    by: str,
) -> None:
    """Puts the edits in the place of those of these kinds that the products have."""
    workspace, is_sample = gateway.workspace, gateway.build.is_sample
    keys = [
        {"organization_id": each.organization_id, "variant_id": each.variant_id, "edit_kind": kind}
        for each in products
        for kind in kinds
    ]
    signed = {"edited_by": by, "edited_at": datetime.now(UTC)}
    with workspace.state.transaction():
        DRAFT_EDITS.delete(workspace, is_sample, keys)
        DRAFT_EDITS.add(workspace, is_sample, [each | signed for each in edits])
