from datetime import date

import pytest

from tests.workspaces import refused
from workspace import public_holidays


@pytest.mark.parametrize(
    ("place", "due"),
    [
        ("DE", date(2026, 1, 7)),
        # 6 January is a holiday in Bavaria alone.
        ("DE-BY", date(2026, 1, 8)),
    ],
)
def test_an_sla_skips_the_regions_holidays_and_your_own(workspace, place, due):
    workspace.set(public_holidays=place, holidays=["2026-01-05"], sla=[{"ship_within_days": 2}])
    workspace.add("order_id,order_date,ship_date\nA,2026-01-02 10:00,2026-01-07")
    workspace.refresh()
    assert workspace.by_order()["A"]["due_date"] == due


def test_an_unknown_place_is_refused(workspace):
    with refused("^Public holidays: 'Bavaria' is not a country or region such as"):
        workspace.set(public_holidays="Bavaria")


def test_every_place_that_is_offered_has_a_calendar_without_all_sundays():
    assert public_holidays.places()["GB-SCT"] == "United Kingdom: Scotland"
    assert max(len(public_holidays.named(place, [2026])) for place in public_holidays.places()) < 52
