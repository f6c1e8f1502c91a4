"""Inbound orders are judged as outbound ones are, and apart from them."""

import pytest

from tests.workspaces import at, pick

OUTBOUND = """
    order_id,client_id,variant_id,units_ordered,units_picked,order_date,promised_date,ship_date
    1,A,nut,5,5,2026-03-01,2026-03-02,2026-03-02
    2,A,nut,5,,2026-03-01,2026-03-09,"""
# Bolt & Co: one on time, one a day late and one short. Nuts Ltd: one two days late, one overdue.
INBOUND = """
    order_id,client_id,supplier_id,line_id,variant_id,units_ordered,units_received,unit_cost,order_date,promised_delivery_date,delivered_date,put_away_at
    1,A,Bolt & Co,1,bolt,10,10,7.77,2026-04-01,2026-04-11,2026-04-11 08:00,2026-04-11 10:00
    1,A,Bolt & Co,2,washer,10,10,7.77,2026-04-01,2026-04-11,2026-04-11 08:00,2026-04-11 12:00
    2,A,Bolt & Co,1,bolt,10,10,7.77,2026-04-01,2026-04-12,2026-04-13 08:00,2026-04-13 09:00
    3,A,Bolt & Co,1,bolt,10,6,7.77,2026-04-01,2026-04-25,2026-04-21 08:00,2026-04-21 18:00
    4,B,Nuts Ltd,1,nut,10,10,7.77,2026-04-01,2026-04-04,2026-04-06 08:00,
    5,B,Nuts Ltd,1,nut,10,,7.77,2026-04-10,2026-04-15,,"""
PRODUCTS = """
    organization_id,variant_id,supplier_id,lead_time_days
    A,bolt,Bolt & Co,7
    A,washer,Bolt & Co,9
    A,screw,Bolt & Co,20
    B,nut,,3
    other,nut,Nuts Ltd,99"""


def fill(workspace):
    workspace.add(OUTBOUND)
    workspace.add(INBOUND, "inbound")
    workspace.add(PRODUCTS)
    workspace.add("client_id,otif_target_pct\nA,99")
    workspace.user("buyer", "viewer", "A")
    workspace.refresh()


@pytest.fixture(scope="module")
def both(made_once):
    return made_once("both_directions", fill)


def test_the_same_numbers_are_different_orders_with_a_now_of_their_own(both):
    counts = ("orders", "on_time", "late", "overdue", "pending")
    assert pick(both.total("otif"), *counts) == (2, 1, 0, 0, 1)
    assert pick(both.total("otif", direction="inbound"), *counts) == (5, 2, 2, 1, 0)
    assert both.total("now")["latest_now"] == at("2026-03-02")
    assert both.total("now", direction="inbound")["latest_now"] == at("2026-04-21 18:00")
    assert list(both.by_order()) == ["1", "2"]


def test_a_clients_own_target_is_for_what_is_sent_to_it(both):
    assert both.total("otif", client_id="A")["otif_target_pct"] == 99
    assert both.total("otif", client_id="A", direction="inbound")["otif_target_pct"] == 95


def test_suppliers_have_their_rates_and_their_real_and_quoted_lead_times(both):
    bolts, nuts = both.report("suppliers")
    rates = ("supplier_id", "orders", "on_time_pct", "in_full_pct", "otif_pct")
    assert pick(bolts, *rates) == pytest.approx(("Bolt & Co", 3, 200 / 3, 200 / 3, 100 / 3))
    assert pick(nuts, "orders", "on_time_pct", "overdue") == (2, 0, 1)
    days = ("median_lead_days", "p90_lead_days", "quoted_lead_days")
    # Of 10, 12 and 20 days; and of the 7, 9 and 20 that are quoted.
    assert pick(bolts, *days) == pytest.approx((12, 18.4, 9))
    assert pick(nuts, *days) == (5, 5, 3)


def test_a_receipt_is_put_away_when_its_last_line_is(both):
    # 4, 1 and 10 hours.
    assert both.total("receiving") == pytest.approx(
        {"receipts": 3, "median_hrs": 4, "p90_hrs": 8.8, "not_put_away": 1}
    )


def test_the_supplier_is_the_orders_for_inbound_and_the_products_for_outbound(both):
    inbound = both.report("lines", "supplier_id", direction="inbound")
    assert [pick(row, "supplier_id", "lines") for row in inbound] == [
        ("Bolt & Co", 4),
        ("Nuts Ltd", 2),
    ]
    assert [row["supplier_id"] for row in both.report("lines", "supplier_id")] == ["unknown"]
    (chased,) = both.printed("report", "today", "--direction", "inbound")
    assert pick(chased, "order_id", "supplier_id", "need") == ("5", "Nuts Ltd", "overdue")


def test_a_limited_user_sees_the_inbound_rows_that_name_them_without_their_cost(both):
    seen = both.report("orders", user="buyer", direction="inbound")
    assert {pick(row, "client_id", "order_value") for row in seen} == {("A", None)}
    lines = both.report("order_lines", user="buyer", direction="inbound")
    assert [row["line_value"] for row in lines] == [None] * 4
    whole = both.report("order_lines", direction="inbound")
    assert {float(row["line_value"]) for row in whole} == {77.7}


def test_a_report_refuses_a_direction_that_it_cannot_have(both):
    assert "not about inbound" in both.run("report", "stock", "--direction", "inbound").stderr
    assert "not about outbound" in both.run("report", "suppliers", "--direction=outbound").stderr


def test_a_note_on_an_inbound_order_is_not_on_the_outbound_one_of_that_number(copy_of):
    workspace = copy_of("both_directions", fill)
    assert workspace.run("note", "2", "--direction", "inbound", "--text", "Call").returncode == 0
    assert workspace.report("notes") == []
    assert [row["noted_value"] for row in workspace.report("notes", direction="inbound")] == [
        "Call"
    ]


def test_terms_hold_for_their_direction_and_supplier(copy_of):
    workspace = copy_of("both_directions", fill)
    workspace.set(
        terms=[
            {"early_days": 0, "client_id": "A"},
            {"direction": "inbound", "supplier_id": "Nuts Ltd", "grace_days": 2},
            {"direction": "inbound", "supplier_id": "Nobody"},
        ]
    )
    workspace.refresh()
    on_time = [row["on_time_pct"] for row in workspace.report("suppliers")]
    assert on_time == pytest.approx([200 / 3, 50])
    assert workspace.total("terms")["grace_days"] == 0
    [unused] = [each for each in workspace.gateway().check_results if each.check == "unused_terms"]
    assert unused.message.startswith("Inbound: ") and "those for Nobody" in unused.message


def test_the_same_file_added_as_inbound_takes_the_place_of_its_import_as_orders(workspace):
    file = "order_id,promised_delivery_date,delivered_date\n1,2026-03-01,2026-03-02"
    workspace.add(file, "orders")
    workspace.add(file, "inbound")
    assert [record.dataset for record in workspace.log.imports()] == ["inbound"]
    assert workspace.add(file, "inbound").is_repeat


def test_without_inbound_orders_their_reports_are_empty(made_once):
    def only_outbound(workspace):
        workspace.add(OUTBOUND)
        workspace.refresh()

    workspace = made_once("only_outbound", only_outbound)
    for name in ("suppliers", "receiving", "otif", "orders"):
        assert workspace.report(name, direction="inbound") == []
