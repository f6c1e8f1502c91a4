"""Each habit of each system in etl/systems."""

import pytest

from tests.workspaces import at, column, lines, pick

SHOPIFY_HEADER = (
    "Name,Financial Status,Fulfillment Status,Fulfilled at,Total,Discount Code,Payment Method,"
    "Source,Created at,Lineitem sku,Lineitem quantity,Lineitem requires shipping,"
    "Lineitem fulfillment status"
)
PLACED, LEFT = "2026-03-02 09:00:00", "2026-03-03 09:00:00"


def shopify_order(name, paid, status, total, *items, code=None, method="Card", source="web"):
    own = [paid, status, LEFT if status == "fulfilled" else None, total, code, method, source]
    return [
        (name, *(own if place == 0 else [None] * len(own)), PLACED, *item)
        for place, item in enumerate(items)
    ]


SENT, WAITING = ("cup", 2, "true", "fulfilled"), ("pot", 1, "true", "pending")
VOUCHER, TIP = ("gift", 1, "false", "pending"), ("tip", 1, "true", "not_eligible")
SHOPIFY = lines(
    SHOPIFY_HEADER,
    [
        *shopify_order("#edited", "paid", "fulfilled", 1, SENT, WAITING, source=580111),
        *shopify_order("#partly", "paid", "partial", 2, SENT, WAITING),
        *shopify_order("#with a voucher", "paid", "fulfilled", 4, SENT, VOUCHER, TIP),
        *shopify_order("#voucher", "paid", "unfulfilled", 8, VOUCHER),
        *shopify_order("#till", "paid", "fulfilled", 16, SENT, SENT, source="pos"),
        *shopify_order("#stacked", "paid", "fulfilled", 32, SENT, code='"MAIL10, FREESHIP"'),
        *shopify_order(
            "#test", "paid", "unfulfilled", 64, SENT, SENT, method="(for testing) Bogus Gateway"
        ),
        *shopify_order("#restocked", "paid", "restocked", 128, WAITING),
        *shopify_order("#expired", "expired", "unfulfilled", 256, WAITING),
        *shopify_order("#voided", "voided", "unfulfilled", 512, WAITING),
    ],
)


def test_shopify_orders(workspace):
    workspace.set(sla=[{"ship_within_days": 1}])
    workspace.add(SHOPIFY)
    workspace.add("code,channel\nMAIL*,Email")
    workspace.refresh("2026-03-20")
    assert {
        key: pick(row, "outcome", "is_in_full") for key, row in workspace.by_order().items()
    } == {
        "#edited": ("on_time", True),
        "#partly": ("overdue", False),
        "#with a voucher": ("on_time", True),
        "#voucher": ("unknown", None),
        "#till": ("unknown", None),
        "#stacked": ("on_time", True),
        **dict.fromkeys(["#restocked", "#expired", "#voided"], ("cancelled", None)),
    }
    assert {row["channel"]: row["revenue"] for row in workspace.report("channels")} == {
        "Email": 32,
        "No code": 31,
    }
    assert [row["order_id"] for row in workspace.report("waiting")] == ["#partly"]
    assert workspace.total("cycle_time")["shipped_orders"] == 3
    assert {row["variant_id"]: row["units_short"] for row in workspace.report("fill")} == {
        "pot": 1,
        "cup": 0,
    }


def test_shopify_inventory(workspace):
    export = """
        Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,Location,Bin name,Incoming (not editable),Unavailable (not editable),Committed (not editable),Available (not editable),On hand (current),On hand (new)
        cup,Cup,Title,Default Title,CUP,,,Shop,,5,0,2,8,10,
        cup,Cup,Title,Default Title,CUP,,,Depot,,not stocked,not stocked,not stocked,not stocked,not stocked,
        pot,Pot,Size,Large,,,,Shop,,0,0,0,0,0,"""
    rows = workspace.stored(export, constants={"snapshot_date": "2026-03-01"})
    assert [
        pick(row, "variant_id", "shop_id", "current_stock_qty", "on_order_qty") for row in rows
    ] == [("CUP", "Shop", 10, 5), ("pot / Large", "Shop", 0, 0)]


IFS = "Company,Order No,History No,Date Entered,Hist State,Userid,Message Text\n"


def test_ifs_history(workspace):
    workspace.add(f"""{IFS}10,A,1,2026-03-01 08:00,Planned,ANNA,Order confirmation sent via e-mail
10,A,2,2026-03-01 09:00,Reserved,IFSAPP,Reserved by the night job
10,A,3,2026-03-01 10:00,Reserved,ANNA,Picklist 1001 created
10,A,4,2026-03-01 11:00,Reserved,ANNA,Address corrected
10,A,5,2026-03-02 08:00,Delivered,ANNA,Delivered""")
    workspace.add("order_id,event_ts,state\nother,2026-03-01,Created\nother,2026-03-02,Delivered")
    workspace.add(f"""{IFS}10,B,1,2026-03-03 08:00,Shipped,ANNA,Shipped
10,B,2,2026-03-04 08:00,Delivered,ANNA,Delivered""")
    workspace.add(f"{IFS}10,C,1,2026-03-05 08:00,Delivered,ANNA,Delivered")
    workspace.refresh()
    assert {
        key: pick(row, "shipped_at", "delivered_at")
        for key, row in workspace.by_order("accumulating_orders").items()
    } == {
        "A": (at("2026-03-02 08:00"), None),
        "other": (None, at("2026-03-02")),
        "B": (at("2026-03-03 08:00"), at("2026-03-04 08:00")),
        "C": (None, at("2026-03-05 08:00")),
    }
    manual = workspace.report("audit_log", origin="Manual")
    assert [row["message"] for row in manual] == ["Address corrected"]


def test_etsy(workspace):
    (row,) = workspace.stored("""
        Sale Date,Order ID,Order Value,Coupon Code,Discount Amount,Order Total
        03/04/2026,1,60.00,SPRING;SHIP,12.00,48.00""")
    assert pick(row, "order_value", "discount_code") == (48, "SPRING,SHIP")
    assert row["order_date"]["wall"] == at("2026-03-04")


def test_ebay(workspace):
    dry_run_result = workspace.tried("""
        Transaction date,Type,Order number,Legacy order ID,Buyer username,Net amount,Item ID,Custom label,Quantity,Item subtotal,Gross transaction amount,Transaction currency
        2 Mar 2026,Order,11-1,11-1,b,44.00,7,CUP,2,45.00,50.00,GBP
        3 Mar 2026,Refund,11-1,11-1,b,-9.00,7,CUP,--,--,-10.00,GBP
        3 Mar 2026,Hold,11-1,11-1,b,-44.00,--,--,--,--,-44.00,GBP
        4 Mar 2026,Payout,--,--,--,-35.00,--,--,--,--,--,--""").dry_run_result
    assert (dry_run_result.orders, dry_run_result.revenue, dry_run_result.units) == (
        1,
        {"GBP": 50},
        2,
    )


def test_amazon(workspace):
    export = """
        amazon-order-id,purchase-date,order-status,sku,quantity,item-price
        701-2,2026-03-03,Shipped - Delivered to Buyer,CUP,3,45.00
        701-3,2026-03-03,Shipping,CUP,1,15.00
        701-3,2026-03-03,Shipping,CUP,1,15.00
        701-4,2026-03-03,Cancelled,CUP,0,"""
    workspace.add(export.replace(",", "\t"))
    workspace.refresh()
    assert column(workspace.by_order(), "order_value") == {"701-2": 45, "701-3": 30, "701-4": None}
    assert [row["order_id"] for row in workspace.report("waiting")] == ["701-3"]
    assert workspace.checks() == {}


def test_odoo(workspace):
    workspace.add("""
        Status,Reference,Carrier,Sales Order/Order Date,Stock Moves/Product/Internal Reference,Stock Moves/Demand,Stock Moves/Quantity
        Done,WH/OUT/1,DHL,2026-03-01,bolt,5,5
        ,,,,,5,4
        Cancelled,WH/OUT/2,DHL,2026-03-01,bolt,5,0
        ,,,,nut,5,0
        Done,WH/IN/1,,,bolt,50,50
        ,,,,nut,50,50
        Ready,WH/OUT/3,UPS,2026-03-02,bolt,5,5""")
    workspace.refresh()
    assert {
        key: pick(row, "outcome", "total_lines", "is_in_full")
        for key, row in workspace.by_order().items()
    } == {
        "WH/OUT/1": ("unknown", 2, False),
        "WH/OUT/2": ("cancelled", 0, None),
        "WH/OUT/3": ("unknown", 1, None),
    }
    assert [row["order_id"] for row in workspace.report("waiting")] == ["WH/OUT/3"]


def test_sap(workspace):
    workspace.add("""
        Sales Doc.,Item,Material,Plnt,Req.dlv.dt,Delivery,Deliv.Date,Ac.GI date,Delivery quantity,Ship-to,Order Quantity
        1,10,bolt,P1,10.03.2026,801,12.03.2026,,0,77,10
        1,10,bolt,P1,10.03.2026,802,09.03.2026,09.03.2026,6,77,10
        1,10,bolt,P1,10.03.2026,802,09.03.2026,09.03.2026,4,77,10""")
    workspace.refresh()
    order = workspace.by_order()["1"]
    assert pick(order, "is_otif", "total_lines", "units", "site_id") == (True, 1, 10, "P1")


def test_sap_is_judged_on_the_actual_goods_issue(workspace):
    workspace.add("""
        Sales Doc.,Item,Material,Req.dlv.dt,Deliv.Date,Ac.GI date,Delivery quantity
        1,10,bolt,10.03.2026,10.03.2026,09.03.2026,5
        2,10,bolt,10.03.2026,10.03.2026,19.03.2026,5
        3,10,bolt,10.03.2026,10.03.2026,,5
        4,10,bolt,25.03.2026,25.03.2026,00.00.0000,5""")
    workspace.refresh()
    assert {
        key: pick(row, "outcome", "days_late", "delivered_date")
        for key, row in workspace.by_order().items()
    } == {
        "1": ("on_time", 0, None),
        "2": ("late", 9, None),
        "3": ("overdue", 9, None),
        "4": ("pending", None, None),
    }


@pytest.mark.parametrize(
    "dates",
    [
        {"Deliv.Date": "promised_date"},
        {"Deliv.Date": "promised_delivery_date", "Pl.GI date": "promised_date"},
        {
            "Delivery Date": None,
            "Req.dlv.dt": "promised_delivery_date",
            "Pland Gds Mvmnt Date": "promised_date",
            "Act. Gds Mvmnt Date": "ship_date",
        },
    ],
)
def test_no_date_that_sap_schedules_is_taken_for_an_actual_one(workspace, dates):
    header = ",".join(["Sales Doc.,Item,Delivery quantity", *dates])
    mapping = workspace.add(
        lines(header, [(1, 10, 5, *["19.03.2026"] * len(dates))])
    ).import_config.mapping
    fields = {columns[0]: field for field, columns in mapping.items()}
    assert {name: fields.get(name) for name in dates} == dates


@pytest.mark.parametrize(
    ("deliveries", "others"),
    [
        (["WH/OUT/1", "NY/OUT/1"], ["WH/QC/1", "WH/STOR/1", "WH/XD/1", "WH/POS/1", "WH/SCRAP/1"]),
        (["WH/LIV/1"], ["WH/IN/1", "WH/QC/1", "WH/STOR/1", "WH/XD/1", "WH/POS/1", "WH/RET/1"]),
    ],
)
def test_only_odoos_deliveries_are_orders(workspace, deliveries, others):
    rows = [(reference, "Done", 5) for reference in others + deliveries]
    stored = workspace.stored(lines("Reference,Status,Stock Moves/Demand", rows))
    assert [row["order_id"] for row in stored] == deliveries


@pytest.mark.parametrize(
    "header",
    [
        "amazon-order-id,shipment-item-id,purchase-date,shipment-date,sku,quantity-shipped,"
        "item-price,carrier,estimated-arrival-date,fulfillment-center-id",
        "Amazon Order Id,Shipment Item ID,Purchase Date,Shipment Date,Merchant SKU,"
        "Shipped Quantity,Item Price,Carrier,Estimated Arrival Date,FC",
    ],
)
def test_amazons_shipments_add_up_over_reports(workspace, header):
    def shipment(item, day):
        return ("701-2", item, "2026-03-02", f"2026-03-0{day}", "CUP", 2, 30, "UPS", "2026-03-09")

    workspace.add(lines(header, [(*shipment("a", 3), "LEJ1")] * 2))
    workspace.add(lines(header, [(*shipment("b", 4), "LEJ1")]))
    assert workspace.merged("order_lines", "variant_id, sum(units_ordered), sum(line_value)") == [
        ("CUP", 4, 60)
    ]
    assert workspace.merged(
        "orders", "ship_date.wall, promised_delivery_date.wall, carrier, site_id, delivered_date"
    ) == [(at("2026-03-04"), at("2026-03-09"), "UPS", "LEJ1", None)]


def test_a_warehouses_list_whose_status_is_the_only_record_of_delivery(workspace):
    workspace.add("""
        Orderid,Created Date,Requested Delivery Date,Order Status,Order Status Date,OrderLineid,Orderline Status,Delivered quantity,Ordered quantity,Article
        1,2026-03-01,2026-03-05,9 - Delivered,2026-03-05 16:00,11,9 - Delivered,5,5,bolt
        1,2026-03-01,2026-03-05,9 - Delivered,2026-03-05 16:00,12,9 - Delivered,4,5,nut
        2,2026-03-01,2026-03-05,9 - Delivered,2026-03-09 16:00,21,9 - Delivered,5,5,bolt
        2,2026-03-01,2026-03-05,9 - Delivered,2026-03-09 16:00,22,99 - Cancelled,0,5,nut
        3,2026-03-01,2026-03-05,4 - Picked,2026-03-02 16:00,31,4 - Picked,0,5,bolt
        4,2026-03-01,2026-03-05,99 - Cancelled,2026-03-02 16:00,41,99 - Cancelled,0,5,bolt""")
    workspace.refresh()
    assert {
        key: pick(row, "outcome", "is_in_full") for key, row in workspace.by_order().items()
    } == {
        "1": ("on_time", False),
        "2": ("late", True),
        "3": ("overdue", None),
        "4": ("cancelled", None),
    }
