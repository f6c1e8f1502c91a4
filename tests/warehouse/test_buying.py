"""From the forecast to an order for each supplier."""

import random
from datetime import date, timedelta

import pytest

from tests.pages.running import App
from tests.workspaces import column, lines, pick

pytestmark = pytest.mark.slow

DAY = date(2026, 3, 31)
STOCK = "variant_id,shop_id,snapshot_date,current_stock_qty"
INCOMING = "variant_id,shop_id,quantity,expected_date"


def day(days):
    return DAY + timedelta(days)


def sell(workspace, paces):
    rows = [(*key.split("/"), day(-n), pace) for key, pace in paces.items() for n in range(42)]
    workspace.add(lines("variant_id,shop_id,sale_date,quantity", rows))


def signals(workspace, key="variant_id"):
    return {row[key]: row for row in workspace.report("positions")}


def test_stock_counts_only_when_it_is_free_and_there_and_lost_sales_are_not_ordered(workspace):
    sell(workspace, {"committed/S": 10, "far off/S": 10, "in time/S": 10, "slow boat/S": 3.8})
    stock = {"committed": (500, 500), "far off": (20, 0), "in time": (90, 0), "slow boat": (10, 0)}
    rows = [(name, "S", DAY, *units, 999) for name, units in stock.items()]
    workspace.add(lines(STOCK + ",committed_qty,on_order_qty", rows))
    workspace.add(lines(INCOMING, [("committed", "S", 5000, day(1))]))
    workspace.add(
        lines(INCOMING, [("far off", "S", 1000, day(180)), ("in time", "S", 400, day(5))])
    )
    workspace.add(
        lines("variant_id,unit_price,lead_time_days", [("far off", 2, 14), ("slow boat", 1, 75)])
    )
    workspace.refresh()
    found = signals(workspace)
    assert column(found, "restock_qty") == {
        "committed": 300,
        "far off": 300,
        "in time": 0,
        "slow boat": 114,
    }
    assert pick(found["far off"], "stockout_date", "value_at_stake") == (day(2), 2 * (210 - 20))
    assert found["far off"]["reason"] == (
        "The forecast is 10.0 a day, so it lasts 2 days. 1,000 on order, next due on 27 Sep 2026. "
        "Lead time 14 days. Order 300: 300 for 30 days, plus 0 safety stock."
    )
    at_stake = workspace.total("stock_summary")["restock_value"]

    workspace.set(stock={"cover_days": 60, "unmet_demand": "backordered"})
    workspace.refresh()
    assert signals(workspace)["far off"]["restock_qty"] == 600 + 140 - 20
    assert workspace.total("stock_summary")["restock_value"] == at_stake


def test_the_reason_names_what_is_on_order_and_no_cut_is_guessed(workspace):
    sell(workspace, {"V/S": 2, "heap/S": 1})
    workspace.add(
        lines(STOCK + ",on_order_qty", [("V", "S", DAY, 2, 60), ("heap", "S", DAY, 900, 0)])
    )
    workspace.refresh()
    found = signals(workspace)
    assert found["V"]["reason"].startswith(
        "The forecast is 2.0 a day, so it lasts 1 day. 60 on order, taken to come after the lead"
    )
    assert pick(found["heap"], "markdown_qty", "markdown_pct") == (856, None)


def test_a_warehouse_is_proposed_as_a_hub_and_then_gives_and_orders_for_the_shops(workspace):
    sell(workspace, {"V/A": 2, "W/A": 2, "W/B": 1})
    rows = [("V", "A", 0), ("V", "Depot", 500), ("W", "A", 0), ("W", "B", 0), ("W", "Depot", 0)]
    workspace.add(lines(STOCK, [(*row[:2], DAY, row[2]) for row in rows]))
    workspace.refresh()
    assert "Depot may be a hub" in str(workspace.printed("findings"))

    workspace.set(stock={"hubs": ["Depot"]})
    workspace.add("variant_id,quantity,expected_date\nW,20,2026-04-10")
    workspace.refresh()
    assert pick(workspace.total("move"), "from_shop_id", "to_shop_id", "quantity") == (
        "Depot",
        "A",
        88,
    )
    assert pick(workspace.total("reorder"), "variant_id", "shop_id", "restock_qty") == (
        "W",
        "Depot",
        70,
    )
    assert workspace.report("mark_down") == [] and "may be a hub" not in str(
        workspace.printed("findings")
    )


def replayed(stock, pace, lead, deliveries, is_lost):
    """Day by day: the units to order, and the sales lost until the next order would arrive."""
    lost = 0
    for n in range(1, lead + 1):
        stock += deliveries.get(n, 0) - pace
        if is_lost and stock < 0:
            lost, stock = lost - stock, 0
    ahead = [
        stock + sum(deliveries.get(lead + k, 0) - pace for k in range(1, n + 1)) for n in range(31)
    ]
    lowest = min(ahead[1:8])
    return (max(-ahead[30], -lowest) if lowest < 0 else 0), lost - min(lowest, 0)


@pytest.mark.parametrize("unmet", ["lost", "backordered"])
def test_quantities_equal_a_replay_day_by_day(workspace, unmet):
    chance, cases = random.Random(unmet), {}
    for number in range(200):
        deliveries = {chance.randrange(1, 60): chance.randrange(1, 200) for _ in range(number % 4)}
        cases[str(number)] = (
            chance.randrange(150),
            chance.randrange(1, 9),
            chance.randrange(1, 40),
            deliveries,
        )
    sell(workspace, {f"{name}/S": case[1] for name, case in cases.items()})
    workspace.add(lines(STOCK, [(name, "S", DAY, case[0]) for name, case in cases.items()]))
    products = [(name, 1, case[2]) for name, case in cases.items()]
    workspace.add(lines("variant_id,unit_price,lead_time_days", products))
    due = [
        (name, "S", units, day(n)) for name, case in cases.items() for n, units in case[3].items()
    ]
    workspace.add(lines(INCOMING, due))
    workspace.set(stock={"unmet_demand": unmet})
    workspace.refresh()
    found = signals(workspace)
    expected = {name: replayed(*case, unmet == "lost") for name, case in cases.items()}
    assert column(found, "restock_qty") == {name: order for name, (order, _) in expected.items()}
    if unmet == "lost":
        assert {name: row["value_at_stake"] or 0 for name, row in found.items()} == {
            name: lost for name, (_, lost) in expected.items()
        }


@pytest.fixture
def short(workspace):
    sell(workspace, {"V/A": 1, "V/B": 2, "W/A": 1, "X/A": 1})
    rows = [("V", "A", DAY, 0), ("V", "B", DAY, 0), ("W", "A", DAY, 0), ("X", "A", DAY, 5)]
    workspace.add(lines(STOCK, rows))
    workspace.add("""
        SKU,Supplier,Cost,Pack size,MOQ,Currency
        V,Acme,2.50,12,,EUR
        W,Acme,1,25,40,EUR
        X,Brit,3,,,GBP""")
    workspace.user("anna", "manager")
    workspace.refresh()
    return workspace


def test_an_order_has_packs_minimums_and_a_total_in_each_currency(short):
    shown = (
        "supplier_id",
        "variant_id",
        "needed_qty",
        "order_qty",
        "cost",
        "currency",
        "arrival_date",
    )
    assert [pick(row, *shown) for row in short.report("buy")] == [
        ("Acme", "V", 90, 96, 240, "EUR", day(14)),
        ("Acme", "W", 30, 50, 50, "EUR", day(14)),
        ("Brit", "X", 30, 30, 90, "GBP", day(14)),
    ]
    assert short.total("stock_summary")["stock_value"] is None
    assert "290.00 EUR and 90.00 GBP" in App(short, "anna", "stock", tab="buy").text


@pytest.mark.slow
def test_hubs_moves_and_odd_deliveries_hold_also_after_placing(workspace):
    selling = ["moved/S", "sells/S", "sells/H", "late/S", "late at hub/S", "owed/S", "due/S"]
    sell(workspace, dict.fromkeys(selling, 10) | {"moved/B": 0.5})
    stock = {"moved/S": 141, "moved/B": 72, "late/H": 1000, "late at hub/H": 0, "owed/H": 0}
    rows = [
        (*key.split("/"), DAY, units, 200 * (key == "owed/H"))
        for key, units in (dict.fromkeys(selling, 0) | stock).items()
    ]
    workspace.add(lines(STOCK + ",committed_qty", rows))
    due = [("late", "S", 500, day(20)), ("late at hub", "H", 1000, day(23))]
    workspace.add(lines(INCOMING, [*due, ("due", "S", 100, day(-3)), ("new", "S", 5, day(3))]))
    workspace.set(stock={"hubs": ["H"]})
    workspace.refresh()

    def plan():
        moves = {row["variant_id"]: row["quantity"] for row in workspace.report("move")}
        return moves, {row["variant_id"]: row["needed_qty"] for row in workspace.report("buy")}

    moves = {"moved": 50, "late": 190}
    assert plan() == (moves, {"moved": 249, "sells": 600, "late at hub": 70, "owed": 500})
    assert pick(workspace.checks(), "overdue_incoming", "incoming_without_position") == (1, 1)
    workspace.run("purchase", "place", "--supplier", "unknown")
    assert plan() == (moves, {})


def test_a_forecast_that_begins_later_counts_and_so_does_daily_ordering(workspace):
    sell(workspace, {"V/S": 1})
    workspace.add(lines(STOCK, [("V", "S", DAY, 0)]))
    workspace.add(
        "variant_id,shop_id,forecast_date,granularity,quantity\nV,S,2026-06-01,monthly,3000"
    )
    workspace.set(stock={"lead_time_days": 60, "review_days": 0})
    workspace.refresh()
    assert pick(workspace.total("positions"), "daily_demand", "restock_qty") == (1, 1 + 29 * 100)


@pytest.mark.parametrize(
    "quantities",
    ["Qty Ordered,Qty Received,x\n120,60,", "Quantity,Received,Outstanding Quantity\n120,60,60"],
)
def test_a_list_of_purchase_orders_counts_what_is_still_to_come(workspace, quantities):
    header, units = quantities.split("\n")
    workspace.add(lines(STOCK, [("V", "S", DAY, 9)]))
    rows = [
        (f"P{n}", "Acme", "V", day(3), status, units)
        for n, status in enumerate(["Open", "Cancelled", "Closed"])
    ]
    assert (
        workspace.add(lines(f"PO #,Supplier,SKU,ETA,Status,{header}", rows)).import_config.dataset
        == "incoming_stock"
    )
    workspace.refresh()
    assert workspace.total("incoming")["quantity"] == 60


def test_purchase_lines_from_business_central_are_incoming_stock(workspace):
    header = (
        "Document No.,Buy-from Vendor No.,Type,No.,Quantity,Outstanding Quantity,"
        "Expected Receipt Date"
    )
    workspace.add(lines(STOCK, [("V", "S", DAY, 9)]))
    added = workspace.add(lines(header, [("P1", "Acme", "Item", "V", 120, 60, day(3))]))
    workspace.refresh()
    assert added.import_config.dataset == "incoming_stock"
    assert workspace.total("incoming")["quantity"] == 60
