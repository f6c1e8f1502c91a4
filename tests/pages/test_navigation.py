"""A workspace shows only the pages that it can fill, and leads with what its data is about."""

from datetime import date, timedelta

import pytest

from analysis import findings, overview, stock
from analysis.query_context import QueryContext
from tests.pages.running import App
from tests.workspaces import lines
from warehouse.selection import Selection

PLAIN_ORDERS = """
    order_id,order_date,promised_date,ship_date,order_value,carrier
    A,2026-03-02,2026-03-04,2026-03-03,1234.56,x
    B,2026-03-02,2026-03-04,2026-03-06,10,x
    C,2026-03-02,2026-03-04,2026-03-04 12:00,10,y
    D,2026-03-06,2026-03-09,,10,y"""


@pytest.fixture(scope="module")
def plain(new_workspace):
    workspace = new_workspace()
    workspace.add(PLAIN_ORDERS)
    workspace.user("admin", "admin")
    workspace.refresh()
    return workspace


def pages_of(app):
    return [each.proto.label for each in app.test.main.get("page_link")]


def listed(app):
    return [row["order_id"] for row in app.table()]


def test_a_plain_file_of_orders_has_six_pages_and_data_says_what_would_bring_more(plain):
    app = App(plain, "admin", "data")
    assert pages_of(app) == ["Overview", "Today", "Service level", "Cycle time", "Data", "Settings"]
    for title in ("Interventions", "Discount channels", "Returns", "Stock", "Suppliers"):
        assert f"**{title}**: Add" in app.text
    assert "**Today**" not in app.text


def test_an_order_opens_from_the_search_with_its_cents(plain):
    app = App(plain, "admin", "overview")
    app.widget("text_input", "Find an order").set_value("a")
    assert "Order A was **on time**" in app.run().text
    assert "Value: **1,234.56**" in app.text


def test_a_bar_of_cycle_time_lists_exactly_its_orders(plain):
    # A took 24 hours, C 60 and B 96.
    app = App(plain, "admin", "cycle-time", tab="orders")
    assert listed(app) == ["B", "C", "A"]
    assert listed(app.go(bar=["band", "24–36 h"])) == ["A"]
    assert listed(app.go(bar=["band", "2–3 days"])) == ["C"]
    assert listed(app.go(bar=["stage", "order_placed-shipped", "carrier", "x"])) == ["B", "A"]


def test_a_filter_ends_a_click_on_its_own_dimension(plain):
    app = App(plain, "admin", "service-level", tab="orders", list="all", bar=["carrier", "x"])
    assert sorted(listed(app)) == ["A", "B"]
    app.widget("multiselect", "Carrier").set_value(["y"])
    assert listed(app.run()) == ["C"]


def test_a_shop_has_no_page_on_service_and_leads_with_its_revenue(workspace):
    workspace.add("""
        order_id,order_date,order_value,currency,discount_code
        A,2026-03-02,20,EUR,ANNA
        B,2026-03-03,30,EUR,""")
    workspace.refresh()
    workspace.user("viewer")
    app = App(workspace, "viewer", "overview")
    assert pages_of(app) == ["Overview", "Discount channels"]
    assert "2 orders brought in **50.00 EUR**." in app.text
    assert app.cards == {"Revenue": "50.00", "With a code": "40.0%"}
    assert "judged" not in app.text


def test_one_warehouse_is_told_nothing_of_other_shops(workspace):
    workspace.add("variant_id,snapshot_date,current_stock\nV,2026-03-31,0\nW,2026-03-31,50")
    sold = [(name, f"2026-03-{day:02}", 1) for name in "VW" for day in range(1, 32)]
    workspace.add(lines("variant_id,sale_date,quantity", sold))
    workspace.refresh()
    context = QueryContext(workspace.gateway())
    said = stock.headline(context)
    assert "".join(said.sentence) == "1 of 2 products is out of stock on 31 Mar 2026. Reorder 1."
    assert [card.title for card in said.cards] == ["To reorder", "Stock at cost"]
    assert overview.headline(context).sentence == said.sentence


def test_a_tiny_gap_to_the_target_ranks_below_a_site_that_fell(workspace):
    # In March, South falls from 100% to 90%, which leaves the total at 95%.
    rows = [
        (f"{site}{month}-{n}", site, due, due + timedelta((site, month) == ("South", 3) and n < 50))
        for site in ("North", "South")
        for month in (2, 3)
        for n in range(500)
        for due in [date(2026, month, 1 + n % 25)]
    ]
    workspace.add(lines("order_id,site_id,promised_date,ship_date", rows))
    workspace.set(on_time_target_pct=95.1)
    workspace.refresh()
    march = QueryContext(workspace.gateway(), Selection(date(2026, 3, 1), date(2026, 3, 31)))
    found = [each.finding_id for each in findings.ranked(march)]
    assert found[-1] == "below_target"
    assert "service_fell:site_id=South" in found
