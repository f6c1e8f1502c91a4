"""What counts as demand, and the forecast of it."""

import random
from datetime import date, timedelta

import pytest
from pytest import approx

from tests.pages.running import App
from tests.workspaces import column, lines, pick

DAY = date(2026, 3, 31)
STOCK = "organization_id,variant_id,shop_id,snapshot_date,current_stock_qty"
SALES = "organization_id,variant_id,shop_id,sale_date,quantity"


def ago(days):
    return DAY - timedelta(days)


def sold(position, days, units=10):
    return [(*position.split("/"), ago(n), units) for n in days]


def counted(position, days, units=100):
    return sold(position, days, units)


@pytest.fixture(scope="module")
def shops(new_workspace):
    """Each organization is one case. All that is called V has a demand of ten a day."""
    workspace, sales, counts = new_workspace(), [], []
    for name, days in [("out 28", 28), ("out 95", 95), ("out 200", 200)]:
        sales += sold(f"{name}/V/S", range(days, days + 60)) + sold(f"{name}/other/S", range(260))
        counts += counted(f"{name}/V/S", range(days), 0) + counted(f"{name}/other/S", range(days))
    sales += sold("back/V/S", range(100, 160)) + sold("back/other/S", range(160))
    counts += counted("back/V/S", [99], 0) + counted("back/V/S", [0])
    sales += sold("flagged/V/S", range(20, 80)) + sold("flagged/V/S", range(20), 0)
    sales += sold("no february/V/S", [*range(31), *range(59, 90)])
    sales += sold("one shop/V/S", range(14, 90)) + sold("one shop/V/other", range(90))
    sales += sold("stale/V/S", range(49, 140))
    sales += sold("zero rows/W/S", range(30, 90)) + sold("zero rows/W/S", range(30), 0)
    for name in ("flagged", "no february", "one shop", "stale", "monthly", "weekly"):
        counts += counted(f"{name}/V/S", [0])
    counts += counted("zero rows/W/S", [0])
    for name in ("V", "slow", "there"):
        sales += sold(f"no zeros/{name}/S", range(60))
    counts += counted("no zeros/V/S", [7], 60) + counted("no zeros/slow/S", [7], 500)
    counts += counted("no zeros/there/S", [0, 7]) + counted("no zeros/there/other", [7])
    counts += counted("no zeros/forgotten/S", [95])
    workspace.add(lines(SALES, sales), "sales")
    month_ends = [date(2026, month, 1) - timedelta(1) for month in (1, 2, 3, 4)]
    totals = [("monthly", "V", "S", day, 10 * day.day) for day in month_ends]
    workspace.add(lines(SALES, totals + sold("weekly/V/S", range(1, 70, 7), 70)), "sales")
    flags = "organization_id,variant_id,shop_id,sale_date,in_stock"
    workspace.add(lines(flags, sold("flagged/V/S", range(20), "no")), "sales")
    workspace.add(lines(STOCK, counts))
    workspace.refresh()
    workspace.user("viewer")
    return workspace


def signal(workspace, position):
    names = ("organization_id", "variant_id", "shop_id")
    return workspace.total("positions", **dict(zip(names, position.split("/"), strict=True)))


def test_days_without_stock_or_without_a_file_are_no_days_without_demand(shops):
    rows = {row["organization_id"]: row for row in shops.report("positions", variant_id="V")}
    assert len(rows) == 11
    assert column(rows, "daily_demand") == dict.fromkeys(rows, approx(10))
    assert signal(shops, "zero rows/W/S")["daily_demand"] < 5
    assert pick(rows["back"], "status", "days_since_sale") == ("at_risk", 100)
    assert rows["stale"]["days_since_sale"] == 49


def test_gaps_are_named(shops):
    (gaps,) = [each for each in shops.gateway().check_results if each.check == "sales_gaps"]
    assert gaps.rows == 3
    assert "2026-02-01 to 2026-02-28 in shop S in no february" in gaps.message
    assert "2026-03-18 to 2026-03-31 in shop S in one shop" in gaps.message
    assert "to the count of 2026-03-31 in stale" in gaps.message


def test_what_was_at_zero_for_half_a_year_is_confirmed_and_not_bought(shops):
    assert pick(signal(shops, "out 95/V/S"), "status", "restock_qty") == ("stocked_out", 300)
    assert pick(shops.total("to_confirm"), "organization_id", "restock_qty") == ("out 200", 0)
    assert len(shops.report("days_out_of_stock", organization_id="out 28")) == 28


def test_a_count_that_leaves_out_its_zeros_and_a_shop_that_is_not_counted_again(shops):
    rows = shops.report("positions", organization_id="no zeros")
    shown = ("variant_id", "shop_id", "current_stock", "snapshot_date")
    assert {pick(row, *shown) for row in rows} == {
        ("V", "S", 0, DAY),
        ("slow", "S", 500, ago(7)),
        ("there", "S", 100, DAY),
        ("there", "other", 100, ago(7)),
    }
    assert signal(shops, "no zeros/V/S")["status"] == "stocked_out"
    assert shops.checks()["missing_positions"] == 3
    page = App(shops, "viewer", "stock", organization_id="no zeros")
    assert "by each shop's latest count, from 24 Mar 2026 to 31 Mar 2026" in page.text


def test_weekly_and_monthly_forecasts_are_spread_and_daily_ones_come_first(workspace):
    rows = [("weekly", ago(-1 - 7 * n), "weekly", 70) for n in range(10)]
    rows += [("monthly", date(2026, month, 1), "monthly", 300) for month in (4, 5)]
    rows += [("both", date(2026, 4, 1), "monthly", 300)]
    rows += [("both", ago(-n), "daily", 1) for n in range(1, 11)]
    workspace.add(lines("variant_id,forecast_date,granularity,quantity", rows))
    names = ("weekly", "monthly", "both")
    workspace.add(lines("variant_id,snapshot_date,current_stock_qty", [(n, DAY, 9) for n in names]))
    workspace.refresh()
    found = {row["variant_id"]: row["forecast_30d"] for row in workspace.report("positions")}
    assert found == {"weekly": 300, "monthly": 300, "both": 210}


def test_monthly_files_stay_monthly_beside_daily_ones_and_count_once(workspace):
    for month in (10, 11, 12):
        workspace.add(lines(SALES, [("O", "V", "S", date(2025, month, 1), 310)]))
    workspace.add(lines(SALES, sold("O/V/S", range(90))))
    totals = [("P", "V", "S", date(2026, month, 1), "month", 300) for month in (1, 2, 3)]
    workspace.add(lines(SALES.replace("quantity", "sale_period,quantity"), totals))
    workspace.add(
        lines(SALES, sold("P/V/S", range(0, 88, 3), 30)), answers={"smaller_day": "replace"}
    )
    workspace.add(lines(STOCK, counted("O/V/S", [0]) + counted("P/V/S", [0])))
    workspace.refresh()
    assert [row["daily_demand"] for row in workspace.report("positions")] == approx(
        [10, 10], rel=0.06
    )
    assert "sales_gaps" not in workspace.checks()


def test_a_season_is_foreseen_only_for_what_has_one(workspace):
    def pace(name, day):
        return 30 if name == "gift" and day.month == 4 else 10

    rows = [
        ("O", name, "S", ago(n), pace(name, ago(n)))
        for name in ("gift", "salt")
        for n in range(790)
    ]
    workspace.add(lines(SALES, rows))
    workspace.add(lines(STOCK, counted("O/gift/S", [0]) + counted("O/salt/S", [0])))
    workspace.refresh()
    assert signal(workspace, "O/gift/S")["forecast_30d"] == approx(900, rel=0.2)
    assert signal(workspace, "O/salt/S")["forecast_30d"] == approx(300, rel=0.1)
    weeks = workspace.report("weekly_forecast", variant_id="gift")
    assert weeks[1]["forecast_qty"] > 2.5 * weeks[9]["forecast_qty"]


def test_the_forecast_leans_on_what_did_best_and_safety_stock_follows_its_errors(workspace):
    chance, rows, truth = random.Random(1), [], {}
    for name in ("noisy", "drifting"):
        for product in range(40):
            level = 100
            for week in range(40, -1, -1):
                level *= chance.lognormvariate(0, 0.2) if name == "drifting" else 1
                units = chance.uniform(30, 170) if name == "noisy" else level
                rows.append((name, product, "S", ago(7 * week), round(units)))
            truth[name, str(product)] = level / 7
    rows += sold("noisy/steady/S", range(0, 287, 7), 100)
    workspace.add(lines(SALES, rows))
    workspace.add(lines(STOCK, [(*key, "S", DAY, 250) for key in [*truth, ("noisy", "steady")]]))
    workspace.refresh()
    found = {
        pick(row, "organization_id", "variant_id"): row for row in workspace.report("positions")
    }

    def error(name):
        own = [key for key in truth if key[0] == name]
        return sum(abs(found[key]["daily_demand"] / truth[key] - 1) for key in own) / len(own)

    # The mean of four weeks is off by 16% on the first, and a long mean by 50% on the second.
    assert error("noisy") < 0.09 and error("drifting") < 0.22
    usual = found["noisy", "0"]["safety_stock"]
    assert found["noisy", "steady"]["safety_stock"] == 0 < usual
    workspace.set(stock={"service_level_pct": 99})
    workspace.refresh()
    assert signal(workspace, "noisy/0/S")["safety_stock"] > 1.2 * usual
