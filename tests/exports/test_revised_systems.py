"""What an earlier release remembered and stored of a known system that it misread."""

import json

from etl.store.records import RowFilter
from tests.workspaces import column

SAP = "Sales Doc.,Item,Req.dlv.dt,Deliv.Date,Ac.GI date,Delivery quantity,Route\n"
AS_SAP_WAS_READ = {"delivered_date": ["Deliv.Date"], "promised_date": [], "ship_date": []}
ODOO = "Reference,Status,Stock Moves/Demand\n"
AS_ODOO_WAS_FILTERED = RowFilter(
    column="Reference", values=["*/IN/*", "*/INT/*", "*/PICK/*", "*/PACK/*"], keeps=False
)


def add_in_format_2(workspace, content, **import_config):
    workspace.add(content, name="old.csv", **import_config)
    path = max(workspace.home.root.glob("imports/*/record.json"))
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 2}))


def warnings(workspace):
    return " ".join(result.message for result in workspace.gateway().check_results)


def test_the_next_sap_list_is_read_rightly_and_the_stored_one_warns_until_it_comes_again(workspace):
    old = f"{SAP}1,10,10.03.2026,10.03.2026,19.03.2026,5,DHL"
    add_in_format_2(workspace, old, mapping=AS_SAP_WAS_READ | {"carrier": ["Route"]})
    added = workspace.add(f"{SAP}2,10,20.03.2026,20.03.2026,21.03.2026,5,DHL")
    assert "took scheduled dates for actual ones" in added.warnings[0]
    assert added.import_config.mapping["carrier"] == ["Route"]
    assert workspace.add(f"{SAP}3,10,20.03.2026,20.03.2026,20.03.2026,5,DHL").warnings == []
    workspace.refresh()
    assert "old.csv (import 1): An earlier version of Orderlens misread SAP's" in warnings(
        workspace
    )

    assert workspace.add(old, name="old.csv").record.replaces == [1]
    workspace.refresh()
    assert column(workspace.by_order(), "outcome") == {"1": "late", "2": "late", "3": "on_time"}
    assert "Add this file again" not in warnings(workspace)


def test_a_mapping_that_is_chosen_now_is_remembered_as_it_is(workspace):
    workspace.add(f"{SAP}1,10,10.03.2026,10.03.2026,19.03.2026,5,DHL", mapping=AS_SAP_WAS_READ)
    added = workspace.add(f"{SAP}2,10,20.03.2026,20.03.2026,21.03.2026,5,DHL")
    assert (added.import_config.mapping["delivered_date"], added.warnings) == (["Deliv.Date"], [])


def test_odoos_former_filter_gives_way_and_its_file_can_be_corrected(workspace):
    old = f"{ODOO}WH/OUT/1,Done,5\nWH/QC/1,Done,5"
    add_in_format_2(workspace, old, filters=[AS_ODOO_WAS_FILTERED])
    workspace.add(f"{ODOO}WH/OUT/2,Done,5\nWH/XD/1,Done,5")
    workspace.add(old)
    assert workspace.merged("orders", "order_id") == [("WH/OUT/1",), ("WH/OUT/2",)]


def test_a_filter_of_the_users_own_stays(workspace):
    own = RowFilter(column="Reference", values=["*/POS/*"], keeps=True)
    add_in_format_2(workspace, f"{ODOO}WH/POS/1,Done,5", filters=[own])
    assert workspace.add(f"{ODOO}WH/POS/2,Done,5").import_config.filters == [own]


def test_amazons_shipments_get_the_columns_that_they_lost(workspace):
    header = "amazon-order-id,sku,item-price,shipment-date,carrier\n"
    lost = {"ship_date": [], "carrier": []}
    add_in_format_2(workspace, f"{header}701-1,CUP,5,2026-03-02,UPS", mapping=lost)
    (row,) = workspace.stored(f"{header}701-2,CUP,5,2026-03-03,DHL")
    assert (row["ship_date"]["wall"].day, row["carrier"]) == (3, "DHL")


def test_remembered_stock_layouts_get_the_columns_for_what_cannot_be_sold(workspace):
    dated = {"constants": {"snapshot_date": "2026-03-01"}}
    shopify = (
        "Handle,SKU,Location,Unavailable (not editable),Committed (not editable),On hand (current)"
        "\ncup,CUP,Shop,10,85,100"
    )
    for export, unmapped in [
        (shopify, {"committed_qty": [], "unavailable_qty": []}),
        ("Material,Unrestricted,Blocked\nA,90,10", {"unavailable_qty": []}),
    ]:
        add_in_format_2(workspace, export, mapping=unmapped, **dated)
        workspace.add(export, **dated)
    columns = "variant_id, current_stock_qty, committed_qty, unavailable_qty"
    assert workspace.merged("stock_snapshot", columns) == [
        ("A", 100, None, 10),
        ("CUP", 100, 85, 10),
    ]
