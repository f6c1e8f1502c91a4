"""Public exports, added with no more help than their own shape needs, against known answers."""

import pytest
from pytest import approx

from tests.workspaces import PUBLIC_DATA, needs_public_data, pick
from workspace.errors import Refused

pytestmark = needs_public_data
OUTCOMES = ("on_time", "late", "overdue", "cancelled", "on_time_pct", "otif_pct")


def test_olist(workspace):
    assert workspace.run("add", PUBLIC_DATA / "olist/olist_orders_dataset.csv").returncode == 0
    assert workspace.run("refresh").returncode == 0
    assert pick(workspace.printed("report", "otif")[0], *OUTCOMES) == (
        "7274",
        "499",
        "167",
        "60",
        "91.61",
        "",
    )
    assert pick(
        workspace.printed("report", "cycle_time")[0], "shipped_orders", "median_hrs", "p90_hrs"
    ) == ("7834", "53.18", "155.08")
    workspace.add(PUBLIC_DATA / "olist/olist_order_items_dataset.csv")
    assert (
        workspace.add(PUBLIC_DATA / "olist/olist_customers_dataset.csv").import_config.dataset
        == "consignees"
    )
    workspace.refresh()
    total = workspace.total("otif")
    assert total["delivered_on_time_pct"] == approx(91.61, abs=0.005) != total["on_time_pct"]
    assert [row["client_id"] for row in workspace.report("otif", "client_id")] == ["unknown"]


def test_scms(workspace):
    workspace.add(
        PUBLIC_DATA / "scms/SCMS_Delivery_History_Dataset.csv", mapping={"order_id": ["ID"]}
    )
    workspace.refresh()
    assert pick(workspace.printed("report", "otif")[0], *OUTCOMES) == (
        "9138",
        "1186",
        "0",
        "0",
        "88.51",
        "",
    )


def test_scms_as_inbound_is_judged_by_vendor(workspace):
    added = workspace.add(PUBLIC_DATA / "scms/SCMS_Delivery_History_Dataset.csv", "inbound")
    assert pick(added.import_config.mapping, "order_id", "supplier_id") == (["ID"], ["Vendor"])
    workspace.refresh()
    report = ("report", "otif", "--direction", "inbound")
    (total,) = workspace.printed(*report)
    assert pick(total, "on_time", "late", "on_time_pct") == ("9138", "1186", "88.51")
    late = {
        row["supplier_id"]: row["late"] for row in workspace.printed(*report, "--by", "supplier_id")
    }
    assert late["SCMS from RDC"] == "927"


def test_adventure_works_purchases(workspace):
    columns = {"order_id": "A", "line_id": "B", "promised_delivery_date": "C"}
    columns |= {"units_ordered": "D", "variant_id": "E", "units_received": "H"}
    options = [part for each in columns.items() for part in ("--map", "=".join(each))]
    export = PUBLIC_DATA / "adventure_works/PurchaseOrderDetail.csv"
    assert workspace.run("add", export, "--as", "inbound", *options).returncode == 0
    workspace.refresh()
    (total,) = workspace.printed("report", "otif", "--direction", "inbound")
    assert total["orders"] == "4012"


def test_receipt_log(workspace):
    workspace.set(time_zone="Europe/Amsterdam")
    workspace.add(PUBLIC_DATA / "receipt_log/receipt.csv")
    workspace.refresh()
    assert pick(workspace.total("interventions"), "events", "unknown_events") == (8577, 8577)
    assert (
        len(workspace.model("accumulating_orders")),
        len(workspace.report("interventions", "state")),
    ) == (1434, 27)
    assert workspace.checks() == {"unmatched_states": 1}
    assert pick(workspace.total("end_to_end"), "paths", "reworked_orders") == (116, 91)
    assert workspace.report("paths")[0]["orders"] == 713


def test_wide_world_importers(workspace):
    assert workspace.add(PUBLIC_DATA / "wwi/Sales.OrderLines.parquet").counts == {
        "order_lines": (231_412, 0)
    }
    workspace.add(PUBLIC_DATA / "wwi/Sales.Orders.parquet")
    workspace.refresh()
    assert pick(workspace.total("otif"), "orders", "late", "overdue") == (73_595, 0, 0)


def test_northwind(workspace):
    with pytest.raises(Refused, match=r"176 bad rows.*\n  line 4 "):
        workspace.add(PUBLIC_DATA / "northwind/orders.csv")
    added = workspace.add(PUBLIC_DATA / "northwind/orders.csv", skip_bad_rows=True)
    assert (added.counts, added.skipped) == ({"orders": (654, 0)}, 176)


def test_vn2(workspace):
    dry_run_result = workspace.tried(PUBLIC_DATA / "vn2/sales.csv").dry_run_result
    assert (dry_run_result.positions, dry_run_result.units) == (599, 276_648)
    workspace.add(PUBLIC_DATA / "vn2/sales.csv")
    workspace.add(PUBLIC_DATA / "vn2/in_stock.csv")
    assert workspace.merged("sales", "sum(quantity), count(in_stock)") == [(276_648, 599 * 165)]


def test_just_in_time(workspace):
    added = workspace.tried(PUBLIC_DATA / "just_in_time/orders_and_shipments.csv.gz")
    assert added.counts == {"orders": (11_072, 0), "order_lines": (30_871, 0)}
    dry_run_result = added.dry_run_result
    assert (dry_run_result.units, dry_run_result.revenue, dry_run_result.backwards) == (
        66_367,
        {None: 6_181_476},
        2735,
    )
    assert dry_run_result.judged == 11_072


def test_adventure_works(workspace):
    fields = ("order_id", "line_id", "promised_delivery_date", "units_ordered", "variant_id")
    mapping = {field: [name] for field, name in zip(fields, "ABCDE", strict=True)}
    added = workspace.tried(
        PUBLIC_DATA / "adventure_works/PurchaseOrderDetail.csv", mapping=mapping
    )
    assert added.counts["order_lines"] == (8845, 0)
    assert (added.dry_run_result.orders, added.dry_run_result.units) == (4012, 2_348_637)


def test_reviewing_log(workspace):
    workspace.set(time_zone="Europe/Amsterdam")
    workspace.add(PUBLIC_DATA / "reviewing_log/reviewing.csv")
    workspace.refresh()
    assert pick(workspace.total("interventions"), "events", "unknown_events") == (2278, 2278)
    assert len(workspace.model("accumulating_orders")) == 100
    assert pick(workspace.total("end_to_end"), "timed_orders", "paths") == (100, 96)
    assert sum(row["times"] for row in workspace.report("steps")) == 2278


def test_bpi_2019(workspace):
    workspace.set(time_zone="Europe/Amsterdam")
    workspace.add(PUBLIC_DATA / "bpi_2019/one_case_per_path.xes.gz")
    workspace.refresh()
    steps = workspace.report("steps")
    assert (len(steps), sum(row["times"] for row in steps)) == (42, 338_247)
    assert pick(workspace.total("end_to_end"), "orders", "paths") == (11_973, 11_973)


def test_maven_toys(workspace):
    workspace.add(
        PUBLIC_DATA / "maven_toys/inventory.csv", constants={"snapshot_date": "2018-09-30"}
    )
    workspace.add(PUBLIC_DATA / "maven_toys/products.csv")
    assert (
        sum(row["quantity"] for row in workspace.stored(PUBLIC_DATA / "maven_toys/sales.csv.gz"))
        == 1_090_565
    )
    workspace.refresh()
    stock = [row["current_stock"] for row in workspace.model("decision_context")]
    assert (len(stock), sum(stock), stock.count(0)) == (1593, 29_742, 77)
    assert workspace.checks()["sold_without_stock_row"] == 41
