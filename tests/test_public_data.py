"""Public exports, added with no more help than their own shape needs, against known answers."""

import pytest
from pytest import approx

from tests.desk import PUBLIC_DATA, needs_public_data, pick
from workspace.errors import Refused

pytestmark = needs_public_data
OUTCOMES = ("on_time", "late", "overdue", "cancelled", "on_time_pct", "otif_pct")


def test_olist(desk):
    assert desk.run("add", PUBLIC_DATA / "olist/olist_orders_dataset.csv").returncode == 0
    assert desk.run("refresh").returncode == 0
    assert pick(desk.printed("report", "otif")[0], *OUTCOMES) == (
        "7274",
        "499",
        "167",
        "60",
        "91.61",
        "",
    )
    assert pick(
        desk.printed("report", "cycle_time")[0], "shipped_orders", "median_hrs", "p90_hrs"
    ) == ("7834", "53.18", "155.08")
    desk.add(PUBLIC_DATA / "olist/olist_order_items_dataset.csv")
    assert (
        desk.add(PUBLIC_DATA / "olist/olist_customers_dataset.csv").import_config.dataset
        == "consignees"
    )
    desk.refresh()
    total = desk.total("otif")
    assert total["delivered_on_time_pct"] == approx(91.61, abs=0.005) != total["on_time_pct"]
    assert [row["client_id"] for row in desk.report("otif", "client_id")] == ["unknown"]


def test_scms(desk):
    desk.add(PUBLIC_DATA / "scms/SCMS_Delivery_History_Dataset.csv", mapping={"order_id": ["ID"]})
    desk.refresh()
    assert pick(desk.printed("report", "otif")[0], *OUTCOMES) == (
        "9138",
        "1186",
        "0",
        "0",
        "88.51",
        "",
    )


def test_receipt_log(desk):
    desk.set(time_zone="Europe/Amsterdam")
    desk.add(PUBLIC_DATA / "receipt_log/receipt.csv")
    desk.refresh()
    assert pick(desk.total("interventions"), "events", "unknown_events") == (8577, 8577)
    assert (len(desk.model("accumulating_orders")), len(desk.report("interventions", "state"))) == (
        1434,
        27,
    )
    assert desk.checks() == {"unmatched_states": 1}
    assert pick(desk.total("end_to_end"), "paths", "reworked_orders") == (116, 91)
    assert desk.report("paths")[0]["orders"] == 713


def test_wide_world_importers(desk):
    assert desk.add(PUBLIC_DATA / "wwi/Sales.OrderLines.parquet").counts == {
        "order_lines": (231_412, 0)
    }
    desk.add(PUBLIC_DATA / "wwi/Sales.Orders.parquet")
    desk.refresh()
    assert pick(desk.total("otif"), "orders", "late", "overdue") == (73_595, 0, 0)


def test_northwind(desk):
    with pytest.raises(Refused, match=r"176 bad rows.*\n  line 4 "):
        desk.add(PUBLIC_DATA / "northwind/orders.csv")
    added = desk.add(PUBLIC_DATA / "northwind/orders.csv", skip_bad_rows=True)
    assert (added.counts, added.skipped) == ({"orders": (654, 0)}, 176)


def test_vn2(desk):
    dry_run_result = desk.tried(PUBLIC_DATA / "vn2/sales.csv").dry_run_result
    assert (dry_run_result.positions, dry_run_result.units) == (599, 276_648)
    desk.add(PUBLIC_DATA / "vn2/sales.csv")
    desk.add(PUBLIC_DATA / "vn2/in_stock.csv")
    assert desk.merged("sales", "sum(quantity), count(in_stock)") == [(276_648, 599 * 165)]


def test_just_in_time(desk):
    added = desk.tried(PUBLIC_DATA / "just_in_time/orders_and_shipments.csv.gz")
    assert added.counts == {"orders": (11_072, 0), "order_lines": (30_871, 0)}
    dry_run_result = added.dry_run_result
    assert (dry_run_result.units, dry_run_result.revenue, dry_run_result.backwards) == (
        66_367,
        {None: 6_181_476},
        2735,
    )
    assert dry_run_result.judged == 11_072


def test_adventure_works(desk):
    fields = ("order_id", "line_id", "promised_delivery_date", "units_ordered", "variant_id")
    mapping = {field: [name] for field, name in zip(fields, "ABCDE", strict=True)}
    added = desk.tried(PUBLIC_DATA / "adventure_works/PurchaseOrderDetail.csv", mapping=mapping)
    assert added.counts["order_lines"] == (8845, 0)
    assert (added.dry_run_result.orders, added.dry_run_result.units) == (4012, 2_348_637)


def test_reviewing_log(desk):
    desk.set(time_zone="Europe/Amsterdam")
    desk.add(PUBLIC_DATA / "reviewing_log/reviewing.csv")
    desk.refresh()
    assert pick(desk.total("interventions"), "events", "unknown_events") == (2278, 2278)
    assert len(desk.model("accumulating_orders")) == 100
    assert pick(desk.total("end_to_end"), "timed_orders", "paths") == (100, 96)
    assert sum(row["times"] for row in desk.report("steps")) == 2278


def test_bpi_2019(desk):
    desk.set(time_zone="Europe/Amsterdam")
    desk.add(PUBLIC_DATA / "bpi_2019/one_case_per_path.xes.gz")
    desk.refresh()
    steps = desk.report("steps")
    assert (len(steps), sum(row["times"] for row in steps)) == (42, 338_247)
    assert pick(desk.total("end_to_end"), "orders", "paths") == (11_973, 11_973)


def test_maven_toys(desk):
    desk.add(PUBLIC_DATA / "maven_toys/inventory.csv", constants={"snapshot_date": "2018-09-30"})
    desk.add(PUBLIC_DATA / "maven_toys/products.csv")
    assert (
        sum(row["quantity"] for row in desk.stored(PUBLIC_DATA / "maven_toys/sales.csv.gz"))
        == 1_090_565
    )
    desk.refresh()
    stock = [row["current_stock"] for row in desk.model("decision_context")]
    assert (len(stock), sum(stock), stock.count(0)) == (1593, 29_742, 77)
    assert desk.checks()["sold_without_stock_row"] == 41
