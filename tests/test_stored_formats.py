"""Every released format must open whole. A fixture is never changed; a new format adds one."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from decimal import Decimal

import pytest

from etl.store import saved_sources
from sending.review import comments
from tests.workspaces import PASSWORD, ROOT, TestWorkspace, at, pick
from workspace import settings, sign_in, tokens
from workspace.errors import Refused
from workspace.home import Workspace

# It opens only the workspace in fixtures/format_3.
TOKEN = "620c0d78099ba91e456275f341130adfd724d56400fb9b2e4f1ffd7cc70dde41"


@pytest.mark.parametrize(
    "fixture", sorted((ROOT / "tests/fixtures").iterdir()), ids=lambda path: path.name
)
def test_a_stored_workspace_opens_whole(fixture, tmp_path):
    shutil.copytree(fixture, tmp_path / "home")
    workspace = TestWorkspace(tmp_path)
    workspace.refresh("2026-03-20")

    assert [record.import_id for record in workspace.log.imports()][:14] == [1, *range(3, 16)]
    assert sign_in.by_password(workspace.home, "client", PASSWORD).clients == ("ACME",)
    assert settings.load(workspace.home).sla[0].cut_off == "14:00"
    orders = workspace.by_order()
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
    assert workspace.by_order("accumulating_orders")["007"]["picked_at"] == at("2026-03-03 10:00")
    assert workspace.by_order("order_channel_source")["007"]["channel"] == "Email"
    assert pick(
        workspace.model("decision_context")[0],
        "current_stock",
        "days_of_cover",
        "forecast_30d",
        "gross_margin_pct",
        "brand_id",
    ) == (12, 6, 5, 45, "Own")
    assert workspace.checks()["skipped_rows"] == 1
    remembered = workspace.add(
        "Nr;Am;Bis\n009;03/04/2026;", constants={"client_id": "ACME"}
    ).import_config
    assert (remembered.mapping["order_id"], remembered.date_order) == (["Nr"], "dmy")


def test_format_2_keeps_its_notes_sources_columns_and_shared_rows(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/format_2", tmp_path / "home")
    workspace = TestWorkspace(tmp_path)
    with closing(sqlite3.connect(tmp_path / "wms.sqlite")) as database:
        database.executescript("""
            create table orders (order_id, client_id, promised_date, ship_date);
            insert into orders values ('W1', 'WMS', '2026-03-02', '2026-03-03')""")
    with saved_sources.SOURCES.editing(workspace.home) as sources:
        sources["wms"].url = f"sqlite:///{tmp_path / 'wms.sqlite'}"
    workspace.refresh("2026-03-20")

    assert (len(workspace.log.pulls("wms")), "sources" in workspace.checks()) == (1, False)
    # A day late, which its client's terms allow.
    assert workspace.by_order()["W1"]["outcome"] == "on_time"
    assert [record.builds_on for record in workspace.log.imports() if record.builds_on] == [18]
    routes = workspace.report("otif", "route", client_id="BETA")
    assert [pick(row, "route", "orders", "late") for row in routes] == [
        ("coast", 115, 0),
        ("hill", 115, 1),
    ]
    noted = workspace.total("order_summary", order_id="B1")
    assert pick(noted, "miss_reason", "note") == ("Carrier delay", "Claim sent")
    assert [each.name for each in workspace.gateway("client").kept] == ["route"]
    assert [pick(row, "quantity", "delivery_kind") for row in workspace.report("incoming")] == [
        (300, "marked")
    ]


def test_format_3_keeps_its_state_customers_and_new_datasets(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/format_3", tmp_path / "home")
    workspace = TestWorkspace(tmp_path)
    # The buyer of the stored order S2, whom only the stored secret can recognise.
    workspace.add(
        """order_id,client_id,customer_key,order_date,order_value,currency,discount_code
        S4,SHOP,buyer2@example.com,2026-03-16,100,EUR,POD"""
    )
    workspace.refresh("2026-03-20")

    def rows(report, *columns, **where):
        return [pick(row, *columns) for row in workspace.report(report, **where)]

    account = tokens.account_of(workspace.home, TOKEN)
    assert (account.name, account.email) == ("ops", "ops@example.com")
    assert saved_sources.SOURCES.load(workspace.home)["wms"].query == "select * from orders\n"
    assert workspace.by_order()["W2"]["outcome"] == "on_time"
    assert settings.load(workspace.home).public_holidays == "DE-BY"
    review = comments.Subject(False, None, "SHOP", "February 2026")
    assert comments.saved(workspace.home, review) == "The new dock opens in May."
    assert ("P1", "Rest is cancelled") in rows(
        "notes", "order_id", "noted_value", direction="inbound"
    )

    assert ("OL-0002", 100, 60) in rows(
        "purchase_orders", "po_id", "units_ordered", "units_received"
    )
    assert rows("buy", "variant_id", "order_qty", supplier_id="Mill") == [("JUG", 24)]
    # 10 a day, and twice that on the promotion's five days.
    assert rows("positions", "forecast_30d", variant_id="JUG") == [(350,)]
    assert rows("inbound_lines", "line_outcome", "units_short", client_id="SHOP") == [("late", 10)]

    assert rows("return_list", "order_id", "quantity", "refunded_amount") == [("S2", 2, 20)]
    # The fine is 3% of 1,000, and 50.
    assert rows("fines", "expected_fine", "charged", "to_dispute") == [(80, 110, 30)]
    # One of February's two orders was on time, which is 48 points short, at 10 each.
    assert (date(2026, 2, 1), 480) in rows("contract", "month", "credit")
    # 8, 4.50 and 5.
    assert rows("amounts", "amount", "total", client_id="SHOP") == [("freight", Decimal("17.50"))]
    # 1,000, 200 less the refund of 20, and 100. They cost 10%, and a fee of 40.
    assert ("Pod", 1280, 2, 168) in rows(
        "partners", "vendor", "net_revenue", "new_customers", "partner_cost"
    )


def test_an_upgrade_keeps_the_size_of_a_partition(tmp_path):
    (tmp_path / "format.json").write_text('{"version": 2, "part_orders": 50}')
    Workspace.open(tmp_path)
    assert json.loads((tmp_path / "format.json").read_text()) == {"version": 3, "part_orders": 50}


def test_the_imports_of_format_1_are_rewritten_once(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/format_1", tmp_path / "home")
    workspace = TestWorkspace(tmp_path)
    workspace.refresh("2026-03-20")
    upgraded = workspace.log.history()
    workspace.refresh("2026-03-20")

    assert workspace.log.history() == upgraded
    assert {record.version for record in upgraded} == {2}
    # It was promised for midnight in California, which means the day, and left at 23:00.
    assert workspace.by_order()["M1"]["outcome"] == "on_time"
    assert workspace.merged("order_events", "order_id, event_kind") == [
        ("007", None),
        ("M1", "activity"),
    ]
    shutil.rmtree(workspace.log.place(17))
    with pytest.raises(Refused, match="Import 17 is damaged"):
        workspace.refresh()
    shutil.copytree(ROOT / "tests/fixtures/format_1/imports/000017", workspace.log.place(17))
    workspace.refresh("2026-03-20")
    assert ("M1", "activity") in workspace.merged("order_events", "order_id, event_kind")


def test_a_damaged_import_of_format_1_is_rewritten_once_it_is_restored(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/format_1", tmp_path / "home")
    workspace = TestWorkspace(tmp_path)
    rows = workspace.log.place(16) / "orders.parquet"
    whole = rows.read_bytes()
    rows.write_bytes(whole[:100])
    with pytest.raises(Refused, match="Import 16 is damaged"):
        workspace.refresh()
    rows.write_bytes(whole)
    workspace.refresh("2026-03-20")
    assert workspace.by_order()["M1"]["outcome"] == "on_time"
