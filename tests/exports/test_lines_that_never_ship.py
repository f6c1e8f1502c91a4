from tests.workspaces import column, lines, pick

HEADER = "Order No,SKU,Promised Ship Date,Ship Date,Qty Ordered,Qty Shipped"


def test_freight_and_empty_lines_are_left_out_and_a_hair_short_is_in_full(workspace):
    workspace.add(f"""{HEADER}
freight,pump,2026-03-10,2026-03-09,2,2
freight,FREIGHT,2026-03-10,,1,0
zero,pump,2026-03-10,2026-03-09,2,2
zero,seal,2026-03-10,,0,0
fee,pump,2026-03-10,2026-03-09,2,2
fee,Service-Fee,2026-03-10,,1,0
coffee,pump,2026-03-10,2026-03-09,2,2
coffee,COFFEE,2026-03-10,,1,0
weighed,salt,2026-03-10,2026-03-09,25,24.996
short,salt,2026-03-10,2026-03-09,25,24.99""")
    workspace.refresh("2026-03-20")
    assert column(workspace.by_order(), "is_otif") == {
        "freight": True,
        "zero": True,
        "fee": True,
        "coffee": False,
        "weighed": True,
        "short": False,
    }
    assert [row["variant_id"] for row in workspace.report("fill") if row["units_short"]] == [
        "COFFEE",
        "salt",
    ]


def test_what_needs_no_shipping_is_revenue_and_no_work(workspace):
    workspace.add("""
        order_id,order_date,promised_date,ship_date,needs_shipping,order_value,is_on_time
        till,2026-03-01 10:00,2026-03-02,2026-03-01 10:00,no,5,yes
        download,2026-03-01,2026-03-02,,no,7,
        parcel,2026-03-01,2026-03-02,2026-03-03,yes,100,""")
    workspace.add("""
        order_id,variant_id,order_date,promised_date,ship_date,needs_shipping,line_value
        voucher,gift,2026-03-01,2026-03-02,,no,1000
        mixed,gift,2026-03-01,2026-03-02,,no,10000
        mixed,cup,2026-03-01,2026-03-02,2026-03-02,yes,100000""")
    workspace.refresh("2026-03-20")
    assert column(workspace.by_order(), "outcome") == {
        "till": "unknown",
        "download": "unknown",
        "parcel": "late",
        "voucher": "unknown",
        "mixed": "on_time",
    }
    assert workspace.total("revenue")["revenue"] == 111_112
    assert workspace.report("backlog") == []
    assert pick(workspace.total("cycle_time"), "shipped_orders", "median_hrs") == (2, 36)


def test_a_finding_names_items_that_are_often_ordered_and_never_sent(workspace):
    rows = [(n, "pump", "2026-03-10", "2026-03-09", 2, 2) for n in range(6)]
    rows += [(n, "INSTALL", "2026-03-10", None, 1, 0) for n in range(5)]
    rows += [(n, "seal", "2026-03-10", "2026-03-11", 1, int(n == 0)) for n in range(6)]
    workspace.add(lines(HEADER, rows))
    workspace.refresh()
    found = {row["finding_id"]: row["text"] for row in workspace.printed("findings")}
    assert found["items_never_sent"].startswith("Often ordered and never sent: INSTALL (5 orders).")
