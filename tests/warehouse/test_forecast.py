"""Bulk sales, promotions, empty shelves, new products, and how the forecast is tried."""

import random
from dataclasses import replace
from datetime import date, timedelta

import pytest
from pytest import approx

from etl import promotions
from etl.promotions import Promotion
from tests.workspaces import lines, pick, refused

DAY = date(2026, 3, 31)
POSITION = "organization_id,variant_id,shop_id"
PROMOTIONS = "organization_id,variant_id,category_id,shop_id,start_date,end_date,uplift_pct"


def ago(days):
    return DAY - timedelta(days)


def rows(position, days, units):
    """A position is written as `case`, `case/product` or `case/product/shop`."""
    names = position.split("/")
    return [(*names, *("V", "S")[len(names) - 1 :], ago(n), units) for n in days]


def weeks(position, units, count=13):
    """Totals of weeks that end on DAY. `units` has those that did not sell 56, by weeks ago."""
    return [row for n in range(count) for row in rows(position, [7 * n], units.get(n, 56))]


def promotion(case, first, last, uplift=None, product="V", category=None, shop=None):
    return (case, product, category, shop, ago(first), ago(last), uplift)


def steady(*positions, units=10):
    return [row for position in positions for row in rows(position, range(120), units)]


# Each organization is one case. Rows of one day add up.
SALES = [
    *steady("bulk", "returned", "recurring", "two apart", "two days", units=8),
    *rows("two days", [10, 11], 500),
    *rows("bulk", [10], 1000),
    *rows("returned", [10], 1000),
    *rows("returned", [4], -1000),
    *rows("recurring", [10, 38, 66, 94], 280),
    *rows("two apart", [10, 115], 1000),
    *rows("short", range(7), 8),
    *rows("short", [3], 1000),
    *rows("slow", range(0, 119, 7), 1),
    *rows("slow", [10], 60),
    *rows("stopped", range(41, 120), 3),
    *rows("stopped/zeros", range(41, 120), 3),
    *rows("stopped/zeros", range(41), 0),
    *rows("stopped/in stock", range(41, 120), 3),
    *rows("stopped/since", range(41, 120), 3),
    *rows("stopped/flagged", range(41, 120), 3),
    *rows("stopped/rare", range(20, 120, 20), 1),
    *steady("stopped/other", "given", "learnt", "learnt/W", "unknown", "nested", "nested/W"),
    *steady("nested/V/T", "own", "own/long", "new", "new/V/T", "step"),
    *rows("learnt", range(7, 14), 20),
    *rows("always", range(120), 20),
    *rows("own/W", range(120), 1),
    *rows("new/started", range(7), 2),
    *rows("new/grown", range(40), 2),
    *rows("new/unlisted", range(40), 2),
    *rows("step", range(31), 10),
]
WEEKS = [
    *weeks("weekly bulk", {1: 1056}),
    *weeks("weekly short", {1: 1056}, count=3),
    *weeks("weekly promotion", {2: 88}),
    *weeks("weekly stopped", dict.fromkeys(range(6), 0)),
]
EMPTY = (
    "stopped",
    "stopped/zeros",
    "stopped/since",
    "stopped/rare",
    "stopped/flagged",
    "weekly stopped",
)
FORECASTS = [
    *rows("own/W", range(-14, 0), 9),
    *rows("own/long", range(-90, 0), 5),
    *rows("own", range(-14, 0), 20),
    *rows("new/planned", range(-60, 0), 5),
    *rows("new/past", range(1, 9), 5),
    *rows("new/unlisted", range(-60, 0), 5),
    *rows("new/elsewhere/never counted", range(-60, 0), 5),
    *rows("new/V/default", range(-60, 0), 5),
    *rows("new/planned/default", range(-60, 0), 5),
    *rows("new/unlisted/default", range(-60, 0), 5),
    *rows("new/anywhere/default", range(-60, 0), 5),
]
PROMOTED = [
    promotion("given", -3, -7, 100),
    promotion("learnt", 13, 7),
    promotion("learnt", -1, -5),
    promotion("learnt", -1, -10, product="W"),
    promotion("unknown", -1, -5),
    promotion("unknown", -1, -5, 50, product="misspelt"),
    promotion("always", 200, -10, 100),
    promotion("nested", -1, -10, 50, product=None, category="Toys"),
    promotion("nested", -1, -5, 200, shop="S"),
    promotion("own", -10, -19, 100),
    promotion("weekly promotion", 17, 16),
    promotion("weekly promotion", -1, -3),
]
PRODUCTS = """
    organization_id,variant_id,category_id,sells_like
    nested,V,Toys,
    nested,W,Toys,
    new,fresh,,V
    new,started,,V
    new,grown,,V"""


def fill(workspace):
    workspace.add(lines(f"{POSITION},sale_date,quantity", SALES))
    flags = rows("stopped/flagged", [5], "yes")
    workspace.add(lines(f"{POSITION},sale_date,in_stock", flags), "sales")
    totals = [(*row, "week_ending") for row in WEEKS]
    workspace.add(lines(f"{POSITION},sale_date,quantity,sale_period", totals))
    counts = {row[:3]: 100 for row in SALES + WEEKS if row[:2] != ("new", "unlisted")}
    counts |= {rows(each, [0], 0)[0][:3]: 0 for each in (*EMPTY, "new/started")}
    counted = [(*position, DAY, units) for position, units in counts.items()]
    counted += rows("stopped/since", [60], 57)
    workspace.add(lines(f"{POSITION},snapshot_date,current_stock_qty", counted))
    workspace.add(lines(f"{POSITION},forecast_date,quantity", FORECASTS))
    workspace.add(lines(PROMOTIONS, PROMOTED))
    workspace.add(PRODUCTS)
    workspace.set(stock={"lead_time_days": 14, "transfers": False})
    workspace.refresh()
    workspace.user("limited", "viewer", "given")


@pytest.fixture(scope="module")
def cases(made_once):
    return made_once("forecast_cases", fill)


@pytest.fixture(scope="module")
def signals(cases):
    names = POSITION.split(",")
    return {pick(row, *names): row for row in cases.report("positions")}


@pytest.fixture
def signal(signals):
    return lambda position: signals.get(rows(position, [0], 0)[0][:3])


@pytest.mark.parametrize(
    "case", ["bulk", "returned", "two apart", "two days", "short", "weekly bulk", "weekly short"]
)
def test_a_one_off_bulk_sale_raises_neither_the_level_nor_the_safety_stock(signal, case):
    assert pick(signal(case), "daily_demand", "safety_stock") == (approx(8), 0)


def test_the_reason_names_the_bulk_sale(signal):
    assert "A one-off bulk sale is left out: 1,008 on 21 Mar 2026." in signal("bulk")["reason"]
    assert "1,056 from 18 Mar 2026 to 24 Mar 2026." in signal("weekly bulk")["reason"]
    assert "60 on 21 Mar 2026" in signal("slow")["reason"]
    assert signal("slow")["daily_demand"] == approx(1 / 7, rel=0.05)


def test_large_orders_that_recur_are_demand(signal):
    # 8 a day, and 280 every 28 days.
    assert signal("recurring")["daily_demand"] == approx(18, rel=0.1)
    assert "bulk" not in signal("recurring")["reason"]


def test_sales_that_stopped_before_a_count_of_zero_were_out_of_stock(signal, cases):
    for position in ("stopped", "stopped/zeros", "stopped/since"):
        assert pick(signal(position), "daily_demand", "restock_qty") == (approx(3), 90)
    assert signal("weekly stopped")["daily_demand"] == approx(8)
    assert signal("stopped/in stock")["daily_demand"] < 2
    assert signal("stopped/flagged")["daily_demand"] < 2
    # One sale in 20 days, and then 20 days without one, is no surprise.
    days_out = cases.report("days_out_of_stock", organization_id="stopped", variant_id="rare")
    assert len(days_out) == 1


@pytest.mark.parametrize(
    ("position", "units", "words"),
    [
        ("given", 300 + 5 * 10, "A promotion from 3 Apr 2026 to 7 Apr 2026 adds 100%."),
        ("learnt", 300 + 5 * 20, "adds 200%, as past ones did."),
        ("learnt/W", 300 + 10 * 20, "adds 200%, as past ones did."),
        ("unknown", 300, "adds nothing, as its uplift is not known."),
        # It sold 20 a day only ever at twice its usual pace.
        ("always", 300 + 10 * 10, "adds 100%."),
        ("nested", 300 + 5 * 20 + 5 * 5, "adds 200%."),
        ("nested/V/T", 300 + 10 * 5, "adds 50%."),
        # The week's 32 more came on two days that usually sell 16.
        ("weekly promotion", 240 + 3 * 16, "adds 200%, as past ones did."),
        # The user's forecast has the promotion's first five days in it already.
        ("own", 14 * 20 + 5 * 20 + 11 * 10, "adds 100%."),
    ],
)
def test_a_promotion_raises_its_own_days_and_no_others(signal, position, units, words):
    assert signal(position)["forecast_30d"] == approx(units)
    assert words in signal(position)["reason"]


def test_the_built_in_forecast_resumes_although_another_products_file_goes_on(signal):
    resumed = signal("own/W")
    assert pick(resumed, "forecast_30d", "forecast_source") == (approx(14 * 9 + 16), "file")
    assert "After 14 Apr 2026 the forecast from its sales takes over." in resumed["reason"]
    assert signal("own/long")["forecast_30d"] == 150


def test_a_new_product_borrows_a_forecast_until_it_has_its_own(signal):
    shown = ("daily_demand", "forecast_source", "current_stock", "restock_qty")
    for shop in "ST":
        assert pick(signal(f"new/fresh/{shop}"), *shown) == (approx(10), "borrowed", 0, 300)
    assert "The forecast is borrowed from V." in signal("new/fresh")["reason"]
    # A week of its own 2 a day counts for a quarter.
    assert signal("new/started")["daily_demand"] == approx(0.25 * 2 + 0.75 * 10)
    assert pick(signal("new/grown"), "daily_demand", "forecast_source") == (approx(2), "sales")
    assert signal("new/grown/T") is None


def test_a_product_without_a_count_is_bought_only_where_it_can_have_no_stock(signal, cases):
    assert pick(signal("new/planned"), "current_stock", "restock_qty") == (0, 150)
    assert signal("new/planned")["reason"].startswith("No count has it")
    assert signal("new/anywhere/default")["restock_qty"] == 150
    for name in ("past", "unlisted", "elsewhere/never counted"):
        assert signal(f"new/{name}") is None
    for name in ("V", "planned", "unlisted"):
        assert signal(f"new/{name}/default") is None
    found = cases.checks()
    assert (found["unplanned_products"], found["unused_promotions"]) == (5, 1)


def test_each_month_is_forecast_from_the_sales_before_it(cases):
    months = cases.report("forecast_accuracy", "month", organization_id="step")
    shown = ("sold_qty", "foreseen_qty", "forecast_error_pct", "bias_pct", "mean_error_pct")
    assert {row["period"].month: pick(row, *shown) for row in months} == {
        1: (310, 310, 0, 0, 0),
        2: (280, 280, 0, 0, 0),
        3: (620, 310, 50, -50, 50),
    }


def test_a_bulk_sale_counts_as_an_error_and_a_promotion_does_not(cases):
    march = {"first": "2026-03-01", "last": "2026-03-31"}
    bulk = cases.total("forecast_accuracy", organization_id="bulk", **march)
    assert pick(bulk, "sold_qty", "foreseen_qty") == (1248, 248)
    promoted = cases.total("forecast_accuracy", organization_id="learnt", variant_id="V", **march)
    assert pick(promoted, "sold_qty", "forecast_error_pct") == (240, 0)


def test_a_limited_user_sees_only_their_own_accuracy_and_promotions(cases):
    seen = cases.report("forecast_accuracy", "organization_id", user="limited")
    assert [row["organization_id"] for row in seen] == ["given"]
    saved = promotions.saved(cases.gateway("limited"))
    assert [each.organization_id for each in saved] == ["given"]


@pytest.mark.parametrize(
    ("content", "dataset"),
    [
        ("SKU,Promo Start,Promo End\nA,2026-04-01,2026-04-17", "promotions"),
        ("Category,From,To,Uplift %\nToys,2026-04-01,2026-04-17,40", "promotions"),
        ("SKU,Supplier,Unit Price,Valid From,Valid To\nA,X,4,2026-04-01,2026-04-17", "products"),
    ],
)
def test_promotions_are_told_from_prices(workspace, content, dataset):
    assert workspace.tried(content).record.dataset == dataset


def test_promotions_that_have_all_the_columns_of_the_products_are_no_products(workspace):
    workspace.add("variant_id,category_id\nA,Toys")
    content = "variant_id,category_id,start_date,end_date\nA,,2026-04-01,2026-04-17"
    assert workspace.tried(content).record.dataset == "promotions"


def test_edited_promotions_change_only_what_was_edited(workspace):
    workspace.add(lines(PROMOTIONS, [promotion("O", 9, 5, 20, name) for name in "ABC"]))
    first, second = (Promotion("O", name, None, None, ago(9), ago(5), 20) for name in "AB")
    longer = replace(first, end_date=DAY, uplift_pct=1)
    promotions.save(workspace.home, [first, second], [longer], "manager")
    stored = workspace.merged("promotions", "variant_id, local_day(end_date), uplift_pct")
    assert stored == [("A", DAY, 1), ("B", None, 20), ("C", ago(5), 20)]
    for edited, words in [
        ([first, longer], "A has two promotions"),
        ([replace(first, variant_id=None)], "Promotion 1 needs a product or a category"),
        ([second, replace(first, end_date=ago(10))], "Promotion 2 ends before it begins"),
    ]:
        with refused(words):
            promotions.save(workspace.home, [], edited, "manager")


@pytest.mark.slow
def test_later_sales_change_no_earlier_forecast_although_there_is_a_season(workspace):
    chance, sales = random.Random(3), []
    for product in range(8):
        for n in range(800):
            units = chance.randint(5, 15) * (2 if ago(n).month in (2, 3) else 1)
            sales += rows(f"as before/{product}", [n], units)
            sales += rows(f"no peak/{product}", [n], units // 2 if n < 59 else units)
    workspace.add(lines(f"{POSITION},sale_date,quantity", sales))
    counts = [(*position, DAY, 50) for position in sorted({row[:3] for row in sales})]
    workspace.add(lines(f"{POSITION},snapshot_date,current_stock_qty", counts))
    workspace.refresh()
    february = {"first": "2026-02-01", "last": "2026-02-28"}
    usual, flat = workspace.report("forecast_accuracy", "organization_id", **february)
    assert usual["foreseen_qty"] == flat["foreseen_qty"] == approx(8 * 28 * 20, rel=0.1)
    assert flat["bias_pct"] > 70


@pytest.mark.slow
def test_the_size_of_a_bulk_sale_changes_no_forecast_and_no_safety_stock(workspace):
    chance, sales = random.Random(7), []
    for product in range(30):
        pace, days = chance.choice([1, 3, 20]), chance.randrange(21, 200)
        usual = {n: chance.randint(0, 2 * pace) for n in range(days)}
        day = chance.randrange(days)
        for case, size in [("large", 100), ("huge", 5000)]:
            for n, units in (usual | {day: size * pace}).items():
                sales += rows(f"{case}/{product}", [n], units)
    workspace.add(lines(f"{POSITION},sale_date,quantity", sales))
    counts = [(*position, DAY, 50) for position in sorted({row[:3] for row in sales})]
    workspace.add(lines(f"{POSITION},snapshot_date,current_stock_qty", counts))
    workspace.refresh()
    shown = ("daily_demand", "safety_stock", "restock_qty")
    large, huge = (
        {
            row["variant_id"]: [round(row[name], 4) for name in shown]
            for row in workspace.report("positions", organization_id=case)
        }
        for case in ("large", "huge")
    )
    assert len(large) == 30
    assert large == huge
