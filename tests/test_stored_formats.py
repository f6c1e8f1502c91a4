"""Every released format must open whole. A fixture is never changed; a new format adds one."""

import shutil
from datetime import date
from decimal import Decimal

import pytest

from tests.desk import PASSWORD, ROOT, Desk, at, pick
from workspace import settings, sign_in


@pytest.mark.parametrize(
    "fixture", sorted((ROOT / "tests/fixtures").iterdir()), ids=lambda path: path.name
)
def test_a_stored_workspace_opens_whole(fixture, tmp_path):
    shutil.copytree(fixture, tmp_path / "home")
    desk = Desk(tmp_path)
    desk.refresh("2026-03-20")

    assert [record.import_id for record in desk.log.imports()] == [1, *range(3, 16)]
    assert sign_in.by_password(desk.home, "client", PASSWORD).clients == ("ACME",)
    assert settings.load(desk.home).sla[0].cut_off == "14:00"
    orders = desk.by_order()
    assert pick(
        orders["007"], "order_date", "outcome", "is_promise_moved", "order_value", "is_in_full"
    ) == (at("2026-03-02 00:30"), "on_time", True, Decimal("1234.50"), False)
    assert pick(orders["007"], "client_name", "site_name", "consignee_country", "carrier") == (
        "Acme Ltd",
        "Köln",
        "DE",
        "DHL",
    )
    assert pick(orders["008"], "promise_basis", "due_date") == ("sla", date(2026, 3, 4))
    assert desk.by_order("accumulating_orders")["007"]["picked_at"] == at("2026-03-03 10:00")
    assert desk.by_order("order_channel_source")["007"]["channel"] == "Email"
    assert pick(
        desk.model("decision_context")[0],
        "current_stock",
        "days_of_cover",
        "forecast_30d",
        "gross_margin_pct",
        "brand_id",
    ) == (12, 6, 5, 45, "Own")
    assert desk.checks()["skipped_rows"] == 1
    remembered = desk.add("Nr;Am;Bis\n009;03/04/2026;", constants={"client_id": "ACME"}).reading
    assert (remembered.mapping["order_id"], remembered.date_order) == (["Nr"], "dmy")
