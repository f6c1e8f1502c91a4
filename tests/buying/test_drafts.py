"""The buy list with its edits, minimums and budget."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

from analysis import buying
from analysis.query_context import QueryContext
from etl import drafts, purchase_orders
from etl.drafts import Product
from etl.purchase_orders import Parties
from tests.buying.shop import count, day, purchase, sell, to_buy
from tests.workspaces import lines, pick, refused
from warehouse.selection import Selection

PRODUCTS = """variant_id,supplier_id,unit_cost,unit_price,pack_size,min_order_qty,currency
    CUP,Acme,2.00,10,12,,EUR
    MUG,Acme,1.255,3,,,EUR
    URN,Acme,1.00,2,,500,EUR
    JUG,Acme,4.00,9,,,EUR
    TEA,Brit,3.00,9,,,GBP"""


def fill(workspace):
    sell(workspace, {"CUP/A": 1, "CUP/B": 1, "MUG/A": 2, "URN/A": 0.25, "JUG/A": 1, "TEA/A": 1})
    count(workspace, 0, {"CUP/A": 0, "CUP/B": 0, "MUG/A": 0, "URN/A": 0, "JUG/A": 25, "TEA/A": 0})
    workspace.add(PRODUCTS)
    workspace.add("supplier_id,supplier_name,min_order_value\nAcme,Acme Ltd,750", "suppliers")
    workspace.user("other", "viewer", "Else")
    workspace.refresh()


@pytest.fixture
def shop(copy_of):
    return copy_of("drafts", fill)


def acme(workspace):
    return buying.Draft("default", "Acme").of(QueryContext(workspace.gateway()))


def type_in(workspace, **quantities):
    typed = {Product("default", name, name != "JUG"): units for name, units in quantities.items()}
    drafts.set_quantities(workspace.gateway(), typed, "anna")


def test_edits_hold_without_a_refresh_under_any_filter_and_every_line_multiplies_out(shop):
    type_in(shop, CUP=24, MUG=12.5, JUG=3, URN=0)
    assert to_buy(shop) == {"CUP": 24, "MUG": 12.5, "JUG": 3, "TEA": 30}
    assert to_buy(shop, shop_id="B") == {"CUP": 24}
    assert str(shop.total("buy", variant_id="MUG")["cost"]) == "15.69"
    assert "".join(buying.sentence(acme(shop))) == "39.5 units of 3 products, for 75.69 EUR."
    assert [pick(row, "supplier_id", "status") for row in shop.printed("purchase", "list")] == [
        ("Acme", "draft")
    ]
    assert shop.gateway("other").query("from draft_edits").fetchall() == []
    type_in(shop, CUP=None)
    assert to_buy(shop)["CUP"] == 60
    with refused("from 0 up"):
        type_in(shop, CUP=float("inf"))


def test_discarding_one_shops_draft_leaves_what_was_typed_for_another_shops_need(shop):
    count(shop, 1, {"CUP/A": 0, "CUP/B": 30, "MUG/A": 0})
    shop.refresh()
    type_in(shop, CUP=24)
    assert to_buy(shop, shop_id="B") == {}
    drafts.discard(shop.gateway(), Selection(where={"shop_id": ["B"]}), "anna")
    assert shop.total("buy_list", variant_id="CUP")["typed_qty"] == 24
    drafts.discard(shop.gateway(), Selection(where={"shop_id": ["A"]}), "anna")
    assert shop.total("buy_list", variant_id="CUP")["typed_qty"] is None


def test_a_minimum_says_how_long_it_lasts_and_can_be_skipped_until_a_day(shop):
    assert shop.total("buy", variant_id="URN")["reason"].startswith("500 would last 5.5 years.")
    assert buying.cautions(acme(shop)) == ["Far more than will sell soon: URN."]
    for until, is_proposed in [(day(1), False), (day(0), True)]:
        drafts.skip(shop.gateway(), {Product("default", "URN"): until}, "anna")
        assert ("URN" in to_buy(shop)) is is_proposed


def test_an_order_below_its_suppliers_minimum_offers_what_is_due_next(shop):
    context = acme(shop)
    (draft,) = buying.drafts(context)
    assert buying.below_minimum(context, draft).said == (
        "This order is 54.70 EUR below the supplier's minimum of 750.00 EUR. "
        "Due next: 19 of JUG, for 76.00 EUR."
    )
    type_in(shop, JUG=19)
    assert buying.below_minimum(acme(shop), draft) is None


def test_the_budget_of_the_manual(shop):
    done = shop.run("report", "buy", "--budget", "150", "--where", "supplier_id=Acme")
    assert done.stderr.startswith(
        "The budget leaves out 1 product and cuts down 1 product: MUG, URN. That saves 546.44 EUR,"
    )
    chosen = buying.with_budget(acme(shop), 150).selection
    drafts.apply_budget(shop.gateway(), chosen, "anna")
    assert to_buy(shop) == {"CUP": 60, "MUG": 23, "TEA": 30}
    drafts.apply_budget(shop.gateway(), replace(chosen, budget=None), "anna")
    assert to_buy(shop)["URN"] == 500
    assert "EUR and GBP" in shop.run("report", "buy", "--budget", "150").stderr
    assert "takes no budget" in shop.run("report", "stock", "--budget", "150").stderr


@pytest.mark.slow
def test_what_was_left_off_an_order_waits_for_the_next_review_and_an_edit_lapses_with_its_need(
    shop,
):
    type_in(shop, URN=0, TEA=99)
    purchase(shop, "place", "--supplier", "Acme")
    assert to_buy(shop) == {"TEA": 99}
    count(shop, 7, {"CUP/A": 0, "CUP/B": 0, "MUG/A": 0, "URN/A": 0, "JUG/A": 99, "TEA/A": 99})
    shop.refresh()
    assert to_buy(shop) == {"URN": 500}


def replayed(products, budget):
    bought = {}
    by_worth = sorted(products, key=lambda each: -each["stake"] / (each["units"] * each["cost"]))
    for each in by_worth:
        units = min(each["units"], budget // (each["cost"] * each["pack"]) * each["pack"])
        if units and units >= each["least"]:
            bought[each["name"]], budget = units, budget - units * each["cost"]
    return bought


@pytest.mark.slow
def test_seeded_budgets_buy_what_a_plain_replay_buys(workspace):
    chance, products = random.Random(5), []
    for number in range(80):
        pace, pack, least = chance.randint(1, 6), chance.choice([1, 6, 25]), chance.choice([0, 40])
        price, cost = (Fraction(chance.randint(50, 3000), 100) for _ in range(2))
        units = -(-max(30 * pace, least) // pack) * pack
        products.append(
            {"name": f"P{number}", "pace": pace, "pack": pack, "least": least, "price": price}
            | {"cost": cost, "units": units, "stake": 21 * pace * price}
        )
    sell(workspace, {f"{each['name']}/A": each["pace"] for each in products})
    count(workspace, 0, {f"{each['name']}/A": 0 for each in products})
    rows = [
        (p["name"], float(p["cost"]), float(p["price"]), p["pack"], p["least"]) for p in products
    ]
    workspace.add(lines("variant_id,unit_cost,unit_price,pack_size,min_order_qty", rows))
    workspace.refresh()
    for budget in [0, 10**7, *(chance.randint(1, 10**digits) for digits in [2, 3, 4, 5] * 4)]:
        found = QueryContext(workspace.gateway(), Selection(budget=budget)).rows("buy")
        assert {row["variant_id"]: row["order_qty"] for row in found} == replayed(products, budget)


def test_what_has_become_due_since_the_count_is_proposed_once(workspace):
    sell(workspace, {"CUP/A": 10, "MUG/A": 10, "JUG/A": 10})
    count(workspace, 0, {"CUP/A": 230, "MUG/A": 240, "JUG/A": 230}, on_order={"JUG/A": 100})
    workspace.refresh()

    def context(days_later):
        gateway = replace(workspace.gateway(), calendar_day=day(days_later))
        return buying.Draft("default", "unknown").of(QueryContext(gateway))

    def listed(days_later):
        return context(days_later).fetch(buying.listed(context(days_later))).rows

    assert listed(0) == listed(2) == []
    (line,) = listed(3)
    # 200 are left for 14 days of lead time and 7 to the next review. The target is 440.
    assert pick(line, "variant_id", "order_qty") == ("CUP", 210)
    assert line["reason"].endswith("Since the count, 3 days ago, 210 have become due.")
    monday = context(3)
    purchase_orders.place(monday.gateway, monday.selection, Parties("Shop", "A"), "anna")
    workspace.refresh()
    assert listed(3) == []
    assert [pick(row, "variant_id", "order_qty") for row in listed(4)] == [("MUG", 200)]


def test_each_shop_becomes_due_by_itself_and_nothing_is_ordered_twice(workspace):
    sell(workspace, {"TAPE/A": 10, "TAPE/B": 3, "GONE/A": 10})
    count(workspace, 0, {"TAPE/A": 230, "TAPE/B": 0, "GONE/A": 0})
    workspace.refresh()

    def two_weeks_later():
        gateway = replace(workspace.gateway(), calendar_day=day(14))
        return buying.Draft("default", "unknown").of(QueryContext(gateway))

    context = two_weeks_later()
    # Shop B needed 90 at the count. Shop A has since fallen short of its 440.
    assert {row["variant_id"]: row["order_qty"] for row in context.rows("buy")} == {
        "TAPE": 90 + 210,
        "GONE": 300,
    }
    purchase_orders.place(context.gateway, context.selection, Parties("Shop", "A"), "anna")
    workspace.refresh()
    assert two_weeks_later().rows("buy") == []


def test_what_a_hub_or_a_delivery_can_spare_counts_against_what_has_become_due(workspace):
    products = ["CUP", "MUG", "JUG"]
    sell(workspace, {f"{product}/{shop}": 10 for product in products for shop in "AB"})
    stock = {"CUP/H": 20, "CUP/A": 150, "CUP/B": 230, "MUG/H": 50, "MUG/A": 400, "MUG/B": 230}
    count(workspace, 0, stock | {"JUG/A": 400, "JUG/B": 230}, on_order={"JUG/A": 70})
    workspace.set(stock={"hubs": ["H"]})
    workspace.refresh()
    gateway = replace(workspace.gateway(), calendar_day=day(3))
    # Each shop B lacks 210 of its 440. The cups' shop A needed 290 at the count.
    assert {row["variant_id"]: row["order_qty"] for row in QueryContext(gateway).rows("buy")} == {
        "CUP": 290 - 20 + 210,
        "MUG": 210 - 50,
        "JUG": 210 - 30,
    }
