"""Inbound lines as incoming stock, and the lead times that their receipts show."""

from datetime import date, timedelta

import pytest

from tests.workspaces import lines, pick

DAY = date(2026, 3, 31)


def day(days):
    return DAY + timedelta(days)


HEADER = (
    "order_id,line_id,variant_id,site_id,order_status,order_date,promised_delivery_date,"
    "delivered_date,units_ordered,units_received"
)
# By product: status, site, days from the count until it is due and until it came, units received.
LINES = {
    "pending": ("", "S", 5, None, 40),
    "overdue": ("", "S", -90 + 2, None, 0),
    "long overdue": ("", "S", -91, None, 0),
    "part open": ("Partial", "S", 5, -2, 40),
    "part closed": ("Closed", "S", 5, -2, 40),
    "part without status": ("", "S", 5, -2, 40),
    "cancelled": ("Cancelled", "S", 5, None, 0),
    "came since": ("", "S", 1, 2, 100),
    "came before": ("", "S", 1, 0, 100),
    "no site": ("", "", 5, None, 0),
    "other site": ("", "Elsewhere", 5, None, 0),
}


@pytest.fixture
def shop(made_once):
    def fill(workspace):
        products = [*LINES, "in parts", "unrecorded", "measured"]
        counts = [(name, "S", DAY, 20, 2, 7) for name in products]
        workspace.add(
            lines(
                "variant_id,shop_id,snapshot_date,current_stock_qty,days_of_supply,on_order_qty",
                counts,
            )
        )
        workspace.add("variant_id,lead_time_days\nmeasured,14")
        rows = [
            (
                name,
                1,
                name,
                site,
                status,
                day(-100),
                day(due),
                "" if came is None else day(came),
                100,
                units,
            )
            for name, (status, site, due, came, units) in LINES.items()
        ]
        rows += [
            ("parts", 1, "in parts", "S", "", day(-9), DAY, day(came), 100, units)
            for came, units in [(-1, 70), (1, 30)]
        ]
        rows += [
            (f"M{days}", 1, "measured", "S", "", day(-50), DAY, day(days - 50), 100, 100)
            for days in (16, 18, 20, 22, 24)
        ]
        workspace.add(lines(HEADER, rows), "inbound")
        unrecorded = [("U1", "", day(-9), day(-5), 11), ("U2", "", day(-1), day(9), 12)]
        workspace.add(
            lines(
                "order_id,client_id,order_date,promised_delivery_date,units_ordered,variant_id",
                [(*row, "unrecorded") for row in unrecorded],
            ),
            "inbound",
        )
        theirs = "order_id,client_id,order_date,variant_id,units_ordered,order_status"
        workspace.add(f"{theirs}\ntheirs,B,{day(200)},pending,13,Open", "inbound")
        workspace.refresh()

    return made_once("inbound_stock", fill)


def test_open_lines_take_the_place_of_what_the_count_has_on_order(shop):
    found = {}
    for row in shop.report("incoming"):
        found.setdefault(row["variant_id"], []).append(pick(row, "quantity", "delivery_kind"))
    by_count = [(7, "undated")]
    assert found == {
        "pending": [(60, "inbound")],
        "overdue": [(100, "overdue")],
        "part open": [(60, "inbound")],
        "came since": [(100, "received")],
        "in parts": [(30, "received")],
        "no site": [(100, "inbound")],
        "unrecorded": [(12, "inbound")],
        **dict.fromkeys(["part closed", "part without status", "cancelled"], by_count),
        **dict.fromkeys(["came before", "other site", "measured", "long overdue"], by_count),
    }
    checks = shop.checks()
    assert checks["inbound_not_expected"] == 2 and "incoming_without_position" in checks


def test_the_measured_lead_time_and_its_spread_are_planned_with(shop):
    found = shop.total("positions", variant_id="measured")
    # The receipts are 2.4 days from their median on average, and it sells 10 a day.
    assert found["safety_stock"] == pytest.approx(1.28 * 1.2533 * 2.4 * 10, abs=0.1)
    assert found["lead_days"] == 20
    assert "Lead time 20 days, measured on 5 orders; quoted 14 days." in found["reason"]


POSITION = {"organization_id": "O", "variant_id": "V", "shop_id": "S"}
STOCK = [POSITION | {"position_key": 1, "plan_day": DAY, "lead_days": 14}]


def line(po_id, state, ordered, to_come, **others):
    facts = {"state": state, "units_ordered": ordered, "units_to_come": to_come}
    came = [{"received_on": day(-1), "units": ordered - to_come}]
    facts |= {"units_received": ordered - to_come, "receipts": came}
    return POSITION | {"po_id": po_id, "due_on": day(5), "known_on": DAY} | facts | others


def test_a_line_takes_the_place_of_the_row_of_incoming_stock_with_its_number(run_model):
    listed = [
        POSITION | {"po_id": po_id, "quantity": 50, "expected_date": day(9)}
        for po_id in ("open", "received", "first part", "unknown", "only listed")
    ]
    inbound = [
        line("open", "open", 50, 30),
        line("received", "finished", 50, 0),
        line("first part", "finished", 20, 0),
        line("unknown", "unknown", 50, 50),
        line("only listed", "open", 9, 9, organization_id="another"),
        line("in the count", "open", 9, 9, due_on=day(-2), known_on=day(-4)),
    ]
    found = run_model(
        "int_reported_deliveries",
        int_stock_now=STOCK,
        stg_incoming=listed,
        int_inbound_lines=inbound,
    )
    assert sorted(pick(row, "po_id", "quantity", "after_days") for row in found) == [
        ("first part", 50, 8),
        ("only listed", 50, 8),
        ("open", 30, 4),
        ("unknown", 50, 8),
    ]


def test_a_receipt_after_the_count_comes_off_what_that_has_on_order(run_model):
    receipts = [{"received_on": day(-1), "units": 5}, {"received_on": day(2), "units": 100}]
    found = run_model(
        "int_reported_deliveries",
        int_stock_now=[STOCK[0] | {"on_order_qty": 300, "last_counted_on": DAY}],
        int_inbound_lines=[line("came", "finished", 105, 0, receipts=receipts)],
    )
    assert [pick(row, "quantity", "after_days") for row in found] == [(100, 1), (200, 14)]


NORTH, SOUTH = {"shop_id": "North"}, {"shop_id": "South"}


def on_order(run_model, inbound, counted=None, **inputs):
    """The units that North and South wait for, by kind. `counted` is North's on_order_qty."""
    shop = STOCK[0] | {"last_counted_on": DAY}
    stock = [shop | NORTH | {"on_order_qty": counted}, shop | SOUTH | {"position_key": 2}]
    found = run_model(
        "int_reported_deliveries", int_stock_now=stock, int_inbound_lines=inbound, **inputs
    )
    return sorted(pick(row, "position_key", "delivery_kind", "quantity") for row in found)


def test_only_the_lines_that_a_count_can_have_replace_its_units_on_order(run_model):
    inbound = [
        line("long overdue", "open", 3, 3, due_on=day(-91)),
        line("after the count", "open", 7, 7, ordered_on=day(1)),
        line("in it", "open", 20, 20),
    ]
    assert on_order(run_model, [each | NORTH for each in inbound], 100) == [
        (1, "inbound", 7),
        (1, "inbound", 20),
    ]
    assert on_order(run_model, [each | NORTH for each in inbound[:2]], 100) == [
        (1, "inbound", 7),
        (1, "undated", 100),
    ]


@pytest.mark.parametrize("listed", [{"quantity": 100}, {"quantity": 60, "received_qty": 40}])
def test_a_later_receipt_comes_off_its_listed_row_once(run_model, listed):
    inbound = [
        line("P", "finished", 40, 0, receipts=[{"received_on": day(2), "units": 40}]) | NORTH,
        line("P", "open", 100, 100, shop_id="in no count"),
    ]
    row = POSITION | NORTH | {"po_id": "P", "expected_date": day(5)} | listed
    found = on_order(run_model, inbound, stg_incoming=[row])
    assert found == [(1, "listed", 60), (1, "received", 40)]


def test_what_a_list_has_received_does_not_stand_for_an_open_line(run_model):
    row = POSITION | NORTH | {"po_id": "P", "quantity": 60, "received_qty": 40}
    found = on_order(run_model, [line("P", "open", 60, 60) | NORTH], stg_incoming=[row])
    assert found == [(1, "inbound", 60)]


def test_a_count_without_shops_gets_the_lines_of_any_site(run_model):
    no_shop = {"shop_id": "default"}
    found = run_model(
        "int_reported_deliveries",
        int_stock_now=[STOCK[0] | no_shop],
        int_shop_counts=[{"organization_id": "O", "is_recent": True} | no_shop],
        stg_incoming=[POSITION | no_shop | {"po_id": "P", "quantity": 50}],
        int_inbound_lines=[line("P", "open", 50, 50, shop_id="WH1")],
    )
    assert [pick(row, "quantity", "delivery_kind") for row in found] == [(50, "inbound")]


def lead_times(run_model, settings=None):
    # Product, supplier, order numbers, the days that each took, and how long ago it came.
    receipts = [
        ("own", "A", range(5), [10, 11, 12, 13, 40], 1),
        ("five lines", "B", [5, 5, 6, 7, 8], [9] * 5, 1),
        ("too old", "C", range(10, 15), [9] * 5, 365),
        ("too quick", "D", range(15, 20), [6] * 5, 364),
        (None, "A", [20, 21], [30, 30], 1),
    ]
    inbound = [
        POSITION
        | {"variant_id": name, "supplier_id": supplier, "order_key": order, "state": "finished"}
        | {"ordered_on": day(-ago - days), "received_on": day(-ago)}
        for name, supplier, orders, took, ago in receipts
        for order, days in zip(orders, took, strict=True)
    ]
    suppliers = {name: supplier for name, supplier, *_ in receipts if name} | {"new": "A"}
    products = [
        {"organization_id": organization, "variant_id": name}
        for organization in ("O", "another")
        for name in suppliers
    ]
    found = run_model(
        "int_lead_times",
        settings,
        int_inbound_lines=inbound,
        int_shop_counts=[
            {"organization_id": name, "snapshot_date": DAY} for name in ("O", "another")
        ],
        int_positions=products,
        stg_products=[
            each | {"supplier_id": suppliers[each["variant_id"]], "lead_time_days": 14}
            for each in products
        ],
    )
    names = ("variant_id", "measured_days", "measured_orders", "is_supplier_median", "is_plausible")
    return [pick(row, *names) for row in found]


def test_five_orders_of_the_last_year_give_a_products_or_its_suppliers_lead_time(run_model):
    assert lead_times(run_model) == [
        ("new", 13, 7, True, True),
        ("own", 12, 5, False, True),
        ("too quick", 6, 5, False, False),
    ]
    assert lead_times(run_model, {"stock": {"lead_times": "quoted"}}) == []


def test_a_median_under_half_the_quoted_time_is_shown_and_not_used(run_model):
    units = {"current_stock_qty": 20, "unavailable_qty": 0, "expired_qty": 0, "days_of_supply": 2}
    product = {"organization_id": "O", "variant_id": "V"}
    measured = {"measured_days": 6, "measured_orders": 5, "measured_spread": 3}
    [found] = run_model(
        "stock_signals",
        stg_stock_counts=[POSITION | {"snapshot_date": DAY} | units],
        stg_products=[product | {"lead_time_days": 14}],
        int_lead_times=[product | measured | {"is_supplier_median": True, "is_plausible": False}],
    )
    assert pick(found, "lead_days", "safety_stock") == (14, 0)
    assert (
        "Lead time 14 days, as quoted. Not used, as it seems too short: 6 days, measured on 5 "
        "orders from its supplier."
    ) in found["reason"]
