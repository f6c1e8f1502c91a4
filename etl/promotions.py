"""Stores what was edited in the list of promotions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from etl import edited_lists
from etl.store.log import Log
from warehouse.gateway import Gateway
from workspace.errors import Refused
from workspace.home import Workspace


@dataclass(frozen=True)
class Promotion:
    organization_id: str | None = None
    variant_id: str | None = None
    category_id: str | None = None
    # Without one, it is for every shop.
    shop_id: str | None = None
    start_date: date | None = None
    end_date: date | None = None
    uplift_pct: float | None = None

    @property
    def key(self) -> tuple[object, ...]:
        place = self.organization_id, self.shop_id
        return *place, self.variant_id, self.category_id, self.start_date


def saved(gateway: Gateway) -> list[Promotion]:
    """The promotions of a build, the latest first."""
    rows = gateway.query("""
        select organization_id, variant_id, category_id, nullif(shop_id, 'default'), start_date,
            end_date, uplift_pct
        from mart_promotions order by start_date desc, 1, 2, 3, 4""")
    return [Promotion(*row) for row in rows.fetchall()]


def save(
    workspace: Workspace, before: Sequence[Promotion], after: Sequence[Promotion], by: str
) -> None:
    """Stores the promotions that differ. A faulty row that came in a file may stay as it is."""
    unchanged = set(before)
    for place, promotion in enumerate(after, start=1):
        if promotion not in unchanged and (fault := _fault(promotion)):
            raise Refused(f"Promotion {place} {fault}.")
    if twice := edited_lists.repeated(after):
        name = twice.variant_id or twice.category_id
        raise Refused(f"{name} has two promotions from {twice.start_date}. Keep one of them.")
    changed, removed = edited_lists.differences(before, after)
    if changes := [*changed, *(replace(each, end_date=None) for each in removed)]:
        rows = list(map(_as_text, changes))
        edited_lists.store(Log.shown(workspace), "promotions", rows, "Promotion editor", by)


def _fault(promotion: Promotion) -> str | None:
    if not promotion.organization_id:
        return "needs an organization"
    if not (promotion.variant_id or promotion.category_id):
        return "needs a product or a category"
    if not (promotion.start_date and promotion.end_date):
        return "needs a first and a last day"
    if promotion.end_date < promotion.start_date:
        return "ends before it begins"
    return None


def _as_text(promotion: Promotion) -> dict[str, str | None]:
    cells = {name: None if cell is None else str(cell) for name, cell in vars(promotion).items()}
    # Without its sign, 1 would be read as a fraction, and so as 100%.
    uplift = None if promotion.uplift_pct is None else f"{promotion.uplift_pct:f}%"
    return cells | {"uplift_pct": uplift}
