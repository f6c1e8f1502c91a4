"""Stock that is in the count and cannot be sold: unavailable, expired, or in another unit."""

import random
from datetime import date, datetime, timedelta

import pytest

from tests.workspaces import column, lines, pick

DAY = date(2026, 3, 31)


def day(days):
    return DAY + timedelta(days)


# Variant, shop, units, status, unavailable, committed, expiry.
COUNT = [
    ("blocked", "S", 10, "Unrestricted", "", "", ""),
    ("blocked", "S", 90, "Blocked", "", "", ""),
    ("shopify", "S", 100, "", 10, 85, ""),
    ("expired", "S", 200, "", "", "", day(-3)),
    ("expired", "S", 30, "", "", "", day(300)),
    ("twice", "S", 50, "Hold", 50, 20, day(-3)),
    ("twice", "S", 40, "", 15, 5, day(0)),
    ("twice", "S", 100, "", "", 40, day(5)),
    ("twice", "S", 7, "Allocated", "", "", "1900-01-01"),
    ("no demand", "S", 25, "", "", "", day(2)),
    ("all held", "S", 5000, "Quarantine", "", "", ""),
    ("all held", "T", 0, "", "", "", ""),
    ("short dated", "S", 5000, "", "", "", day(30)),
    ("short dated", "T", 0, "", "", "", ""),
    ("by hub", "Hub", 500, "", "", "", day(20)),
    ("by hub", "S", 30, "", "", "", ""),
]
HEADER = (
    "variant_id,shop_id,current_stock_qty,stock_status,unavailable_qty,committed_qty,expiry_date"
)


@pytest.fixture
def shops(made_once):
    def fill(workspace):
        workspace.set(stock={"hubs": ["Hub"]})
        workspace.add(lines(f"{HEADER},snapshot_date", [(*row, DAY) for row in COUNT]))
        sellers = {row[:2] for row in COUNT if row[0] != "no demand" and row[1] != "Hub"}
        sales = [(*each, day(-n), 10) for each in sorted(sellers) for n in range(42)]
        workspace.add(lines("variant_id,shop_id,sale_date,quantity", sales))
        workspace.add("variant_id,unit_cost,unit_price\nexpired,2,4\nshort dated,1,2")
        in_units = "variant_id,shop_id,size_taxonomy_id,snapshot_date,current_stock_qty,uom"
        cases = [("shops", "T", "", DAY, 5, "CS"), ("sizes", "S", "L", DAY, 5, "CS")]
        others = [("shops", "S", "", DAY, 3, "EA"), ("sizes", "S", "M", DAY, 3, "EA")]
        workspace.add(lines(in_units, [*cases, ("alike", "T", "", DAY, 2, "KG")]))
        workspace.add(lines(in_units, [*others, ("alike", "S", "", DAY, 4, "kilograms")]))
        workspace.refresh()

    return made_once("unsellable", fill)


def by_position(rows):
    return {f"{row['variant_id']}/{row['shop_id']}": row for row in rows}


def test_such_stock_is_in_the_count_and_is_taken_off_once(shops):
    found = by_position(shops.report("positions"))
    names = ("current_stock", "unavailable_qty", "expired_qty", "expiring_qty", "available")
    expected = {
        "blocked/S": (100, 90, 0, 0, 10),
        "shopify/S": (100, 10, 0, 0, 5),
        "expired/S": (230, 0, 200, 0, 30),
        # Of the last lot 40 are committed, and 50 of the other 60 sell in its five days.
        "twice/S": (197, 65, 25, 10, 50),
        "no demand/S": (25, 0, 0, 0, 25),
        # The shop sells 200 in 20 days, and has 30 of its own.
        "by hub/Hub": (500, 0, 0, 330, 170),
    }
    assert {name: pick(found[name], *names) for name in expected} == expected
    assert pick(found["blocked/S"], "status", "stockout_date", "days_of_cover", "restock_qty") == (
        "at_risk",
        day(1),
        1,
        300,
    )
    history = by_position(shops.report("stock_history"))
    assert history["short dated/S"]["days_of_cover"] == 30


def test_it_fills_no_shelf_and_is_not_moved(shops):
    found = by_position(shops.report("positions"))
    assert pick(found["all held/S"], "status", "markdown_qty") == ("stocked_out", 0)
    assert found["all held/S"]["reason"].startswith(
        "Nothing in stock can be sold. The forecast is 10.0 a day. 5,000 unavailable."
    )
    assert column(by_position(shops.report("move")), "quantity") == {"by hub/S": 170}
    ahead = shops.report("projection", variant_id="expired")
    assert [row["projected_stock"] for row in ahead[:5]] == [30, 20, 10, 0, 0]


def test_what_expires_is_listed_under_mark_down_and_what_has_expired_gets_no_cut(shops):
    found = by_position(shops.report("mark_down"))
    assert column(found, "markdown_qty") == {
        "short dated/S": 4700,
        "expired/S": 200,
        "twice/S": 35,
        "by hub/Hub": 330,
    }
    assert pick(found["expired/S"], "markdown_value", "markdown_pct") == (400, None)
    assert "200 expired." in found["expired/S"]["reason"]
    assert found["short dated/S"]["markdown_pct"] == 30
    assert found["short dated/S"]["reason"].startswith(
        "The forecast is 10.0 a day, so it lasts 30 days. 4,700 will not sell before expiry, the "
        "first on 30 Apr 2026."
    )


def test_units_of_different_files_are_not_added_up(shops):
    found = by_position(shops.report("positions"))
    names = ["shops/S", "shops/T", "sizes/S", "alike/S", "alike/T"]
    assert [name for name in names if name in found] == ["shops/S", "alike/S", "alike/T"]
    assert "sizes/S" not in by_position(shops.report("stock_history"))
    assert shops.checks()["mixed_units"] == 2


def written(on_day):
    return on_day and {"wall": datetime.combine(on_day, datetime.min.time()), "offset_min": None}


def counted(variant, units, on_day=DAY, expiry=None, **others):
    return {
        "organization_id": "O",
        "variant_id": variant,
        "shop_id": "S",
        "snapshot_date": written(on_day),
        "expiry_date": written(expiry),
        "current_stock_qty": units,
        **others,
    }


def test_days_with_only_blocked_stock_are_days_out_of_stock(run_model):
    counts = [counted("V", 90, day(-9), stock_status="unavailable"), counted("V", 90)]
    [found] = run_model("int_stock_outs", src_stock_snapshot=counts)
    assert pick(found, "first_day", "last_day") == (day(-9), DAY)


def test_what_is_neither_available_nor_committed_is_unavailable_once(run_model):
    counts = [
        counted("A", 100, reported_available=10),
        counted("B", 100, reported_available=10, committed_qty=90),
        counted("C", 100, reported_available=10, committed_qty=20, unavailable_qty=30),
        counted("D", 100, reported_available=-20, committed_qty=120),
        counted("E", 100, reported_available=150),
    ]
    found = run_model("stg_stock_counts", src_stock_snapshot=counts)
    assert [row["unavailable_qty"] for row in found] == [90, 0, 70, 0, 0]


def unsold_day_by_day(lots, demands):
    """Sells each day's demand from the lot that expires first, and counts what is left."""
    left = dict(sorted(lots.items()))
    for today, wanted in enumerate(demands, start=1):
        for expiry in [each for each in left if each >= today]:
            sold = min(wanted, left[expiry])
            left[expiry], wanted = left[expiry] - sold, wanted - sold
    return sum(left.values())


def test_what_expires_equals_a_replay_day_by_day(run_model):
    chance, counts, curves, expected = random.Random(7), [], [], []
    for key in range(1, 41):
        lots = {chance.randrange(1, 30): chance.randrange(1, 90) for _ in range(1 + key % 4)}
        demands = [chance.randrange(2 + key // 3) for _ in range(30)]
        counts += [counted(f"{key:02}", units, expiry=day(days)) for days, units in lots.items()]
        curve = [sum(demands[:days]) for days in range(31)]
        curves.append({"position_key": key, "organization_id": "O", "curve": curve, "step_days": 1})
        expected.append(unsold_day_by_day(lots, demands))
    found = run_model("int_expiring_stock", src_stock_snapshot=counts, int_demand_curves=curves)
    assert [row["expiring_qty"] for row in found] == expected
    assert 0 in expected and len(set(expected)) > 10
